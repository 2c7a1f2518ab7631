/* A difference in words and as JSON, the same in every subcommand. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "lib/compare/launch_compare.h"

/* What the two sides are called: "recorded" and "replayed". */
struct side_names {
	const char *reference, *other;
};

/* Prints "argument 2 (out, float4)", safely and without ending the line. */
void print_typed_arg(FILE *out, const struct typed_arg *typed_arg);
/* How bad it is: "rounding level: at most 2 ULP", "large: up to 35% of the peak". Safe to print. */
const char *severity_text(const struct difference *difference, struct arena *arena);
/* "35%", "1.2e-07", "40 times"; and the same with "of the peak". */
const char *fraction_text(double fraction, struct arena *arena);
const char *of_peak_text(double fraction, struct arena *arena);
/* All that is known, the subject and the severity first, in about eight indented lines. */
void print_difference(FILE *out, const char *indent, const struct difference *difference,
		      struct side_names names);
/* An object to which the caller can add `launch` and `kernel`. */
json_t *difference_json(const struct difference *difference);
/* An array of all that a judgement has. */
json_t *differences_json(const struct judgement *judgement);
/* Its keys that say what was compared. */
json_t *typed_arg_json(const struct typed_arg *typed_arg);
