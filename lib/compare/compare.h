/*
 * Compares two stretches of memory as elements of one type. An element is what a kernel's pointer
 * points to; a value is one number in it. docs/comparison.md defines every measure.
 */
#pragma once

#include "lib/clc/types/type.h"
#include "lib/compare/byte_source.h"

/* A value passes if it is within any of those that are given. */
struct tolerance {
	bool has_ulp, has_rel, has_abs;
	uint64_t ulp;
	double rel, abs;
	/* Values whose bits are small integers on both sides are judged as those. */
	bool suspects_integers;
	/* It is withheld if only such values differ, unless each is a denormal against zero. */
	bool doubts_denormals;
	/* The type is in doubt: no value passes, but those that would are counted. */
	bool is_withheld;
};

static inline bool tolerance_is_given(const struct tolerance *tolerance)
{
	return tolerance->has_ulp || tolerance->has_rel || tolerance->has_abs;
}

/* One value on both sides. */
struct sample {
	/* NULL if there is no such sample. */
	const struct type *leaf;
	/* The element, and the way to the value inside it: "", ".y", ".mass". */
	uint64_t index;
	const char *path;
	uint64_t reference, other;
	/* In bytes, from the first that was compared. */
	uint64_t offset;
};

/* 0 (zeros of opposite sign), 1, 2, 3-4, 5-16, 17-256, 257-65,536, more. */
#define ULP_BUCKETS 8
extern const uint64_t ulp_bucket_limits[ULP_BUCKETS];

struct member_difference {
	const char *path;
	uint64_t differing;
	double max_abs, peak;
};

struct comparison {
	const struct type *type;
	/* An incomplete last element counts as one. */
	uint64_t elements, differing;
	uint64_t values, differing_values;
	/* Of the differing values: those that no tolerance lets pass; those that are floats. */
	uint64_t beyond_tolerance, differing_floats;
	/* Of those beyond the tolerance: the ones that would pass, were it not withheld. */
	uint64_t withheld;
	/* Those that are integers, pointers or bytes, and so cannot be rounding. */
	uint64_t differing_exact;
	/* Counted apart: padding is no value. */
	uint64_t differing_padding;
	/* The worst is a change of NaN or infinity, else the largest error relative to the peak. */
	struct sample first, worst, worst_ulp;
	/* Over values that are finite on both sides. For integers a ULP is 1. */
	uint64_t max_ulp;
	double max_abs, max_rel;
	/* The largest finite magnitude of the reference; in a struct, of the worst member. */
	double peak, max_of_peak;
	/* The largest finite magnitude of the reference among the values that differ. */
	double differing_peak;
	uint64_t new_nan, new_inf, lost_nan, lost_inf;
	/* NaN on both sides with other bits; zeros of opposite sign; a denormal against zero. */
	uint64_t nan_payloads, zero_signs, flushed;
	uint64_t histogram[ULP_BUCKETS];
	/* Of a struct or a pixel: the members that differ. */
	struct member_difference *members;
	size_t member_count;
};

/* Tells the differences that count from those that do not, such as garbage on both sides. */
struct difference_filter {
	/*
	 * Asked about each value that differs, or each chunk if only digests can be compared.
	 * `offset` counts from the first compared byte.
	 */
	bool (*counts)(struct difference_filter *filter, uint64_t offset, uint64_t size);
};

/* Where the compared bytes start in a source. */
struct compared_side {
	const struct byte_source *source;
	uint64_t offset;
};

int compare_bytes(const struct type *type, struct compared_side reference,
		  struct compared_side other, uint64_t size, const struct tolerance *tolerance,
		  struct comparison *result, struct arena *arena, struct error *err);
/* The same, but values that the sieve rejects pass for equal. It may be NULL. */
int compare_filtered(const struct type *type, struct compared_side reference,
		     struct compared_side other, uint64_t size, const struct tolerance *tolerance,
		     struct difference_filter *filter, struct comparison *result,
		     struct arena *arena, struct error *err);
