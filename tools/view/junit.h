/* JUnit XML: a suite for each capture, and a case for each of its kernels. */
#pragma once

#include "lib/compare/summary.h"
#include "lib/util/text_buffer.h"
#include "tools/view/difference.h"

#define JUNIT_HELP "  --junit FILE            also write JUnit XML, with a test for each kernel\n"

struct junit_counts {
	uint64_t tests, failures, errors, skipped;
};

/* A zeroed struct accepts every call and writes nothing. */
struct junit {
	const char *path, *subcommand;
	FILE *file;
	struct text_buffer suites, errors;
	struct junit_counts counts;
};

/* Empties the file at once, so that no earlier result is left there. `path` may be NULL. */
int junit_open(struct junit *junit, const char *path, const char *subcommand, struct error *err);
void junit_add_suite(struct junit *junit, const char *name, const struct summary *summary,
		     struct side_names names);
/* Adds an error that belongs to no kernel. */
void junit_add_error(struct junit *junit, const char *text);
/* Adds a last case that passes only if the exit status is 0. Returns the status to exit with. */
int junit_close(struct junit *junit, int status);
/* As trouble(), for work that never began. Also replaces any earlier results in the file. */
int junit_refuse(const char *path, const char *subcommand, const char *reason);
