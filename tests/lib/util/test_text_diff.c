/* Text diffs: their form, and that they are shortest and apply. */
#include <stdlib.h>
#include <string.h>

#include "lib/util/text_diff.h"
#include "lib/util/util.h"
#include "tests/support/unit.h"

#define LINES_MAX 40

static struct bytes text_of(const char *text)
{
	return (struct bytes){text, strlen(text)};
}

static void check_hunks(const char *before, const char *after, const char *hunks)
{
	SCOPED_ARENA(arena);

	assert_string_equal(text_diff(text_of(before), text_of(after), &arena).hunks.data, hunks);
}

static void hunks_are_those_of_a_unified_diff(void **state)
{
	(void)state;
	check_hunks("", "", "");
	check_hunks("a\nb\n", "a\nb\n", "");
	check_hunks("", "a\n", "@@ -0,0 +1,1 @@\n+a\n");
	check_hunks("a\n", "", "@@ -1,1 +0,0 @@\n-a\n");
	check_hunks("a\nb", "a\nb\n",
		    "@@ -1,2 +1,2 @@\n a\n-b\n\\ No newline at end of file\n+b\n");
	check_hunks("1\n2\n3\n4\n5\n6\n7\n8\n9\n", "0\n1\n2\n3\n4\n5\n6\n7\n9\n",
		    "@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n@@ -5,5 +6,4 @@\n 5\n 6\n 7\n-8\n 9\n");
	check_hunks("1\n2\n3\n4\n5\n6\n7\n", "0\n1\n2\n3\n4\n5\n6\n",
		    "@@ -1,7 +1,7 @@\n+0\n 1\n 2\n 3\n 4\n 5\n 6\n-7\n");
}

/* Lines of one letter each. */
static size_t random_text(char *text, uint64_t *seed)
{
	size_t lines = random_below(seed, LINES_MAX);

	for (size_t i = 0; i < lines; i++)
		text = stpcpy(text, (const char *[]){"a\n", "b\n", "c\n"}[random_below(seed, 3)]);
	*text = '\0';
	return lines;
}

static size_t common_lines(const char *a, size_t a_lines, const char *b, size_t b_lines)
{
	size_t table[LINES_MAX + 1][LINES_MAX + 1] = {0};

	for (size_t i = 0; i < a_lines; i++)
		for (size_t j = 0; j < b_lines; j++)
			table[i + 1][j + 1] = a[2 * i] == b[2 * j]
						      ? table[i][j] + 1
						      : MAX(table[i][j + 1], table[i + 1][j]);
	return table[a_lines][b_lines];
}

static void patch(const char *before, const char *hunks, char *out)
{
	const char *from = before;

	for (const char *line = hunks; *line; line = strchr(line, '\n') + 1) {
		if (*line == '@') {
			size_t start = strtoul(line + strlen("@@ -"), NULL, 10);

			while (from + 2 < before + 2 * start)
				*out++ = *from++;
			continue;
		}
		if (*line != '+') {
			assert_int_equal(line[1], *from);
			from += 2;
		}
		if (*line != '-')
			out = mempcpy(out, line + 1, 2);
	}
	memcpy(out, from, strlen(from) + 1);
}

static void random_diffs_are_shortest_and_apply(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 3000; round++) {
		char a[2 * LINES_MAX + 1] = "", b[sizeof a] = "", patched[2 * sizeof a];
		size_t a_lines = random_text(a, &seed), b_lines = random_text(b, &seed);
		size_t common = common_lines(a, a_lines, b, b_lines);
		SCOPED_ARENA(arena);
		struct text_diff diff = text_diff(text_of(a), text_of(b), &arena);

		assert_int_equal(diff.removed, a_lines - common);
		assert_int_equal(diff.added, b_lines - common);
		patch(a, diff.hunks.data, patched);
		assert_string_equal(patched, b);
	}
}

static void texts_with_little_in_common_count_as_replaced(void **state)
{
	const size_t lines = 5000;
	SCOPED_ARENA(arena);
	char *a = must(arena_alloc(&arena, lines + 1, 2));
	char *b = must(arena_alloc(&arena, lines + 1, 2));

	(void)state;
	for (size_t i = 0; i < lines; i++) {
		stpcpy(a + 2 * i, i % 2 ? "a\n" : "c\n");
		stpcpy(b + 2 * i, i % 2 ? "b\n" : "c\n");
	}

	struct text_diff diff = text_diff(text_of(a), text_of(b), &arena);
	assert_int_equal(diff.first_line, 2);
	assert_int_equal(diff.removed, lines - 1);
	assert_int_equal(diff.added, lines - 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(hunks_are_those_of_a_unified_diff),
		cmocka_unit_test(random_diffs_are_shortest_and_apply),
		cmocka_unit_test(texts_with_little_in_common_count_as_replaced),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
