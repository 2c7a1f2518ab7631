/* What `explain` says about one kernel: a cause, where it lies, the evidence and a remedy. */
#pragma once

#include "analysis/explain/string_set.h"
#include "analysis/instrument/operation.h"
#include "analysis/instrument/wide/precision.h"
#include "analysis/order/order.h"
#include "lib/compare/severity.h"

/* In the order in which they are reported: faults before rounding. */
enum cause {
	CAUSE_MISSING_SYNC,
	CAUSE_OUT_OF_BOUNDS,
	CAUSE_DATA_RACE,
	CAUSE_UNINITIALIZED_MEMORY,
	CAUSE_STALE_BINARY,
	CAUSE_MISCOMPILE,
	CAUSE_WORK_GROUP_SIZE,
	CAUSE_DEVICE_MACRO,
	CAUSE_BUILD_FLAG,
	CAUSE_EXECUTION_ORDER,
	CAUSE_DENORMALS,
	CAUSE_CONTRACTION,
	CAUSE_MATH_ACCURACY,
	CAUSE_UNEXPLAINED,
	CAUSES,
};

extern const char *const cause_names[CAUSES];

/* Whether something is wrong, as against a freedom of which two sides make different use. */
static inline bool cause_is_fault(enum cause cause)
{
	return cause < CAUSE_BUILD_FLAG;
}

struct patch {
	/* A unified diff; NULL if there is no patch. */
	const char *diff;
	/* Each text that it changes, whole. */
	struct patched_text {
		struct bytes before, after;
	} * texts;
	size_t text_count;
	/* Whether it replaces the use of a macro with what that stands for in one build. */
	bool expands_macro;
	bool is_reviewed;
};

struct remedy {
	/* NULL if there is none. */
	const char *text;
	/* It was run, and had the effect that `text` claims. */
	bool verified;
	struct patch patch;
	/* The kernel's time without and with it, on the device named; 0 if not measured. */
	const char *timed_on;
	uint64_t before_ns, after_ns;
	/* The launches on which it made the sides agree. */
	uint64_t launches;
	/* Where no remedy was found: the operations in the way. */
	struct string_set obstacles;
};

struct finding {
	enum cause cause;
	/* The first launch that shows it; -1 and NULL for a fault between transfers alone. */
	int64_t launch;
	const char *kernel;
	/* One sentence. */
	const char *verdict;
	/* No experiment could confirm it. */
	bool is_guess;
	/* A fault that did not change the result of the launch. */
	bool is_latent;
	/* It was found in a launch on which the sides agree. */
	bool sides_agree;
	/* The time ended before all experiments were made. */
	bool is_unfinished;
	/* Its line is 0 if there is none. */
	struct source_location location;
	struct string_set evidence, flags;
	struct remedy remedy;
	/* Each may be NULL: what it accounts for, where the sides part, and a build log. */
	const struct difference *difference;
	const struct traced_operation *operation;
	const char *log;
	/* How far the sides of `difference` are from the launch in double, or NULL. */
	const struct precision *precision;
	/* For missing-sync: the two commands, which are the first piece of evidence. */
	const struct order_finding *order;
	/* If the recording is miscompiled: a SIDE option and value that give the right result. */
	const char *correct_side[2];
	/* What the two sides of `difference` and `operation` are called. */
	const char *sides[2];
	/* The kernel's launches that were shown to have it. */
	uint64_t launches;
};

struct findings {
	struct finding **items;
	size_t count;
};

void findings_append(struct findings *findings, struct finding *finding, struct arena *arena);
/* Joins it to an earlier one with the same kernel, cause and line, if there is one. */
void findings_merge(struct findings *findings, struct finding *finding, struct arena *arena);
/*
 * Faults that part the sides, other faults, grave effects and then slight ones; in each case what
 * is proven before a guess.
 */
void findings_sort(struct findings *findings);
