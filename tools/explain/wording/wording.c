/* Hands each fact and finding to its topic's wording, and words what all causes share. */
#include "tools/explain/wording/wording.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>

#include "lib/util/util.h"

#define MAX_SENTENCE 1024
#define MAX_QUOTED_LINES 4

const char *const grade_names[GRADES] = {"proven", "likely", "possible", "latent"};

static void (*const cause_wordings[CAUSES])(struct wording *, const struct finding *) = {
	[CAUSE_FAILED_CALL] = word_failed_call,
	[CAUSE_MISSING_SYNC] = word_missing_sync,
	[CAUSE_HOST_INPUT] = word_host_input,
	[CAUSE_HOST_CHOICE] = word_host_choice,
	[CAUSE_LAYOUT_MISMATCH] = word_layout_mismatch,
	[CAUSE_OUT_OF_BOUNDS] = word_out_of_bounds,
	[CAUSE_DATA_RACE] = word_data_race,
	[CAUSE_UNINITIALIZED_MEMORY] = word_uninitialized_memory,
	[CAUSE_UNDEFINED_OPERATION] = word_undefined_operation,
	[CAUSE_UNWRITTEN_OUTPUT] = word_unwritten_output,
	[CAUSE_EXECUTION_ORDER] = word_execution_order,
	[CAUSE_STALE_BINARY] = word_stale_binary,
	[CAUSE_BUILD_FLAG] = word_build_flag,
	[CAUSE_WORK_GROUP_SIZE] = word_work_group_size,
	[CAUSE_SUB_GROUP_SIZE] = word_sub_group_size,
	[CAUSE_DEVICE_MACRO] = word_device_macro,
	[CAUSE_MISCOMPILE] = word_miscompile,
	[CAUSE_NON_FINITE] = word_non_finite,
	[CAUSE_DENORMALS] = word_denormals,
	[CAUSE_CONTRACTION] = word_contraction,
	[CAUSE_MATH_ACCURACY] = word_math_accuracy,
	[CAUSE_UNEXPLAINED] = word_unexplained,
};

#define AS_TITLE(NAME, name, ...) [QUESTION_##NAME] = name##_title,
static const char *const titles[QUESTION_KINDS] = {QUESTIONS(AS_TITLE)};

const char *phrase(struct wording *wording, const char *format, ...)
{
	char text[MAX_SENTENCE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	return must(arena_strdup(wording->arena, text));
}

void say(struct wording *wording, const char *format, ...)
{
	char text[MAX_SENTENCE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	string_set_add(&wording->sentences, text, wording->arena);
}

const char *capitalised(struct wording *wording, const char *text)
{
	return *text ? phrase(wording, "%c%s", toupper((unsigned char)*text), text + 1) : text;
}

const char *work_item_text(struct wording *wording, const uint64_t id[3], uint64_t dimensions)
{
	const char *text = phrase(wording, "%" PRIu64, id[0]);

	for (uint64_t d = 1; d < MIN(dimensions, 3); d++)
		text = phrase(wording, "%s, %" PRIu64, text, id[d]);
	return dimensions > 1 ? phrase(wording, "(%s)", text) : text;
}

const char *agreement_text(enum agreement agreement)
{
	static const char *const texts[AGREEMENTS] = {
		[AGREEMENT_NONE] = "differ",
		[AGREEMENT_ROUNDING] = "agree but for rounding",
		[AGREEMENT_TOLERANCE] = "agree within the tolerance",
		[AGREEMENT_EXACT] = "agree bit for bit",
	};

	return texts[agreement];
}

void say_fix(struct wording *wording, const char *action)
{
	wording->remedy = phrase(wording, "%s. The sides then %s.", action,
				 agreement_text(wording->finding->remedy.agreement));
}

const char *flag_change_text(struct wording *wording, const char *with, const char *without)
{
	if (with && without)
		return phrase(wording, "build with %s in place of %s", with, without);
	return with ? phrase(wording, "build with %s", with)
		    : phrase(wording, "build without %s", without);
}

#define CALL_WORDING(NAME, name, ...) \
	case QUESTION_##NAME: \
		say_##name(wording, (const struct name##_fact *)fact); \
		break;

static void say_fact(struct wording *wording, const struct fact *fact)
{
	wording->facts = fact->owner;
	wording->sides = known_sides(fact->owner, fact->question.pair, 0);
	switch (fact->question.kind) {
		QUESTIONS(CALL_WORDING)
	default:
		break;
	}
}

bool finding_is_verified(const struct finding *finding)
{
	return finding->remedy.is_verified && finding->review.outcome <= REVIEW_PASSED;
}

static const char *harm_text(struct wording *wording, const struct patch_review *review)
{
	static const char *const verbs[] = {
		[REVIEW_BREAKS] = "break",
		[REVIEW_CHANGES_RESULTS] = "change the results of",
		[REVIEW_SPLITS_BARRIER] = "let some work-items miss a barrier in",
	};

	if (review->outcome == REVIEW_EXPANDS_MACRO)
		return "replace a macro with its present value";
	return phrase(wording, "%s launch %" PRIu64 ", whose build has %s", verbs[review->outcome],
		      review->launch, review->flags);
}

/* The change is still worth knowing, so the remedy quotes the new lines. */
static void word_withdrawn_patch(struct wording *wording, const struct finding *finding)
{
	char *lines = must(arena_strdup(wording->arena, finding->remedy.patch.diff));
	const char *quoted = "";
	size_t count = 0;

	for (const char *line; (line = strsep(&lines, "\n"));)
		if (line[0] == '+' && strncmp(line, "+++ ", 4) != 0 && count++ < MAX_QUOTED_LINES)
			quoted = phrase(wording, "%s %s", quoted,
					line + 1 + strspn(line + 1, " \t"));
	wording->remedy = phrase(wording,
				 "No patch is given, since it would %s. For this build alone, the "
				 "change that worked reads:%s%s",
				 harm_text(wording, &finding->review), quoted,
				 count > MAX_QUOTED_LINES ? " ..." : "");
}

/* For a difference that has no cause because it was not examined, or not to the end. */
static void word_unexamined(struct wording *wording, const struct finding *finding)
{
	if (!finding->is_unfinished) {
		wording->summary = "The launch differs, but its cause was not found.";
		say(wording, "It differed in one run, and not in later ones");
		return;
	}
	wording->summary = finding->facts
				   ? "The time ran out before the cause was found."
				   : "The launch differs, and no time was left to find out why.";
	wording->remedy = "Give more time with --budget, or select this launch alone.";
	say(wording, "The time ran out");
}

static void say_what_it_feeds(struct wording *wording, const struct finding *finding)
{
	const char *link = "its results feed";

	if (finding->failed_call)
		link = "the lost work may have been meant for the inputs of";
	else if (finding->order)
		link = "the commands feed";
	say(wording,
	    "This is outside the selection, but %s launch %" PRIu64
	    " (%s), which differs from the file",
	    link, finding->fed_launch, finding->fed_kernel);
}

struct wording word_finding(const struct finding *finding, struct arena *arena)
{
	struct wording wording = {WORDING_EVIDENCE, finding, finding->facts, .arena = arena};

	if (finding->fed_kernel)
		say_what_it_feeds(&wording, finding);
	for (size_t i = 0; i < finding->evidence.count; i++)
		say_fact(&wording, finding->evidence.items[i]);
	if (!finding->facts || (finding->is_unfinished && finding->cause == CAUSE_UNEXPLAINED)) {
		word_unexamined(&wording, finding);
		return wording;
	}
	wording.sides = known_sides(finding->facts, finding->pair, 0);
	if (wording.sides->are_two_runs && cause_infos[finding->cause].needs != NEEDS_TWO_RUNS)
		word_two_runs(&wording, finding);
	else if (cause_wordings[finding->cause])
		cause_wordings[finding->cause](&wording, finding);
	if (!wording.summary)
		wording.summary =
			phrase(&wording, "%s.",
			       wording.sentences.count ? wording.sentences.items[0]
						       : cause_infos[finding->cause].name);
	if (finding->review.outcome > REVIEW_UNTRIED)
		word_withdrawn_patch(&wording, finding);
	else if (finding->review.outcome == REVIEW_UNTRIED && wording.remedy)
		wording.remedy =
			phrase(&wording,
			       "%s It could not be tried on another build of this source, with %s.",
			       wording.remedy, finding->review.flags);
	return wording;
}

static struct string_set set_of_notes(const struct notes *notes, struct arena *arena)
{
	struct string_set set = {0};

	for (size_t i = 0; i < notes->count; i++)
		string_set_add(&set, notes->items[i], arena);
	return set;
}

static int compare_texts(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Kernels finish in any order, so what they add is sorted for repeatable output. */
static struct string_set sorted_from(struct string_set set, size_t first)
{
	if (set.count > first)
		qsort(set.items + first, set.count - first, sizeof *set.items, compare_texts);
	return set;
}

/* Adds what `word` gives for the parts of two runs, each with the letter of its run. */
static struct string_set with_parts(struct string_set set, const struct explanation *explanation,
				    struct string_set (*word)(const struct explanation *,
							      struct arena *),
				    struct arena *arena)
{
	for (unsigned run = RUNS; run--;)
		for (size_t i = 0; i < explanation->runs[run].part_count; i++) {
			struct string_set own = word(explanation->runs[run].parts[i], arena);

			for (size_t j = 0; j < own.count; j++)
				string_set_add(&set,
					       must(arena_printf(arena, "in %s: %s",
								 run_letter(run), own.items[j])),
					       arena);
		}
	return set;
}

struct string_set word_notes(const struct explanation *explanation, struct arena *arena)
{
	struct string_set notes = set_of_notes(&explanation->notes, arena), seen = {0};

	for (size_t i = 0; i < explanation->doubts.count; i++) {
		const struct fact *fact = explanation->doubts.items[i];
		const char *kernel = fact->owner->kernel;
		struct wording wording = {WORDING_DOUBT, .arena = arena};

		say_fact(&wording, fact);
		for (size_t j = 0; j < wording.sentences.count; j++) {
			const char *text = wording.sentences.items[j];
			size_t known = seen.count;

			/* Several launches of a kernel may raise the same doubt. */
			string_set_add(&seen, phrase(&wording, "%s %s", kernel ? kernel : "", text),
				       arena);
			if (kernel)
				text = phrase(&wording, "%s, launch %" PRId64 ": %s", kernel,
					      fact->owner->launch, text);
			if (seen.count > known)
				string_set_add(&notes, text, arena);
		}
	}
	return with_parts(sorted_from(notes, explanation->notes.count), explanation, word_notes,
			  arena);
}

struct string_set word_gaps(const struct explanation *explanation, struct arena *arena)
{
	struct wording wording = {WORDING_GAP, .sentences = set_of_notes(&explanation->gaps, arena),
				  .arena = arena};

	for (size_t i = 0; i < explanation->unchecked.count; i++) {
		const struct fact *fact = explanation->unchecked.items[i];
		const char *title = titles[fact->question.kind], *kernel = fact->owner->kernel;

		if (fact->answer != ANSWER_NOT_MEASURED || !fact->reason)
			say_fact(&wording, fact);
		else if (kernel)
			say(&wording, "%s of %s: %s", title, kernel, fact->reason);
		else
			say(&wording, "%s: %s", title, fact->reason);
	}
	return with_parts(sorted_from(wording.sentences, explanation->gaps.count), explanation,
			  word_gaps, arena);
}
