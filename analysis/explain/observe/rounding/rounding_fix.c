/*
 * Takes the freedoms of floating-point arithmetic away, singly and together, and keeps the fewest
 * changes that make the sides agree. The trace, if it is known, says which freedoms to try first.
 */
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/rounding/fp_changes.h"
#include "analysis/explain/observe/rounding/fp_probe.h"
#include "analysis/explain/observe/subset.h"

/* Each costs a build on both sides. */
#define MAX_TRIALS_TO_SHRINK 14

struct fix_search {
	const struct launch_analysis *analysis;
	const struct trace_fact *trace;
	struct rounding_fix_fact *fact;
	struct fp_options options[FREEDOMS];
	/* The best fix so far, and its changes. */
	struct tested_fix best;
	struct fp_changes changes;
	/* The changes of which subset_minimise() chooses. */
	struct fp_changes shrinking;
	unsigned trials;
};

static struct tested_fix attempt(const struct fix_search *search, struct fp_changes changes)
{
	struct fix fix = fp_changes_fix(search->analysis, changes);

	return fix_try(search->analysis, &fix);
}

static void consider(struct fix_search *search, struct fp_changes changes)
{
	if (!changes.count || search->best.agreement >= AGREEMENT_TOLERANCE)
		return;

	struct tested_fix tested = attempt(search, changes);
	if (!search->fact->failure)
		search->fact->failure = tested.reason;
	if (tested.agreement > search->best.agreement) {
		search->best = tested;
		search->changes = changes;
	}
}

static void try_singly(struct fix_search *search, enum freedom freedom)
{
	for (size_t i = 0; i < MAX_ALTERNATIVES; i++)
		consider(search, search->options[freedom].alternatives[i]);
}

static void try_together(struct fix_search *search)
{
	struct fp_changes all = {0};

	for (enum freedom freedom = 0; freedom < FREEDOMS; freedom++) {
		const struct fp_options *options = &search->options[freedom];
		struct fp_changes own = options->alternatives[options->most_reliable];

		for (size_t i = 0; i < own.count; i++)
			fp_changes_append(&all, own.items[i], search->analysis->scratch);
	}
	if (all.count && all.items[0].freedom != all.items[all.count - 1].freedom)
		consider(search, all);
}

/* The freedoms that may be the whole cause, as a bit mask. */
static unsigned likely_freedoms(const struct trace_fact *trace)
{
	unsigned traced = 0;

	for (size_t i = 0; i < trace->origin_count; i++)
		if (freedom_at(&trace->origins[i]) < FREEDOMS)
			traced |= 1U << freedom_at(&trace->origins[i]);
	if (!traced)
		return ~0U;
	/* If the sides are seen to differ by several freedoms, only a flag can account for all. */
	if (__builtin_popcount(traced) > 1 && !trace->is_uncertain)
		traced = 0;
	return traced | 1U << FREEDOM_RELAXING_FLAGS;
}

static void find_fix(struct fix_search *search)
{
	unsigned likely = likely_freedoms(search->trace);

	for (enum freedom freedom = 0; freedom < FREEDOM_OPTIMISER; freedom++) {
		search->options[freedom] = fp_options_for(search->analysis, freedom);
		if (likely & 1U << freedom)
			try_singly(search, freedom);
		if (search->best.agreement >= AGREEMENT_TOLERANCE)
			return;
	}
	try_together(search);
	for (enum freedom freedom = 0; freedom < FREEDOM_OPTIMISER; freedom++)
		if (!(likely & 1U << freedom) && search->best.agreement == AGREEMENT_NONE)
			try_singly(search, freedom);
	if (search->best.agreement != AGREEMENT_NONE)
		return;
	search->options[FREEDOM_OPTIMISER] = fp_options_for(search->analysis, FREEDOM_OPTIMISER);
	try_singly(search, FREEDOM_OPTIMISER);
	try_together(search);
}

static struct fp_changes changes_without(const struct fix_search *search, enum freedom freedom)
{
	struct fp_changes rest = {0};

	for (size_t i = 0; i < search->changes.count; i++)
		if (search->changes.items[i].freedom != freedom)
			fp_changes_append(&rest, search->changes.items[i],
					  search->analysis->scratch);
	return rest;
}

/* Makes these changes the best fix, if they are fewer and do as well. */
static bool adopt(struct fix_search *search, struct fp_changes fewer)
{
	if (!fewer.count || fewer.count >= search->changes.count ||
	    search->trials++ >= MAX_TRIALS_TO_SHRINK)
		return false;

	struct tested_fix tested = attempt(search, fewer);
	if (tested.agreement < search->best.agreement)
		return false;
	search->best = tested;
	search->changes = fewer;
	return true;
}

static bool adopt_subset(void *context, const bool *chosen)
{
	struct fix_search *search = context;
	struct fp_changes subset = {0};

	for (size_t i = 0; i < search->shrinking.count; i++)
		if (chosen[i])
			fp_changes_append(&subset, search->shrinking.items[i],
					  search->analysis->scratch);
	return adopt(search, subset);
}

/* Whole freedoms are dropped first, so that running out of trials leaves no needless cause. */
static void shrink(struct fix_search *search)
{
	for (enum freedom freedom = 0; freedom < FREEDOMS; freedom++)
		adopt(search, changes_without(search, freedom));
	search->shrinking = search->changes;

	size_t count = search->shrinking.count;
	bool *chosen = must(arena_alloc(search->analysis->scratch, count, sizeof *chosen));
	memset(chosen, true, count);
	subset_minimise(chosen, count, adopt_subset, search);
}

/* Takes a freedom away site by site, and finds the first site that cannot be left out. */
static struct source_location bisect(const struct fix_search *search, enum freedom freedom)
{
	struct fp_changes edits = search->options[freedom].alternatives[SITE_BY_SITE];

	if (!edits.count || !edits.items->edit.site)
		return (struct source_location){0};

	/* The sides agree without the first `low` edits, and not without the first `high`. */
	size_t low = 0, high = edits.count;
	while (high - low > 1) {
		size_t middle = (low + high) / 2;
		struct fp_changes changes = changes_without(search, freedom);

		for (size_t i = middle; i < edits.count; i++)
			fp_changes_append(&changes, edits.items[i], search->analysis->scratch);

		struct tested_fix tested = attempt(search, changes);
		if (tested.reason)
			return (struct source_location){0};
		if (tested.agreement >= search->best.agreement)
			low = middle;
		else
			high = middle;
	}
	return edits.items[low].edit.site ? edits.items[low].edit.site->location
					  : (struct source_location){0};
}

/* An operation that differs may be one whose result is never used. The fix shows which are. */
static const struct traced_operation *mended_origin(const struct trace_fact *trace,
						    const struct fix_part *part)
{
	bool is_everywhere = part->has_pragma || !part->site_count;

	for (size_t i = 0; i < trace->origin_count; i++) {
		const struct traced_operation *origin = &trace->origins[i];

		if (freedom_at(origin) != part->freedom)
			continue;
		if (is_everywhere)
			return origin;
		for (size_t j = 0; j < part->site_count; j++)
			if (part->sites[j].location.line == origin->location.line)
				return origin;
	}
	/* A flag can bear on an operation of any kind. */
	return part->freedom == FREEDOM_RELAXING_FLAGS ? trace->first : NULL;
}

static void describe_part(const struct fix_search *search, enum freedom freedom)
{
	struct arena *arena = search->analysis->result_arena;
	struct rounding_fix_fact *fact = search->fact;
	struct fp_changes rest = changes_without(search, freedom);
	struct fix_part part = {.freedom = freedom};

	if (rest.count == search->changes.count)
		return;
	for (size_t i = 0; i < search->changes.count; i++) {
		const struct fp_change *change = &search->changes.items[i];
		const char *flag = change->added_flag ? change->added_flag : change->dropped_flag;
		const struct site *site = change->edit.site;

		if (change->freedom != freedom)
			continue;
		if (flag)
			string_set_add(&part.flags, flag, arena);
		if (change->preamble)
			part.has_pragma = true;
		if (site)
			*APPEND(arena, part.sites, part.site_count) =
				(struct rounding_site){site->name, site->type, site->location};
	}
	part.origin = mended_origin(search->trace, &part);
	if (!part.site_count && (!part.origin || search->trace->is_uncertain))
		part.bisected = bisect(search, freedom);
	if (rest.count && difference_is_beyond_rounding(search->analysis->difference))
		part.remaining = attempt(search, rest).remaining;
	if (part.site_count)
		fact->has_edits = true;
	*APPEND(arena, fact->parts, fact->part_count) = part;
}

static bool obeys_switch(enum freedom freedom, struct fp_behaviour own, struct fp_behaviour other)
{
	if (freedom == FREEDOM_DENORMALS)
		return own.flushes == other.flushes;
	return freedom == FREEDOM_CONTRACTION ? !own.fuses : own.divides_exactly;
}

/* A flag or pragma that a compiler ignores rules nothing out. Returns that side's name, or NULL. */
static const char *side_that_ignores(const struct fix_search *search, enum freedom freedom)
{
	const struct launch_analysis *analysis = search->analysis;
	struct fp_changes changes = search->options[freedom].alternatives[0];
	struct fp_behaviour behaviour[SIDE_COUNT];

	if (changes.items->edit.site || freedom == FREEDOM_RELAXING_FLAGS ||
	    freedom == FREEDOM_OPTIMISER)
		return NULL;

	struct fix fix = fp_changes_fix(analysis, changes);
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		fix.variations[side].texts = (struct program_texts){0};
		behaviour[side] =
			probe_fp_behaviour(analysis, &fix.setups[side], &fix.variations[side]);
	}
	for (size_t side = 0; side < SIDE_COUNT; side++)
		if (!behaviour[side].is_known ||
		    !obeys_switch(freedom, behaviour[side], behaviour[opposite_side(side)]))
			return analysis->sides[side].name;
	return NULL;
}

/* A change to one side alone rules nothing out, since the absent side may use the freedom. */
static void list_futile_changes(const struct fix_search *search)
{
	struct rounding_fix_fact *fact = search->fact;

	if (!search->analysis->sides[REFERENCE].setup.target)
		return;
	for (enum freedom freedom = 0; freedom < FREEDOMS; freedom++) {
		if (!search->options[freedom].alternatives[0].count)
			continue;

		struct futile_change futile = {freedom, side_that_ignores(search, freedom)};
		*APPEND(search->analysis->result_arena, fact->futile, fact->futile_count) = futile;
	}
}

void observe_rounding_fix(const struct launch_analysis *analysis, struct rounding_fix_fact *fact)
{
	struct fix_search search = {analysis, known_trace(analysis->facts, analysis->pair, 0),
				    .fact = fact};

	if (!analysis->difference || !analysis->texts.count)
		return;
	find_fix(&search);
	fact->fact.answer = yes_or_no(search.best.agreement != AGREEMENT_NONE);
	if (IS_NO(fact)) {
		list_futile_changes(&search);
		return;
	}
	shrink(&search);
	for (enum freedom freedom = 0; freedom < FREEDOMS; freedom++)
		describe_part(&search, freedom);
	fact->remedy = remedy_from_fix(analysis, &search.best);

	/* The side that was timed may not take every flag, but the remedy must name them all. */
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		const char *added = search.best.fix.variations[side].added_flags;

		if (added &&
		    (!fact->remedy.added_flags || strlen(added) > strlen(fact->remedy.added_flags)))
			fact->remedy.added_flags = added;
	}
}
