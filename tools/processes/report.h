/* What became of each process of a recording, as text and as JSON. */
#pragma once

#include <jansson.h>

#include "tools/processes/process_loop.h"

/* The one at this place, from 0, when the worst come first; NULL beyond the last. */
const struct process *process_by_rank(const struct process_loop *loop, size_t rank);
/* Whether it is the one whose result was kept. */
bool process_is_reported(const struct process_loop *loop, const struct process *process);
/* "a.2.db and b.2.db: different", not escaped. */
const char *process_text(const struct process *process, struct arena *arena);
/*
 * If there are several processes: the worst ones, or `all`, and then an empty line. With `title`,
 * also which of them the report below is about.
 */
void print_processes(const struct process_loop *loop, bool all, bool title);
/* If there are several processes, writes the member `processes`. */
void put_processes_json(const struct process_loop *loop);
