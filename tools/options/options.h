/*
 * The groups of options that several subcommands take. Each group has a macro for the getopt table,
 * a macro for --help, and a function that parses one option into the engine's struct.
 *
 *   options       which launches to take (SELECT in the manual), and how to compare (JUDGE)
 *   side_options  how a replay differs from the recording (SIDE)
 */
#pragma once

#include <getopt.h>

#include "lib/base/selection.h"
#include "lib/compare/launch_compare.h"

/* These are above the values that subcommands use for options of their own. */
enum {
	OPTION_LAUNCHES = 0x1000,
	OPTION_KERNEL,
	OPTION_ULP,
	OPTION_REL,
	OPTION_ABS,
	OPTION_TYPE,
	OPTION_EXPECT,
	OPTION_IGNORE_PRINTF,
};

/* clang-format off */
#define SELECT_OPTIONS \
	{"launches", required_argument, NULL, OPTION_LAUNCHES}, \
	{"kernel", required_argument, NULL, OPTION_KERNEL}

#define TYPE_OPTION {"type", required_argument, NULL, OPTION_TYPE}

#define COMPARE_OPTIONS \
	{"ulp", required_argument, NULL, OPTION_ULP}, \
	{"rel", required_argument, NULL, OPTION_REL}, \
	{"abs", required_argument, NULL, OPTION_ABS}, \
	TYPE_OPTION, \
	{"expect", required_argument, NULL, OPTION_EXPECT}, \
	{"ignore-printf", no_argument, NULL, OPTION_IGNORE_PRINTF}
/* clang-format on */

#define SELECT_HELP \
	"  --launches LIST         only these launches, counted from 0: 3,10-20,100-\n" \
	"  --kernel GLOB           only launches of these kernels\n"

#define TYPE_HELP \
	"  --type KERNEL:ARG=TYPE  read an argument (index or name) as float, int4, bytes...\n"

#define COMPARE_HELP \
	"  --ulp N                 accept floats that are at most N ULP apart\n" \
	"  --rel X                 accept floats with a relative error of at most X\n" \
	"  --abs X                 accept numbers that are at most X apart\n" TYPE_HELP \
	"  --expect ARG=FILE       compare an argument with a .npy, text or raw file instead\n" \
	"  --ignore-printf         compare memory alone, not what kernels print\n"

/* These return 1 if they parsed the option, 0 if it is not of their group, -1 for a bad value. */
int parse_select_option(struct selection *selection, int option, const char *value,
			struct arena *arena, struct error *err);
int parse_compare_option(struct compare_options *compare_options, int option, const char *value,
			 struct arena *arena, struct error *err);
