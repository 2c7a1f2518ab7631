/* work-group-size and sub-group-size. */
#include <inttypes.h>

#include "tools/explain/wording/wording.h"

const char same_group_size_title[] = "the same work-group size on both sides";
const char assumed_group_size_title[] = "other work-group sizes";
const char short_reduction_title[] = "the reductions";
const char sub_group_width_title[] = "the width of the sub-groups";

static void say_size(struct wording *wording, size_t side, const char *size, bool is_chosen)
{
	const char *name = wording->sides->names[side];

	if (is_chosen)
		say(wording, "The application leaves the size open, and %s chooses %s", name, size);
	else
		say(wording, "The work-group size on %s is %s", name, size);
}

void say_same_group_size(struct wording *wording, const struct same_group_size_fact *fact)
{
	if (IS_NO(fact) && !fact->sizes[REFERENCE])
		say(wording, "No usual work-group size gives the recorded result");
	else if (IS_NO(fact))
		say(wording, "The sides still differ with the same work-group size");
	for (size_t side = 0; IS_YES(fact) && side < SIDE_COUNT; side++)
		if (fact->sizes[side])
			say_size(wording, side, fact->sizes[side], fact->is_chosen[side]);
}

void say_assumed_group_size(struct wording *wording, const struct assumed_group_size_fact *fact)
{
	if (IS_NO(fact))
		say(wording,
		    "No work-group size that the kernel suggests gives what the file holds");
	if (!IS_YES(fact))
		return;
	say_size(wording, OTHER, fact->size, fact->is_chosen);
	if (!fact->is_power_of_two)
		say(wording, "A constant at %s suggests %s",
		    source_location_text(&fact->fact.location, wording->arena),
		    fact->remedy.local_size);
	if (fact->remedy.agreement == AGREEMENT_NONE)
		say(wording, "The kernel never asks for the size, and its result changes with it");
}

void say_short_reduction(struct wording *wording, const struct short_reduction_fact *fact)
{
	if (IS_YES(fact))
		say(wording,
		    "Strides that halve from %" PRIu64 " do not reach all of %" PRIu64
		    " work-items, and the result changes when they do",
		    fact->stride, fact->size);
}

void say_sub_group_width(struct wording *wording, const struct sub_group_width_fact *fact)
{
	if (IS_NO(fact))
		say(wording, "The sides differ with any width of sub-groups on %s", fact->device);
	if (!IS_YES(fact))
		return;
	if (fact->own_width)
		say(wording, "On %s the result is that of sub-groups of %" PRIu64, fact->device,
		    fact->own_width);
	if (fact->remedy.agreement != AGREEMENT_NONE)
		say(wording, "With sub-groups of %" PRIu64 " on %s, the difference goes",
		    fact->right_width, fact->device);
	else
		say(wording,
		    "The kernel never asks for the width. Its constants suggest %" PRIu64
		    ", which gives another result",
		    fact->right_width);
}

/* `outcome` is for a remedy that has no other result to agree with. */
static void say_remedy(struct wording *wording, const char *action, const char *outcome)
{
	if (wording->finding->remedy.agreement == AGREEMENT_NONE)
		wording->remedy = phrase(wording, "%s. %s.", action, outcome);
	else
		say_fix(wording, action);
}

static void word_assumed_size(struct wording *wording, const struct finding *finding)
{
	const struct assumed_group_size_fact *fact =
		known_assumed_group_size(finding->facts, finding->pair, 0);
	const char *size = finding->remedy.local_size;
	const char *action = phrase(wording, "Launch with a work-group size of %s", size);

	wording->summary = phrase(
		wording, "The kernel assumes a work-group size %s, but runs with %s.",
		fact->is_power_of_two ? "that is a power of two" : phrase(wording, "of %s", size),
		fact->size);
	if (fact->global_size)
		action = phrase(wording, "%s, over a range of %s", action, fact->global_size);
	say_remedy(wording, action, "The runtime then has no choice");
}

static void word_short_reduction(struct wording *wording, const struct finding *finding)
{
	const struct short_reduction_fact *fact =
		known_short_reduction(finding->facts, finding->pair, 0);
	const char *assumed = fact->stride == fact->size / 2
				      ? "that is a power of two"
				      : phrase(wording, "of %" PRIu64, 2 * fact->stride);

	wording->summary = phrase(
		wording, "A reduction assumes a work-group size %s, but runs with %" PRIu64 ".",
		assumed, fact->size);
	say_remedy(wording, "Let the reduction cover any size, as this patch does",
		   "Every work-item's value then counts");
}

void word_work_group_size(struct wording *wording, const struct finding *finding)
{
	if (finding->form == GROUP_SIZE_ASSUMED) {
		word_assumed_size(wording, finding);
	} else if (finding->form == GROUP_REDUCTION_SHORT) {
		word_short_reduction(wording, finding);
	} else {
		wording->summary = "The result depends on the work-group size, which is not the "
				   "same on the two sides.";
		say_fix(wording, phrase(wording, "Launch with a work-group size of %s",
					finding->remedy.local_size));
	}
}

void word_sub_group_size(struct wording *wording, const struct finding *finding)
{
	const struct sub_group_width_fact *fact =
		known_sub_group_width(finding->facts, finding->pair, 0);

	wording->summary = phrase(
		wording,
		"The result depends on the width of a sub-group, which is not %" PRIu64 " on %s.",
		fact->right_width, fact->device);
	say_remedy(wording,
		   "Write the kernel for any get_sub_group_size(), or require the width, as this "
		   "patch does",
		   "The compiler then has no choice");
}
