/*
 * lib/compare: decides whether two results of a launch are the same, and measures how they differ.
 * replay, diff and explain all compare through it. It runs no kernel and prints nothing. It relies
 * on lib/store for recorded bytes and on lib/clc for the types of arguments.
 *
 * launch_compare() skips each access whose digests are equal. It divides any other access among the
 * arguments, gives each argument a type, and streams both sides through compare_filtered(). An
 * *element* is what the kernel's pointer points to; a *value* is one number in it. The result is a
 * *difference* for each argument that differs, gathered into a *judgement* with a *verdict*. A type
 * that is in doubt may describe a difference, but never excuses one. docs/comparison.md defines the
 * measures.
 *
 *   compare           this file: compares two ranges of bytes as elements of one type
 *   accumulator       turns the values that differ into statistics
 *   byte_source       bytes in memory or in a capture
 *   census            counts NaNs and infinities, and finds the peak
 *   unmeasured        compares by digests, where a light capture lacks the bytes
 *   address_filter    keeps the addresses of buffers out of a comparison
 *   launch_compare    compares all memory of a launch
 *   compare_options   tolerances, --type and --expect
 *   argument_ranges   which argument owns which bytes
 *   typed_arg         the type that an argument is read as
 *   expectation*      the files of --expect: raw, .npy and text
 *   printf_text       compares what a kernel prints
 *   judgement         verdicts, differences and their order
 *   severity          the one scale for the size of a difference
 *   spread            how results vary between executions on one device
 *   launch_result.h   all that is known about one compared launch
 *   summary           the results of a run, counted by kernel and by verdict
 *   heatmap/          where in an argument the errors lie
 */
#pragma once

#include "lib/clc/types/type.h"
#include "lib/compare/byte_source.h"
#include "lib/util/report_fields.h"

/* A value passes if it is within any of the bounds that are given. */
struct tolerance {
	bool has_ulp, has_rel, has_abs;
	uint64_t ulp;
	double rel, abs;
	/* Floats whose bits are small integers on both sides are compared as integers. */
	bool suspects_integers;
	/* No value passes if only such floats differ, unless each is a denormal against zero. */
	bool doubts_denormals;
	/* The type is in doubt: no value passes, but those that otherwise would are counted. */
	bool is_withheld;
};

static inline bool tolerance_is_given(const struct tolerance *tolerance)
{
	return tolerance->has_ulp || tolerance->has_rel || tolerance->has_abs;
}

#define SAMPLE_FIELDS \
	/* NULL if there is no such sample. */ \
	OPTIONAL_FIELD(const struct type, leaf, NO_KEY) \
	/* The element, and the path of the value inside it: "", ".y", ".mass". */ \
	FIELD(uint64_t, index, "index") \
	FIELD(const char *, path, "path", .never_null = true) \
	/* The bits of the value on each side. */ \
	FIELD(uint64_t, reference, NO_KEY) \
	FIELD(uint64_t, other, NO_KEY) \
	/* In bytes, from the first that was compared. */ \
	FIELD(uint64_t, offset, NO_KEY)

/* One value on both sides. */
struct sample {
	SAMPLE_FIELDS
};

/* 0 (zeros of opposite sign), 1, 2, 3-4, 5-16, 17-256, 257-65,536, more. */
#define ULP_BUCKETS 8
extern const uint64_t ulp_bucket_limits[ULP_BUCKETS];

#define MEMBER_DIFFERENCE_FIELDS \
	FIELD(const char *, path, "path", .never_null = true) \
	FIELD(uint64_t, differing, "differing") \
	FIELD(double, max_abs, "max_abs") \
	FIELD(double, peak, "peak")

struct member_difference {
	MEMBER_DIFFERENCE_FIELDS
};

/* In JSON these are keys of the difference. In text, labelled fields share the row "special". */
#define COMPARISON_FIELDS \
	OPTIONAL_FIELD(const struct type, type, NO_KEY) \
	/* An incomplete last element counts as one. */ \
	FIELD(uint64_t, elements, "elements") \
	FIELD(uint64_t, differing, "differing") \
	/* These cover the values that are finite on both sides. For integers a ULP is 1. */ \
	FIELD(uint64_t, max_ulp, "max_ulp") \
	FIELD(double, max_abs, "max_abs") \
	FIELD(double, max_rel, "max_rel") \
	FIELD(double, max_of_peak, "max_of_peak") \
	/* The largest finite magnitude of the reference; in a struct, of the worst member. */ \
	FIELD(double, peak, "peak") \
	/* The largest finite magnitude of the reference among the values that differ. */ \
	FIELD(double, differing_peak, NO_KEY) \
	FIELD(uint64_t, values, "values") \
	FIELD(uint64_t, differing_values, "differing_values") \
	/* The differing values that are floats. */ \
	FIELD(uint64_t, differing_floats, NO_KEY) \
	/* The differing integers, pointers and bytes, which cannot be rounding. */ \
	FIELD(uint64_t, differing_exact, NO_KEY) \
	/* The differing values that no tolerance lets pass. */ \
	FIELD(uint64_t, beyond_tolerance, "beyond_tolerance") \
	/* Those beyond the tolerance that would pass if it were not withheld. */ \
	FIELD(uint64_t, withheld, "withheld") \
	/* In bytes. Padding is counted apart, because it is no value. */ \
	FIELD(uint64_t, differing_padding, "differing_padding") \
	/* The worst is a change of NaN or infinity, else the largest error beside its peak. */ \
	FIELD(struct sample, first, NO_KEY) \
	FIELD(struct sample, worst, NO_KEY) \
	FIELD(struct sample, worst_ulp, NO_KEY) \
	ARRAY_FIELD(uint64_t, histogram, ULP_BUCKETS, NO_KEY) \
	/* Of a struct or a pixel: the members that differ. */ \
	LIST_FIELD(struct member_difference, members, member_count, NO_KEY) \
	FIELD(uint64_t, new_nan, "new_nan", .label = "new NaN") \
	FIELD(uint64_t, new_inf, "new_inf", .label = "new Inf") \
	FIELD(uint64_t, lost_nan, "lost_nan", .label = "NaN now finite") \
	FIELD(uint64_t, lost_inf, "lost_inf", .label = "Inf now finite") \
	FIELD(uint64_t, nan_payloads, "nan_payloads", .label = "another NaN") \
	FIELD(uint64_t, zero_signs, "zero_signs", .label = "the other zero") \
	FIELD(uint64_t, flushed, "flushed", .label = "denormal against zero")

struct comparison {
	COMPARISON_FIELDS
};

/* Excludes some differences from a comparison, such as those between uninitialised bytes. */
struct difference_filter {
	/*
	 * Called for each value that differs, or for each chunk if only digests can be compared.
	 * `offset` counts from the first compared byte.
	 */
	bool (*counts)(struct difference_filter *filter, uint64_t offset, uint64_t size);
};

/* Where the compared bytes start in a source. */
struct compared_side {
	const struct byte_source *source;
	uint64_t offset;
};

/* Fails only if a side cannot be read. The paths and members of the result are put into `arena`. */
int compare_bytes(const struct type *type, struct compared_side reference,
		  struct compared_side other, uint64_t size, const struct tolerance *tolerance,
		  struct comparison *result, struct arena *arena, struct error *err);
/*
 * As compare_bytes(), but values that the filter rejects are taken as equal. `filter` may be NULL.
 */
int compare_filtered(const struct type *type, struct compared_side reference,
		     struct compared_side other, uint64_t size, const struct tolerance *tolerance,
		     struct difference_filter *filter, struct comparison *result,
		     struct arena *arena, struct error *err);
