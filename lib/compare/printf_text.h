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

/* Whether two runs of one side, either of which may be NULL for silence, printed other text. */
bool text_varies(const char *first, const char *second, const struct launch *range, int traits);

struct text_comparison {
	const struct printf_usage *recorded;
	/* What the other side printed, or NULL. */
	const char *text;
	const struct launch *range;
	/* If not, run_recorded() is not called: silence on another device would prove nothing. */
	bool has_recording_device;
	/* The other side had the device, the build and the inputs that run_recorded() has. */
	bool repeats_recorded_side;
	/* Runs the recorded side and sets *text, as printed_text(). Returns why it cannot, or NULL.
	 */
	const char *(*run_recorded)(void *context, const char **text, struct arena *arena);
	void *context;
	/* Repeated runs of the other side printed different text. */
	bool varies;
};

/* Adds to the judgement of a launch whose memory is identical or close. */
void compare_printed_text(const struct compare_options *options,
			  const struct text_comparison *comparison, struct judgement *judgement,
			  struct arena *arena);
