/* What a build compiled: its flags, and its text as the include tree redirects it. */
#include "tests/support/unit.h"

#include "lib/driver/driver.h"
#include "lib/program/build_source.h"
#include "lib/program/flag_history.h"
#include "lib/program/flag_order.h"
#include "lib/program/include_tree.h"
#include "lib/program/quirks.h"

static void finds_the_flags_that_took_effect(void **state)
{
	static const struct {
		const char *platform, *requested, *passed, *reported;
		struct variable variable;
		const char *expected;
	} cases[] = {
		{"Any", "-DA", "-DA -DB", "-DA -DB -DC", {"", ""}, "-DA -DB -DC"},
		{"Any", "-D A", NULL, "-DA -g", {"", ""}, "-D A -g"},
		{PLATFORM_POCL,
		 "-cl-denorms-are-zero -DS=\"a  b\"",
		 NULL,
		 "-fdenormal-fp-math=positive-zero -DS=a_b -dwarf-version=4",
		 {"", ""},
		 "-cl-denorms-are-zero -DS=\"a  b\""},
		{PLATFORM_POCL, "-w", NULL, "-w -DX", {"POCL_EXTRA_BUILD_FLAGS", "-DX"}, "-w -DX"},
		{PLATFORM_OCLGRIND, "-w", NULL, "-w", {"POCL_EXTRA_BUILD_FLAGS", "-DX"}, "-w"},
		{PLATFORM_OCLGRIND, "-cl-no-signed-zeros -w", NULL, NULL, {"", ""}, "-w"},
		{PLATFORM_AMD, "-g -O0", NULL, "-g -O0", {"", ""}, "-O0"},
		{PLATFORM_AMD,
		 "-O0",
		 NULL,
		 "-O0",
		 {"AMD_OCL_BUILD_OPTIONS_APPEND", "-g"},
		 "-O0 -g"},
		{"Intel(R) OpenCL",
		 NULL,
		 NULL,
		 "",
		 {"CL_CONFIG_USE_FAST_RELAXED_MATH", "1"},
		 "-cl-fast-relaxed-math"},
		{"Intel(R) OpenCL",
		 NULL,
		 NULL,
		 "",
		 {"CL_CONFIG_USE_FAST_RELAXED_MATH", "False"},
		 ""},
	};
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct variable variable = cases[i].variable;
		struct run run = {.variables = &variable, .variable_count = 1};
		struct device device = {.platform = cases[i].platform, .type = CL_DEVICE_TYPE_CPU};
		struct build build = {.requested = cases[i].requested,
				      .passed = cases[i].passed,
				      .reported = cases[i].reported};
		struct flags flags = build_flags(&run, &device, &build, &arena);

		assert_string_equal(flags_join(&flags, &arena), cases[i].expected);
	}
}

static void forwards_what_rocm_would_strip_or_reject(void **state)
{
	static const char options[] = "-g -O0 -DX=1 -isystem /a -ffast-math -cl-fast-relaxed-math";
	SCOPED_ARENA(arena);
	struct flags flags = flags_of(options, &arena);

	assert_string_equal(
		options_for_device(&(struct device){.platform = PLATFORM_AMD}, flags, &arena),
		"-Wf,-g -O0 -DX=1 -Wf,-isystem -Wf,/a -Wf,-ffast-math -cl-fast-relaxed-math");
	assert_string_equal(
		options_for_device(&(struct device){.platform = PLATFORM_POCL}, flags, &arena),
		options);
}

static void finds_an_order_that_matters(void **state)
{
	static const char *const cases[][3] = {
		{"-DA=1 -DB=2 -w -cl-mad-enable", "-cl-mad-enable -w -DB=2 -D A=1", ""},
		{"-DA=1 -w -DA=2", "-DA=2 -DA=1 -w", "-DA=1 -DA=2"},
		{"-DA -UA -DAB", "-DAB -UA -DA", "-DA -UA"},
		{"-DA=1 -DA=2 -DA=1", "-DA=1 -DA=2", "-DA=2 -DA=1"},
		{"-DA=1 -DA=2", "-DA=2", ""},
		{"-I a -I b", "-Ib -Ia", "-I a -I b"},
		{"-I a -I b -I a", "-I a -I b", ""},
		{"-cl-std=CL1.2 -cl-std=CL2.0", "-cl-std=CL2.0 -cl-std=CL1.2",
		 "-cl-std=CL1.2 -cl-std=CL2.0"},
		{"-O0 -O3", "-O3 -O0", "-O0 -O3"},
		{"-ffast-math -fno-fast-math", "-fno-fast-math -ffast-math",
		 "-ffast-math -fno-fast-math"},
	};
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct flags found = flags_reordered(flags_of(cases[i][0], &arena),
						     flags_of(cases[i][1], &arena), &arena);

		assert_string_equal(flags_join(&found, &arena), cases[i][2]);
	}
}

static struct build_input header = {INPUT_FILE, "/app/cl/x.h", 0, {"", 0}};
static const struct build build = {.inputs = &header, .input_count = 1};
static const struct include_tree include_tree = {&build, "/M", "/M/app"};

static void redirects_paths_and_nothing_else(void **state)
{
	static const char *const cases[][2] = {
		{"#include \"/app/cl/x.h\"\nint a;", "#include \"/M/app/cl/x.h\"\nint a;"},
		{"# include </app/cl/../cl/x.h>", "# include </M/app/cl/../cl/x.h>"},
		{"#define DIR /app/cl\n", "#define DIR /M/app/cl\n"},
		{"#define FILE(x) TEXT(/app/cl)", "#define FILE(x) TEXT(/M/app/cl)"},
		{"#include \"/application/x.h\"", NULL},
		{"#define HALF(x) (x /app) // /app", NULL},
		{"#define EMPTY /* nothing */", NULL},
		{"int a = 1 /app;", NULL},
	};
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct bytes text = {cases[i][0], strlen(cases[i][0])};

		assert_string_equal(include_tree_redirect_text(&include_tree, text, &arena).data,
				    cases[i][1] ? cases[i][1] : cases[i][0]);
	}
}

static void redirects_flags(void **state)
{
	SCOPED_ARENA(arena);
	struct flags flags = {0};

	flags_parse(&flags, "-I\"/app/cl\" -I cl -I/other -D P=/app/cl -DQ=\"/app\" -DR=1/app",
		    &arena);
	flags = include_tree_redirect_flags(&include_tree, flags, &arena);
	assert_string_equal(flags_join(&flags, &arena),
			    "-I /M/app/cl -I cl -I/other -D P=/M/app/cl -DQ=\"/M/app\" -DR=1/app");
	assert_string_equal(
		include_tree_restore_paths(&include_tree, "/M/app/cl/x.h:1: error", &arena),
		"/app/cl/x.h:1: error");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(finds_the_flags_that_took_effect),
		cmocka_unit_test(forwards_what_rocm_would_strip_or_reject),
		cmocka_unit_test(finds_an_order_that_matters),
		cmocka_unit_test(redirects_paths_and_nothing_else),
		cmocka_unit_test(redirects_flags),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
