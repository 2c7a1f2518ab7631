/* Parameter types from the source, through the real libclang, and from the driver's names. */
#include "tests/support/capture.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/clc/types/pixel.h"
#include "lib/driver/driver.h"
#include "tests/support/one_launch.h"

static struct one_launch *launch;

static const struct signature *signature_of(const struct launch_plan *plan)
{
	launch = one_launch_open(plan);

	const struct signature *signature = types_signature(launch->types, &launch->command, &err);
	assert_done(signature ? 0 : -1);
	return signature;
}

static const struct parameter_type *parse(const char *source, const char *flags, size_t count)
{
	const struct signature *signature =
		signature_of(&(struct launch_plan){source, flags, .count = count});

	if (signature->reason)
		fail_msg("%s", signature->reason);
	return signature->parameters;
}

static void append_run(void *text, const struct value_run *run)
{
	char *end = strchr(text, '\0');

	sprintf(end, "%s%s*%d@%d", end == text ? "" : " ", run->leaf->name, (int)run->count,
		(int)run->offset);
}

/* "float*3@0 int*1@16" */
static void assert_layout(const struct type *type, uint64_t size, const char *runs)
{
	char text[512] = "";

	assert_non_null(type);
	assert_int_equal(type->size, size);
	type_walk(type, 0, size, append_run, text);
	assert_string_equal(text, runs);
}

static void resolves_typedefs_macros_and_enums(void **state)
{
	const char *names[] = {"double4", "half",   "uchar16", "ulong",
			       "uint",	  "float3", "char",    "int"};
	const struct parameter_type *found = parse(
		"#define CAT(a, b) a##b\n#define VECTOR(a, b) CAT(a, b)\n"
		"typedef VECTOR(REAL, 4) real4; typedef real4 position; enum mode { OFF, ON };\n"
		"#if defined cl_khr_fp64 && !defined cl_khr_fp16 && __OPENCL_VERSION__ == 120\n"
		"typedef int chosen;\n#else\ntypedef float chosen;\n#endif\n"
		"kernel void k(global const position *restrict a, global half *b, constant uchar16 "
		"*c,\n"
		"  global size_t *d, global enum mode *e, global float3 f[], local char *g,\n"
		"  global chosen *h) { barrier(CLK_LOCAL_MEM_FENCE); }\n",
		"-D REAL=float -UREAL -DREAL=double -cl-mad-enable", COUNT_OF(names));

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		assert_string_equal(found[i].type->name, names[i]);
		assert_true(found[i].is_pointer);
		assert_int_equal(found[i].is_const, i == 0 || i == 2);
		assert_int_equal(found[i].space, i == 2	  ? SPACE_CONSTANT
						 : i == 6 ? SPACE_LOCAL
							  : SPACE_GLOBAL);
	}
	assert_string_equal(found[0].name, "a");
	assert_string_equal(found[0].written, "position*");
	assert_string_equal(found[4].written, "enum mode*");
}

static void lays_out_structs_and_unions(void **state)
{
	const struct parameter_type *found = parse(
		"typedef struct { char tag; float3 at; struct { short n; double w; } in[2]; } "
		"body;\n"
		"struct __attribute__((packed)) tight { char a; float b; };\n"
		"struct __attribute__((aligned(32))) wide { int a; };\n"
		"typedef union { float3 v; float s[3]; struct { float x, y; }; } same;\n"
		"typedef union { float f; int i; } mixed;\n"
		"struct node { int key; global struct node *next; };\n"
		"struct open { int count; float items[]; };\n"
		"kernel void k(global body *a, global struct tight *b, global struct wide *c,\n"
		"  global same *d, global mixed *e, global struct node *f, global struct open *g) "
		"{}",
		"-cl-std=CL2.0", 7);

	assert_layout(found[0].type, 64,
		      "char*1@0 float*3@16 short*1@32 double*1@40 short*1@48 double*1@56");
	assert_string_equal(found[0].type->name, "body");
	assert_string_equal(type_path(found[0].type, 3, 56, &launch->arena), ".in[1].w");
	assert_string_equal(type_path(found[0].type, 3, TYPE_ANY_OFFSET, &launch->arena),
			    ".in[].w");
	assert_string_equal(type_path(found[0].type, 1, 24, &launch->arena), ".at.z");
	assert_layout(found[1].type, 5, "char*1@0 float*1@1");
	assert_layout(found[2].type, 32, "int*1@0");
	assert_layout(found[3].type, 16, "float*3@0");
	assert_layout(found[4].type, 4, "bytes*4@0");
	assert_layout(found[5].type, 16, "int*1@0 pointer*1@8");
	assert_true(found[5].type->has_pointers);
	assert_null(found[6].type);
}

static void follows_casts_through_variables_and_calls(void **state)
{
	const struct parameter_type *found = parse(
		"void put(global uchar *to, float x) { *(global float *)to = x; }\n"
		"kernel void k(global uchar *a, global uchar *b, global uchar *c, global void *d,\n"
		"  global uchar *e, global float3 *f, global float3 *g, global uchar *h) {\n"
		"  int i = mad24((int)get_global_id(0), 4, (int)c[0]);\n"
		"  global uchar *row; row = &a[i];\n"
		"  *(global double2 *)(row + c[1]) = M_PI;\n"
		"  put(b + i, as_float(i));\n"
		"  c[i] = convert_uchar_sat(sin(1.0f));\n"
		"  global half *out = d;\n"
		"  *(global int *)e = 1; ((global float *)e)[1] = 1;\n"
		"  vstore3(g[i], i, (global float *)f);\n"
		"  g[i] = vload3(i, (global const float *)g);\n"
		"  *(global uchar4 *)h = 0; }",
		NULL, 8);

	assert_string_equal(found[0].cast_to->name, "double");
	assert_string_equal(found[1].cast_to->name, "float");
	assert_true(found[2].never_cast);
	assert_string_equal(found[3].cast_to->name, "half");
	assert_true(!found[4].cast_to && !found[4].never_cast);
	assert_true(found[5].reinterpreted);
	assert_false(found[6].reinterpreted);
	assert_string_equal(found[7].cast_to->name, "uchar");
}

static void only_a_store_through_a_cast_makes_padding_count(void **state)
{
	static const struct {
		const char *body;
		bool counts;
	} cases[] = {
		{"p[1] = 1; p->x++;", false},
		{"global float3 *q = (global float3 *)((global char *)p + 16); q[1] = 1;", false},
		{"global float *f = (global float *)p; if (f != 0 && f[1]) p[0] = -*f;", false},
		{"p[0] = vload3(1, (global float *)p) + ((global float4 *)p)[1].w;", false},
		{"p[0] = get((global float *)p); *skip(p) = 1;", false},
		{"((global float *)p)[3] = 1;", true},
		{"*((global int *)p + 3) |= 1;", true},
		{"((global int *)p)[3]++;", true},
		{"((global float4 *)p)->w = 1;", true},
		{"((global float4 *)p)[1].zw = 1;", true},
		{"global float *f; f = (global float *)((global char *)p + 4); *f++ = 1;", true},
		{"global float *f[1]; f[0] = (global float *)p; f[0][3] = 1;", true},
		{"atomic_inc(&((global int *)p)[3]);", true},
		{"put((global float *)p);", true},
		{"lanes(p)[3] = 1;", true},
		{"global float *f = 0; for (;;) { if (f) f[3] = 1; f = (global float *)p; }", true},
		/* The pointer passes through an integer or through memory. */
		{"if ((size_t)p % 16) p[0] = 1; *(global float3 *)((size_t)p + 16) = 1;", false},
		{"struct box b = {p}; b.at[0] = get((global float *)b.at); (void)p;", false},
		{"ulong at = (ulong)p; *(global float *)(at + 12) = 1;", true},
		{"struct box b; b.at = p; ((global float *)b.at)[3] = 1;", true},
		{"struct box b = {p}; unpack(b);", true},
		{"global float3 *q; hand(&q, p); put((global float *)q);", true},
		/* libclang drops a statement that has a name which only the driver knows. */
		{"((global float *)p)[3] = VENDOR_CONSTANT;", true},
		{"vendor_put(p);", true},
	};
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const char *source = arena_printf(
			&arena,
			"float get(global float *f) { return f[3]; }\n"
			"void put(global float *f) { f[3] = 1; }\n"
			"global float3 *skip(global void *p) { return (global float3 *)p + 1; }\n"
			"global float *lanes(global float3 *p) { return (global float *)p; }\n"
			"struct box { global float3 *at; };\n"
			"void unpack(struct box b) { put((global float *)b.at); }\n"
			"void hand(global float3 **to, global float3 *p) { *to = p; }\n"
			"void vendor_put(global float3 *p) { lanes(p)[3] = VENDOR_CONSTANT; }\n"
			"kernel void k(global float3 *p) { %s }",
			cases[i].body);

		if (parse(source, NULL, 1)->reinterpreted != cases[i].counts)
			fail_msg("%s", cases[i].body);
	}
}

static void casts_of_cpp_count_too(void **state)
{
	const struct parameter_type *found =
		parse("kernel void k(global float3 *a, global uchar *b) {\n"
		      "  reinterpret_cast<global float *>(a)[3] = 1;\n"
		      "  *reinterpret_cast<global double *>(b) = 1; }",
		      "-cl-std=CLC++", 2);

	assert_true(found[0].reinterpreted);
	assert_false(found[1].never_cast);
	assert_string_equal(found[1].cast_to->name, "double");
}

static void a_wide_store_through_a_member_may_fill_padding(void **state)
{
	const struct parameter_type *found =
		parse("typedef struct { int count; char flag; } cell;\n"
		      "kernel void k(global cell *a, global cell *b) {\n"
		      "  *(global int *)&a->flag = 1; *(global float *)&b->count = 1; }",
		      NULL, 2);

	assert_true(found[0].reinterpreted);
	assert_false(found[1].reinterpreted);
}

static void items_may_follow_an_array_of_one(void **state)
{
	const struct parameter_type *found =
		parse("typedef struct { double sum; int bins[1]; } tally;\n"
		      "kernel void k(global tally *a, global tally *b) {\n"
		      "  a->bins[get_global_id(0)]++; b->sum = b->bins[1]; }",
		      NULL, 2);

	assert_true(found[0].reinterpreted);
	assert_false(found[1].reinterpreted);
}

static void only_plain_stores_make_a_pure_output(void **state)
{
	static const struct {
		const char *body;
		bool never_read;
	} cases[] = {
		{"p[n] = 1; *p = 2; (p[1]).x = 3; p[2].zw = 4;", true},
		{"p += n; *p++ = 1; ((global int *)(p + n))[1] = 2;", true},
		{"vstore2((float2)1, n, (global float *)p + 2); PUT(p);", true},
		{"p[0] += 1;", false},
		{"p[0].x++;", false},
		{"p[0] = p[1] * 2;", false},
		{"p[(int)p[1].x] = 1;", false},
		{"if (p[0].x + 1) p[0] = 1;", false},
		{"if (-(*p).x < n) p[0] = 1;", false},
		{"global float4 *q = p; p[0] = q[1];", false},
		{"global float4 *q = (p += 1); p[0] = q[1];", false},
		{"vstore4(vload4(0, (global float *)p), 1, (global float *)p);", false},
		{"TWICE(p);", false},
		{"atomic_inc((global int *)p);", false},
	};
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const char *source = arena_printf(&arena,
						  "#define PUT(a) a[0] = 1\n"
						  "#define TWICE(a) a[0] = 2 * a[0]\n"
						  "kernel void k(global float4 *p, int n) { %s }",
						  cases[i].body);

		if (parse(source, NULL, 2)->never_read != cases[i].never_read)
			fail_msg("%s", cases[i].body);
	}
}

static void bytes_are_structs_only_if_nothing_shifts_them(void **state)
{
	const struct parameter_type *found = parse(
		"typedef struct { char tag; float x; } item;\n"
		"kernel void k(global void *a, global uchar *b, global uchar *c, global uchar *d,\n"
		"  global uchar *e, global void *f) {\n"
		"  global item *items = a; items[1].x = 1;\n"
		"  ((global float3 *)b)[1] = 1;\n"
		"  ((global item *)(c + 4))->x = 1;\n"
		"  ((global item *)d)[1].x = d[1];\n"
		"  ((global item *)e)[1].x = vload2(0, e).y;\n"
		"  ((global item *)f)[1].x = *(global int *)f; }",
		NULL, 6);

	assert_string_equal(found[0].cast_to->name, "item");
	assert_string_equal(found[1].cast_to->name, "float3");
	for (size_t i = 2; i < 6; i++)
		assert_null(found[i].cast_to);
}

static void never_takes_an_unknown_type_for_int(void **state)
{
	static const char *const sources[] = {
		"kernel void k(global vendor_t *a) {}",
		"typedef vendor_t real; kernel void k(global real *a) {}",
		"struct s { vendor_t x; }; kernel void k(global struct s *a) {}",
		"struct s { vendor_t x; } constant one; kernel void k(global struct s *a) {}",
		("#include \"gone.h\"\n#ifndef T\n#define T int\n#endif\n"
		 "kernel void k(global T *a) {}"),
		"#ifndef VENDOR\n#error no\n#endif\nkernel void k(global int *a) {}",
		"kernel void k(global int *a, global int *one_too_many) {}",
	};

	for (size_t i = 0; i < COUNT_OF(sources); i++)
		if (signature_of(&(struct launch_plan){sources[i], .count = 1})->parameters[0].type)
			fail_msg("a type for: %s", sources[i]);
}

static void an_error_in_a_body_spoils_no_parameter(void **state)
{
	const struct parameter_type *found =
		parse("constant float c = VENDOR_CONSTANT;\n"
		      "void helper(vendor_t x) {}\n"
		      "kernel void k(global uchar *a) { vendor_store(a); }",
		      NULL, 1);

	assert_string_equal(found->type->name, "uchar");
	assert_false(found->never_cast);
	assert_false(found->reinterpreted);
}

static void the_capture_overrules_the_source(void **state)
{
	struct launch_plan plan = {"kernel void k(global float *a, float b) {}", .count = 2};

	plan.arguments[1].value = (struct bytes){&(double){1}, sizeof(double)};
	assert_null(signature_of(&plan)->parameters[0].type);

	plan.arguments[1].value.size = sizeof(float);
	plan.parameters[0] = (struct parameter){"a", "double*", CL_KERNEL_ARG_ADDRESS_GLOBAL};

	const struct parameter_type *first = signature_of(&plan)->parameters;
	assert_string_equal(first->type->name, "double");
	assert_int_equal(first->origin, FROM_DRIVER);
}

static bool answer_short2(void *calls, const struct kernel *kernel, struct kernel *answer,
			  struct arena *arena)
{
	static struct parameter parameter = {"a", "short2*"};

	++*(int *)calls;
	*answer = (struct kernel){.parameters = &parameter, .parameter_count = 1};
	return true;
}

static void asks_the_fallback_once_without_libclang(void **state)
{
	int calls = 0;

	launch = one_launch_open(
		&(struct launch_plan){"kernel void k(global int *a) {}", .count = 1});
	types_set_fallback(launch->types, answer_short2, &calls);
	setenv("CLDIVERGE_LIBCLANG", "/nonexistent", 1);
	types_signature(launch->types, &launch->command, &err);
	unsetenv("CLDIVERGE_LIBCLANG");

	const struct signature *signature = types_signature(launch->types, &launch->command, &err);
	assert_string_equal(signature->reason, "libclang is not installed");
	assert_string_equal(signature->parameters[0].type->name, "short2");
	assert_int_equal(calls, 1);
}

static void survives_a_crash_of_libclang(void **state)
{
	const char *source = "#pragma clang __debug crash\nkernel void k(global int *a) {}";
	const struct signature *signature = signature_of(&(struct launch_plan){source, .count = 1});

	assert_string_equal(signature->reason,
			    "libclang crashed or ran out of memory on the source");
	assert_null(signature->parameters[0].type);
}

static void finds_variables_that_can_change(void **state)
{
	static const struct {
		const char *source, *flags, *name;
		int known;
	} cases[] = {
		{"global int total[4]; kernel void k(void) {}", "-cl-std=CL2.0", "total", 1},
		{"global int total; kernel void k(void) {}", "-cl-std=CL1.2", "total", 1},
		{"int next(void) { static int n; return n++; }", "-cl-std=CL2.0", "n", 1},
		{"constant int a[] = {1}; global const int b[2] = {1, 2}; const sampler_t s = 0;\n"
		 "kernel void k(void) { local int tile[4]; static constant int c = 1; }",
		 "-cl-std=CL2.0", NULL, 1},
		{"#include \"gone.h\"", NULL, NULL, 0},
		{NULL, NULL, NULL, 0},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const char *name;

		launch = one_launch_open(&(struct launch_plan){cases[i].source, cases[i].flags});
		assert_int_equal(types_mutable_variable(launch->types, 1, &name, &err),
				 cases[i].known);
		assert_string_equal(name ? name : "", cases[i].name ? cases[i].name : "");
	}
}

static void pixels_have_a_member_for_each_channel(void **state)
{
	SCOPED_ARENA(arena);
	const struct type *type =
		type_of_pixel(&(struct image){0, CL_BGRA, CL_HALF_FLOAT, 8}, &arena);

	assert_layout(type, 8, "half*1@0 half*1@2 half*1@4 half*1@6");
	assert_string_equal(type_path(type, 2, 4, &arena), ".r");
	assert_true(type_of_pixel(&(struct image){0, CL_RGB, CL_UNORM_SHORT_555, 2}, &arena)
			    ->has_padding);
	assert_false(type_of_pixel(&(struct image){0, CL_RGB, CL_UNORM_SHORT_565, 2}, &arena)
			     ->has_padding);
	assert_null(type_of_pixel(&(struct image){0, CL_RGBA, CL_FLOAT, 4}, &arena));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(resolves_typedefs_macros_and_enums),
		cmocka_unit_test(lays_out_structs_and_unions),
		cmocka_unit_test(follows_casts_through_variables_and_calls),
		cmocka_unit_test(only_a_store_through_a_cast_makes_padding_count),
		cmocka_unit_test(casts_of_cpp_count_too),
		cmocka_unit_test(a_wide_store_through_a_member_may_fill_padding),
		cmocka_unit_test(items_may_follow_an_array_of_one),
		cmocka_unit_test(only_plain_stores_make_a_pure_output),
		cmocka_unit_test(bytes_are_structs_only_if_nothing_shifts_them),
		cmocka_unit_test(never_takes_an_unknown_type_for_int),
		cmocka_unit_test(an_error_in_a_body_spoils_no_parameter),
		cmocka_unit_test(the_capture_overrules_the_source),
		cmocka_unit_test(asks_the_fallback_once_without_libclang),
		cmocka_unit_test(survives_a_crash_of_libclang),
		cmocka_unit_test(finds_variables_that_can_change),
		cmocka_unit_test(pixels_have_a_member_for_each_channel),
	};

	return cmocka_run_group_tests(tests, NULL, one_launch_close);
}
