#include "lib/clc/types/guess.h"

#include "lib/clc/types/value.h"

/* The magnitudes that programs commonly hold. One random word in four falls among them. */
#define SMALLEST_PLAUSIBLE 1e-10
#define LARGEST_PLAUSIBLE 1e10
#define MIN_NONZERO_VALUES 8

static bool is_plausible(const struct type *leaf, uint64_t bits)
{
	double magnitude = fabs(value_number(leaf, bits));

	return magnitude >= SMALLEST_PLAUSIBLE && magnitude <= LARGEST_PLAUSIBLE;
}

/*
 * Grey pixels near 0x40 or 0xc0 make plausible floats too, but they do so wherever one starts
 * reading. Real floats are plausible only at their own alignment, so each value is also tried with
 * its halves swapped.
 */
static bool looks_like(const struct type *leaf, const uint8_t *data, size_t size)
{
	size_t nonzero = 0, aligned = 0, shifted = 0;

	for (size_t at = 0; at + leaf->size <= size; at += leaf->size) {
		uint64_t bits = value_load(leaf, data + at);
		uint64_t rotated =
			(bits << leaf->bits / 2 | bits >> leaf->bits / 2) & value_mask(leaf);

		if (!value_magnitude(leaf, bits))
			continue;
		nonzero++;
		if (is_plausible(leaf, bits))
			aligned++;
		/* The low half of a double may pass for a float by chance, but not as a rule. */
		if (is_plausible(type_scalar(TYPE_FLOAT, 4), rotated >> (leaf->bits - 32)))
			shifted++;
	}
	return nonzero >= MIN_NONZERO_VALUES && 20 * aligned >= 19 * nonzero &&
	       5 * shifted < 3 * nonzero;
}

/*
 * double is tried first: doubles that are whole numbers would pass for floats with zeros between
 * them.
 */
const struct type *type_guess(const uint8_t *data, size_t size)
{
	const struct type *wide = type_scalar(TYPE_FLOAT, 8), *single = type_scalar(TYPE_FLOAT, 4);

	if (looks_like(wide, data, size))
		return wide;
	return looks_like(single, data, size) ? single : NULL;
}

bool type_uses_top_byte(const struct type *integer, const uint8_t *data, size_t size)
{
	size_t nonzero = 0, filled = 0;

	if (integer->size < sizeof(uint32_t))
		return false;
	for (size_t at = 0; at + integer->size <= size; at += integer->size) {
		uint64_t magnitude = value_magnitude(integer, value_load(integer, data + at));

		if (magnitude)
			nonzero++;
		if (magnitude >> (integer->bits - 8))
			filled++;
	}
	return nonzero >= MIN_NONZERO_VALUES && 10 * filled >= 9 * nonzero;
}
