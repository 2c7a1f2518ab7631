/* The changes that wrong numerical code makes, and that a weak digest would miss. */
#include <stdlib.h>

#include "lib/store/content.h"
#include "tests/support/unit.h"

#define WORDS (CHUNK_SIZE / sizeof(uint32_t))
#define SIGN 0x80000000u
#define TRIALS 4000

static uint32_t words[WORDS];
static struct digest seen[TRIALS + 1];
static uint64_t seed = 1;

static int compare(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct digest));
}

static void fill(int pattern)
{
	for (size_t i = 0; i < WORDS; i++) {
		float ramp = (float)i;

		memcpy(&words[i], &ramp, sizeof ramp);
		if (pattern < 2)
			words[i] = pattern ? (uint32_t)random_next(&seed) : 0;
	}
}

/* Each change is its own inverse. No two of them, and none and the original, may look alike. */
static void assert_all_differ(void (*change)(size_t trial), int first_pattern)
{
	for (int pattern = first_pattern; pattern < 3; pattern++) {
		fill(pattern);
		for (size_t i = 0; i < TRIALS; i++) {
			change(i);
			seen[i] = digest_of(words, sizeof words);
			change(i);
		}
		seen[TRIALS] = digest_of(words, sizeof words);
		qsort(seen, COUNT_OF(seen), sizeof *seen, compare);
		for (size_t i = 0; i < TRIALS; i++)
			assert_false(digest_equal(seen[i], seen[i + 1]));
	}
}

static void flip_bit(size_t trial)
{
	size_t bit = trial * 131;

	words[bit / 32] ^= 1u << bit % 32;
}

/* At the distances of the hash's own lanes, stripes and blocks, among others. */
static size_t distance(size_t trial)
{
	return (size_t)1 << trial % 13;
}

static void flip_signs(size_t trial)
{
	words[trial] ^= SIGN;
	words[trial + distance(trial)] ^= SIGN;
}

static void swap(size_t a, size_t b, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t kept = words[a + i];

		words[a + i] = words[b + i];
		words[b + i] = kept;
	}
}

static void swap_words(size_t trial)
{
	swap(trial, trial + distance(trial), 1);
}

static void swap_blocks(size_t trial)
{
	size_t size = distance(trial), first = trial / 13;

	first = size * first + 2 * size <= WORDS ? size * first : first * 2 + 1;
	swap(first, first + size, size);
}

static void single_bits(void **state)
{
	assert_all_differ(flip_bit, 0);
}

static void paired_signs(void **state)
{
	assert_all_differ(flip_signs, 0);
}

static void swapped_words(void **state)
{
	assert_all_differ(swap_words, 1);
}

static void swapped_blocks(void **state)
{
	assert_all_differ(swap_blocks, 1);
}

static void swapped_chunks(void **state)
{
	static uint32_t data[2][WORDS] = {{1}, {2}}, swapped[2][WORDS] = {{2}, {1}};

	assert_false(digest_equal(content_of(data, sizeof data, NULL, NULL).digest,
				  content_of(swapped, sizeof swapped, NULL, NULL).digest));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(single_bits),	  cmocka_unit_test(paired_signs),
		cmocka_unit_test(swapped_words),  cmocka_unit_test(swapped_blocks),
		cmocka_unit_test(swapped_chunks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
