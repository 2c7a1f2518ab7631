/*
 * Executes the other side with the work-group sizes that the kernel's constants suggest, and with
 * its tree reductions made to cover the size that it has. With a size that it was not written for,
 * a kernel may stray anywhere, so each such execution has a process of its own.
 */
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/instrument/sizes/sizes.h"

#define MAX_SIZES_TRIED 4
#define GUARD_SIZE KIB(64)
#define GUARD_PATTERN 0x5a6b7c8dU

struct candidate {
	struct launch range;
	/* Line 0 for a size that no constant suggests. */
	struct source_location location;
};

struct candidates {
	const struct launch *own;
	struct candidate items[MAX_SIZES_TRIED];
	size_t count;
	/* One of the suggestions is the size that the launch has. */
	bool includes_own;
};

static bool have_same_groups(const struct launch *a, const struct launch *b)
{
	return memcmp(a->local, b->local, a->dimensions * sizeof *a->local) == 0;
}

static void add_candidate(struct candidates *candidates, struct candidate candidate)
{
	if (have_same_groups(&candidate.range, candidates->own)) {
		candidates->includes_own = true;
		return;
	}
	for (size_t i = 0; i < candidates->count; i++)
		if (have_same_groups(&candidate.range, &candidates->items[i].range))
			return;
	if (candidates->count < MAX_SIZES_TRIED)
		candidates->items[candidates->count++] = candidate;
}

/* What goes with a hint in a dimension: that dimension's own hint, or else a square tile. */
static uint64_t size_along(const struct group_hints *hints, const struct size_hint *hint,
			   const struct launch *own, size_t dimension)
{
	if (hint->dimension == (int)dimension)
		return hint->size;
	for (size_t i = 0; own->dimensions > 1 && i < hints->count; i++)
		if (hints->items[i].dimension == (int)dimension)
			return hints->items[i].size;
	if (hint->dimension == ANY_DIMENSION && (!dimension || own->local[dimension] > 1))
		return hint->size;
	return own->local[dimension];
}

static struct candidates candidates_from(const struct group_hints *hints, const struct launch *own)
{
	struct candidates candidates = {.own = own};

	for (size_t i = 0; i < hints->count; i++) {
		struct candidate candidate = {*own, hints->items[i].location};

		for (size_t d = 0; d < own->dimensions; d++)
			candidate.range.local[d] = size_along(hints, &hints->items[i], own, d);
		add_candidate(&candidates, candidate);
	}
	return candidates;
}

static void add_powers_of_two(struct candidates *candidates)
{
	struct candidate candidate = {.range = *candidates->own};
	uint64_t size = candidate.range.local[0];

	if (__builtin_popcountll(size) == 1)
		return;
	candidate.range.local[0] = UINT64_C(1) << (63 - __builtin_clzll(size));
	add_candidate(candidates, candidate);
	candidate.range.local[0] *= 2;
	add_candidate(candidates, candidate);
}

/* NULL if the execution fails or writes beyond a buffer, or the groups do not divide the range. */
static const struct byte_source *outputs_over(const struct launch_analysis *analysis,
					      const struct launch *range, const char *flags,
					      struct arena *arena)
{
	size_t accesses = analysis->launch->command.access_count;
	uint32_t *patterns = must(arena_alloc(arena, accesses, sizeof *patterns));
	struct variation variation = {.added_flags = flags,
				      .range = range,
				      .guard = GUARD_SIZE,
				      .guard_patterns = patterns,
				      .is_isolated = true};

	for (size_t d = 0; d < range->dimensions; d++)
		if (!range->local[d] || range->global[d] % range->local[d])
			return NULL;
	for (size_t i = 0; i < accesses; i++)
		patterns[i] = GUARD_PATTERN;

	struct execution result =
		analysis_execute(analysis, &analysis->sides[OTHER].setup, &variation, arena);
	for (size_t i = 0; result.outputs && i < accesses; i++)
		if (result.stray_writes[i].bytes)
			return NULL;
	return result.outputs;
}

static enum agreement agreement_with_file(const struct launch_analysis *analysis,
					  const struct launch *range, const char *flags)
{
	SCOPED_ARENA(arena);

	return analysis_agreement(analysis, analysis->sides[REFERENCE].outputs,
				  outputs_over(analysis, range, flags, &arena));
}

static void propose(const struct launch_analysis *analysis, const struct candidate *candidate,
		    struct assumed_group_size_fact *fact)
{
	fact->fact.answer = ANSWER_YES;
	fact->fact.location = candidate->location;
	fact->is_power_of_two = !candidate->location.line;
	fact->remedy = remedy_from_variation(analysis, &analysis->sides[OTHER].setup,
					     &(struct variation){.range = &candidate->range});
}

/* Keeps either the range, or the number of work-groups, as for a kernel with a group to a row. */
static enum agreement try_against_file(const struct launch_analysis *analysis,
				       const struct launch *own, struct launch *range)
{
	enum agreement agreement = agreement_with_file(analysis, range, NULL);
	struct launch control = *own;

	if (agreement != AGREEMENT_NONE)
		return agreement;
	for (size_t d = 0; d < own->dimensions; d++)
		control.global[d] = range->global[d] =
			ndrange_groups_along(own, d) * range->local[d];
	agreement = agreement_with_file(analysis, range, NULL);
	/* The range may simply have been too small. */
	if (agreement != AGREEMENT_NONE &&
	    agreement_with_file(analysis, &control, NULL) != AGREEMENT_NONE)
		return AGREEMENT_NONE;
	return agreement;
}

static void match_file(const struct launch_analysis *analysis, struct candidates *candidates,
		       struct assumed_group_size_fact *fact)
{
	const struct launch *own = candidates->own;

	add_powers_of_two(candidates);
	for (size_t i = 0; i < candidates->count; i++) {
		struct launch *range = &candidates->items[i].range;
		enum agreement agreement = try_against_file(analysis, own, range);

		fact->fact.answer = ANSWER_NO;
		if (agreement == AGREEMENT_NONE)
			continue;
		/* A runtime that compiles for each size may have miscompiled just this one. */
		if (agreement_with_file(analysis, own, OPT_DISABLE) != AGREEMENT_NONE)
			return;
		propose(analysis, &candidates->items[i], fact);
		fact->remedy.agreement = agreement;
		if (memcmp(range->global, own->global, sizeof own->global) != 0)
			fact->global_size = ndrange_text(range->global, range->dimensions,
							 analysis->result_arena);
		return;
	}
}

static void provoke(const struct launch_analysis *analysis, const struct candidate *candidate,
		    struct assumed_group_size_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct byte_source *outputs = outputs_over(analysis, &candidate->range, NULL, &arena);
	const struct difference *effect =
		analysis_difference(analysis, outputs, analysis->sides[OTHER].outputs);

	if (!difference_is_beyond_rounding(effect))
		return;
	propose(analysis, candidate, fact);
	fact->fact.effect = effect;
}

/* NULL unless the other side has a result, and its source and its work-group size are known. */
static const struct code *code_to_vary(const struct launch_analysis *analysis)
{
	if (!analysis->sides[OTHER].outputs || !analysis_range(analysis, OTHER)->local[0])
		return NULL;
	return analysis_code(analysis, &analysis->sides[OTHER].setup, NULL);
}

void observe_assumed_group_size(const struct launch_analysis *analysis,
				struct assumed_group_size_fact *fact)
{
	bool is_chosen = !analysis->launch->command.launch.local[0] &&
			 !analysis->sides[OTHER].setup.side->local[0];

	/* Only a file can show that a size which the application gave is wrong. */
	if (!is_chosen && !analysis_has_expected_file(analysis))
		return;

	const struct code *code = code_to_vary(analysis);
	if (!code)
		return;

	const struct launch *own = analysis_range(analysis, OTHER);
	struct group_hints hints = code_group_hints(code, analysis->result_arena);
	struct candidates candidates = candidates_from(&hints, own);
	fact->size = ndrange_text(own->local, own->dimensions, analysis->result_arena);
	fact->is_chosen = is_chosen;
	if (analysis_has_expected_file(analysis))
		match_file(analysis, &candidates, fact);
	else if (!hints.asks_size && !candidates.includes_own && candidates.count)
		provoke(analysis, candidates.items, fact);
}

void observe_short_reduction(const struct launch_analysis *analysis,
			     struct short_reduction_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct code *code = code_to_vary(analysis);
	const struct side_result *other = &analysis->sides[OTHER];

	if (!code)
		return;

	struct short_reduction found = code_short_reduction(
		code, analysis_range(analysis, OTHER)->local, analysis->result_arena);
	if (!found.stride)
		return;

	struct variation mended = {.texts = found.mended};
	const struct byte_source *outputs =
		analysis_execute(analysis, &other->setup, &mended, &arena).outputs;
	if (!outputs)
		return;
	fact->fact.effect = analysis_difference(analysis, outputs, other->outputs);
	fact->fact.answer = yes_or_no(difference_is_beyond_rounding(fact->fact.effect));
	if (IS_NO(fact))
		return;
	fact->fact.location = found.location;
	fact->stride = found.stride;
	fact->size = found.size;
	fact->remedy = remedy_from_variation(analysis, &other->setup, &mended);
	if (analysis_has_expected_file(analysis))
		fact->remedy.agreement =
			analysis_agreement(analysis, analysis->sides[REFERENCE].outputs, outputs);
}
