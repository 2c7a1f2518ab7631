/* The OpenCL calls of a run that returned an error, as text and as JSON. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "lib/base/arena.h"
#include "lib/store/reader.h"

/*
 * The first failure that the application did not recover from, and how many more there are; NULL
 * if there is none. It needs escaping.
 */
const char *failed_calls_summary(struct failed_calls calls, struct arena *arena);
/* The same on stderr, for a command that sees only the calls that succeeded. */
void remark_failed_calls(const struct reader *reader);
/* The same for a capture that is not open; nothing if it cannot be read. */
void remark_failed_calls_in(const char *path);
/* The unrecovered failures, under a label; `all` adds the others and every call's arguments. */
void print_failed_calls(FILE *out, const char *label, struct failed_calls calls, bool all);
/* One line that counts the failures that the application recovered from, if there are any. */
void print_recovered_call_count(struct failed_calls calls);

json_t *failed_call_json(const struct failed_call *call);
json_t *failed_calls_json(struct failed_calls calls);
