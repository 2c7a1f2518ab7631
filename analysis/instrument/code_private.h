#pragma once

#include "analysis/instrument/code.h"
#include "analysis/instrument/numeric/error_bounds.h"
#include "analysis/instrument/sites.h"
#include "lib/clc/source/formula.h"
#include "lib/clc/source/preprocessed.h"

struct code {
	struct runner *runner;
	struct prepared_launch *launch;
	const struct setup *setup;
	bool has_program_variables;
	/* Of a linked program, the part that has the kernel. */
	const struct recipe *unit;
	struct program_texts texts;
	struct preprocessed preprocessed;
	struct syntax syntax;
	/* Those of this side, and those under which the launch was recorded. */
	struct fp_rules rules, recorded_rules;
	struct site *sites;
	size_t site_count;
};

/* Where the word at an offset of the flat text comes from. */
struct source_location code_location(const struct code *code, size_t offset, struct arena *arena);
/* Likewise for a node's operator or name, or else its beginning. */
struct source_location code_node_location(const struct code *code, const struct syntax_node *node,
					  struct arena *arena);
void code_find_sites(struct code *code, struct arena *arena);

#define RELAXING_FLAGS \
	"-cl-fast-relaxed-math -cl-unsafe-math-optimizations -cl-finite-math-only -cl-mad-enable " \
	"-cl-no-signed-zeros"

/* A changed flat text, whose kernel takes one more buffer. */
struct instrumented_kernel {
	struct bytes text, buffer;
	const char *dropped_flags;
	/* As in a variation. */
	const struct argument *arguments;
	uint64_t limit_ns;
};

struct execution code_execute(const struct code *code, const struct instrumented_kernel *run,
			      struct arena *arena);
/* The kernel as it is. */
struct execution code_execute_plain(const struct code *code, struct arena *arena);
/* The extra buffer after a run that did not fail. */
const void *code_buffer(const struct code *code, const struct execution *result);

static inline const struct launch *code_range(const struct code *code)
{
	return &code->launch->command.launch;
}

/* The side that is present; the reference if both are. */
static inline const struct code *result_pair_code(const struct result_pair *pair)
{
	return pair->codes[!pair->codes[0]];
}

static inline struct fp_rules result_pair_rules(const struct result_pair *pair, size_t side)
{
	return pair->codes[side] ? pair->codes[side]->rules
				 : result_pair_code(pair)->recorded_rules;
}

/* The bytes of the differing argument on one side, out of that side's outputs; NULL on failure. */
const uint8_t *result_pair_bytes(const struct result_pair *pair, size_t side,
				 const struct byte_source *outputs, struct arena *arena);
