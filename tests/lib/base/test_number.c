/* Parsing and printing of numbers and sizes. */
#include "tests/support/unit.h"

#include "lib/base/base.h"
#include "lib/base/number.h"

static void parses_whole_decimals_only(void **state)
{
	static const char *const bad[] = {
		"", "-1", "+1", " 1", "1 ", "0x10", "18446744073709551616"};
	uint64_t value;

	assert_true(number_parse("18446744073709551615", &value));
	assert_int_equal(value, UINT64_MAX);
	assert_true(number_parse("010", &value));
	assert_int_equal(value, 10);
	for (size_t i = 0; i < COUNT_OF(bad); i++)
		assert_false(number_parse(bad[i], &value));
}

static void parses_sizes(void **state)
{
	static const struct {
		const char *text;
		uint64_t bytes;
	} good[] = {
		{"7", 7}, {"2k", 2048}, {"3MB", 3 << 20}, {"1GiB", 1 << 30}, {"1T", 1ULL << 40}};
	static const char *const bad[] = {"", "K", "1X", "1KK", "1.5G", "-1K", "16777216T"};
	uint64_t bytes;

	for (size_t i = 0; i < COUNT_OF(good); i++) {
		assert_true(number_parse_size(good[i].text, &bytes));
		assert_int_equal(bytes, good[i].bytes);
	}
	for (size_t i = 0; i < COUNT_OF(bad); i++)
		assert_false(number_parse_size(bad[i], &bytes));
}

static void prints_for_people(void **state)
{
	assert_string_equal(number_grouped(0).text, "0");
	assert_string_equal(number_grouped(999).text, "999");
	assert_string_equal(number_grouped(1000).text, "1,000");
	assert_string_equal(number_grouped(UINT64_MAX).text, "18,446,744,073,709,551,615");
	assert_string_equal(number_size(1023).text, "1023 B");
	assert_string_equal(number_size(1024).text, "1 KiB");
	assert_string_equal(number_size(KIB(1536)).text, "1.5 MiB");
	assert_string_equal(number_size(UINT64_MAX).text, "16777216 TiB");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(parses_whole_decimals_only),
		cmocka_unit_test(parses_sizes),
		cmocka_unit_test(prints_for_people),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
