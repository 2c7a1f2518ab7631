/* Verdicts on whole launches: which bytes belong to which argument, and as what type. */
#include "tests/support/capture.h"

#include <math.h>

#include "lib/clc/types/guess.h"
#include "lib/driver/driver.h"
#include "tests/support/one_launch.h"
#include "tools/view/difference.h"

#define COUNT 64

static float recorded[COUNT], replayed[COUNT];
static struct one_launch *launch;
static struct compare_options compare_options;

static int reset(void **state)
{
	for (size_t i = 0; i < COUNT; i++)
		recorded[i] = replayed[i] = sinf((float)i + 0.5f);
	compare_options = (struct compare_options){0};
	return 0;
}

static void open_plan(struct launch_plan plan)
{
	plan.memory = (struct bytes){recorded, sizeof recorded};
	launch = one_launch_open(&plan);
}

static struct judgement compared(void)
{
	struct byte_source other = {content_of(replayed, sizeof replayed, NULL, NULL), replayed};
	struct judgement judgement;

	assert_done(launch_compare(&compare_options, launch->types, &launch->command, &other,
				   &judgement, &launch->arena, &err));
	return judgement;
}

static void nudge(size_t index)
{
	replayed[index] = nextafterf(recorded[index], 2);
}

static bool must_not_be_asked(void *context, const struct kernel *kernel, struct kernel *answer,
			      struct arena *arena)
{
	fail_msg("types were wanted for an identical launch");
}

static void equal_digests_need_no_types(void **state)
{
	open_plan((struct launch_plan){.count = 1});
	types_set_fallback(launch->types, must_not_be_asked, NULL);
	assert_done(compare_options_add_type(&compare_options, "k:0=float", &launch->arena, &err));
	assert_int_equal(compared().verdict, VERDICT_IDENTICAL);
	assert_done(compare_options_check_used(&compare_options, &err));
	assert_done(compare_options_add_type(&compare_options, "k:1=float", &launch->arena, &err));
	compared();
	assert_int_equal(compare_options_check_used(&compare_options, &err), -1);
	assert_error("--type k:1=float matches no");
}

static void aliases_are_reported_once_as_the_output(void **state)
{
	open_plan((struct launch_plan){
		"kernel void k(global const float *in, global float *out) {}", .count = 2});
	nudge(5);

	struct judgement got = compared();
	assert_int_equal(got.count, 1);
	assert_string_equal(got.differences->typed_arg.name, "out");
	assert_int_equal(got.differences->alias_count, 1);
	assert_int_equal(got.differences->aliases[0], 0);
}

static void overlaps_and_gaps_all_count(void **state)
{
	open_plan((struct launch_plan){
		"kernel void k(global float *a, global float *b) {}",
		.arguments = {{ARG_BUFFER, 64, .offset = 16}, {ARG_BUFFER, 64, .offset = 48}},
		.count = 2});
	assert_done(compare_options_set_ulp(&compare_options, "1", &err));
	for (size_t i = 0; i < COUNT; i++) {
		bool in_a = i >= 4 && i < 20, in_b = i >= 12 && i < 28;

		nudge(i);

		struct judgement got = compared();
		assert_int_equal(got.verdict, in_a || in_b ? VERDICT_CLOSE : VERDICT_DIVERGED);
		assert_int_equal(got.count, 1 + (in_a && in_b));
		assert_int_equal(got.differences->typed_arg.argument, in_a ? 0 : in_b ? 1 : -1);
		replayed[i] = recorded[i];
	}
}

static void a_pointer_ends_at_the_next_of_another_type(void **state)
{
	open_plan((struct launch_plan){"kernel void k(global int *a, global float *b) {}",
				       .arguments = {{ARG_POINTER}, {ARG_POINTER, .offset = 128}},
				       .count = 2});
	assert_done(compare_options_set_ulp(&compare_options, "1", &err));
	nudge(40);
	assert_int_equal(compared().verdict, VERDICT_CLOSE);
	nudge(31);
	assert_int_equal(compared().verdict, VERDICT_DIVERGED);
	assert_string_equal(compared().differences->typed_arg.name, "a");

	/* An integer that was stored beyond that end. */
	replayed[31] = recorded[31];
	recorded[50] = 0;
	memcpy(&replayed[50], &(int){1}, sizeof(int));
	open_plan((struct launch_plan){"kernel void k(global int *a, global float *b) {}",
				       .arguments = {{ARG_POINTER}, {ARG_POINTER, .offset = 128}},
				       .count = 2});
	assert_int_equal(compared().verdict, VERDICT_DIVERGED);
}

static void padding_counts_only_if_the_kernel_casts(void **state)
{
	nudge(7);
	open_plan(
		(struct launch_plan){"kernel void k(global float3 *a) { a[0] = 1; }", .count = 1});
	assert_int_equal(compared().verdict, VERDICT_IDENTICAL);
	assert_true(compared().differences->comparison.differing_padding > 0);
	open_plan((struct launch_plan){
		"kernel void k(global float3 *a) { vstore3((float3)1, 2, (global float *)a); }",
		.count = 1});
	assert_int_equal(compared().verdict, VERDICT_DIVERGED);
}

static void padding_counts_if_there_is_no_source_to_show_the_stores(void **state)
{
	nudge(7);
	open_plan((struct launch_plan){.count = 1, .parameters = {{"a", "float3*"}}});
	assert_int_equal(compared().verdict, VERDICT_DIVERGED);
}

static void a_cast_counts_in_any_alias(void **state)
{
	nudge(7);
	open_plan((struct launch_plan){"struct s { float3 at; };\n"
				       "kernel void k(global struct s *a, global struct s *b) {\n"
				       "((global float *)b)[7] = 1; }",
				       .count = 2});
	assert_int_equal(compared().verdict, VERDICT_DIVERGED);
	recorded[7] = 0;
	memcpy(&replayed[7], &(int){1}, sizeof(int));
	open_plan((struct launch_plan){"kernel void k(global float *a, global float *b) {\n"
				       "((global int *)b)[7] = 1; }",
				       .count = 2});
	assert_done(compare_options_set_ulp(&compare_options, "1", &err));
	assert_int_equal(compared().verdict, VERDICT_DIVERGED);
	open_plan((struct launch_plan){"kernel void k(global float *a, global const int *b) {\n"
				       "((global int *)b)[7] = 1; }",
				       .count = 2});
	assert_int_equal(compared().verdict, VERDICT_DIVERGED);
}

static void data_behind_a_header_is_no_padding(void **state)
{
	struct launch_plan plan = {"struct header { global float *data; int count; };\n"
				   "kernel void k(global struct header *h) {\n"
				   "h->data[3] = 1; h[1] = h[0]; }",
				   .arguments = {{ARG_POINTER}}, .count = 1, .address = 1 << 20};

	nudge(7);
	open_plan(plan);
	assert_int_equal(compared().verdict, VERDICT_IDENTICAL);

	uint64_t behind = plan.address + 16;
	memcpy(recorded, &behind, sizeof behind);
	memcpy(replayed, &behind, sizeof behind);
	open_plan(plan);
	assert_int_equal(compared().verdict, VERDICT_DIVERGED);
}

static void integers_among_floats_are_not_rounding(void **state)
{
	static const int32_t counts[][2] = {{3, 4}, {-3, -4}, {0, 1}};

	assert_done(compare_options_set_ulp(&compare_options, "4", &err));
	nudge(5);
	for (size_t i = 0; i < COUNT_OF(counts); i++) {
		memcpy(recorded, &counts[i][0], sizeof(float));
		memcpy(replayed, &counts[i][1], sizeof(float));
		open_plan((struct launch_plan){
			"kernel void k(global float *a) { *(global int *)a = 1; }", .count = 1});

		struct judgement got = compared();
		assert_int_equal(got.verdict, VERDICT_DIVERGED);
		assert_int_equal(got.differences->comparison.beyond_tolerance, 2);
		assert_int_equal(got.differences->comparison.withheld, 1);
	}
	open_plan((struct launch_plan){
		"kernel void k(global float *a) { *(global float4 *)a = 1; }", .count = 1});
	assert_int_equal(compared().verdict, VERDICT_CLOSE);
}

static void guesses_are_marked_and_can_be_overridden(void **state)
{
	static const struct {
		const char *source;
		enum type_origin origin;
		const char *type;
		enum verdict verdict;
	} cases[] = {
		{"kernel void k(global uchar *a) { *(global float *)a = 1; }", FROM_CAST, "float",
		 VERDICT_CLOSE},
		{"kernel void k(global uchar *a) { a[0] = 1; }", FROM_SOURCE, "uchar",
		 VERDICT_DIVERGED},
		{"kernel void k(global uchar *a) { *(global int *)a = 1; }", FROM_DATA, "float",
		 VERDICT_DIVERGED},
		{"kernel void k(global void *a) { *(global float3 *)a = 1; }", FROM_CAST, "float3",
		 VERDICT_CLOSE},
		{NULL, FROM_DATA, "float", VERDICT_DIVERGED},
	};

	nudge(9);
	assert_done(compare_options_set_ulp(&compare_options, "1", &err));
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		open_plan((struct launch_plan){cases[i].source, .count = 1});

		const struct difference *got = compared().differences;
		assert_int_equal(got->typed_arg.origin, cases[i].origin);
		assert_string_equal(got->typed_arg.type->name, cases[i].type);
		assert_int_equal(got->verdict, cases[i].verdict);
	}
	assert_done(compare_options_add_type(&compare_options, "*:0=float2", &launch->arena, &err));
	assert_int_equal(compared().verdict, VERDICT_CLOSE);
	assert_int_equal(compared().differences->comparison.first.index, 4);
}

static void pixels_are_not_guessed_to_be_floats(void **state)
{
	uint8_t pixels[4096];
	double reals[512];
	uint64_t seed = 1;

	for (int level = 0; level < 256; level++)
		for (int noise = 1; noise <= 256; noise *= 4) {
			for (size_t i = 0; i < sizeof pixels; i++)
				pixels[i] = (uint8_t)(level + random_below(&seed, noise));
			assert_null(type_guess(pixels, sizeof pixels));
			for (size_t i = 3; i < sizeof pixels; i += 4)
				pixels[i] = 255;
			assert_null(type_guess(pixels, sizeof pixels));
		}
	for (int whole = 0; whole < 2; whole++) {
		for (size_t i = 0; i < COUNT_OF(reals); i++)
			reals[i] = whole ? (double)i : sin((double)i);
		assert_string_equal(type_guess((uint8_t *)reals, sizeof reals)->name, "double");
	}
}

static void images_are_compared_by_channel(void **state)
{
	open_plan((struct launch_plan){
		.arguments = {{ARG_IMAGE}},
		.count = 1,
		.image = {CL_MEM_OBJECT_IMAGE2D, CL_BGRA, CL_UNORM_INT8, 4, 8, 8, 1, 32}});
	((uint8_t *)replayed)[4 * 19 + 2] ^= 1;

	const struct difference *got = compared().differences;
	uint64_t at[3];
	assert_string_equal(got->comparison.first.path, ".r");
	assert_true(typed_arg_pixel(&got->typed_arg, got->comparison.first.index, at) &&
		    at[0] == 3 && at[1] == 2);
	assert_true(got->comparison.max_abs == 1.0 / 255);
	assert_done(compare_options_set_ulp(&compare_options, "1", &err));
	assert_int_equal(compared().verdict, VERDICT_CLOSE);
}

static void severity_tells_noise_from_error(void **state)
{
	static const struct {
		float recorded, replayed;
		const char *words;
	} cases[] = {
		{0.5f, 0x1.000004p-1f, "rounding level: at most 2 ULP"},
		{1e-7f, -1e-7f, "tiny: at most 2e-07 of the peak"},
		{0.5f, 0.501f, "small: up to 0.001 of the peak"},
		{0.5f, 0.85f, "large: up to 35% of the peak"},
		{0.5f, NAN, "1 new NaN"},
		{0.0f, -0.0f, "only the signs of zeros"},
		{1e-40f, 0, "denormals only"},
	};

	recorded[1] = replayed[1] = 1;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		recorded[0] = cases[i].recorded;
		replayed[0] = cases[i].replayed;
		open_plan((struct launch_plan){.count = 1, .parameters = {{"a", "float*"}}});
		error_set(&err, "%s", severity_text(compared().differences, &launch->arena));
		assert_error(cases[i].words);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(equal_digests_need_no_types, reset),
		cmocka_unit_test_setup(aliases_are_reported_once_as_the_output, reset),
		cmocka_unit_test_setup(overlaps_and_gaps_all_count, reset),
		cmocka_unit_test_setup(a_pointer_ends_at_the_next_of_another_type, reset),
		cmocka_unit_test_setup(padding_counts_only_if_the_kernel_casts, reset),
		cmocka_unit_test_setup(padding_counts_if_there_is_no_source_to_show_the_stores,
				       reset),
		cmocka_unit_test_setup(a_cast_counts_in_any_alias, reset),
		cmocka_unit_test_setup(data_behind_a_header_is_no_padding, reset),
		cmocka_unit_test_setup(integers_among_floats_are_not_rounding, reset),
		cmocka_unit_test_setup(guesses_are_marked_and_can_be_overridden, reset),
		cmocka_unit_test(pixels_are_not_guessed_to_be_floats),
		cmocka_unit_test_setup(images_are_compared_by_channel, reset),
		cmocka_unit_test_setup(severity_tells_noise_from_error, reset),
	};

	return cmocka_run_group_tests(tests, NULL, one_launch_close);
}
