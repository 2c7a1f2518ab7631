/* missing-sync, unwritten-output, and the half of uninitialized-memory that is about buffers. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/explain/wording/wording.h"

const char command_order_title[] = "the order of commands";

void say_command_order(struct wording *wording, const struct command_order_fact *fact)
{
	if (wording->purpose == WORDING_DOUBT)
		say(wording, "some commands may be unordered, or may be in order; 'cldiverge show' "
			     "lists them");
	else if (wording->purpose == WORDING_EVIDENCE && IS_YES(fact))
		say(wording,
		    "This follows from the recorded queues, events and waits, whatever the timing");
	for (size_t i = 0; wording->purpose == WORDING_GAP && i < fact->unchecked.count; i++)
		say(wording, "%s: %s", command_order_title, fact->unchecked.items[i]);
}

void word_missing_sync(struct wording *wording, const struct finding *finding)
{
	static const struct {
		const char *summary, *remedy;
	} texts[] = {
		[ORDER_RACE] = {"Two commands use the same memory, and nothing makes one wait for "
				"the other.",
				"Give the second command the first one's event to wait for, or "
				"finish the first one's queue before it."},
		[ORDER_STILL_MAPPED] =
			{"A kernel was launched on memory that the host still had mapped.",
			 "Unmap the memory before the launch."},
		[ORDER_SOURCE_CHANGED] =
			{"The host changed data that a non-blocking write had yet to send.",
			 "Make the write blocking, or wait for its event first."},
		[ORDER_NEVER_AWAITED] = {"The host never waited for a non-blocking read.",
					 "Make the read blocking, or wait for its event."},
	};

	wording->summary = texts[finding->form].summary;
	wording->remedy = texts[finding->form].remedy;
}

const char uninit_buffers_title[] = "never-written memory";

static void say_unfollowed(struct wording *wording, const struct uninit_buffers_fact *fact)
{
	if (fact->stopped_at)
		say(wording, "%s from command %" PRIu64 " on: %s", uninit_buffers_title,
		    fact->stopped_at,
		    fact->met_unrecorded_launch ? "a launch was not recorded" : "no time");
	if (fact->skipped_buffers)
		say(wording, "%s in some buffers: there is too much of it to follow",
		    uninit_buffers_title);
	for (size_t i = 0; i < fact->skipped_kernels.count; i++)
		say(wording,
		    "%s in the results of %s: under Oclgrind, its reads out of bounds give "
		    "arbitrary values",
		    uninit_buffers_title, fact->skipped_kernels.items[i]);
}

static void word_uninit_use(struct wording *wording, const struct uninit_use *use)
{
	wording->summary = phrase(wording, "The kernel reads bytes of %s that nothing has written.",
				  use->argument);
	say(wording, "No transfer or launch before it wrote bytes %s to %s%s",
	    number_grouped(use->from).text, number_grouped(use->to - 1).text,
	    use->has_more ? ", among others" : "");
	if (use->tainted)
		say(wording, "With other contents there, %s bytes of the result change",
		    number_grouped(use->tainted).text);
	if (use->leads_astray)
		say(wording, "The launch's accesses out of bounds end once those bytes are zero");
	if (use->fate == FATE_FAILURE)
		say(wording, "With other contents there, %s", use->failure);
	else if (use->fate == FATE_READ_BY_HOST)
		say(wording, "The host reads values that depend on them");
	else
		say(wording, "Later launches get values that depend on them; whether the host does "
			     "is not known");
	wording->remedy =
		"Fill the buffer before this launch, as with clEnqueueFillBuffer, or keep "
		"the kernel from reading that part.";
}

void say_uninit_buffers(struct wording *wording, const struct uninit_buffers_fact *fact)
{
	const struct finding *finding = wording->finding;

	if (wording->purpose == WORDING_GAP)
		say_unfollowed(wording, fact);
	else if (finding && finding->cause == CAUSE_UNINITIALIZED_MEMORY)
		word_uninit_use(wording, &fact->uses[finding->item]);
}

const char unwritten_elements_title[] = "whether the differing elements are stored";

void say_unwritten_elements(struct wording *wording, const struct unwritten_elements_fact *fact)
{
	if (IS_YES(fact))
		say(wording,
		    "The elements that differ from %s are those that keep any pattern that is put "
		    "there before the launch, on %s",
		    wording->sides->names[opposite_side(fact->side)],
		    wording->sides->names[fact->side]);
}

static const char *pattern_text(struct wording *wording, const struct unwritten_part *part)
{
	struct number_text first = number_grouped(part->first), last = number_grouped(part->last),
			   length = number_grouped(part->run_length);

	if (part->count == 1)
		return phrase(wording, "element %s", first.text);
	if (part->count == part->elements)
		return "all of them";
	if (part->runs == 1 && part->last + 1 == part->elements)
		return phrase(wording, "the tail, from element %s on", first.text);
	if (part->runs == 1)
		return phrase(wording, "elements %s to %s", first.text, last.text);
	if (part->period)
		return phrase(wording, "%s in every %s, from element %s on", length.text,
			      number_grouped(part->period).text, first.text);
	return phrase(wording, "%s runs of them, between elements %s and %s",
		      number_grouped(part->runs).text, first.text, last.text);
}

static const char *mend_text(struct wording *wording, const struct unwritten_part *part)
{
	if (part->mend == STORE_MEND_STRIDE)
		return phrase(wording, "Let the loop step by %s, not by %s", part->after,
			      part->before);
	if (part->mend == STORE_MEND_LIMIT)
		return phrase(wording, "Make the limit %s, not %s", part->after, part->before);
	return phrase(wording, "Launch %s work-items, not %s%s", part->after, part->before,
		      part->is_ragged ? ", and leave the work-group size open" : "");
}

void word_unwritten_output(struct wording *wording, const struct finding *finding)
{
	bool is_about_run = finding->facts->launch < 0;
	const struct unwritten_part *part =
		is_about_run
			? &known_uninit_buffers(finding->facts, PAIR_GIVEN, 0)->parts[finding->item]
			: &known_unwritten_elements(finding->facts, finding->pair, 0)->part;

	wording->summary =
		phrase(wording, "The kernel leaves part of %s unwritten, %s.", part->argument,
		       is_about_run ? "and the host reads that part"
				    : "so that part keeps its earlier contents");
	if (is_about_run)
		say(wording, "That part keeps any pattern that is put there before the launch");
	say(wording, "Of %s elements, the launch leaves out %s: %s",
	    number_grouped(part->elements).text, number_grouped(part->count).text,
	    pattern_text(wording, part));
	if (part->mend == STORE_MEND_CONDITION) {
		say(wording, "They are stored if the condition %s is overridden", part->before);
		wording->remedy = "Correct that condition, or store a value on its other branch "
				  "too, or fill the buffer before the launch.";
	} else if (part->mend == STORE_MEND_NONE) {
		wording->remedy = "Have the kernel write every element, fill the buffer first, or "
				  "read only what was written.";
	} else if (is_about_run) {
		wording->remedy = phrase(
			wording,
			"%s. The launch then stores them, and the other elements stay the same.",
			mend_text(wording, part));
	} else {
		say_fix(wording, mend_text(wording, part));
	}
}
