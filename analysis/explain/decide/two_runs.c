/*
 * The host is to blame if undoing some of its changes removes the difference, that difference
 * reaches the host, and the changes do not merely follow from results that were wrong already.
 */
#include "analysis/explain/decide/two_runs.h"

/* Sums in double that are added in another order keep at least half of their digits. */
#define MAX_REORDERED_DOUBLE_ERROR 1e-8

static bool is_measured(const struct difference *difference)
{
	return difference && !difference->unmeasured;
}

/* Other code or sizes may add in another order, which other values alone do not. */
static bool passes_for_rounding(const struct difference *difference, bool may_reorder)
{
	if (!is_measured(difference))
		return false;
	if (!may_reorder)
		return !difference_is_beyond_rounding(difference);

	const struct type *leaf = difference->comparison.worst.leaf;
	if (leaf && leaf->size == sizeof(double))
		return difference_error(difference) < MAX_REORDERED_DOUBLE_ERROR;
	return difference_is_slight(difference);
}

static bool is_data(enum host_change_kind kind)
{
	return kind == HOST_VALUE || kind == HOST_UPLOAD;
}

/* Whether the host may have derived such a change from what it read. */
static bool may_follow_read(enum host_change_kind kind)
{
	return kind > HOST_DEFINE;
}

static enum grade grade_by_swaps(const struct host_changes_fact *changes,
				 const struct swaps_fact *swaps)
{
	/* Choices that were made for another device may go wrong here in a way of their own. */
	if (!swaps->reproduces[changes->suspect])
		return GRADE_POSSIBLE;
	if (swaps->reproduces[RUN_A] && swaps->reproduces[RUN_B] && !swaps->depends_on_device &&
	    swaps->agreement != AGREEMENT_NONE &&
	    changes->launch_counts[RUN_A] == changes->launch_counts[RUN_B])
		return GRADE_PROVEN;
	return GRADE_LIKELY;
}

static enum grade grade_by_reading(const struct decision *decision,
				   const struct host_changes_fact *changes)
{
	if (changes->is_at_read || (changes->change_count == 1 && decision->sides->is_same_device))
		return GRADE_LIKELY;
	return GRADE_POSSIBLE;
}

/* Other work-groups split a reduction differently, or append in another order. */
static bool is_regrouped(const struct host_changes_fact *changes, const struct swaps_fact *swaps)
{
	bool is_permuted = swaps->uses_atomics && swaps->has_same_sum;

	/* A later stage should have combined partial results to the same. */
	if (changes->is_reach_indirect && !difference_is_slight(changes->reach))
		return is_permuted && !changes->has_other_layout;
	return is_permuted ||
	       (swaps->is_per_group && (swaps->has_same_sum || swaps->has_same_measure));
}

/* Results of different lengths show a wrong choice only if they are parts of different totals. */
static bool is_incomparable(const struct host_blame *blame)
{
	return blame->changes->has_other_layout && !blame->changes->reach &&
	       !(blame->changes_groups && blame->swaps->is_per_group &&
		 blame->swaps->has_one_output);
}

/*
 * Both runs may be right if the host reads another layout, or if it iterates for longer after a
 * slightly different read.
 */
static bool may_both_be_right(const struct host_blame *blame)
{
	const struct host_changes_fact *changes = blame->changes;
	enum host_change_kind kind = blame->change->kind;

	if (changes->has_other_layout || blame->swaps->is_rearranged)
		return true;
	return changes->earlier_read && may_follow_read(kind) &&
	       (kind == HOST_LONE_COMMAND || kind == HOST_ROUTE ||
		changes->launch_counts[RUN_A] != changes->launch_counts[RUN_B]);
}

static void weigh_effect(const struct decision *decision, struct host_blame *blame,
			 const struct host_change *culprits, size_t count)
{
	const struct host_changes_fact *changes = blame->changes;
	bool may_reorder = changes->earlier_read;

	for (size_t i = 0; i < count && culprits[i].kind < HOST_FLAGS; i++) {
		may_reorder |= !is_data(culprits[i].kind);
		blame->changes_groups |=
			culprits[i].kind == HOST_WORK_GROUP || culprits[i].kind == HOST_RANGE;
	}
	blame->difference = decision->sides->fact.effect;
	if (!is_measured(blame->difference) && blame->swaps->fact.effect)
		blame->difference = blame->swaps->fact.effect;
	if (!passes_for_rounding(blame->difference, may_reorder) &&
	    passes_for_rounding(changes->reach, may_reorder))
		blame->difference = changes->reach;
	blame->is_rounding = passes_for_rounding(blame->difference, may_reorder) ||
			     (blame->changes_groups && is_regrouped(changes, blame->swaps));
}

struct host_blame blame_host(struct decision *decision)
{
	const struct host_changes_fact *changes = ask_host_changes(decision, 0);

	if (!IS_YES(changes))
		return (struct host_blame){0};

	const struct swaps_fact *swaps = ask_swaps(decision, 0);
	if (!swaps->fact.owner || IS_NO(swaps) || swaps->is_noisy ||
	    (changes->is_reach_known && !changes->reach))
		return (struct host_blame){0};

	const struct host_change *culprits = IS_YES(swaps) ? swaps->needed : changes->changes;
	size_t count = IS_YES(swaps) ? swaps->needed_count : changes->change_count;
	if (!count || culprits->kind >= HOST_FLAGS)
		return (struct host_blame){0};

	struct host_blame blame = {
		culprits,
		IS_YES(swaps) ? grade_by_swaps(changes, swaps)
			      : grade_by_reading(decision, changes),
		.changes = changes,
		.swaps = swaps,
	};
	weigh_effect(decision, &blame, culprits, count);
	if (swaps->is_interrupted || (may_both_be_right(&blame) && !blame.is_rounding))
		blame.grade = GRADE_POSSIBLE;
	if (is_incomparable(&blame))
		blame.change = NULL;
	/* The launch that made the earlier read differ has the finding. */
	if (changes->earlier_read && may_follow_read(culprits->kind) &&
	    (!difference_is_slight(changes->earlier_read) ||
	     (blame.is_rounding && is_data(culprits->kind))))
		blame.change = NULL;
	return blame;
}

struct finding *conclude_from_blame(struct decision *decision, enum cause cause,
				    const struct host_blame *blame)
{
	const struct swaps_fact *swaps = blame->swaps;
	struct finding *finding = conclude(decision, cause, blame->grade, &swaps->fact);

	cite(decision, finding, &blame->changes->fact);
	finding->item = blame->change->kind;
	finding->difference = blame->difference;
	if (!blame->is_rounding) {
		finding->location = blame->change->location;
		finding->is_line_guessed = blame->change->is_line_guessed;
	}
	finding->remedy.agreement = swaps->agreement;
	finding->remedy.is_verified = swaps->agreement != AGREEMENT_NONE;
	return finding;
}
