/* One number of a leaf type, held as its bits. Memory is little-endian. */
#pragma once

#include <math.h>
#include <string.h>

#include "lib/clc/types/type.h"

static inline uint64_t value_mask(const struct type *leaf)
{
	return UINT64_MAX >> (64 - leaf->bits);
}

static inline uint64_t value_sign_bit(const struct type *leaf)
{
	return UINT64_C(1) << (leaf->bits - 1);
}

static inline uint64_t load_word(const uint8_t *at, uint64_t size)
{
	uint64_t word = 0;

	/* With a constant size, each memcpy() compiles to a single load. */
	if (size == 4)
		memcpy(&word, at, 4);
	else if (size == 8)
		memcpy(&word, at, 8);
	else if (size == 2)
		memcpy(&word, at, 2);
	else
		word = *at;
	return word;
}

static inline uint64_t value_load(const struct type *leaf, const uint8_t *at)
{
	return load_word(at, leaf->size) >> leaf->shift & value_mask(leaf);
}

static inline void value_store(const struct type *leaf, uint8_t *at, uint64_t bits)
{
	uint64_t word = load_word(at, leaf->size) & ~(value_mask(leaf) << leaf->shift);

	word |= bits << leaf->shift;
	memcpy(at, &word, leaf->size);
}

static inline int64_t value_signed(const struct type *leaf, uint64_t bits)
{
	return (int64_t)((bits ^ value_sign_bit(leaf)) - value_sign_bit(leaf));
}

/* The bits of a float's infinity, and of its smallest normal number. */
static inline uint64_t value_infinity(const struct type *leaf)
{
	if (leaf->size == 4)
		return 0x7f800000;
	return leaf->size == 8 ? UINT64_C(0x7ff) << 52 : 0x7c00;
}

static inline uint64_t value_smallest_normal(const struct type *leaf)
{
	return value_infinity(leaf) & -value_infinity(leaf);
}

/* The bits of the absolute value, which are ordered as the numbers are. */
static inline uint64_t value_magnitude(const struct type *leaf, uint64_t bits)
{
	if (leaf->kind == TYPE_FLOAT)
		return bits & ~value_sign_bit(leaf);
	if (leaf->kind == TYPE_SIGNED && bits & value_sign_bit(leaf))
		return -(uint64_t)value_signed(leaf, bits);
	return bits;
}

/* The number that an integer's 1 stands for, which is a fraction in a normalized channel. */
static inline double value_unit(const struct type *leaf)
{
	if (!leaf->normalized)
		return 1;

	uint64_t largest = leaf->kind == TYPE_SIGNED ? value_mask(leaf) >> 1 : value_mask(leaf);
	return 1 / (double)largest;
}

/* The value as a double. Integers beyond 2^53 are rounded. */
double value_number(const struct type *leaf, uint64_t bits);
/*
 * How many steps from one representable number to the next lie between two finite values. The two
 * zeros count as one number.
 */
uint64_t value_steps(const struct type *leaf, uint64_t a, uint64_t b);
/*
 * Sets *bits to the value that is nearest to `number`. Returns false if an integer cannot hold the
 * number exactly.
 */
bool value_from_number(const struct type *leaf, long double number, uint64_t *bits);
