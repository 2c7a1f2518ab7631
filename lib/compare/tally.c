#include "lib/compare/tally.h"

#include <inttypes.h>

#include "lib/base/must.h"
#include "lib/clc/types/value.h"

const uint64_t ulp_bucket_limits[ULP_BUCKETS] = {0, 1, 2, 4, 16, 256, 65536, UINT64_MAX};

/* For values of which at least one is NaN or infinite. Returns whether they pass. */
static bool add_special(struct tally *tally, const struct spot *spot, double reference,
			double other)
{
	struct comparison *result = tally->result;

	if (isnan(reference) && isnan(other)) {
		result->nan_payloads++;
		return tolerance_is_given(tally->tolerance);
	}
	if (isfinite(other)) {
		++*(isnan(reference) ? &result->lost_nan : &result->lost_inf);
	} else {
		++*(isnan(other) ? &result->new_nan : &result->new_inf);
		if (!tally->first_new_special.leaf)
			tally->first_new_special = *spot;
	}
	if (!tally->first_special.leaf)
		tally->first_special = *spot;
	return false;
}

static void add_float_steps(struct comparison *result, const struct spot *spot, uint64_t steps)
{
	uint64_t a = value_magnitude(spot->leaf, spot->reference);
	uint64_t b = value_magnitude(spot->leaf, spot->other);
	size_t bucket = 0;

	while (steps > ulp_bucket_limits[bucket])
		bucket++;
	result->histogram[bucket]++;
	result->zero_signs += !steps;
	result->flushed += steps && !(a && b) && a + b < value_smallest_normal(spot->leaf);
}

static bool add_finite(struct tally *tally, const struct spot *spot, double reference, double other)
{
	struct comparison *result = tally->result;
	const struct type *leaf = spot->leaf;
	struct leaf_tally *own = &tally->leaves[spot->leaf_index];
	uint64_t steps = value_steps(leaf, spot->reference, spot->other);
	bool is_float = leaf->kind == TYPE_FLOAT;
	/* Long integers that are neighbours can be equal as doubles. */
	double abs = is_float ? fabs(other - reference) : (double)steps * value_unit(leaf);
	double rel = abs ? abs / fabs(reference) : 0;

	if (is_float)
		add_float_steps(result, spot, steps);
	if (!tally->worst_ulp.leaf || steps > result->max_ulp) {
		tally->worst_ulp = *spot;
		result->max_ulp = steps;
	}
	if (!own->worst.leaf || abs > own->max_abs) {
		own->worst = *spot;
		own->max_abs = abs;
	}
	result->max_rel = MAX(result->max_rel, rel);

	const struct tolerance *allowed = tally->tolerance;
	bool is_real = is_float || leaf->normalized;
	bool is_number = leaf->kind != TYPE_BYTE && leaf->kind != TYPE_POINTER;
	return (is_real && allowed->has_ulp && steps <= allowed->ulp) ||
	       (is_real && allowed->has_rel && rel <= allowed->rel) ||
	       (is_number && allowed->has_abs && abs <= allowed->abs);
}

/* As a float it would be a denormal or an odd NaN, which pass almost any tolerance. */
static bool is_small_integer(const struct type *leaf, uint64_t bits)
{
	int64_t value = value_signed(leaf, bits), bound = (int64_t)value_smallest_normal(leaf) / 2;

	return value > -bound && value < bound;
}

static void add_value(struct tally *tally, const struct spot *spot)
{
	struct comparison *result = tally->result;
	double reference = value_number(spot->leaf, spot->reference);
	double other = value_number(spot->leaf, spot->other);

	if (!result->differing_values++)
		tally->first = *spot;
	if (spot->offset >= tally->element_end) {
		result->differing++;
		tally->element_end = (spot->offset / result->type->size + 1) * result->type->size;
	}
	if (isfinite(reference))
		result->differing_peak = MAX(result->differing_peak, fabs(reference));
	tally->leaves[spot->leaf_index].differing++;
	result->differing_floats += spot->leaf->kind == TYPE_FLOAT;
	result->differing_exact += spot->leaf->kind != TYPE_FLOAT && !spot->leaf->normalized;

	bool passes = isfinite(reference) && isfinite(other)
			      ? add_finite(tally, spot, reference, other)
			      : add_special(tally, spot, reference, other);
	result->beyond_tolerance += !passes || tally->tolerance->is_withheld;
	result->withheld += passes && tally->tolerance->is_withheld;
}

/* The same after negation, fabs() or copysign(). A sign alone, as of a zero, shows nothing. */
static bool are_integers_but_for_signs(const struct spot *spot)
{
	const struct type *leaf = spot->leaf;
	uint64_t sign = value_sign_bit(leaf);

	return (spot->reference ^ spot->other) != sign &&
	       (is_small_integer(leaf, spot->reference) ||
		is_small_integer(leaf, spot->reference ^ sign)) &&
	       (is_small_integer(leaf, spot->other) || is_small_integer(leaf, spot->other ^ sign));
}

void tally_add(struct tally *tally, const struct spot *spot)
{
	struct spot seen = *spot;
	bool is_float = spot->leaf->kind == TYPE_FLOAT;
	bool are_integers = is_float && is_small_integer(spot->leaf, spot->reference) &&
			    is_small_integer(spot->leaf, spot->other);

	if (are_integers || (is_float && are_integers_but_for_signs(spot))) {
		bool are_nonzero = value_magnitude(spot->leaf, spot->reference) &&
				   value_magnitude(spot->leaf, spot->other);

		tally->integer_like++;
		tally->nonzero_integer_like += are_nonzero;
		if (tally->tolerance->suspects_integers && (are_integers || are_nonzero))
			seen.leaf = type_scalar(TYPE_SIGNED, spot->leaf->size);
	}
	add_value(tally, &seen);
}

/* Rounding that reaches denormals also changes larger numbers, and flushing leaves zeros. */
static bool looks_like_integers(const struct tally *tally)
{
	return tally->nonzero_integer_like &&
	       tally->integer_like == tally->result->differing_values;
}

struct sample sample_at(const struct type *type, const struct spot *spot, struct arena *arena)
{
	if (!spot->leaf)
		return (struct sample){0};

	uint64_t inside = spot->offset % type->size;
	const char *path = spot->leaf_index < type->leaf_count
				   ? type_path(type, spot->leaf_index, inside, arena)
				   : must(arena_printf(arena, ".(byte %" PRIu64 ")", inside));
	return (struct sample){spot->leaf,  spot->offset / type->size,
			       path,	    spot->reference,
			       spot->other, spot->offset};
}

static double peak_of(const struct leaf_tally *own)
{
	return own->leaf->kind == TYPE_FLOAT ? value_number(own->leaf, own->peak)
					     : (double)own->peak * value_unit(own->leaf);
}

static void list_members(struct tally *tally, struct arena *arena)
{
	struct comparison *result = tally->result;
	const struct type *type = result->type;

	result->members = must(arena_alloc(arena, type->leaf_count, sizeof *result->members));
	for (size_t i = 0; i < type->leaf_count; i++) {
		const struct leaf_tally *own = &tally->leaves[i];

		if (own->differing)
			result->members[result->member_count++] = (struct member_difference){
				type_path(type, i, TYPE_ANY_OFFSET, arena), own->differing,
				own->max_abs, peak_of(own)};
	}
}

void tally_end(struct tally *tally, struct arena *arena)
{
	struct comparison *result = tally->result;
	const struct type *type = result->type;
	const struct spot *worst = NULL;

	if (tally->tolerance->doubts_denormals && looks_like_integers(tally)) {
		result->withheld += result->differing_values - result->beyond_tolerance;
		result->beyond_tolerance = result->differing_values;
	}
	for (size_t i = 0; i <= type->leaf_count; i++) {
		const struct leaf_tally *own = &tally->leaves[i];

		if (own->differing && !worst)
			result->peak = peak_of(own);
		if (!own->worst.leaf)
			continue;

		double of_peak = own->max_abs ? own->max_abs / peak_of(own) : 0;
		result->max_abs = MAX(result->max_abs, own->max_abs);
		if (!worst || of_peak > result->max_of_peak) {
			worst = &own->worst;
			result->max_of_peak = of_peak;
			result->peak = peak_of(own);
		}
	}
	if (tally->first_special.leaf)
		worst = tally->first_new_special.leaf ? &tally->first_new_special
						      : &tally->first_special;
	result->first = sample_at(type, &tally->first, arena);
	result->worst = sample_at(type, worst ? worst : &tally->first, arena);
	result->worst_ulp = sample_at(type, &tally->worst_ulp, arena);
	if (type->leaf_count > 1)
		list_members(tally, arena);
}
