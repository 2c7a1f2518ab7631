/* The command line of `replay`. */
#pragma once

#include "replay/sequence/result/output.h"
#include "tools/replay/sharding.h"
#include "tools/view/junit.h"

struct replay_request {
	char **files;
	size_t file_count;
	struct side side;
	struct selection selection;
	struct compare_options compare_options;
	struct output_options output;
	/* --shard as typed, or NULL. */
	const char *shard;
	struct sharding sharding;
	/* Files to write, or NULL. */
	const char *results, *junit;
	bool chain, as_json, verbose;
	/* 0 if not given. */
	uint64_t repeat;
	/* The words of the SIDE and JUDGE options, for suggesting a like command. */
	const char **words;
	size_t word_count;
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

/* Returns false if it is none of those. */
bool parse_report_option(struct replay_request *request, int option, const char *value);

extern const char replay_help[];

/* After a failure, `junit` and `results` are still the files that must not stay, or NULL. */
int replay_request_parse(struct replay_request *request, int argc, char **argv, struct arena *arena,
			 struct error *err);
