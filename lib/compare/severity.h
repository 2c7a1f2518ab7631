/*
 * The one scale for the size of a difference. All thresholds are here; other modules ask these
 * functions or name these marks.
 *
 * The scale measures the *error*: the largest absolute difference, as a part of the peak, which is
 * the largest magnitude in the reference. ULP alone would mislead, since cancellation makes values
 * near zero differ by millions of ULP. The marks, in rising order, with their values for float:
 *
 *   tiny             up to 16 epsilon  1.9e-6  what fusing or vectorising in another way does
 *   beyond rounding  over 64 epsilon   7.6e-6  more than a few roundings of the peak add up to
 *   slight           below 1e-4                too little to lead a report: long sums drift so far
 *   substantial      from 1e-3                 more than reordered arithmetic does to most kernels
 *   large            from 1e-2                 rounding is no longer the presumed cause
 *
 * So a float error of 5e-5 is beyond rounding, which makes explain look for a cause, yet slight,
 * which ranks that cause low. Reports show fewer steps; see enum float_level.
 */
#pragma once

#include "lib/compare/launch_compare.h"

/* The first two marks depend on the precision of the type. */
#define SEVERITY_TINY(epsilon) (16 * (epsilon))
#define SEVERITY_BEYOND_ROUNDING(epsilon) (64 * (epsilon))
#define SEVERITY_SLIGHT 1e-4
#define SEVERITY_SUBSTANTIAL 1e-3
#define SEVERITY_LARGE 1e-2

/*
 * The error of the values that are finite on both sides. No rounding changes an integer or removes
 * a NaN or an infinity, so with such a change the error is at least substantial.
 */
double comparison_error(const struct comparison *comparison);

/* The steps of the scale that reports show, and the cases to which the scale does not apply. */
enum float_level {
	/* Only the signs of zeros or the payloads of NaNs differ. */
	FLOAT_LEVEL_BITS_ONLY,
	/* Apart from those, only denormals that the other side has flushed to zero. */
	FLOAT_LEVEL_DENORMALS_ONLY,
	/* Every value is within the few ULP that built-in functions are allowed. */
	FLOAT_LEVEL_ROUNDING,
	FLOAT_LEVEL_TINY,
	/* Between tiny and large. */
	FLOAT_LEVEL_SMALL,
	FLOAT_LEVEL_LARGE,
	/* The reference is all zero. */
	FLOAT_LEVEL_ZERO_PEAK,
	/* The peak is so large that it is probably a marker, or uninitialised. */
	FLOAT_LEVEL_SUSPECT_PEAK,
};

/* Requires that only floats differ, and that no NaN or infinity came or went. */
enum float_level comparison_float_level(const struct comparison *comparison);

/* A position on the scale, to be kept and held against other launches. */
struct severity {
	/* See comparison_error(). */
	double error;
	/* Every finite value is within a few ULP, and the error is not substantial. */
	bool is_few_ulp;
	/* A NaN or an infinity is new. That outweighs any error. */
	bool has_new_nonfinite;
};

struct severity comparison_severity(const struct comparison *comparison);
/* The severity of the worst difference. The judgement must have at least one. */
struct severity judgement_severity(const struct judgement *judgement);
bool severity_is_slight(struct severity severity);
bool severity_is_large(struct severity severity);
/* Whether `a` is worse than `b` by an order of magnitude, and so is worth a mention after `b`. */
bool severity_is_far_worse(struct severity a, struct severity b);

/*
 * The following take NULL for no difference. They allow for what `struct severity` does not record:
 * that the values may be unknown, and that a half or an image channel is so coarse that the least
 * rounding can move it by a whole step.
 */

/* 0 if the values are unknown; 1 if a NaN or an infinity came or went, or if the peak is 0. */
double difference_error(const struct difference *difference);
/* Both are false if the values are unknown. */
bool difference_is_beyond_rounding(const struct difference *difference);
bool difference_is_slight(const struct difference *difference);
/* Whether the `rest` that a change leaves of the `original` difference can pass for rounding. */
bool difference_is_rounding_beside(const struct difference *rest,
				   const struct difference *original);

#define DIFFERENCE_STATS_FIELDS \
	FIELD(bool, differs, NO_KEY) \
	/* As in struct typed_arg. */ \
	FIELD(int64_t, argument, "arg", .is_index = true) \
	FIELD(const char *, name, "name", .never_null = true) \
	/* False if only digests could be compared. The numbers below are then 0. */ \
	FIELD(bool, is_measured, "measured") \
	FIELD(uint64_t, differing, "differing") \
	FIELD(uint64_t, max_ulp, "max_ulp") \
	FIELD(double, max_abs, "max_abs") \
	FIELD(double, max_of_peak, "max_of_peak") \
	/* Values that became NaN or infinite, and values that became finite. */ \
	FIELD(uint64_t, new_nan, "new_nan") \
	FIELD(uint64_t, new_inf, "new_inf") \
	FIELD(uint64_t, lost, NO_KEY)

/* The main numbers of a difference, small enough to keep for every launch. Zeroed, none differs. */
struct difference_stats {
	DIFFERENCE_STATS_FIELDS
};

struct difference_stats difference_stats_of(const struct difference *difference);
/* Ignores arguments whose difference is inconclusive. */
struct difference_stats difference_stats_of_worst(const struct judgement *judgement);
/* Orders by changes of NaN and infinity, then by the error, then by ULP. */
bool difference_stats_exceed(const struct difference_stats *a, const struct difference_stats *b);
