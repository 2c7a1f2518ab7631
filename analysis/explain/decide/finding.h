/* What `explain` says about one kernel: a cause, its source line, the evidence and a remedy. */
#pragma once

#include "analysis/instrument/operation.h"
#include "analysis/instrument/wide/precision.h"
#include "analysis/order/order.h"
#include "lib/compare/severity.h"
#include "lib/util/string_set.h"

/*
 * Faults come first, and rounding last. The order matters: cause_is_fault(), analysis_has_fault()
 * and several experiments test for ranges of these values.
 */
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

/* Whether the cause is a defect, as opposed to a freedom that the two sides use differently. */
static inline bool cause_is_fault(enum cause cause)
{
	return cause < CAUSE_BUILD_FLAG;
}

struct patch {
	/* A unified diff; NULL if there is no patch. */
	const char *diff;
	/* Each changed text in full, before and after. */
	struct patched_text {
		struct bytes before, after;
	} * texts;
	size_t text_count;
	/* Whether the patch replaces the use of a macro with its expansion in one build. */
	bool expands_macro;
	bool is_reviewed;
};

struct remedy {
	/* NULL if there is no remedy. */
	const char *text;
	/* The remedy was executed, and had the effect that `text` claims. */
	bool verified;
	struct patch patch;
	/* The kernel's time without and with the remedy, on the named device; 0 if not measured. */
	const char *timed_on;
	uint64_t before_ns, after_ns;
	/* How many launches the remedy made agree. */
	uint64_t launches;
	/* If no remedy was found: the operations that stand in the way. */
	struct string_set obstacles;
};

struct finding {
	enum cause cause;
	/*
	 * The first launch that shows the finding. -1, with a NULL kernel, for a fault between two
	 * transfers.
	 */
	int64_t launch;
	const char *kernel;
	/* One sentence, which the JSON calls the verdict. */
	const char *summary;
	/* No experiment could confirm the cause. */
	bool is_guess;
	/* A fault that did not change the result of the launch. */
	bool is_latent;
	/* The finding comes from a launch on which the sides agree. */
	bool sides_agree;
	/* The time ended before all experiments were made. */
	bool is_unfinished;
	/* Line 0 if the location is not known. */
	struct source_location location;
	struct string_set evidence, flags;
	struct remedy remedy;
	/*
	 * Each may be NULL: the difference that is explained, the operation at which the sides
	 * first differ, and a build log.
	 */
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
	const char *sides[SIDE_COUNT];
	/* How many of the kernel's launches were shown to have this cause. */
	uint64_t launches;
};

struct findings {
	struct finding **items;
	size_t count;
};

void findings_append(struct findings *findings, struct finding *finding, struct arena *arena);
/* Merges the finding into an earlier one with the same kernel, cause and line, or appends it. */
void findings_merge(struct findings *findings, struct finding *finding, struct arena *arena);
/*
 * Sorts the most important first: unordered commands, faults that cause the difference, other
 * faults, severe differences, slight differences, and latent faults. Guesses follow what is proven.
 */
void findings_sort(struct findings *findings);
