/* How grave a launch's difference is, roughly: enough to tell when one dwarfs another. */
#pragma once

#include "lib/compare/launch_compare.h"

struct severity {
	double error;
	bool is_rounding;
	/* Whether a NaN or an infinity is new. */
	bool has_new_nonfinite;
};

static inline struct severity comparison_severity(const struct comparison *comparison)
{
	return (struct severity){comparison_error(comparison), comparison_is_rounding(comparison),
				 comparison->new_nan || comparison->new_inf};
}

/* For a judgement that is close or diverged. */
static inline struct severity judgement_severity(const struct judgement *judgement)
{
	return comparison_severity(&judgement->differences->comparison);
}

/* Whether it is no more than rounding commonly adds up to in a kernel. */
static inline bool severity_is_slight(struct severity severity)
{
	return !severity.has_new_nonfinite && (severity.is_rounding || severity.error < 1e-4);
}

static inline bool severity_is_far_worse(struct severity a, struct severity b)
{
	return (a.has_new_nonfinite && !b.has_new_nonfinite) ||
	       (!a.is_rounding && a.error > 10 * b.error);
}
