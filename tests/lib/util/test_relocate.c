/* Finding and rewriting pointers inside data. */
#include "tests/support/unit.h"

#include "lib/base/base.h"
#include "lib/util/relocate.h"

/* The first two are neighbours. */
static const struct relocation recorded[] = {
	{0x1100, 0x9000, 0x100}, {0x1000, 0xa000, 0x100}, {0x5000, 0x7000, 0x10}};

static void moves_pointers_there_and_back(void **state)
{
	static const uint64_t before[] = {0, 0xfff, 0x1000, 0x10ff, 0x1100, 0x1200, 0x1201, 0x5010};
	static const uint64_t after[] = {0, 0xfff, 0xa000, 0xa0ff, 0x9000, 0x9100, 0x1201, 0x7010};
	struct relocation relocations[] = {recorded[0], recorded[1], recorded[2]};
	uint64_t words[COUNT_OF(before)];

	for (size_t i = 0; i < COUNT_OF(words); i++)
		words[i] = before[i];
	relocations_sort(relocations, COUNT_OF(relocations));
	relocate(words, sizeof words, relocations, COUNT_OF(relocations));
	assert_memory_equal(words, after, sizeof words);
	relocations_reverse(relocations, COUNT_OF(relocations));
	relocate(words, sizeof words, relocations, COUNT_OF(relocations));
	assert_memory_equal(words, before, sizeof words);
}

static void only_whole_aligned_words_count(void **state)
{
	static const uint32_t aligned[] = {0x5000, 0}, straddling[] = {1, 0x5000, 0, 1};

	assert_true(holds_pointers(aligned, sizeof aligned, &recorded[2], 1));
	assert_false(holds_pointers(aligned, sizeof aligned - 1, &recorded[2], 1));
	assert_false(holds_pointers(straddling, sizeof straddling, &recorded[2], 1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(moves_pointers_there_and_back),
		cmocka_unit_test(only_whole_aligned_words_count),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
