#include "lib/compare/severity.h"

#include <assert.h>
#include <float.h>

/* What the specification allows most built-in functions. */
#define FEW_ULP 16
/* For a half, 16 ULP are more than 1%. So it is allowed fewer, and a sixteenth of its epsilon. */
#define FEW_ULP_OF_HALF 2
#define REDUCED_HALF_EPSILON 0x1p-14
#define SUSPECT_PEAK 1e30
/* Ratios of one error to another. */
#define FAR_WORSE 10
#define NEGLIGIBLE 0.01

double comparison_error(const struct comparison *comparison)
{
	if (comparison->differing_exact || comparison->lost_nan || comparison->lost_inf)
		return MAX(comparison->max_of_peak, SEVERITY_SUBSTANTIAL);
	return comparison->max_of_peak;
}

static bool changes_finiteness(const struct comparison *c)
{
	return c->new_nan || c->new_inf || c->lost_nan || c->lost_inf;
}

static bool is_half(const struct type *leaf)
{
	return leaf->kind == TYPE_FLOAT && leaf->size == 2;
}

/* Every type narrower than a double is measured as a float. `leaf` may be NULL. */
static double epsilon_of(const struct type *leaf)
{
	return leaf && leaf->size == sizeof(double) ? DBL_EPSILON : FLT_EPSILON;
}

enum float_level comparison_float_level(const struct comparison *c)
{
	const struct type *leaf = c->worst.leaf;
	uint64_t bits_only = c->nan_payloads + c->zero_signs;

	assert(leaf);
	if (bits_only == c->differing_floats)
		return FLOAT_LEVEL_BITS_ONLY;
	if (bits_only + c->flushed == c->differing_floats)
		return FLOAT_LEVEL_DENORMALS_ONLY;
	if (c->max_ulp <= (is_half(leaf) ? FEW_ULP_OF_HALF : FEW_ULP))
		return FLOAT_LEVEL_ROUNDING;
	if (c->peak == 0)
		return FLOAT_LEVEL_ZERO_PEAK;
	if (c->max_of_peak >= SEVERITY_LARGE)
		return FLOAT_LEVEL_LARGE;
	if (c->peak >= SUSPECT_PEAK)
		return FLOAT_LEVEL_SUSPECT_PEAK;

	double epsilon = is_half(leaf) ? REDUCED_HALF_EPSILON : epsilon_of(leaf);
	return c->max_of_peak <= SEVERITY_TINY(epsilon) ? FLOAT_LEVEL_TINY : FLOAT_LEVEL_SMALL;
}

struct severity comparison_severity(const struct comparison *comparison)
{
	double error = comparison_error(comparison);

	return (struct severity){
		.error = error,
		.is_few_ulp = comparison->max_ulp <= FEW_ULP && error < SEVERITY_SUBSTANTIAL,
		.has_new_nonfinite = comparison->new_nan || comparison->new_inf,
	};
}

struct severity judgement_severity(const struct judgement *judgement)
{
	assert(judgement->differences);
	return comparison_severity(&judgement->differences[0].comparison);
}

bool severity_is_slight(struct severity severity)
{
	return !severity.has_new_nonfinite &&
	       (severity.is_few_ulp || severity.error < SEVERITY_SLIGHT);
}

bool severity_is_large(struct severity severity)
{
	return severity.has_new_nonfinite || severity.error >= SEVERITY_LARGE;
}

bool severity_is_far_worse(struct severity a, struct severity b)
{
	if (a.has_new_nonfinite && !b.has_new_nonfinite)
		return true;
	return !a.is_few_ulp && a.error > FAR_WORSE * b.error;
}

double difference_error(const struct difference *difference)
{
	if (!difference || difference->unmeasured)
		return 0;

	const struct comparison *c = &difference->comparison;
	if (changes_finiteness(c) || (!c->peak && c->max_abs))
		return 1;
	return comparison_error(c);
}

static bool is_one_coarse_step(const struct comparison *c)
{
	const struct type *leaf = c->worst.leaf;

	return leaf && (leaf->normalized || is_half(leaf)) && c->max_ulp <= 1 &&
	       !c->differing_exact && !changes_finiteness(c);
}

bool difference_is_beyond_rounding(const struct difference *difference)
{
	if (!difference || is_one_coarse_step(&difference->comparison))
		return false;
	return difference_error(difference) >
	       SEVERITY_BEYOND_ROUNDING(epsilon_of(difference->comparison.first.leaf));
}

bool difference_is_slight(const struct difference *difference)
{
	if (!difference || difference->unmeasured)
		return false;
	return is_one_coarse_step(&difference->comparison) ||
	       severity_is_slight(comparison_severity(&difference->comparison));
}

bool difference_is_rounding_beside(const struct difference *rest, const struct difference *original)
{
	if (!original)
		return !difference_is_beyond_rounding(rest);

	double error = difference_error(rest);
	return difference_is_beyond_rounding(original) && error < SEVERITY_SUBSTANTIAL &&
	       error <= NEGLIGIBLE * difference_error(original);
}

struct difference_stats difference_stats_of(const struct difference *difference)
{
	const struct comparison *c = &difference->comparison;

	if (difference->verdict == VERDICT_IDENTICAL)
		return (struct difference_stats){0};
	return (struct difference_stats){
		.differs = true,
		.is_measured = !difference->unmeasured,
		.argument = difference->typed_arg.argument,
		.name = difference->typed_arg.name,
		.differing = c->differing,
		.max_ulp = c->max_ulp,
		.max_abs = c->max_abs,
		.max_of_peak = c->max_of_peak,
		.new_nan = c->new_nan,
		.new_inf = c->new_inf,
		.lost = c->lost_nan + c->lost_inf,
	};
}

struct difference_stats difference_stats_of_worst(const struct judgement *judgement)
{
	struct difference_stats worst = {0};

	for (size_t i = 0; i < judgement->count; i++) {
		struct difference_stats stats = difference_stats_of(&judgement->differences[i]);

		if (!judgement->differences[i].is_inconclusive &&
		    difference_stats_exceed(&stats, &worst))
			worst = stats;
	}
	return worst;
}

/* The kinds of difference, the mildest first. */
enum stats_rank {
	RANK_NONE,
	RANK_UNMEASURED,
	RANK_FINITE,
	RANK_LOST_NONFINITE,
	RANK_NEW_INF,
	RANK_NEW_NAN,
};

static enum stats_rank rank_of(const struct difference_stats *stats)
{
	if (stats->new_nan)
		return RANK_NEW_NAN;
	if (stats->new_inf)
		return RANK_NEW_INF;
	if (stats->lost)
		return RANK_LOST_NONFINITE;
	if (stats->is_measured)
		return RANK_FINITE;
	return stats->differs ? RANK_UNMEASURED : RANK_NONE;
}

bool difference_stats_exceed(const struct difference_stats *a, const struct difference_stats *b)
{
	if (rank_of(a) != rank_of(b))
		return rank_of(a) > rank_of(b);
	if (a->max_of_peak != b->max_of_peak)
		return a->max_of_peak > b->max_of_peak;
	return a->max_ulp > b->max_ulp;
}
