/* The file and line that #line directives give to a line. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "lib/clc/source/location.h"

/* In each source, @ stands on the line that is asked for. */
static const struct {
	const char *source, *expected;
} examples[] = {
	{"a\n@", "line 2"},
	{"#line 40\na\n@", "line 41"},
	{"#line 1 \"a.cl\"\n\n#line 7 \"b.cl\"\n@\n#line 90", "line 7 of b.cl"},
	{"#line 1 \"a.cl\"\r\n#line 20\r\n\r\n@", "line 21 of a.cl"},
	{"  #  line /* why */ 5 \\\n \"a.cl\"\n/* two\nlines */\n@", "line 7 of a.cl"},
	{"# 12 \"dir\\\\a.h\" 1 3\n@", "line 12 of dir\\a.h"},
	{"// #line 9\n/*\n#line 9\n*/\n@", "line 5"},
	{"#line 10\n#if 0\n#line 99 \"dead.cl\"\n#endif\n@", "line 13"},
	{"#ifdef A\n#line 99 \"a.cl\"\n#else\n@\n#endif", "line 4"},
	{"#ifndef GUARD\n#line 3 \"a.h\"\n#endif\n@", "line 4 of a.h"},
	{"#endif\n#else\n#line FIRST\n#line 99999999999999999999\n@", "line 5"},
};

static void test_a_location_follows_the_directives(void **state)
{
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		const char *source = examples[i].source;
		struct program_text text = {.bytes = {source, strlen(source)}};
		size_t offset = (size_t)(strchr(source, '@') - source);
		struct source_location location = source_location_at(&text, offset, &arena);

		assert_string_equal(source_location_text(&location, &arena), examples[i].expected);
	}
}

static void test_blanking_keeps_the_lines_in_place(void **state)
{
	SCOPED_ARENA(arena);
	const char source[] = " #line 5\n#if A\n# 7 \"a\"\nx";
	struct bytes blanked =
		line_directives_blank((struct bytes){source, strlen(source)}, &arena);

	assert_string_equal(blanked.data, "        \n#if A\n       \nx");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_a_location_follows_the_directives),
		cmocka_unit_test(test_blanking_keeps_the_lines_in_place),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
