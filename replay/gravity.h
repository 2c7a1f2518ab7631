/* How grave a launch's difference is, roughly: enough to tell when one dwarfs another. */
#pragma once

#include "replay/compare/judge.h"

struct gravity {
	double weight;
	bool is_rounding;
	/* Whether a NaN or an infinity is new. */
	bool breaks_down;
};

/* For a judgement that is close or diverged. */
static inline struct gravity gravity_of(const struct judgement *judgement)
{
	const struct comparison *worst = &judgement->differences->comparison;

	return (struct gravity){comparison_weight(worst), comparison_is_rounding(worst),
				worst->new_nan || worst->new_inf};
}

static inline bool is_far_worse(struct gravity a, struct gravity b)
{
	return (a.breaks_down && !b.breaks_down) || (!a.is_rounding && a.weight > 10 * b.weight);
}
