/* Names the causes, merges duplicate findings, and ranks findings for the report. */
#include "analysis/explain/decide/finding.h"

#include <string.h>

#include "lib/util/util.h"

const char *const cause_names[CAUSES] = {
	[CAUSE_MISSING_SYNC] = "missing-sync",
	[CAUSE_OUT_OF_BOUNDS] = "out-of-bounds",
	[CAUSE_DATA_RACE] = "data-race",
	[CAUSE_UNINITIALIZED_MEMORY] = "uninitialized-memory",
	[CAUSE_STALE_BINARY] = "stale-binary",
	[CAUSE_MISCOMPILE] = "miscompile",
	[CAUSE_WORK_GROUP_SIZE] = "work-group-size",
	[CAUSE_DEVICE_MACRO] = "device-macro",
	[CAUSE_BUILD_FLAG] = "build-flag",
	[CAUSE_EXECUTION_ORDER] = "execution-order",
	[CAUSE_DENORMALS] = "denormals",
	[CAUSE_CONTRACTION] = "contraction",
	[CAUSE_MATH_ACCURACY] = "math-accuracy",
	[CAUSE_UNEXPLAINED] = "unexplained",
};

static bool are_duplicates(const struct finding *a, const struct finding *b)
{
	return a->cause == b->cause && a->kernel && b->kernel &&
	       strcmp(a->kernel, b->kernel) == 0 &&
	       (a->location.line == b->location.line || !a->location.line || !b->location.line) &&
	       a->cause != CAUSE_MISSING_SYNC;
}

/* Whether `a` is the better of two duplicates to keep. */
static bool is_stronger(const struct finding *a, const struct finding *b)
{
	if (a->is_latent != b->is_latent)
		return b->is_latent;
	if (a->sides_agree != b->sides_agree)
		return b->sides_agree;
	if (a->is_unfinished != b->is_unfinished)
		return b->is_unfinished;
	if (a->is_guess != b->is_guess)
		return b->is_guess;
	return a->launch < b->launch && (a->location.line || !b->location.line);
}

void findings_append(struct findings *findings, struct finding *finding, struct arena *arena)
{
	*APPEND(arena, findings->items, findings->count) = finding;
}

void findings_merge(struct findings *findings, struct finding *finding, struct arena *arena)
{
	for (size_t i = 0; i < findings->count; i++) {
		struct finding *known = findings->items[i];

		if (!are_duplicates(known, finding))
			continue;

		uint64_t launches = known->launches + finding->launches;
		if (is_stronger(finding, known))
			findings->items[i] = finding;
		findings->items[i]->launches = launches;
		return;
	}
	findings_append(findings, finding, arena);
}

/*
 * One severe difference raises the rank of all findings with its cause, so that the earliest of
 * them leads.
 */
static bool has_severe_difference(const struct findings *findings, enum cause cause)
{
	for (size_t i = 0; i < findings->count; i++)
		if (findings->items[i]->cause == cause && !findings->items[i]->is_latent &&
		    !difference_is_slight(findings->items[i]->difference))
			return true;
	return false;
}

enum rank {
	RANK_MISSING_SYNC,
	RANK_FAULT,
	RANK_LESSER_FAULT,
	RANK_SEVERE,
	RANK_SEVERE_UNPROVEN,
	RANK_SLIGHT,
	RANK_SLIGHT_UNPROVEN,
	RANK_LATENT,
};

static enum rank rank_of(const struct finding *finding, const bool is_severe[CAUSES])
{
	bool is_unproven = finding->is_guess || finding->cause == CAUSE_UNEXPLAINED;

	if (finding->is_latent)
		return RANK_LATENT;
	if (finding->cause == CAUSE_MISSING_SYNC)
		return RANK_MISSING_SYNC;
	if (cause_is_fault(finding->cause) && is_unproven)
		return RANK_SEVERE_UNPROVEN;
	if (cause_is_fault(finding->cause))
		return finding->sides_agree || difference_is_slight(finding->difference)
			       ? RANK_LESSER_FAULT
			       : RANK_FAULT;
	if (is_unproven)
		return difference_is_slight(finding->difference) ? RANK_SLIGHT_UNPROVEN
								 : RANK_SEVERE_UNPROVEN;
	return is_severe[finding->cause] ? RANK_SEVERE : RANK_SLIGHT;
}

/* Within a rank the earlier launch comes first, since a later one may inherit its difference. */
static bool comes_before(const struct finding *a, const struct finding *b,
			 const bool is_severe[CAUSES])
{
	enum rank first = rank_of(a, is_severe), second = rank_of(b, is_severe);

	if (first != second)
		return first < second;
	return first != RANK_MISSING_SYNC && a->launch < b->launch;
}

/* An insertion sort is stable, and so keeps the order that one launch's experiments chose. */
void findings_sort(struct findings *findings)
{
	bool is_severe[CAUSES];

	for (enum cause cause = 0; cause < CAUSES; cause++)
		is_severe[cause] = has_severe_difference(findings, cause);
	for (size_t i = 1; i < findings->count; i++) {
		struct finding *finding = findings->items[i];
		size_t at = i;

		for (; at && comes_before(finding, findings->items[at - 1], is_severe); at--)
			findings->items[at] = findings->items[at - 1];
		findings->items[at] = finding;
	}
}
