/* How grave a launch's difference is, roughly: enough to tell when one dwarfs another. */
#pragma once

#include "replay/compare/judge.h"

struct gravity {
	double of_peak;
	/* Whether a NaN or an infinity is new. */
	bool breaks_down;
};

/* For a judgement that is close or diverged. */
static inline struct gravity gravity_of(const struct judgement *judgement)
{
	const struct comparison *worst = &judgement->differences->comparison;

	return (struct gravity){worst->max_of_peak, worst->new_nan || worst->new_inf};
}

static inline bool is_far_worse(struct gravity a, struct gravity b)
{
	return (a.breaks_down && !b.breaks_down) || a.of_peak > 10 * b.of_peak;
}
