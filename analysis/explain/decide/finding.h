/* What `explain` concludes about one kernel: a cause, its grade and line, the facts, a remedy. */
#pragma once

#include "analysis/explain/decide/causes.h"
#include "analysis/explain/facts/facts.h"
#include "analysis/instrument/operation.h"
#include "analysis/instrument/wide/precision.h"
#include "analysis/order/order.h"

/* From the strongest to the weakest. */
enum grade {
	/* An experiment provoked or removed the symptom, or the recording shows the fault. */
	GRADE_PROVEN,
	/* The cause is present and fits the symptom, and its rivals were ruled out. */
	GRADE_LIKELY,
	/* The cause fits, but so may another: a guess. */
	GRADE_POSSIBLE,
	/* The fault is there, but changed no result. */
	GRADE_LATENT,
	GRADES,
};

/* How a remedy's patch fared on the capture's other builds of the same source. */
struct patch_review {
	enum review_outcome {
		REVIEW_PENDING,
		REVIEW_PASSED,
		/* The patch stands, but is not verified. */
		REVIEW_UNTRIED,
		/* From here on, the patch is withdrawn. */
		REVIEW_EXPANDS_MACRO,
		REVIEW_BREAKS,
		REVIEW_CHANGES_RESULTS,
		REVIEW_SPLITS_BARRIER,
	} outcome;
	/* The launch that was harmed, and the flags of its build or of the untried one. */
	uint64_t launch;
	const char *flags;
};

struct finding {
	enum cause cause;
	enum grade grade;
	/* Which form the cause takes, where it has several. The cause's facts define the values. */
	unsigned form;
	/*
	 * The first launch that shows the finding. -1 for a fault outside any launch; the kernel is
	 * then NULL too, unless the driver refused to launch it.
	 */
	int64_t launch;
	const char *kernel;
	/*
	 * Of two runs: the capture that the launch is from, or else NULL; which run that is; and
	 * whether the other has the same finding.
	 */
	const char *capture;
	unsigned run;
	bool is_in_both_runs;
	/*
	 * For a fault outside the selection: the launch that it feeds, which differs from a file of
	 * --expect. Otherwise `fed_kernel` is NULL.
	 */
	const char *fed_kernel;
	uint64_t fed_launch;
	/* How many of the kernel's launches have this cause; and how many the remedy has mended. */
	uint64_t launches, mended_launches;
	/* Further launches may have the cause too, but were not tested for it. */
	bool may_have_more;
	/* Line 0 if the location is not known. */
	struct source_location location;
	/* No experiment singled the line out. */
	bool is_line_guessed;

	/* All facts of the decision, the sides that it compared, and the facts that it cites. */
	const struct facts *facts;
	enum side_pair pair;
	struct fact_list evidence;
	/* Where one fact lists several faults, as those about the run do: which of them this is. */
	size_t item;
	struct string_set flags;
	struct remedy remedy;
	struct patch_review review;

	/* The sides agree on this launch; or the other side crashes. */
	bool sides_agree, has_crashed;
	/* The time ended before all experiments were made. */
	bool is_unfinished;
	/* Among causes that share one difference, the larger share is listed first. */
	double share;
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
	/* For failed-call: the call, and where the host program made it, if that is known. */
	const struct failed_call *failed_call;
	const struct host_place *host;
	/* If the recording is miscompiled: a SIDE option and value that give the right result. */
	const char *correct_side[2];
	/* What the two sides of `difference` and `operation` are called. */
	const char *sides[SIDE_COUNT];

	/* The later causes that this finding makes needless; decide() sets this from the table. */
	uint32_t subsumes;
	/* The causes that follow from this finding, beside those that the table gives its cause. */
	uint32_t consequences;
};

struct findings {
	struct finding **items;
	size_t count;
};

/* Whether the cause is a defect or a choice, as opposed to a freedom such as rounding. */
static inline bool cause_is_fault(enum cause cause)
{
	return cause_infos[cause].blame <= BLAME_CHOICE;
}

/* "Unexplained" has the lowest grade that is not latent, but guesses at nothing. */
static inline bool finding_is_guess(const struct finding *finding)
{
	return finding->grade == GRADE_POSSIBLE && finding->cause != CAUSE_UNEXPLAINED;
}

/* The elements may be far apart one by one, but no value is wrong. */
static inline bool finding_only_moves_values(const struct finding *finding)
{
	return finding->cause == CAUSE_EXECUTION_ORDER && finding->form == ORDER_MOVES_VALUES;
}

void findings_append(struct findings *findings, struct finding *finding, struct arena *arena);
/* Merges the finding into an earlier one with the same kernel, cause and line, or appends it. */
void findings_merge(struct findings *findings, struct finding *finding, struct arena *arena);
/* Sorts the most important first; rank.c says what that is. */
void findings_sort(struct findings *findings);
