/*
 * Compares what a launch prints on two sides. A capture holds no text, so the recorded side has to
 * be run again.
 *
 * Work-items print in any order, so the same lines in another order are the same text. Texts that
 * differ are a divergence only if nothing else accounts for that: work-items that print into one
 * another's lines, a full printf buffer, addresses, or a text that varies by itself. The launch is
 * skipped in those cases.
 */
#pragma once

#include "lib/clc/printf/printf_usage.h"
#include "lib/compare/launch_compare.h"

#define IGNORE_PRINTF_HINT "; --ignore-printf compares memory alone"

/* What a worker wrote to stdout during a launch, as a string; NULL if it wrote nothing. */
const char *printed_text(struct bytes output, struct arena *arena);

/* Whether two executions on one side printed different text. NULL stands for no text. */
bool text_varies(const char *first, const char *second, const struct launch *range, int traits);

struct text_comparison {
	const struct printf_usage *recorded;
	/* What the other side printed, or NULL. */
	const char *text;
	const struct launch *range;
	/*
	 * Without that device, run_recorded() is not called: another device might not print at all.
	 */
	bool has_recording_device;
	/* The other side has the same device, build and inputs as the recorded side. */
	bool repeats_recorded_side;
	/*
	 * Executes the recorded side, and sets *text as printed_text() does. Returns NULL, or why
	 * it could not.
	 */
	const char *(*run_recorded)(void *context, const char **text, struct arena *arena);
	void *context;
	/* Repeated executions of the other side printed different text. */
	bool varies;
};

/* Adds any difference in text to the judgement of a launch whose memory is identical or close. */
void compare_printed_text(const struct compare_options *options,
			  const struct text_comparison *comparison, struct judgement *judgement,
			  struct arena *arena);
