#include "lib/clc/types/value.h"

#define HALF_FRACTION_BITS 10
/* The smallest positive half is 2 to this power. */
#define HALF_LEAST_EXPONENT (-24)
#define HALF_INFINITY 0x7c00u
#define HALF_NAN 0x7e00u
#define HALF_SIGN 0x8000u

static double half_number(uint64_t bits)
{
	unsigned magnitude = bits & (HALF_SIGN - 1), one = 1u << HALF_FRACTION_BITS;
	int exponent = (int)(magnitude >> HALF_FRACTION_BITS);
	double number;

	if (magnitude >= HALF_INFINITY)
		number = magnitude == HALF_INFINITY ? INFINITY : NAN;
	else if (exponent)
		number = ldexp(one + magnitude % one, HALF_LEAST_EXPONENT + exponent - 1);
	else
		number = ldexp(magnitude, HALF_LEAST_EXPONENT);
	return bits & HALF_SIGN ? -number : number;
}

static uint64_t half_nearest(double number)
{
	uint64_t sign = signbit(number) ? HALF_SIGN : 0;

	if (!isfinite(number))
		return sign | (isnan(number) ? HALF_NAN : HALF_INFINITY);

	/*
	 * The spacing doubles with each binade above the denormals. If rounding carries into the
	 * exponent, the sum is still right.
	 */
	int binade = number ? MAX(ilogb(number) - HALF_FRACTION_BITS - HALF_LEAST_EXPONENT, 0) : 0;
	uint64_t bits = (uint64_t)nearbyint(ldexp(fabs(number), -HALF_LEAST_EXPONENT - binade)) +
			((uint64_t)binade << HALF_FRACTION_BITS);
	return sign | MIN(bits, HALF_INFINITY);
}

double value_number(const struct type *leaf, uint64_t bits)
{
	union {
		uint64_t bits;
		float single;
		double wide;
	} as = {bits};

	if (leaf->kind == TYPE_FLOAT && leaf->size == 4)
		return as.single;
	if (leaf->kind == TYPE_FLOAT)
		return leaf->size == 8 ? as.wide : half_number(bits);
	return value_unit(leaf) *
	       (leaf->kind == TYPE_SIGNED ? (double)value_signed(leaf, bits) : (double)bits);
}

uint64_t value_steps(const struct type *leaf, uint64_t a, uint64_t b)
{
	bool has_sign = leaf->kind == TYPE_FLOAT || leaf->kind == TYPE_SIGNED;
	uint64_t x = value_magnitude(leaf, a), y = value_magnitude(leaf, b);

	if (has_sign && (a ^ b) & value_sign_bit(leaf))
		return x + y;
	return x > y ? x - y : y - x;
}

bool value_from_number(const struct type *leaf, long double number, uint64_t *bits)
{
	if (leaf->kind == TYPE_FLOAT) {
		float single = (float)number;
		double wide = (double)number;

		if (leaf->size == 2)
			*bits = half_nearest(wide);
		else if (leaf->size == 4)
			*bits = load_word((const uint8_t *)&single, sizeof single);
		else
			*bits = load_word((const uint8_t *)&wide, sizeof wide);
		return true;
	}

	long double lowest = leaf->kind == TYPE_SIGNED ? -(long double)value_sign_bit(leaf) : 0;
	if (!(number >= lowest && number <= lowest + value_mask(leaf)) || number != truncl(number))
		return false;
	*bits = (number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number) & value_mask(leaf);
	return true;
}
