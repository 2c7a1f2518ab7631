/* Changes that take away a freedom which the specification leaves to an implementation. */
#pragma once

#include "analysis/explain/remedy.h"
#include "analysis/instrument/operation.h"
#include "analysis/instrument/sites.h"

#define NO_CONTRACTION "#pragma OPENCL FP_CONTRACT OFF\n"
#define MOST_OPTIONS 5

/* One indivisible change: a flag, a preamble or an edit. */
struct measure {
	const struct lever *lever;
	const char *added_flag, *dropped_flag, *preamble;
	/* The flag is only for devices with these bits in their single_fp_config. */
	uint64_t needs;
	struct site_edit edit;
};

struct measures {
	struct measure *items;
	size_t count;
};

/* What a lever offers for one launch: the cheapest way first. */
struct options {
	struct inquiry *inquiry;
	const struct lever *lever;
	struct measures ways[MOST_OPTIONS];
	/* The way to take when several levers are pulled together. */
	size_t surest;
};

/* What a compiler does with a small kernel of our own. */
struct habits {
	bool are_known, fuses, flushes, divides_exactly;
};

struct lever {
	enum cause cause;
	/* What it rules out, "Contraction"; and the verdict if it is the cause. */
	const char *title, *verdict;
	/* Whether it is the lever for the operation at which a trace sees the sides part. */
	bool (*fits)(const struct operation *operation);
	void (*offer)(struct options *options);
	/* Whether a side with these habits has lost the freedom. NULL if edits leave no doubt. */
	bool (*has_worked)(const struct habits *own, const struct habits *other);
	/* How such a side behaves, to follow its name. May be NULL. */
	const char *(*describe)(const struct habits *habits);
};

extern const struct lever relaxed_lever, denormals_lever, contraction_lever, approximations_lever,
	accuracy_lever, optimiser_lever;

void offer_measure(struct options *options, size_t way, struct measure measure);
/* An edit for each site of the kind to which the treatment applies. */
void offer_edits(struct options *options, size_t way, enum site_kind kind,
		 enum treatment treatment);
bool has_site(const struct options *options, enum site_kind kind);

/* Those that let the compiler change results. */
struct flags relaxing_flags(struct inquiry *inquiry, const struct setup *setup);
/* The same, as flags to drop. */
const char *relaxing_text(struct inquiry *inquiry, const struct setup *setup);
struct habits probe_habits(struct inquiry *inquiry, const struct setup *setup,
			   const struct variation *variation);

/* `chosen` may be NULL for all. The cure lasts as long as the explanation. */
struct cure measures_cure(struct inquiry *inquiry, struct measures measures, const bool *chosen);
/* "Build without -cl-mad-enable, and apply this patch" */
const char *measures_action(struct inquiry *inquiry, struct measures measures, const bool *chosen);
