/* What became of each process of a recording, as text and as JSON. */
#pragma once

#include <jansson.h>

#include "tools/processes/process_loop.h"

/* The process at position `rank`, from 0, when the worst come first; NULL beyond the last. */
const struct process *process_by_rank(const struct process_loop *loop, size_t rank);
/* Whether this is the process whose result was kept. */
bool process_is_reported(const struct process_loop *loop, const struct process *process);
/* "a.2.db and b.2.db: different", not escaped. */
const char *process_text(const struct process *process, struct arena *arena);
/*
 * If there are several processes, prints the worst few, or `all`, and an empty line. With `title`,
 * also names the process that the following report is about.
 */
void print_processes(const struct process_loop *loop, bool all, bool title);
/* If there are several processes, writes the member `processes`. */
void put_processes_json(const struct process_loop *loop);
