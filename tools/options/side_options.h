/* The SIDE options, for any subcommand's getopt table and help. */
#pragma once

#include <getopt.h>

#include "replay/runner/side.h"

/* These are above the values of tools/options/options.h. */
enum {
	OPTION_DEVICE = 0x2000,
	OPTION_ICD,
	OPTION_WITHOUT_INJECTED,
	OPTION_WITH_INJECTED,
	OPTION_FLAGS,
	OPTION_ADD_FLAGS,
	OPTION_DROP_FLAGS,
	OPTION_AS,
	OPTION_SOURCE,
	OPTION_LOCAL_SIZE,
	OPTION_TIMEOUT,
};

/* clang-format off */
#define SIDE_OPTIONS \
	{"device", required_argument, NULL, OPTION_DEVICE}, \
	{"icd", required_argument, NULL, OPTION_ICD}, \
	{"without-injected", no_argument, NULL, OPTION_WITHOUT_INJECTED}, \
	{"with-injected", no_argument, NULL, OPTION_WITH_INJECTED}, \
	{"flags", required_argument, NULL, OPTION_FLAGS}, \
	{"add-flags", required_argument, NULL, OPTION_ADD_FLAGS}, \
	{"drop-flags", required_argument, NULL, OPTION_DROP_FLAGS}, \
	{"as", required_argument, NULL, OPTION_AS}, \
	{"source", required_argument, NULL, OPTION_SOURCE}, \
	{"local-size", required_argument, NULL, OPTION_LOCAL_SIZE}, \
	{"timeout", required_argument, NULL, OPTION_TIMEOUT}
/* clang-format on */

#define SIDE_HELP \
	"  --device INDEX|NAME     one of 'cldiverge devices'; by default the recorded one\n" \
	"  --icd FILE              use this driver: an .icd file or a library\n" \
	"  --without-injected      build the flags and source that the application passed\n" \
	"  --with-injected         build the flags and source that took effect\n" \
	"  --flags STR             build with these flags instead of the recorded ones\n" \
	"  --add-flags STR         build with these flags as well\n" \
	"  --drop-flags STR        build without these flags\n" \
	"  --as debugger|profiler  add what such a tool adds\n" \
	"  --source [PROGRAM=]FILE build this source instead of a recorded program's\n" \
	"  --local-size X[,Y[,Z]]  use this work-group size\n" \
	"  --timeout SECONDS       fail a kernel that runs longer; by default 30 or more\n"

/* Returns 1 if it parsed the option, 0 if that is not a SIDE option, and -1 for a bad value. */
int parse_side_option(struct side *side, int option, const char *value, struct arena *arena,
		      struct error *err);
