/* The command line of `replay`. */
#pragma once

#include "replay/output.h"

struct request {
	char **files;
	size_t file_count;
	struct side side;
	struct selection selection;
	struct judge judge;
	struct output_options output;
	bool chain, as_json, verbose;
	/* 0 if not given. */
	uint64_t repeat;
	/* The words of the SIDE and JUDGE options, for suggesting a like command. */
	const char **words;
	size_t word_count;
};

extern const char replay_help[];

int request_parse(struct request *request, int argc, char **argv, struct arena *arena,
		  struct error *err);
