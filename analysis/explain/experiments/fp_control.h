/* Changes that take away a freedom which the specification leaves to an implementation. */
#pragma once

#include "analysis/explain/fix.h"
#include "analysis/instrument/operation.h"
#include "analysis/instrument/sites.h"

#define NO_CONTRACTION "#pragma OPENCL FP_CONTRACT OFF\n"
#define MAX_ALTERNATIVES 5

/* One indivisible change: a flag, a preamble or an edit. */
struct fp_change {
	const struct fp_control *control;
	const char *added_flag, *dropped_flag, *preamble;
	/* The flag is only for devices with these bits in their single_fp_config. */
	uint64_t needs;
	struct site_edit edit;
};

struct fp_changes {
	struct fp_change *items;
	size_t count;
};

/* What a lever offers for one launch: the cheapest way first. */
struct fp_options {
	struct launch_analysis *analysis;
	const struct fp_control *control;
	struct fp_changes alternatives[MAX_ALTERNATIVES];
	/* The way to take when several levers are pulled together. */
	size_t most_reliable;
};

/* What a compiler does with a small kernel of our own. */
struct fp_behaviour {
	bool is_known, fuses, flushes, divides_exactly;
};

struct fp_control {
	enum cause cause;
	/* What it rules out, "Contraction"; and the verdict if it is the cause. */
	const char *title, *verdict;
	/* Whether it is the lever for the operation at which a trace sees the sides part. */
	bool (*fits)(const struct traced_operation *operation);
	void (*offer)(struct fp_options *options);
	/* Whether a side with these habits has lost the freedom. NULL if edits leave no doubt. */
	bool (*has_worked)(const struct fp_behaviour *own, const struct fp_behaviour *other);
	/* How such a side behaves, to follow its name. May be NULL. */
	const char *(*describe)(const struct fp_behaviour *behaviour);
};

extern const struct fp_control relaxed_math_control, denormals_control, contraction_control,
	approximations_control, accuracy_control, optimiser_control;

void offer_change(struct fp_options *options, size_t alternative, struct fp_change change);
/* An edit for each site of the kind to which the treatment applies. */
void offer_edits(struct fp_options *options, size_t alternative, enum site_kind kind,
		 enum edit_kind edit_kind);
bool has_site(const struct fp_options *options, enum site_kind kind);

/* Those that let the compiler change results. */
struct flags relaxing_flags(struct launch_analysis *analysis, const struct setup *setup);
/* The same, as flags to drop. */
const char *relaxing_text(struct launch_analysis *analysis, const struct setup *setup);
struct fp_behaviour probe_fp_behaviour(struct launch_analysis *analysis, const struct setup *setup,
				       const struct variation *variation);

/* `chosen` may be NULL for all. The cure lasts as long as the explanation. */
struct fix fp_changes_fix(struct launch_analysis *analysis, struct fp_changes changes,
			  const bool *chosen);
/* "Build without -cl-mad-enable, and apply this patch" */
const char *fp_changes_text(struct launch_analysis *analysis, struct fp_changes changes,
			    const bool *chosen);
