/* The inside of struct code, and what the rewriters share. */
#pragma once

#include <assert.h>

#include "analysis/instrument/instrument.h"
#include "analysis/instrument/numeric/error_bounds.h"
#include "analysis/instrument/sites.h"
#include "lib/clc/source/formula.h"
#include "lib/clc/source/preprocessed.h"
#include "lib/clc/source/splice.h"

struct code {
	struct runner *runner;
	struct prepared_launch *launch;
	const struct setup *setup;
	bool has_program_variables;
	/*
	 * The compilation unit that defines the kernel. Unless the program is linked, that is the
	 * whole program.
	 */
	const struct recipe *unit;
	struct program_texts texts;
	struct preprocessed preprocessed;
	struct syntax syntax;
	/* The rules on this side, and the rules under which the launch was recorded. */
	struct fp_rules rules, recorded_rules;
	struct site *sites;
	size_t site_count;
};

void code_find_sites(struct code *code, struct arena *arena);

/*
 * The variable that a declaration between two offsets declares. That is the last name outside
 * square brackets, since in `int a, b[N]` the declaration of b begins at `int`.
 */
struct token declared_name(const struct syntax *syntax, size_t begin, size_t end);

/* 1 for the opening bracket, -1 for the closing bracket, and 0 for any other token. */
static inline long nesting_change(struct token token, const char *open, const char *close)
{
	if (token_is(token, open))
		return 1;
	return token_is(token, close) ? -1 : 0;
}

#define RELAXING_FLAGS \
	"-cl-fast-relaxed-math -cl-unsafe-math-optimizations -cl-finite-math-only -cl-mad-enable " \
	"-cl-no-signed-zeros"

/* A rewritten preprocessed text, whose kernel takes `buffer` as an extra last argument. */
struct instrumented_kernel {
	struct bytes text, buffer;
	const char *dropped_flags;
	/* As in struct variation. */
	const struct bytes *inputs;
	const struct argument *arguments;
	uint64_t limit_ns;
};

struct execution code_execute(const struct code *code,
			      const struct instrumented_kernel *instrumented, struct arena *arena);
/* Executes the kernel as the application wrote it. */
struct execution code_execute_plain(const struct code *code, struct arena *arena);
/* The extra buffer after a successful execution. */
const void *code_buffer(const struct code *code, const struct execution *result);

static inline const struct launch *code_range(const struct code *code)
{
	return &code->launch->command.launch;
}

/* The reference's code if there is any, and otherwise the other side's. */
static inline const struct code *result_pair_code(const struct result_pair *pair)
{
	assert(pair->codes[REFERENCE] || pair->codes[OTHER]);
	return pair->codes[REFERENCE] ? pair->codes[REFERENCE] : pair->codes[OTHER];
}

static inline struct fp_rules result_pair_rules(const struct result_pair *pair, size_t side)
{
	return pair->codes[side] ? pair->codes[side]->rules
				 : result_pair_code(pair)->recorded_rules;
}

/*
 * The differing argument's bytes in `outputs`, or NULL on failure. For the reference, a file of
 * --expect takes their place.
 */
const uint8_t *result_pair_bytes(const struct result_pair *pair, size_t side,
				 const struct byte_source *outputs, struct arena *arena);
