/*
 * Puts findings and facts into words. Each topic of analysis/explain/facts has a file here, with
 *
 *   name_title    for each question: what a check is called, as in "TITLE of KERNEL: reason";
 *   say_name()    for each question: the sentences for its fact, if there is anything to say;
 *   word_cause()  for a cause: the finding's summary and remedy, and any evidence that is not one
 *                 fact's. A cause without this is summed up by its first piece of evidence.
 *
 * Evidence and notes are sentences without a full stop. A summary and a remedy have theirs.
 */
#pragma once

#include "analysis/explain/explain.h"

enum wording_purpose {
	/* The fact is cited for or against a cause. */
	WORDING_EVIDENCE,
	/* A clause, after "KERNEL, launch N: ", about a sign that no experiment confirmed. */
	WORDING_DOUBT,
	/* A whole line about a check that was made only in part. */
	WORDING_GAP,
};

struct wording {
	enum wording_purpose purpose;
	/* NULL for a doubt or a gap. */
	const struct finding *finding;
	const struct facts *facts;
	/* The sides of the fact or finding that is being worded; a blank for the run. */
	const struct sides_fact *sides;

	const char *summary;
	struct string_set sentences;
	/* NULL if there is no remedy. */
	const char *remedy;
	/* If no remedy was found: the operations that stand in the way. */
	struct string_set obstacles;
	struct arena *arena;
};

/* The results lie in `arena`. */
struct wording word_finding(const struct finding *finding, struct arena *arena);
/* The explanation's notes and gaps, together with the doubts and gaps of its decisions. */
struct string_set word_notes(const struct explanation *explanation, struct arena *arena);
struct string_set word_gaps(const struct explanation *explanation, struct arena *arena);
/* Whether the remedy still counts as verified after the review of its patch. */
bool finding_is_verified(const struct finding *finding);
/* "proven", "likely" */
extern const char *const grade_names[GRADES];

/* The following are for the topics' files. */

void say(struct wording *wording, const char *format, ...) PRINTF(2, 3);
/* Formats text that lives as long as the wording. */
const char *phrase(struct wording *wording, const char *format, ...) PRINTF(2, 3);
const char *capitalised(struct wording *wording, const char *text);
/* Sets the remedy to `action`, a sentence without its full stop, and how the sides then agree. */
void say_fix(struct wording *wording, const char *action);
/* "7", or "(7, 2)" */
const char *work_item_text(struct wording *wording, const uint64_t id[3], uint64_t dimensions);
/* "agree bit for bit", "agree but for rounding" */
const char *agreement_text(enum agreement agreement);
/* "build with A in place of B". One of the two may be NULL. */
const char *flag_change_text(struct wording *wording, const char *with, const char *without);

/* Words a finding whose form is of enum rounding_form. */
void word_rounding(struct wording *wording, const struct finding *finding);

#define DECLARE_WORDING(NAME, name, ...) \
	extern const char name##_title[]; \
	void say_##name(struct wording *wording, const struct name##_fact *fact);
QUESTIONS(DECLARE_WORDING)
#undef DECLARE_WORDING

/* For a finding between two recordings whose cause is neither host-choice nor host-input. */
void word_two_runs(struct wording *wording, const struct finding *finding);

#define DECLARE_CAUSE_WORDING(NAME, name, ...) \
	void word_##name(struct wording *wording, const struct finding *finding);
CAUSE_TABLE(DECLARE_CAUSE_WORDING)
#undef DECLARE_CAUSE_WORDING
