/* The verdicts on a run's launches, the same in `replay` and `diff`. */
#pragma once

#include "lib/compare/summary.h"
#include "tools/view/difference.h"

/* Said of a replay on another model of device. */
#define HOST_CHOICES_REPLAYED \
	"its choices were not made afresh for this device; record there, then 'explain A B'"

/* These do not end the line: "diverged"; "launch 3, scale"; "3 diverged, 97 identical". */
void print_verdict(FILE *out, enum verdict verdict);
void print_launch_name(FILE *out, uint64_t number, const char *kernel);
void print_verdict_counts(FILE *out, const struct verdict_counts *counts);

/* Prints the first lines of a log, which may be NULL. */
void print_log(FILE *out, const char *log, size_t lines);
/* Prints a launch's worst difference under a title, with all its numbers or in one line. */
void print_divergence(FILE *out, const char *title, const struct launch_result *result,
		      bool in_full, struct side_names names);
/* Prints an empty line, and then a table of at most `lines` lines. */
void print_kernel_table(FILE *out, const struct summary *summary, size_t lines);
/* Prints why launches failed or were skipped. */
void print_reasons(FILE *out, const struct summary *summary, size_t max_reasons, size_t log_lines);

/* The exit status for the verdict on a whole run. */
int conclusion_status(enum verdict conclusion);

/* Adds `launches` and a key for each verdict to the object, and returns it. */
json_t *json_add_counts(json_t *object, const struct verdict_counts *counts);
json_t *reason_json(const struct reason_group *group);
