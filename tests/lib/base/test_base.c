/* Arenas, errors, paths, files, flags, directives and selections. */
#include "tests/support/unit.h"

#include <errno.h>
#include <stdalign.h>
#include <string.h>

#include "lib/base/directive.h"
#include "lib/base/file.h"
#include "lib/base/flags.h"
#include "lib/base/selection.h"

static struct error err;

static void arena_memory_is_zeroed_aligned_and_separate(void **state)
{
	struct piece {
		uint8_t *bytes;
		size_t size;
	} *pieces = NULL;
	uint64_t seed = 1;
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < 300; i++) {
		size_t size = random_below(&seed, i % 10 ? 50 : 3000);
		uint8_t *bytes = arena_alloc(&arena, size, 1);

		assert_int_equal((uintptr_t)bytes % alignof(max_align_t), 0);
		for (size_t at = 0; at < size; at++)
			assert_int_equal(bytes[at], 0);
		pieces = arena_grow(&arena, pieces, i, sizeof *pieces);
		pieces[i] = (struct piece){memset(bytes, (uint8_t)i, size), size};
	}
	for (size_t i = 0; i < 300; i++)
		for (size_t at = 0; at < pieces[i].size; at++)
			assert_int_equal(pieces[i].bytes[at], (uint8_t)i);
}

static void arena_refuses_impossible_sizes(void **state)
{
	SCOPED_ARENA(arena);

	assert_string_equal(arena_printf(&arena, "%s-%d", "a", 1), "a-1");
	assert_null(arena_strdup(&arena, NULL));
	assert_false(arena.failed);
	assert_null(arena_alloc(&arena, SIZE_MAX / 2 + 1, 2));
	assert_null(arena_copy(&arena, "", SIZE_MAX));
	assert_true(arena.failed);
}

static void an_error_can_wrap_itself(void **state)
{
	error_set(&err, "inner");
	assert_int_equal(fail(&err, "outer: %s", err.text), -1);
	assert_string_equal(err.text, "outer: inner");
}

static void paths_are_normalized(void **state)
{
	static const char *const cases[][2] = {
		{"a.h", "/d/e/a.h"},   {"../a.h", "/d/a.h"}, {"../../../..", "/"},
		{"//x/./y/", "/x/y"},  {"", "/d/e"},	     {"...", "/d/e/..."},
		{"/x/../..a", "/..a"},
	};
	static const char *const abnormal[] = {"", "a", "/a/", "//a", "/.", "/a/..", "/../a"};
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_string_equal(path_normalize("/d/e", cases[i][0], &arena), cases[i][1]);
		assert_true(path_is_normal(cases[i][1]));
	}
	for (size_t i = 0; i < COUNT_OF(abnormal); i++)
		assert_false(path_is_normal(abnormal[i]));
	assert_string_equal(path_directory("a", &arena), ".");
	assert_string_equal(path_directory("/a", &arena), "/");
	assert_string_equal(path_directory("a/b/c", &arena), "a/b");
}

static void a_path_is_normal_exactly_if_normalizing_keeps_it(void **state)
{
	uint64_t seed = 2;

	for (int trial = 0; trial < 5000; trial++) {
		SCOPED_ARENA(arena);
		char path[12] = {0};

		for (size_t length = random_below(&seed, sizeof path); length--;)
			path[length] = "/.a"[random_below(&seed, 3)];

		const char *normal = path_normalize("/", path, &arena);
		assert_true(path_is_normal(normal));
		assert_int_equal(path_is_normal(path), strcmp(path, normal) == 0);
	}
}

static void files_are_published_once_and_read_to_a_limit(void **state)
{
	SCOPED_ARENA(arena);
	size_t size;

	assert_true(file_publish("note", "abc", 3));
	assert_false(file_publish("note", "xyz", 3));
	assert_int_equal(errno, EEXIST);
	assert_string_equal(file_read("note", 3, &size, &arena, &err), "abc");
	assert_int_equal(size, 3);
	assert_null(file_read("note", 2, &size, &arena, &err));
	assert_null(file_read("/dev/zero", MIB(1), &size, &arena, &err));
	assert_null(file_read("absent", 1, &size, &arena, &err));
	assert_string_equal(err.text, "absent: No such file or directory");
}

static void flags_keep_their_operands(void **state)
{
	static const char *const expected[][3] = {
		{"-D X=1", "-D", "X=1"},
		{"-DX=1", "-D", "X=1"},
		{"-I \"a b\"", "-I", "a b"},
		{"-DS=\"x y\"", "-D", "S=\"x y\""},
		{"-cl-mad-enable", "-cl-mad-enable"},
		{"-include a.h", "-include", "a.h"},
		{"-D", "-D"},
	};
	const char *options = "-D X=1 -DX=1 -I \"a b\" -DS=\"x y\" -cl-mad-enable -include a.h -D";
	struct flags flags = {0};
	SCOPED_ARENA(arena);

	assert_true(flags_parse(&flags, NULL, &arena) && flags_parse(&flags, " \n", &arena));
	assert_true(flags_parse(&flags, options, &arena));
	assert_int_equal(flags.count, COUNT_OF(expected));
	for (size_t i = 0; i < flags.count; i++) {
		const struct flag *flag = &flags.items[i];

		assert_string_equal(flag->text, expected[i][0]);
		assert_true(flag_equal(flag, &(struct flag){"", expected[i][1], expected[i][2]}));
		assert_int_equal(flag_equal(flag, &flags.items[0]), i < 2);
	}
	assert_string_equal(flags_join(&flags, &arena), options);
}

static void directives_are_found_however_spelled(void **state)
{
	static const char source[] = "#include \"a.h\"\r\n # /* c */ include_next <b.h>\n#if 0\n"
				     "#define C \\\n 1\n#endif\n#\\\ninclude NAME";
	static const char *const operands[] = {"\"a.h\"", "<b.h>", "C \\\n 1", "NAME"};
	const char *at = source, *end = source + strlen(source);
	struct directive directive;

	for (size_t i = 0; i < COUNT_OF(operands); i++) {
		assert_true(directive_next(&at, end, &directive));
		assert_int_equal(directive.kind, i == 2 ? DIRECTIVE_DEFINE : DIRECTIVE_INCLUDE);
		assert_int_equal(directive.length, strlen(operands[i]));
		assert_memory_equal(directive.operand, operands[i], directive.length);
	}
	assert_false(directive_next(&at, end, &directive));
}

static void selections_match_ranges_and_patterns(void **state)
{
	struct selection selection = {0};
	SCOPED_ARENA(arena);

	assert_true(selection_has_launch(&selection, 5) && selection_has_kernel(&selection, "k"));
	assert_int_equal(selection_add_launches(&selection, "100-, 3,10-20", &arena, &err), 0);
	assert_int_equal(selection_add_kernels(&selection, "fft_*,sum", &arena, &err), 0);
	for (uint64_t launch = 0; launch < 120; launch++)
		assert_int_equal(selection_has_launch(&selection, launch),
				 launch == 3 || (launch >= 10 && launch <= 20) || launch >= 100);
	assert_int_equal(selection_next_launch(&selection, 4), 10);
	assert_true(selection_has_kernel(&selection, "fft_2") &&
		    selection_has_kernel(&selection, "sum"));
	assert_false(selection_has_kernel(&selection, "sums"));
}

static void malformed_selections_are_refused(void **state)
{
	static const char *const lists[] = {"", ",", "1,", "-3", "5-4", "1-2-3", "1 2", "x"};
	struct selection selection = {0};
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		assert_int_equal(selection_add_launches(&selection, lists[i], &arena, &err), -1);
	assert_int_equal(selection_add_kernels(&selection, "a,,b", &arena, &err), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(arena_memory_is_zeroed_aligned_and_separate),
		cmocka_unit_test(arena_refuses_impossible_sizes),
		cmocka_unit_test(an_error_can_wrap_itself),
		cmocka_unit_test(paths_are_normalized),
		cmocka_unit_test(a_path_is_normal_exactly_if_normalizing_keeps_it),
		cmocka_unit_test(files_are_published_once_and_read_to_a_limit),
		cmocka_unit_test(flags_keep_their_operands),
		cmocka_unit_test(directives_are_found_however_spelled),
		cmocka_unit_test(selections_match_ranges_and_patterns),
		cmocka_unit_test(malformed_selections_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
