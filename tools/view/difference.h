/*
 * tools/view: the text and JSON of results that several subcommands report, so that all word them
 * alike. Nothing here decides anything. Text from a capture is untrusted: the print_ functions
 * escape it, and a returned string must be escaped by its caller unless it is said to be safe.
 *
 *   difference.h     one argument's difference: difference_text.c, difference_json.c, and
 *                    severity_text.c for its size in a few words
 *   report_fields    any struct that has a table of fields
 *   verdicts         verdicts, their counts and the table of kernels
 *   junit            the same as JUnit XML
 *   order.h          unordered accesses: order_text.c and order_json.c
 *   failed_calls     the OpenCL calls that returned an error
 *   record_json      devices and builds of a capture
 *   target_json      devices of this machine
 *   value            typed values as JSON
 *   field            lines of the form "Label   text"
 */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "lib/compare/launch_compare.h"

/* What the two sides are called, such as "recorded" and "replayed". */
struct side_names {
	const char *reference, *other;
};

/* Prints "argument 2 (out, float4)", without ending the line. */
void print_typed_arg(FILE *out, const struct typed_arg *typed_arg);
/* "rounding level: at most 2 ULP", "large: up to 35% of the peak". Safe to print. */
const char *severity_text(const struct difference *difference, struct arena *arena);
/* "35%", "1.2e-07", "40 times". of_peak_text() adds "of the peak". */
const char *fraction_text(double fraction, struct arena *arena);
const char *of_peak_text(double fraction, struct arena *arena);
/* Prints the argument and the severity, and then all numbers in about eight indented lines. */
void print_difference(FILE *out, const char *indent, const struct difference *difference,
		      struct side_names names);
/* An object to which the caller can add `launch` and `kernel`. */
json_t *difference_json(const struct difference *difference);
/* An array of all the judgement's differences. */
json_t *differences_json(const struct judgement *judgement);
/* The keys of a difference that say which argument was compared, and as what type. */
json_t *typed_arg_json(const struct typed_arg *typed_arg);
