/*
 * A floating-point control takes away one freedom that the specification leaves to an
 * implementation. For a given launch it offers alternative sets of changes, which arithmetic.c
 * tries. The controls are in relaxed_math.c, denormals.c, contraction.c, approximations.c,
 * accuracy.c and optimiser.c.
 */
#pragma once

#include "analysis/explain/observe/fix.h"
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

/* What a control offers for one launch, the cheapest alternative first. */
struct fp_options {
	const struct launch_analysis *analysis;
	const struct fp_control *control;
	struct fp_changes alternatives[MAX_ALTERNATIVES];
	/* The alternative to use when several controls are combined. */
	size_t most_reliable;
};

/* How a compiler treats floats, as a probe shows. */
struct fp_behaviour {
	bool is_known, fuses, flushes, divides_exactly;
};

struct fp_control {
	enum cause cause;
	/* The freedom's name, such as "Contraction"; and the summary if it is the cause. */
	const char *title, *summary;
	/* Whether this control is the one for an operation at which the sides differ. */
	bool (*fits)(const struct traced_operation *operation);
	void (*offer)(struct fp_options *options);
	/*
	 * Whether a probe shows that the control has taken effect on a side. NULL if no probe is
	 * needed.
	 */
	bool (*has_worked)(const struct fp_behaviour *own, const struct fp_behaviour *other);
	/* Words a side's behaviour, to follow the side's name. May be NULL. */
	const char *(*describe)(const struct fp_behaviour *behaviour);
};

extern const struct fp_control relaxed_math_control, denormals_control, contraction_control,
	approximations_control, accuracy_control, optimiser_control;

void offer_change(struct fp_options *options, size_t alternative, struct fp_change change);
/* Offers an edit for each site of this kind to which it applies. */
void offer_edits(struct fp_options *options, size_t alternative, enum site_kind kind,
		 enum edit_kind edit_kind);
bool has_site(const struct fp_options *options, enum site_kind kind);

/* The setup's flags that let the compiler change results. */
struct flags relaxing_flags(const struct launch_analysis *analysis, const struct setup *setup);
/* The same flags as one string for `dropped_flags`, or NULL. */
const char *relaxing_text(const struct launch_analysis *analysis, const struct setup *setup);
struct fp_behaviour probe_fp_behaviour(const struct launch_analysis *analysis,
				       const struct setup *setup,
				       const struct variation *variation);

/* `chosen` may be NULL for all changes. The fix lives as long as the explanation. */
struct fix fp_changes_fix(const struct launch_analysis *analysis, struct fp_changes changes,
			  const bool *chosen);
/* "Build without -cl-mad-enable, and apply this patch" */
const char *fp_changes_text(const struct launch_analysis *analysis, struct fp_changes changes,
			    const bool *chosen);
