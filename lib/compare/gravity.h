/* How grave a launch's difference is, roughly: enough to tell when one dwarfs another. */
#pragma once

#include "lib/compare/judge.h"

struct gravity {
	double weight;
	bool is_rounding;
	/* Whether a NaN or an infinity is new. */
	bool breaks_down;
};

static inline struct gravity gravity_of_comparison(const struct comparison *comparison)
{
	return (struct gravity){comparison_weight(comparison), comparison_is_rounding(comparison),
				comparison->new_nan || comparison->new_inf};
}

/* For a judgement that is close or diverged. */
static inline struct gravity gravity_of(const struct judgement *judgement)
{
	return gravity_of_comparison(&judgement->differences->comparison);
}

/* Whether it is no more than rounding commonly adds up to in a kernel. */
static inline bool is_slight(struct gravity gravity)
{
	return !gravity.breaks_down && (gravity.is_rounding || gravity.weight < 1e-4);
}

static inline bool is_far_worse(struct gravity a, struct gravity b)
{
	return (a.breaks_down && !b.breaks_down) || (!a.is_rounding && a.weight > 10 * b.weight);
}
