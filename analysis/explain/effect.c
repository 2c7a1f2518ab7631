#include "analysis/explain/effect.h"

#include <float.h>

#include "lib/compare/gravity.h"

/* In units of the last place of the peak. */
#define ACCUMULATED_ROUNDING 64

static bool changes_finiteness(const struct comparison *c)
{
	return c->new_nan || c->new_inf || c->lost_nan || c->lost_inf;
}

double difference_error(const struct difference *difference)
{
	if (!difference || difference->unmeasured)
		return 0;

	const struct comparison *c = &difference->comparison;
	return changes_finiteness(c) || (!c->peak && c->max_abs) ? 1 : comparison_error(c);
}

/* A pixel's channel or a half is so coarse that the least rounding can move it by a whole step. */
static bool is_one_coarse_step(const struct comparison *c)
{
	const struct type *leaf = c->worst.leaf;

	return leaf && (leaf->normalized || (leaf->kind == TYPE_FLOAT && leaf->size == 2)) &&
	       c->max_ulp <= 1 && !c->differing_exact && !changes_finiteness(c);
}

bool difference_is_beyond_rounding(const struct difference *difference)
{
	const struct type *leaf = difference ? difference->comparison.first.leaf : NULL;
	double epsilon = leaf && leaf->size == sizeof(double) ? DBL_EPSILON : FLT_EPSILON;

	return difference && !is_one_coarse_step(&difference->comparison) &&
	       difference_error(difference) > ACCUMULATED_ROUNDING * epsilon;
}

bool difference_is_slight(const struct difference *difference)
{
	return difference && !difference->unmeasured &&
	       (is_one_coarse_step(&difference->comparison) ||
		severity_is_slight(comparison_severity(&difference->comparison)));
}
