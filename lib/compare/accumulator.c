#include "lib/compare/accumulator.h"

#include <inttypes.h>

#include "lib/clc/types/value.h"
#include "lib/util/util.h"

const uint64_t ulp_bucket_limits[ULP_BUCKETS] = {0, 1, 2, 4, 16, 256, 65536, UINT64_MAX};

/* For a pair with a NaN or an infinity in it. Returns whether the pair passes the tolerance. */
static bool add_nonfinite(struct accumulator *accumulator, const struct value_pair *pair,
			  double reference, double other)
{
	struct comparison *result = accumulator->result;

	if (isnan(reference) && isnan(other)) {
		result->nan_payloads++;
		return tolerance_is_given(accumulator->tolerance);
	}
	if (isfinite(other)) {
		if (isnan(reference))
			result->lost_nan++;
		else
			result->lost_inf++;
	} else {
		if (isnan(other))
			result->new_nan++;
		else
			result->new_inf++;
		if (!accumulator->first_new_nonfinite.leaf)
			accumulator->first_new_nonfinite = *pair;
	}
	if (!accumulator->first_nonfinite.leaf)
		accumulator->first_nonfinite = *pair;
	return false;
}

static void add_float_steps(struct comparison *result, const struct value_pair *pair,
			    uint64_t steps)
{
	uint64_t a = value_magnitude(pair->leaf, pair->reference);
	uint64_t b = value_magnitude(pair->leaf, pair->other);
	size_t bucket = 0;

	while (steps > ulp_bucket_limits[bucket])
		bucket++;
	result->histogram[bucket]++;
	if (!steps)
		result->zero_signs++;
	else if ((!a || !b) && MAX(a, b) < value_smallest_normal(pair->leaf))
		result->flushed++;
}

/* Returns whether the pair passes the tolerance. */
static bool add_finite(struct accumulator *accumulator, const struct value_pair *pair,
		       double reference, double other)
{
	struct comparison *result = accumulator->result;
	const struct type *leaf = pair->leaf;
	struct leaf_stats *stats = &accumulator->leaves[pair->leaf_index];
	uint64_t steps = value_steps(leaf, pair->reference, pair->other);
	bool is_float = leaf->kind == TYPE_FLOAT;
	/* Integers use `steps`, since neighbouring 64-bit integers can be equal as doubles. */
	double abs = is_float ? fabs(other - reference) : (double)steps * value_unit(leaf);
	double rel = abs ? abs / fabs(reference) : 0;

	if (is_float)
		add_float_steps(result, pair, steps);
	if (!accumulator->worst_ulp.leaf || steps > result->max_ulp) {
		accumulator->worst_ulp = *pair;
		result->max_ulp = steps;
	}
	if (!stats->worst.leaf || abs > stats->max_abs) {
		stats->worst = *pair;
		stats->max_abs = abs;
	}
	result->max_rel = MAX(result->max_rel, rel);

	const struct tolerance *allowed = accumulator->tolerance;
	bool is_real = is_float || leaf->normalized;
	bool is_number = leaf->kind != TYPE_BYTE && leaf->kind != TYPE_POINTER;
	return (is_real && allowed->has_ulp && steps <= allowed->ulp) ||
	       (is_real && allowed->has_rel && rel <= allowed->rel) ||
	       (is_number && allowed->has_abs && abs <= allowed->abs);
}

/*
 * Whether the bits are those of a small integer. Read as a float, such an integer is a denormal or
 * a NaN, and would pass almost any tolerance.
 */
static bool is_small_integer(const struct type *leaf, uint64_t bits)
{
	int64_t value = value_signed(leaf, bits), bound = (int64_t)value_smallest_normal(leaf) / 2;

	return value > -bound && value < bound;
}

static void add_value(struct accumulator *accumulator, const struct value_pair *pair)
{
	struct comparison *result = accumulator->result;
	double reference = value_number(pair->leaf, pair->reference);
	double other = value_number(pair->leaf, pair->other);

	if (!result->differing_values)
		accumulator->first = *pair;
	result->differing_values++;
	if (pair->offset >= accumulator->element_end) {
		result->differing++;
		accumulator->element_end =
			(pair->offset / result->type->size + 1) * result->type->size;
	}
	if (isfinite(reference))
		result->differing_peak = MAX(result->differing_peak, fabs(reference));
	accumulator->leaves[pair->leaf_index].differing++;
	if (pair->leaf->kind == TYPE_FLOAT)
		result->differing_floats++;
	else if (!pair->leaf->normalized)
		result->differing_exact++;

	bool passes = isfinite(reference) && isfinite(other)
			      ? add_finite(accumulator, pair, reference, other)
			      : add_nonfinite(accumulator, pair, reference, other);
	if (passes && accumulator->tolerance->is_withheld) {
		result->withheld++;
		passes = false;
	}
	if (!passes)
		result->beyond_tolerance++;
}

/*
 * Whether both values are small integers that may have been through negation, fabs() or copysign().
 * A pair that differs only in the sign bit, such as +0 and -0, is no evidence of integers.
 */
static bool are_integers_but_for_signs(const struct value_pair *pair)
{
	const struct type *leaf = pair->leaf;
	uint64_t sign = value_sign_bit(leaf);

	return (pair->reference ^ pair->other) != sign &&
	       (is_small_integer(leaf, pair->reference) ||
		is_small_integer(leaf, pair->reference ^ sign)) &&
	       (is_small_integer(leaf, pair->other) || is_small_integer(leaf, pair->other ^ sign));
}

void accumulator_add(struct accumulator *accumulator, const struct value_pair *pair)
{
	struct value_pair seen = *pair;
	bool is_float = pair->leaf->kind == TYPE_FLOAT;
	bool are_integers = is_float && is_small_integer(pair->leaf, pair->reference) &&
			    is_small_integer(pair->leaf, pair->other);

	if (are_integers || (is_float && are_integers_but_for_signs(pair))) {
		bool are_nonzero = value_magnitude(pair->leaf, pair->reference) &&
				   value_magnitude(pair->leaf, pair->other);

		accumulator->integer_like++;
		if (are_nonzero)
			accumulator->nonzero_integer_like++;
		if (accumulator->tolerance->suspects_integers && (are_integers || are_nonzero))
			seen.leaf = type_scalar(TYPE_SIGNED, pair->leaf->size);
	}
	add_value(accumulator, &seen);
}

/*
 * Whether all that differs looks like integers. Real denormals would look otherwise: rounding also
 * changes larger values, and flushing leaves a zero on one side.
 */
static bool looks_like_integers(const struct accumulator *accumulator)
{
	return accumulator->nonzero_integer_like &&
	       accumulator->integer_like == accumulator->result->differing_values;
}

struct sample sample_of_pair(const struct type *type, const struct value_pair *pair,
			     struct arena *arena)
{
	if (!pair->leaf)
		return (struct sample){0};

	uint64_t inside = pair->offset % type->size;
	const char *path = pair->leaf_index < type->leaf_count
				   ? type_path(type, pair->leaf_index, inside, arena)
				   : must(arena_printf(arena, ".(byte %" PRIu64 ")", inside));
	return (struct sample){
		.leaf = pair->leaf,
		.index = pair->offset / type->size,
		.path = path,
		.reference = pair->reference,
		.other = pair->other,
		.offset = pair->offset,
	};
}

static double peak_of(const struct leaf_stats *stats)
{
	return stats->leaf->kind == TYPE_FLOAT ? value_number(stats->leaf, stats->peak)
					       : (double)stats->peak * value_unit(stats->leaf);
}

static void list_members(struct accumulator *accumulator, struct arena *arena)
{
	struct comparison *result = accumulator->result;
	const struct type *type = result->type;

	result->members = must(arena_alloc(arena, type->leaf_count, sizeof *result->members));
	for (size_t i = 0; i < type->leaf_count; i++) {
		const struct leaf_stats *stats = &accumulator->leaves[i];

		if (stats->differing)
			result->members[result->member_count++] = (struct member_difference){
				type_path(type, i, TYPE_ANY_OFFSET, arena), stats->differing,
				stats->max_abs, peak_of(stats)};
	}
}

void accumulator_finish(struct accumulator *accumulator, struct arena *arena)
{
	struct comparison *result = accumulator->result;
	const struct type *type = result->type;
	const struct value_pair *worst = NULL;

	if (accumulator->tolerance->doubts_denormals && looks_like_integers(accumulator)) {
		result->withheld += result->differing_values - result->beyond_tolerance;
		result->beyond_tolerance = result->differing_values;
	}
	for (size_t i = 0; i <= type->leaf_count; i++) {
		const struct leaf_stats *stats = &accumulator->leaves[i];

		if (stats->differing && !worst)
			result->peak = peak_of(stats);
		if (!stats->worst.leaf)
			continue;

		double of_peak = stats->max_abs ? stats->max_abs / peak_of(stats) : 0;
		result->max_abs = MAX(result->max_abs, stats->max_abs);
		if (!worst || of_peak > result->max_of_peak) {
			worst = &stats->worst;
			result->max_of_peak = of_peak;
			result->peak = peak_of(stats);
		}
	}
	if (accumulator->first_new_nonfinite.leaf)
		worst = &accumulator->first_new_nonfinite;
	else if (accumulator->first_nonfinite.leaf)
		worst = &accumulator->first_nonfinite;
	result->first = sample_of_pair(type, &accumulator->first, arena);
	result->worst = sample_of_pair(type, worst ? worst : &accumulator->first, arena);
	result->worst_ulp = sample_of_pair(type, &accumulator->worst_ulp, arena);
	if (type->leaf_count > 1)
		list_members(accumulator, arena);
}
