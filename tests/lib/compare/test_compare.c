/* Seeded properties of the comparison, against an oracle that shares no code with it. */
#include "tests/support/capture.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "lib/clc/types/value.h"
#include "lib/compare/compare.h"

#define ROOM (3 * CHUNK_SIZE + 64)

static uint8_t reference[ROOM], other[ROOM];
static struct arena arena;

static int free_arena(void **state)
{
	arena_free(&arena);
	return 0;
}

/* The reference starts `skew` bytes into its source, so that values straddle chunks. */
static struct comparison compare_skewed(const struct type *type, uint64_t size,
					struct tolerance tolerance, uint64_t skew)
{
	static uint8_t shifted[ROOM + CHUNK_SIZE];
	struct byte_source a = {.data = shifted}, b = {.data = other};
	struct comparison result;

	memcpy(shifted + skew, reference, size);
	assert_done(compare_bytes(type, (struct compared_side){&a, skew},
				  (struct compared_side){&b, 0}, size, &tolerance, &result, &arena,
				  &err));
	return result;
}

#define COMPARE_PAIR(ctype, name, a, b, ...) \
	(memcpy(reference, &(ctype){a}, sizeof(ctype)), memcpy(other, &(ctype){b}, sizeof(ctype)), \
	 compare_skewed(type_named(name, &arena), sizeof(ctype), (struct tolerance){__VA_ARGS__}, \
			0))

/*
 * The place of a float among all floats, from its exponent and fraction as the C library has
 * them.
 */
static int64_t rank_of(float x)
{
	int exponent;
	double fraction = frexpf(fabsf(x), &exponent);
	double rank = fabsf(x) < FLT_MIN ? fabsf(x) / FLT_TRUE_MIN
					 : ldexp(exponent - FLT_MIN_EXP + 2 * fraction, 23);

	return (int64_t)(x < 0 ? -rank : rank);
}

static float random_float(uint64_t *seed)
{
	static const float odd[] = {0,	      -0.0f,	 FLT_TRUE_MIN, -FLT_MIN, FLT_MAX,
				    INFINITY, -INFINITY, NAN,	       -NAN};

	if (!random_below(seed, 50))
		return odd[random_below(seed, COUNT_OF(odd))];
	return ldexpf((float)random_below(seed, 2001) - 1000, (int)random_below(seed, 40) - 30);
}

static float disturbed(float x, uint64_t *seed)
{
	if (!random_below(seed, 4))
		return random_float(seed);
	for (uint64_t steps = 1 + random_below(seed, 20); steps--;)
		x = nextafterf(x, -INFINITY);
	return x;
}

static void oracle_add(struct comparison *sum, const struct tolerance *allowed, float a, float b)
{
	bool any = allowed->has_ulp || allowed->has_rel || allowed->has_abs;

	sum->differing_values++;
	sum->new_nan += isnan(b) && !isnan(a);
	sum->new_inf += isinf(b) != 0;
	if (!isfinite(a) || !isfinite(b)) {
		sum->beyond_tolerance += !(any && isnan(a) && isnan(b));
		return;
	}

	uint64_t ulp = (uint64_t)imaxabs(rank_of(a) - rank_of(b));
	double abs = fabs((double)a - b), rel = a == b ? 0 : abs / fabsf(a);
	sum->max_ulp = MAX(sum->max_ulp, ulp);
	sum->max_abs = fmax(sum->max_abs, abs);
	sum->max_rel = fmax(sum->max_rel, rel);
	sum->histogram[(ulp > 0) + (ulp > 1) + (ulp > 2) + (ulp > 4) + (ulp > 16) + (ulp > 256) +
		       (ulp > 65536)]++;
	sum->beyond_tolerance += !((allowed->has_ulp && ulp <= allowed->ulp) ||
				   (allowed->has_rel && rel <= allowed->rel) ||
				   (allowed->has_abs && abs <= allowed->abs));
}

static struct comparison fill_floats(size_t elements, size_t lanes, const struct tolerance *allowed,
				     uint64_t *seed)
{
	struct comparison sum = {.elements = elements, .values = elements * lanes};
	size_t stride = lanes == 3 ? 4 : lanes;
	uint64_t rarity = 1 + random_below(seed, elements);

	for (size_t i = 0; i < elements; i++) {
		uint64_t before = sum.differing_values;

		for (size_t lane = 0; lane < stride; lane++) {
			float a = random_float(seed),
			      b = random_below(seed, rarity) ? a : disturbed(a, seed);
			size_t at = sizeof a * (i * stride + lane);

			memcpy(reference + at, &a, sizeof a);
			memcpy(other + at, &b, sizeof b);
			if (lane < lanes && isfinite(a))
				sum.peak = fmax(sum.peak, fabsf(a));
			if (lane < lanes && memcmp(reference + at, other + at, sizeof a) != 0)
				oracle_add(&sum, allowed, a, b);
		}
		if (sum.differing_values > before && !sum.differing++)
			sum.first.index = i;
	}
	return sum;
}

static void floats_agree_with_the_oracle(void **state)
{
	static const char *const names[] = {"float", "float2", "float3", "float4"};

	for (uint64_t round = 0; round < 200; round++) {
		uint64_t seed = round, lanes = 1 + round % 4;
		const struct type *type = type_named(names[lanes - 1], &arena);
		size_t elements = 1 + random_below(&seed, round % 3 ? 50 : ROOM / type->size);
		struct tolerance allowed = {round & 4, round & 8, round & 16, 8, 1e-6, 1e-7};
		struct comparison want = fill_floats(elements, lanes, &allowed, &seed);
		struct comparison got = compare_skewed(type, elements * type->size, allowed,
						       CHUNK_SIZE - 1 - random_below(&seed, 24));

		assert_int_equal(got.elements, want.elements);
		assert_int_equal(got.values, want.values);
		assert_int_equal(got.differing, want.differing);
		assert_int_equal(got.differing_values, want.differing_values);
		assert_int_equal(got.beyond_tolerance, want.beyond_tolerance);
		assert_int_equal(got.first.index, want.first.index);
		assert_int_equal(got.max_ulp, want.max_ulp);
		assert_int_equal(got.new_nan, want.new_nan);
		assert_int_equal(got.new_inf, want.new_inf);
		assert_memory_equal(got.histogram, want.histogram, sizeof got.histogram);
		assert_true(got.max_abs == want.max_abs && got.max_rel == want.max_rel);
		assert_true(!got.differing || got.peak == want.peak);
		assert_true(!got.max_abs || got.max_of_peak == want.max_abs / want.peak);
	}
}

/* Marks in `is_value` the bytes that a random type gives to numbers. */
static const struct type *random_struct(uint64_t *seed, bool *is_value)
{
	static const char *const names[] = {"char",   "ushort", "half",	 "int",
					    "float3", "double", "ulong2"};
	size_t count = 1 + random_below(seed, 5), at = 0;
	struct type_member *members = arena_alloc(&arena, count, sizeof *members);

	for (size_t i = 0; i < count; i++) {
		const struct type *item =
			type_named(names[random_below(seed, COUNT_OF(names))], &arena);
		uint64_t items = 1 + random_below(seed, 3);

		at += random_below(seed, 3);
		members[i] = (struct type_member){
			"m", at, items > 1 ? type_array(item, items, &arena) : item};
		for (; items--; at += item->size)
			memset(is_value + at, true, item->count == 3 ? 12 : item->size);
	}
	return type_struct("s", at + random_below(seed, 3), members, count, &arena);
}

static void any_changed_bit_is_found_once(void **state)
{
	for (uint64_t round = 0; round < 600; round++) {
		bool is_value[512] = {false};
		uint64_t seed = round, size = 1 + random_below(&seed, round % 10 ? 300 : ROOM);
		const struct type *type = random_struct(&seed, is_value);
		uint64_t at = round % 2 ? size - 1 : random_below(&seed, size);
		uint64_t skew = CHUNK_SIZE - 1 - (at + random_below(&seed, 8)) % CHUNK_SIZE;

		fill_with_noise(reference, size, &seed);
		memcpy(other, reference, size);
		other[at] ^= 1 << random_below(&seed, 8);

		struct comparison got = compare_skewed(type, size, (struct tolerance){0}, skew);
		bool counts = is_value[at % type->size];
		assert_int_equal(got.beyond_tolerance, counts);
		assert_int_equal(got.differing, counts);
		assert_int_equal(got.differing_padding, !counts);
		assert_int_equal(got.first.index, counts ? at / type->size : 0);
		got = compare_skewed(type_without_padding(type, &arena), size,
				     (struct tolerance){0}, skew);
		assert_int_equal(got.differing, 1);
	}
}

static void zeros_and_nans_differ_but_pass_any_tolerance(void **state)
{
	assert_int_equal(COMPARE_PAIR(float, "float", 0.0f, -0.0f, 0).beyond_tolerance, 1);
	assert_int_equal(
		COMPARE_PAIR(float, "float", 0.0f, -0.0f, .has_ulp = true).beyond_tolerance, 0);
	assert_int_equal(COMPARE_PAIR(double, "double", NAN, -NAN, 0).nan_payloads, 1);
	assert_int_equal(
		COMPARE_PAIR(double, "double", NAN, -NAN, .has_rel = true).beyond_tolerance, 0);
	assert_int_equal(
		COMPARE_PAIR(float, "float", FLT_MAX, INFINITY, .has_ulp = true, .ulp = UINT64_MAX)
			.beyond_tolerance,
		1);
	assert_int_equal(COMPARE_PAIR(double, "double", DBL_TRUE_MIN, -DBL_TRUE_MIN, 0).max_ulp, 2);
	assert_int_equal(COMPARE_PAIR(float, "float", FLT_MIN / 2, 0, 0).flushed, 1);
	assert_int_equal(COMPARE_PAIR(float, "float", FLT_MIN, 0, 0).flushed, 0);
}

static void integers_are_exact_and_heed_only_abs(void **state)
{
	assert_true(COMPARE_PAIR(uint64_t, "ulong", UINT64_MAX, UINT64_MAX - 1, 0).max_abs == 1);
	assert_true(COMPARE_PAIR(int64_t, "long", INT64_MIN, INT64_MAX, 0).max_ulp == UINT64_MAX);
	assert_true(COMPARE_PAIR(int8_t, "char", -128, 1, 0).peak == 128);
	assert_int_equal(
		COMPARE_PAIR(int, "int", 1000, 1001, true, true, false, 9, 0.5).beyond_tolerance,
		1);
	assert_int_equal(
		COMPARE_PAIR(int, "int", -1, 0, .has_abs = true, .abs = 1).beyond_tolerance, 0);
	assert_int_equal(
		COMPARE_PAIR(char, "bytes", 1, 2, .has_abs = true, .abs = 9).beyond_tolerance, 1);
}

static void each_member_has_its_own_peak(void **state)
{
	const struct type *real = type_named("float", &arena);
	const struct type_member members[] = {{"far", 0, real}, {"mass", 4, real}};

	memcpy(reference, (float[]){1e9f, 2, 1e9f, 4}, 16);
	memcpy(other, (float[]){1e9f + 64, 2, 1e9f, 3}, 16);

	struct comparison got = compare_skewed(type_struct("s", 8, members, 2, &arena), 16,
					       (struct tolerance){0}, 0);
	assert_true(got.max_abs == 64 && got.max_of_peak == 0.25 && got.peak == 4);
	assert_int_equal(got.worst.index, 1);
	assert_string_equal(got.worst.path, ".mass");
}

static void every_half_converts_both_ways(void **state)
{
	const struct type *half = type_named("half", &arena);

	assert_true(value_number(half, 0x3c00) == 1 && value_number(half, 0xfbff) == -65504);
	assert_true(value_number(half, 1) == 0x1p-24);
	for (uint64_t bits = 0, back; bits < 0x7bff; bits++) {
		double low = value_number(half, bits), high = value_number(half, bits + 1);

		assert_true(low < high);
		assert_true(value_from_number(half, -low, &back) && back == (bits | 0x8000));
		assert_true(value_from_number(half, (low + high) / 2, &back) &&
			    back == bits + bits % 2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(floats_agree_with_the_oracle),
		cmocka_unit_test(any_changed_bit_is_found_once),
		cmocka_unit_test(zeros_and_nans_differ_but_pass_any_tolerance),
		cmocka_unit_test(integers_are_exact_and_heed_only_abs),
		cmocka_unit_test(each_member_has_its_own_peak),
		cmocka_unit_test(every_half_converts_both_ways),
	};

	return cmocka_run_group_tests(tests, NULL, free_arena);
}
