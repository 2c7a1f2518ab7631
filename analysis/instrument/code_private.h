#pragma once

#include "analysis/instrument/code.h"
#include "analysis/instrument/numeric/bounds.h"
#include "analysis/instrument/sites.h"
#include "lib/clc/source/flat.h"
#include "lib/clc/source/formula.h"

struct code {
	struct lab *lab;
	struct specimen *specimen;
	const struct setup *setup;
	bool has_state;
	/* Of a linked program, the part that has the kernel. */
	const struct recipe *unit;
	struct texts texts;
	struct flat flat;
	struct syntax syntax;
	/* Those of this side, and those under which the launch was recorded. */
	struct rules rules, recorded_rules;
	struct site *sites;
	size_t site_count;
};

/* Where the word at an offset of the flat text comes from. */
struct place code_place(const struct code *code, size_t offset, struct arena *arena);
/* Likewise for a node's operator or name, or else its beginning. */
struct place code_place_of(const struct code *code, const struct node *node, struct arena *arena);
void code_find_sites(struct code *code, struct arena *arena);

#define RELAXING_FLAGS \
	"-cl-fast-relaxed-math -cl-unsafe-math-optimizations -cl-finite-math-only -cl-mad-enable " \
	"-cl-no-signed-zeros"

/* A changed flat text, whose kernel takes one more buffer. */
struct code_trial {
	struct bytes text, buffer;
	const char *dropped_flags;
	/* As in a variation. */
	const struct argument *arguments;
	uint64_t limit_ns;
};

struct lab_result code_run(const struct code *code, const struct code_trial *run,
			   struct arena *arena);
/* The kernel as it is. */
struct lab_result code_run_plain(const struct code *code, struct arena *arena);
/* The extra buffer after a run that did not fail. */
const void *code_buffer(const struct code *code, const struct lab_result *result);

static inline const struct launch *code_range(const struct code *code)
{
	return &code->specimen->command.launch;
}

/* The side that is present; the reference if both are. */
static inline const struct code *dispute_code(const struct dispute *dispute)
{
	return dispute->codes[!dispute->codes[0]];
}

static inline struct rules dispute_rules(const struct dispute *dispute, size_t side)
{
	return dispute->codes[side] ? dispute->codes[side]->rules
				    : dispute_code(dispute)->recorded_rules;
}

/* The bytes of the differing argument on one side, out of that side's outputs; NULL on failure. */
const uint8_t *dispute_bytes(const struct dispute *dispute, size_t side,
			     const struct byte_source *outputs, struct arena *arena);
