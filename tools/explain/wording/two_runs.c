/* host-choice and host-input; and the other findings that compare two recordings. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/clc/types/value_text.h"
#include "tools/explain/wording/wording.h"
#include "tools/view/difference.h"
#include "tools/view/host_place.h"

#define MAX_CHANGES_NAMED 4

const char host_changes_title[] = "what the hosts did differently";
const char swaps_title[] = "swapping the hosts' choices";

/* "define TILE", "work-group size", "content of weights" */
static const char *subject_of(struct wording *wording, const struct host_change *change)
{
	const char *name = change->name ? change->name : "the host's read";

	switch (change->kind) {
	case HOST_KERNEL:
		return name;
	case HOST_SOURCE:
		if (change->location.line)
			return phrase(wording, "source at %s",
				      source_location_text(&change->location, wording->arena));
		return change->name ? phrase(wording, "text of %s", name) : "source";
	case HOST_DEFINE:
		return phrase(wording, "definition of %s", name);
	case HOST_VALUE:
		return phrase(wording, "value of %s", name);
	case HOST_WORK_GROUP:
		return "work-group size";
	case HOST_RANGE:
		return "global size";
	case HOST_OFFSET:
		return "global offset";
	case HOST_MEMORY:
		return phrase(wording, "memory for %s", name);
	case HOST_FLAGS:
		return "compiler flags";
	default:
		return phrase(wording, "content of %s", name);
	}
}

static const char *subjects_of(struct wording *wording, const struct host_change *changes,
			       size_t count)
{
	const char *text = subject_of(wording, changes);

	for (size_t i = 1; i < MIN(count, MAX_CHANGES_NAMED); i++)
		text = phrase(wording, "%s%s%s", text, i + 1 == count ? " and " : ", ",
			      subject_of(wording, &changes[i]));
	if (count > MAX_CHANGES_NAMED)
		text = phrase(wording, "%s and %zu more", text, count - MAX_CHANGES_NAMED);
	return text;
}

static const char *moment_text(struct wording *wording, uint64_t launches_before)
{
	return launches_before ? phrase(wording, "after launch %" PRIu64, launches_before - 1)
			       : "before the first launch";
}

/* "launch 3 of A (scale)", "clEnqueueWriteBuffer after launch 2 of B" */
static const char *writer_text(struct wording *wording, const struct host_change *change)
{
	const char *letter = run_letter(change->writer_run);

	if (!change->writer)
		return "no recorded command";
	if (change->is_writer_launch)
		return phrase(wording, "launch %" PRIu64 " of %s (%s)", change->writer_number,
			      letter, change->writer);
	return phrase(wording, "%s %s of %s", change->writer,
		      moment_text(wording, change->writer_number), letter);
}

static void say_data(struct wording *wording, const struct host_change *change)
{
	const struct comparison *comparison = &change->data->comparison;
	const struct sample *first = &comparison->first;

	if (change->kind == HOST_LONE_COMMAND)
		say(wording, "The %s is from %s, which the other run lacks",
		    subject_of(wording, change), writer_text(wording, change));
	else if (change->kind == HOST_ROUTE)
		say(wording,
		    "The runs agree on the results of %s, but only one takes the %s from them",
		    writer_text(wording, change), subject_of(wording, change));
	else
		say(wording, "The %s is from %s", subject_of(wording, change),
		    writer_text(wording, change));
	if (change->writer_place)
		say(wording, "The host issued that %s",
		    host_place_line(change->writer_place, NULL, wording->arena));
	if (change->data->unmeasured || !first->leaf || change->kind != HOST_UPLOAD)
		return;
	say(wording,
	    "%s of its %s elements differ. The first is [%" PRIu64 "]%s at byte %s, %s in A and %s "
	    "in B",
	    number_grouped(comparison->differing).text, number_grouped(comparison->elements).text,
	    first->index, first->path, number_grouped(first->offset).text,
	    value_decimal(first->leaf, first->reference).text,
	    value_decimal(first->leaf, first->other).text);
}

static void say_change(struct wording *wording, const struct host_change *change)
{
	const char *lacking = change->kind == HOST_WORK_GROUP ? "left open" : "absent";
	const char *quote = change->kind == HOST_SOURCE ? "`" : "";
	const char *texts[RUNS];

	for (unsigned run = 0; run < RUNS; run++)
		texts[run] = change->texts[run]
				     ? phrase(wording, "%s%s%s", quote, change->texts[run], quote)
				     : lacking;
	if (change->texts[RUN_A] || change->texts[RUN_B])
		say(wording, "The %s: %s in A, %s in B", subject_of(wording, change), texts[RUN_A],
		    texts[RUN_B]);
	if (change->data)
		say_data(wording, change);
}

void say_host_changes(struct wording *wording, const struct host_changes_fact *fact)
{
	const struct swaps_fact *swaps = known_swaps(wording->facts, PAIR_GIVEN, 0);
	bool may_follow_read = false;

	if (IS_NO(fact) && !fact->is_at_read)
		say(wording, "Both hosts gave the launch the same code, sizes and data");
	for (size_t i = 0; IS_YES(fact) && i < fact->change_count; i++) {
		const struct host_change *change = &fact->changes[i];

		if (!IS_YES(swaps) && (change->kind != HOST_CARRIED || change->data))
			say_change(wording, change);
	}
	if (fact->launch_counts[RUN_A] != fact->launch_counts[RUN_B])
		say(wording,
		    "The runs divide the work differently: the kernel has %s launches in A, and %s "
		    "in B",
		    number_grouped(fact->launch_counts[RUN_A]).text,
		    number_grouped(fact->launch_counts[RUN_B]).text);
	if (fact->has_other_layout && !fact->reach && IS_YES(swaps) && !swaps->has_same_sum &&
	    !swaps->has_same_measure)
		say(wording, "The results look like partial ones of the work-groups, but their "
			     "sums, means, maxima and minima all differ");
	for (size_t i = 0; i < swaps->needed_count; i++)
		may_follow_read |= swaps->needed[i].kind > HOST_DEFINE;
	if (!may_follow_read && (IS_YES(swaps) || !IS_YES(fact)))
		return;
	if (fact->earlier_read)
		say(wording,
		    "The host may have computed that from its read %s of A, which differs already "
		    "(%s)",
		    moment_text(wording, fact->earlier_read_after),
		    severity_text(fact->earlier_read, wording->arena));
	else if (wording->finding && cause_is_fault(wording->finding->cause))
		say(wording, "All that the hosts had read from the devices before agrees");
}

void say_swaps(struct wording *wording, const struct swaps_fact *fact)
{
	const struct host_changes_fact *listed = known_host_changes(wording->facts, PAIR_GIVEN, 0);
	unsigned own = listed->suspect, partner = other_run(own);

	if (IS_NO(fact))
		say(wording,
		    "On %s the two launches agree, so the hosts' choices are not the cause",
		    fact->device);
	else if (fact->is_noisy)
		say(wording, "On %s the result of %s's launch varies from run to run", fact->device,
		    run_letter(partner));
	else if (fact->fact.reason)
		say(wording, "Nothing was swapped: %s", fact->fact.reason);
	if (!IS_YES(fact))
		return;
	for (size_t i = 0; i < MIN(fact->needed_count, MAX_CHANGES_NAMED); i++)
		say_change(wording, &fact->needed[i]);
	if (fact->agreement == AGREEMENT_NONE)
		say(wording, "The launches differ on %s too, even with all else made the same",
		    fact->device);
	else
		say(wording,
		    "The launches differ on %s too, until that of %s is given the other's %s",
		    fact->device, run_letter(own),
		    subjects_of(wording, fact->needed, fact->needed_count));
	if (fact->depends_on_device)
		say(wording, "On the device of %s, however, both launches give the result of %s",
		    run_letter(partner), run_letter(partner));
	for (unsigned run = 0; run < RUNS; run++)
		if (!fact->reproduces[run])
			say(wording, "On %s the launch of %s does not give its recorded result",
			    fact->device, run_letter(run));
}

/* The changes that the finding blames: those that the swaps singled out, or else all. */
static const char *blamed_text(struct wording *wording, const struct host_change **first)
{
	const struct swaps_fact *swaps = known_swaps(wording->facts, PAIR_GIVEN, 0);
	const struct host_changes_fact *listed = known_host_changes(wording->facts, PAIR_GIVEN, 0);
	size_t all = IS_YES(swaps) ? swaps->needed_count : listed->change_count, count = 1;

	*first = IS_YES(swaps) ? swaps->needed : listed->changes;
	while (count < all && (*first)[count].kind != HOST_CARRIED)
		count++;
	return subjects_of(wording, *first, count);
}

static void word_swap_remedy(struct wording *wording, const struct finding *finding,
			     const char *blamed)
{
	if (finding->remedy.is_verified)
		wording->remedy = phrase(
			wording,
			"Have the host give the same %s in both runs; the experiments cannot "
			"tell which run is right. The launches then %s.",
			blamed, agreement_text(finding->remedy.agreement));
}

void word_host_input(struct wording *wording, const struct finding *finding)
{
	const struct host_change *first;
	const char *blamed = blamed_text(wording, &first);

	wording->summary = phrase(wording, "The hosts uploaded different data: the %s.", blamed);
	word_swap_remedy(wording, finding, blamed);
}

void word_host_choice(struct wording *wording, const struct finding *finding)
{
	const struct host_change *first;
	const char *blamed = blamed_text(wording, &first);

	if (first->kind == HOST_LONE_COMMAND)
		wording->summary =
			phrase(wording, "Only one host issued %s, and the results differ by it.",
			       writer_text(wording, first));
	else if (first->kind == HOST_ROUTE)
		wording->summary =
			"The hosts take results from different buffers, offsets or moments.";
	else
		wording->summary = phrase(
			wording, "The hosts chose differently, and the %s %s the difference.",
			blamed, strstr(blamed, " and ") ? "make" : "makes");
	word_swap_remedy(wording, finding, blamed);
}

void word_two_runs(struct wording *wording, const struct finding *finding)
{
	const struct host_change *first;

	if (finding->cause == CAUSE_UNEXPLAINED) {
		wording->summary = wording->sides->crash
					   ? phrase(wording, "One run ended in this launch: %s.",
						    wording->sides->crash)
					   : "The runs start to differ here, and no experiment "
					     "showed why.";
		return;
	}

	const char *blamed = blamed_text(wording, &first);
	wording->summary = phrase(
		wording, "The hosts gave the launch a different %s, which changes only the %s.",
		blamed,
		finding->cause == CAUSE_EXECUTION_ORDER ? "order in which results are combined"
							: "rounding");
	word_swap_remedy(wording, finding, blamed);
}
