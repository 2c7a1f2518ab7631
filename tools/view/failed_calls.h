/* The OpenCL calls of a run that returned an error, as text and as JSON. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "lib/base/arena.h"
#include "lib/store/reader.h"

/*
 * Describes the first failure that the application did not recover from, and counts the others.
 * Returns NULL if there is none.
 */
const char *failed_calls_summary(struct failed_calls calls, struct arena *arena);
/*
 * Prints that summary on stderr, for subcommands whose results cover only the calls that succeeded.
 */
void warn_of_failed_calls(const struct reader *reader);
/* Likewise for a capture that is not open. Prints nothing if it cannot be read. */
void warn_of_failed_calls_in(const char *path);
/*
 * Prints the unrecovered failures under a label. `all` adds the others, and the arguments of every
 * call.
 */
void print_failed_calls(FILE *out, const char *label, struct failed_calls calls, bool all);
/*
 * Prints one line that counts the failures that the application recovered from, if there are any.
 */
void print_recovered_call_count(struct failed_calls calls);

/* The value of `record --break-at` that stops at the first of these failures. */
const char *failed_call_break_at(const struct failed_call *call, struct arena *arena);

json_t *failed_call_json(struct reader *reader, const struct failed_call *call);
json_t *failed_calls_json(struct failed_calls calls);
