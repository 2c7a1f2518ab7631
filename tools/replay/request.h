/* The command line of `replay`. */
#pragma once

#include "replay/sequence/replay_options.h"
#include "replay/sequence/result/output_file.h"
#include "tools/replay/sharding.h"
#include "tools/view/junit.h"

struct replay_request {
	struct replay_options options;
	/* `combine` sets only the count. */
	char **files;
	size_t file_count;
	struct selection selection;
	/* -o and --force. */
	struct output_options output;
	/* --shard as typed, or NULL. */
	const char *shard;
	/* The files of --results and --junit, or NULL. */
	const char *results, *junit;
	bool as_json, verbose;
};

/* The options that `combine` has too. */
/* clang-format off */
#define REPORT_OPTIONS \
	{"verbose", no_argument, NULL, 'v'}, \
	{"json", no_argument, NULL, 'j'}, \
	{"junit", required_argument, NULL, 'u'}
/* clang-format on */

#define REPORT_HELP \
	"  -v, --verbose           show every capture, and every launch that is not identical\n" \
	"  --json                  print one JSON object\n" JUNIT_HELP

/* Returns false if the option is none of REPORT_OPTIONS. */
bool parse_report_option(struct replay_request *request, int option, const char *value);

extern const char replay_help[];

/*
 * Even after a failure, `junit` and `results` name the files to be written, or are NULL. The caller
 * must not leave an earlier run's result in them.
 */
int replay_request_parse(struct replay_request *request, int argc, char **argv, struct arena *arena,
			 struct error *err);
