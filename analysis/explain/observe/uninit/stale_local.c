/* Leaves patterns in a device's local memory, and executes the unchanged kernel after each. */
#include <inttypes.h>

#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"

/* Each word: 0, a NaN or -1, and a large number. */
static const uint32_t local_patterns[] = {0, 0xffffffff, 0x4b4b4b4b};

#define FILLED_BYTES KIB(32)
/* Enough for every thread or compute unit to get some. */
#define FILLING_GROUPS 4096

/* Counts the groups that find the pattern already there, which proves that it outlasts a kernel. */
static const char filling_source[] = "kernel void " PROBE_KERNEL "(global uint *words)\n"
				     "{\n"
				     "	volatile local uint litter[CLDIVERGE_WORDS];\n"
				     "	if (litter[words[2]] == words[0])\n"
				     "		atomic_inc(words + 1);\n"
				     "	for (uint i = 0; i < CLDIVERGE_WORDS; i++)\n"
				     "		litter[i] = words[0];\n"
				     "}\n";

/* Returns whether the pattern stays in local memory. */
static bool fill_local_memory(const struct launch_analysis *analysis, const struct setup *setup,
			      uint32_t pattern)
{
	SCOPED_ARENA(arena);
	uint64_t size = MIN(FILLED_BYTES, setup->target->device.local_memory);
	uint32_t words[] = {pattern, 0, 0};
	struct variation variation = {
		.preamble = must(arena_printf(&arena, "#define CLDIVERGE_WORDS %" PRIu64 "\n",
					      size / sizeof pattern)),
		.range = &(struct launch){.dimensions = 1,
					  .global = {FILLING_GROUPS, 1, 1},
					  .local = {1, 1, 1}},
	};
	struct execution result = runner_probe(
		analysis->runner, analysis->launch, setup, &variation,
		&(struct probe){filling_source, .data = {words, sizeof words}}, &arena);

	if (result.outputs)
		memcpy(words, result.outputs->data, sizeof words);
	return words[1];
}

static enum answer responds(const struct launch_analysis *analysis, const struct setup *setup,
			    const struct variation *variation)
{
	SCOPED_ARENA(arena);
	const struct byte_source *first = NULL;

	for (size_t i = 0; i < COUNT_OF(local_patterns); i++) {
		if (!fill_local_memory(analysis, setup, local_patterns[i]))
			return ANSWER_NOT_MEASURED;

		struct execution result = analysis_execute(analysis, setup, variation, &arena);
		if (!result.outputs)
			return i && result.kind == OUTCOME_CRASHED ? ANSWER_YES
								   : ANSWER_NOT_MEASURED;
		if (!i)
			first = result.outputs;
		else if (difference_is_beyond_rounding(
				 analysis_difference(analysis, first, result.outputs)))
			return ANSWER_YES;
	}
	return ANSWER_NO;
}

void observe_stale_local(const struct launch_analysis *analysis, struct stale_local_fact *fact)
{
	uint64_t side = fact->fact.question.variant;
	struct setup setup = side == STALE_ON_CHECK_SIDE ? analysis->check_side.setup
							 : analysis->sides[side].setup;

	if (side == REFERENCE && analysis->is_unreproduced)
		setup.target =
			explainer_recorded_target(analysis->explainer, analysis->launch->recorded);
	if (!setup.target || analysis->has_program_variables || is_oclgrind(analysis, &setup) ||
	    !analysis->texts.count || !kernel_may_use(analysis, USES_LOCAL_MEMORY))
		return;
	fact->device = device_title(&setup.target->device);
	fact->fact.answer = responds(analysis, &setup, NULL);
	if (IS_YES(fact))
		fact->unoptimised =
			responds(analysis, &setup, &(struct variation){.added_flags = OPT_DISABLE});
}
