/* data-race and execution-order. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/explain/wording/oclgrind.h"

const char device_order_title[] = "other orders of the work-items";
const char simulated_order_title[] = "other orders of the work-items under Oclgrind";
const char atomic_line_title[] = "the line of the atomic operation";
const char permuted_sides_title[] = "whether the sides hold the same values";
const char full_fences_title[] = "other fences for the barriers";
const char fence_patch_title[] = "a patch for the fences";
const char race_patch_title[] = "a patch for the race";
const char shared_arguments_title[] = "whether arguments share memory";
const char first_copy_title[] = "the line of the asynchronous copy";

static const char *line_text(struct wording *wording, const struct oclgrind_entity *entity)
{
	if (!entity->location.line)
		return "an unknown line";
	return source_location_text(&entity->location, wording->arena);
}

/* The first race of the run that a fact follows up, or NULL. */
static const struct oclgrind_report *race_behind(const struct fact *fact)
{
	return oclgrind_reported(
		&known_oclgrind(fact->owner, PAIR_GIVEN, fact->question.variant)->result,
		REPORT_READ_WRITE_RACE, REPORT_WRITE_WRITE_RACE);
}

static void say_order(struct wording *wording, const struct fact *fact, const char *device)
{
	if (fact->effect)
		say(wording, "With the work-items in reverse order, %s of %s values change on %s",
		    number_grouped(fact->effect->comparison.differing_values).text,
		    number_grouped(fact->effect->comparison.values).text, device);
	else if (fact->answer == ANSWER_NO)
		say(wording, "The order of the work-items does not matter on %s", device);
}

void say_device_order(struct wording *wording, const struct device_order_fact *fact)
{
	say_order(wording, &fact->fact, wording->sides->check_device);
}

void say_simulated_order(struct wording *wording, const struct simulated_order_fact *fact)
{
	const struct oclgrind_report *race = race_behind(&fact->fact);

	if (fact->failure)
		say(wording, "Whether the race changes the result is not known: %s", fact->failure);
	else if (wording->purpose == WORDING_DOUBT && race)
		say(wording, "Oclgrind sees a race between %s and %s, but %s",
		    line_text(wording, &race->entities[1]), line_text(wording, &race->entities[0]),
		    fact->fact.effect
			    ? "the atomic operations can account for all that another order changes"
			    : "no order of the work-items that was tried changes the result");
	else
		say_order(wording, &fact->fact, "Oclgrind");
}

void say_permuted_sides(struct wording *wording, const struct permuted_sides_fact *fact)
{
	if (IS_YES(fact))
		say(wording,
		    "Both sides have the same values in another order, and the kernel uses "
		    "what an atomic counter returns");
}

void say_full_fences(struct wording *wording, const struct full_fences_fact *fact)
{
	const struct oclgrind_report *race = race_behind(&fact->fact);

	if (wording->purpose == WORDING_DOUBT && race)
		say(wording,
		    "the barrier between %s and %s does not fence global memory, a common idiom "
		    "that changes no result here",
		    line_text(wording, &race->entities[1]), line_text(wording, &race->entities[0]));
}

static void say_effect(struct wording *wording, const struct sync_patch *patch)
{
	if (patch->has_effect == ANSWER_NO)
		say(wording, "The patch changes no result here, but another device may need it");
}

void say_fence_patch(struct wording *wording, const struct fence_patch_fact *fact)
{
	if (fact->fact.question.variant & FENCES_AS_BARRIERS && IS_YES(fact))
		say(wording, "Between them is only the fence at %s",
		    source_location_text(&fact->fact.location, wording->arena));
	say_effect(wording, &fact->patch);
}

void say_race_patch(struct wording *wording, const struct race_patch_fact *fact)
{
	const struct oclgrind_report *divergence = oclgrind_reported(
		&known_oclgrind(fact->fact.owner, PAIR_GIVEN, fact->fact.question.variant)->result,
		REPORT_DIVERGENCE, REPORT_DIVERGENCE);

	if (divergence && IS_YES(fact) && fact->change == CHANGE_ADDS_BARRIERS)
		say(wording, "The race also makes some work-items miss the barrier at %s",
		    line_text(wording, divergence->entities));
	if (wording->finding && wording->finding->grade == GRADE_LATENT)
		say_effect(wording, &fact->patch);
}

void say_shared_arguments(struct wording *wording, const struct shared_arguments_fact *fact)
{
	if (IS_YES(fact))
		say(wording, "Arguments %" PRIu64 " and %" PRIu64 " share memory",
		    fact->arguments[0], fact->arguments[1]);
}

/* These two facts only give a finding its line. */
void say_atomic_line(struct wording *wording, const struct atomic_line_fact *fact)
{
	(void)wording;
	(void)fact;
}

void say_first_copy(struct wording *wording, const struct first_copy_fact *fact)
{
	(void)wording;
	(void)fact;
}

/* NULL for RACE_UNLOCATED. */
static const struct oclgrind_report *report_of(const struct finding *finding)
{
	const struct fact *basis = finding->evidence.items[0];

	if (basis->question.kind == QUESTION_FULL_FENCES)
		return &((const struct full_fences_fact *)basis)->result.reports[finding->item];
	if (basis->question.kind == QUESTION_OCLGRIND)
		return &((const struct oclgrind_fact *)basis)->result.reports[finding->item];
	return NULL;
}

static void say_race(struct wording *wording, const struct oclgrind_report *race)
{
	say_first(wording, phrase(wording, "Oclgrind sees %s, between %s and the store at %s",
				  oclgrind_report_text(wording, race),
				  line_text(wording, &race->entities[0]),
				  line_text(wording, &race->entities[1])));
}

static void word_plain_race(struct wording *wording, const struct finding *finding,
			    const struct oclgrind_report *race)
{
	const char *who = race->is_within_group ? "Work-items" : "Work-groups";
	const char *space = oclgrind_space_text(race->space);

	say_race(wording, race);
	if (finding->form == RACE_LOST_UPDATE) {
		wording->summary =
			phrase(wording, "%s update the same %s memory without an atomic function.",
			       who, space);
		say(wording, "Where two run at the same time, one of the updates is lost");
		wording->remedy =
			"Update the value with an atomic function, or give each work-item "
			"its own and combine them afterwards.";
	} else if (race->kind == REPORT_WRITE_WRITE_RACE) {
		wording->summary = phrase(
			wording, "%s store different values in the same %s memory.", who, space);
		wording->remedy = "Let only one work-item store there, or order the stores.";
	} else {
		wording->summary =
			phrase(wording, "%s read %s memory while others write it.", who, space);
		wording->remedy = race->is_within_group
					  ? "Put a barrier between the two accesses."
					  : "No barrier orders work-groups: write to a separate "
					    "buffer, or read in a second launch.";
	}
	if (finding->form == RACE_LOCKSTEP) {
		say(wording,
		    "The work-items are near neighbours and the kernel uses volatile, so it seems "
		    "to trust them to run in step, which OpenCL does not promise");
		wording->remedy =
			"Put a barrier, which the whole group reaches, between all steps.";
	}
}

static void word_divergence(struct wording *wording, const struct oclgrind_report *report)
{
	const uint64_t *group = report->entities->group;

	wording->summary = "The work-items of a group do not all reach the same barrier, so it "
			   "orders nothing.";
	if (report->expected)
		say_first(wording,
			  phrase(wording,
				 "Under Oclgrind, only %" PRIu64 " of the %" PRIu64
				 " work-items of group (%" PRIu64 ", %" PRIu64 ", %" PRIu64
				 ") reach it",
				 report->arrived, report->expected, group[0], group[1], group[2]));
	else
		say_first(wording,
			  phrase(wording,
				 "Under Oclgrind, some work-items wait at %s and others at %s",
				 line_text(wording, &report->entities[1]),
				 line_text(wording, &report->entities[0])));
	wording->remedy = "Move the barrier out of the condition or loop, and let no work-item "
			  "return before it.";
}

static const char *change_text(struct wording *wording, const struct race_patch_fact *patch)
{
	if (patch->change == CHANGE_MAKES_ATOMIC)
		return "Make the update atomic";
	if (patch->change == CHANGE_LIFTS_BARRIERS)
		return "Let every work-item reach the barriers, and guard the other statements";
	return patch->barriers == 1 ? "Add a barrier"
				    : phrase(wording, "Add %" PRIu64 " barriers", patch->barriers);
}

static void say_tried_change(struct wording *wording, const char *change)
{
	enum agreement agreement = wording->finding->remedy.agreement;

	wording->remedy = phrase(wording, "%s. Oclgrind then finds no race%s%s.", change,
				 agreement ? ", and the sides " : "",
				 agreement ? agreement_text(agreement) : "");
}

static void word_fence(struct wording *wording, const struct finding *finding,
		       const struct oclgrind_report *race)
{
	const char *space = oclgrind_space_text(race->space);

	say_race(wording, race);
	if (finding->form == RACE_FENCE_AS_BARRIER) {
		wording->summary = "A memory fence stands where a barrier is needed, and makes no "
				   "work-item wait for another.";
		say_tried_change(wording, "Call barrier() in its place");
		return;
	}
	wording->summary = phrase(
		wording, "A barrier does not fence the %s memory that work-items share across it.",
		space);
	say_tried_change(wording,
			 phrase(wording, "Give the barrier the fence for %s memory", space));
}

void word_data_race(struct wording *wording, const struct finding *finding)
{
	const struct oclgrind_report *report = report_of(finding);

	if (!report) {
		wording->summary = "The result depends on the order of the work-items, though none "
				   "uses an atomic operation.";
		wording->remedy =
			"Look for memory that one work-item writes and another uses, with "
			"no barrier between.";
	} else if (finding->form == RACE_UNAWAITED_COPY) {
		wording->summary = "The kernel never waits for an asynchronous copy.";
		say_oclgrind_report(wording, report);
		wording->remedy = "Call wait_group_events() before the copied memory is used.";
	} else if (finding->form == RACE_DIVERGENT_BARRIER) {
		word_divergence(wording, report);
	} else if (finding->form == RACE_WRONG_FENCE || finding->form == RACE_FENCE_AS_BARRIER) {
		word_fence(wording, finding, report);
	} else {
		word_plain_race(wording, finding, report);
	}
	for (size_t i = 0; i < finding->evidence.count; i++)
		if (finding->evidence.items[i]->question.kind == QUESTION_RACE_PATCH)
			say_tried_change(
				wording,
				change_text(wording, (const void *)finding->evidence.items[i]));
}

void word_execution_order(struct wording *wording, const struct finding *finding)
{
	const struct difference *effect = finding->difference;

	wording->summary = "The result depends on the order in which work-items reach an atomic "
			   "operation, and no device promises one.";
	if (finding->grade == GRADE_LATENT)
		say(wording, "That cannot cause the difference between the sides");
	else if (finding->evidence.items[0]->question.kind == QUESTION_PERMUTED_SIDES)
		say(wording, "No experiment on %s moved the values, so the cause is inferred",
		    wording->sides->check_device);
	wording->remedy =
		effect->comparison.differing_floats && !difference_is_beyond_rounding(effect)
			? "Compare with a tolerance; or add up in a fixed order, or in integers."
			: "Sort the results before comparing them, or give each work-item a fixed "
			  "place.";
}
