/* What every subcommand shares: its entry in the table, option parsing and exit statuses. */
#pragma once

#include <getopt.h>

#include "lib/base/error.h"

enum exit_status {
	EXIT_SAME = 0,
	/* Something differs, or was found. */
	EXIT_DIFFERENT = 1,
	/* Nothing differs, but something could not be done. */
	EXIT_TROUBLE = 2,
};

struct subcommand {
	const char *name, *summary;
	/* The whole output of `cldiverge NAME --help`. */
	const char *help;
	/* argv[0] is the subcommand's name. Returns the exit status. */
	int (*run)(int argc, char **argv);
};

extern const struct subcommand record_subcommand, devices_subcommand, show_subcommand,
	replay_subcommand, combine_subcommand, diff_subcommand, audit_subcommand,
	explain_subcommand, export_subcommand, report_subcommand, check_subcommand;

/*
 * getopt_long(), with -h and --help added. `letters` may start with '+' to stop at the first
 * operand. Prints the help, or one line about a bad option, and exits. Returns -1 at the end.
 */
int next_option(const struct subcommand *subcommand, int argc, char **argv, const char *letters,
		const struct option *options);
/*
 * The same, but skips bad options, so that the caller still learns of --junit and can replace an
 * earlier result in that file. `err` must start empty, and gets the first message.
 */
int next_good_option(const struct subcommand *subcommand, int argc, char **argv,
		     const char *letters, const struct option *options, struct error *err);

/* Prints "cldiverge: ..." as one escaped line on stderr. */
void print_diagnostic(const char *format, ...) PRINTF(1, 2);
/* The same, for an error that ends a subcommand: `return trouble(...)`. */
#define trouble(...) (print_diagnostic(__VA_ARGS__), EXIT_TROUBLE)
