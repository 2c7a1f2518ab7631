/* A tolerance applies only where the source shows that the kernel stores that kind of number. */
#include "tests/support/capture.h"

#include <math.h>
#include <stdlib.h>

#include "lib/driver/driver.h"
#include "tests/support/one_launch.h"

#define COUNT 64

static const char helpers[] =
	"typedef struct { float x; int id; } item;\n"
	"typedef struct { float x, y; } point;\n"
	"typedef union { float f; uint u; } bits;\n"
	"float pack(int id) { return as_float(id); }\n"
	"void pack_into(float *to, int id) { *to = as_float(id); }\n"
	"void put(global float *to, float x) { *to = x; }\n"
	"void add(volatile global float *to, float x) {\n"
	"  bits old, next;\n"
	"  do { old.f = *to; next.f = old.f + x; }\n"
	"  while (atomic_cmpxchg((volatile global uint *)to, old.u, next.u) != old.u); }\n";

struct kernel_case {
	const char *type, *body;
};

/* The verdict under --ulp 1 --abs 1 if the first of some floats is off by 1 ULP. */
static enum verdict verdict_of(struct launch_plan plan)
{
	float recorded[COUNT], replayed[COUNT];
	struct compare_options compare_options = {0};
	struct judgement judgement;

	for (size_t i = 0; i < COUNT; i++)
		recorded[i] = replayed[i] = sinf((float)i + 0.5f);
	replayed[0] = nextafterf(recorded[0], 2);
	plan.memory = (struct bytes){recorded, sizeof recorded};

	struct one_launch *launch = one_launch_open(&plan);
	struct byte_source other = {content_of(replayed, sizeof replayed, NULL, NULL), replayed};
	assert_done(compare_options_set_ulp(&compare_options, "1", &err));
	assert_done(compare_options_set_abs(&compare_options, "1", &err));
	assert_done(launch_compare(&compare_options, launch->types, &launch->command, &other,
				   &judgement, &launch->arena, &err));
	return judgement.verdict;
}

static void check_kernels(const struct kernel_case *cases, size_t count, enum verdict expected)
{
	SCOPED_ARENA(arena);
	size_t wrong = 0;

	for (size_t i = 0; i < count; i++) {
		struct launch_plan plan = {
			arena_printf(&arena, "%skernel void k(global %s *p, int n) { %s }", helpers,
				     cases[i].type, cases[i].body),
			.count = 2, .arguments[1].value = {&(int){1}, sizeof(int)}};

		if (verdict_of(plan) != expected) {
			print_error("%s *p: %s\n", cases[i].type, cases[i].body);
			wrong++;
		}
	}
	assert_int_equal(wrong, 0);
}

static void other_kinds_of_number_pass_no_tolerance(void **state)
{
	static const struct kernel_case cases[] = {
		{"uchar", "p[n] = n; ((global float *)(p + 64))[n] = n;"},
		{"void", "*(global float *)p = 1; ((global short *)p)[9] = n;"},
		{"uchar", "*(global float *)p = 1; vstore_half(1.0f, n, (global half *)p);"},
		{"uchar", "*(global float *)p = as_float(n);"},
		{"float", "((global int *)p)[n] = n << 24;"},
		{"float", "((global uchar *)p)[n] = n;"},
		{"float", "((global double *)p)[n] = n;"},
		{"float", "atomic_inc((global int *)p);"},
		{"float", "atomic_cmpxchg((global int *)p, 0, n);"},
		{"float", "*(global int *)((size_t)p + 4) = n;"},
		{"float", "struct { global int *at; } box = {(global int *)p}; *box.at = n;"},
		{"int", "*(global float *)p = n;"},
		{"int", "p[0] = as_int(n * 0.5f);"},
		{"float", "p[0] = as_float(n);"},
		{"float", "p[0] = n ? 1.5f : as_float(7);"},
		{"float", "float a = as_float(n), b; b = a; p[0] = b;"},
		{"float", "float a = 1, b = 2; while (n--) { p[n] = b; b = a; a = as_float(n); }"},
		{"float", "float a = as_float(n); if (n) a *= 2; p[0] = a;"},
		{"float", "p[0] = pack(n);"},
		{"float", "float a; pack_into(&a, n); p[0] = a;"},
		{"float", "put(p, as_float(n));"},
		{"float", "bits b; b.u = n; p[0] = b.f;"},
		{"float", "p[0] = ((bits){.u = n}).f;"},
		{"float", "p[0] = *(float *)&n;"},
		{"float", "local float t[4]; t[n] = as_float(n); p[0] = t[1];"},
		{"float", "p[0] = select(1.0f, as_float(n), n);"},
		{"float", "vstore2((float2)(1, as_float(n)), 0, p);"},
		{"float4", "p[0] = (float4)(1, 2, 3, as_float(n));"},
		{"float4", "float4 v = p[1]; v.w = as_float(n); p[0] = v;"},
		{"float4", "p[0].xyz = as_float3((int3)n);"},
		{"point", "point a = {1, as_float(n)}; p[0] = a;"},
		{"item", "p->x = as_float(n);"},
		{"item", "item a; a.x = as_float(n); p[0] = a;"},
		{"item", "*(global int *)&p->x = n;"},
		{"item", "((global int *)p)[n] = n;"},
		{"void", "((global item *)p)->x = as_float(n);"},
		{"float", "(n ? (global int *)p : 0)[0] = n;"},
		{"float", "global float *q = p; q++; *(global short *)q += 1;"},
		{"float", "float2 v = (float2)(as_float(n), 1); p[0] = v.yx.y;"},
		{"float", "bits b = {.u = n}; p[0] = b.f;"},
		{"float", "float a; float *q = &a; *q = as_float(n); p[0] = a;"},
		{"float", "int a[2] = {n, n}; vstore2(vload2(0, (float *)a), 0, p);"},
		{"float", "atomic_xchg(p, as_float(n));"},
		{"float", "p[0] = (n++, as_float(n));"},
		{"float", "p[0] = as_float(convert_uchar4_sat((float4)n));"},
		{"float",
		 "local int t[4]; t[0] = n; async_work_group_copy(p, (local float *)t, 4, 0);"},
		{"float", "for (float a = as_float(n);;) p[0] = a;"},
		{"float", "((global int4 *)p)[0].wzyx = (int4)n;"},
		{"float", "point a; a.y = as_float(n); point b = a; p[0] = b.y;"},
		{"float", "item a; a.x = as_float(n); item b = n ? a : a; p[0] = b.x;"},
		{"const float", "*(global int *)p = n;"},
		{"float", "vendor_store((global int *)p, n);"},
	};

	check_kernels(cases, COUNT_OF(cases), VERDICT_DIVERGED);
}

static void ordinary_kernels_keep_their_tolerance(void **state)
{
	static const struct kernel_case cases[] = {
		{"float", "p[n] += n; p[0] = n; p[1]++; if (!p || n) return;"},
		{"float", "float a[2] = {1, 2}, b[3]; b[n] = a[n]; p[0] = b[1];"},
		{"float", "float c; p[0] = sincos(p[1], &c); p[1] = c;"},
		{"float", "*(global float4 *)p = (float4)(1, 2, n, 4);"},
		{"float", "((global int *)p)[n] = 0; p[0] = ((global int *)p)[1];"},
		{"float", "((global int *)p)[0] = ((global int *)p)[n];"},
		{"float", "if ((size_t)p % 16) put(p, 1);"},
		{"float", "add(p + n, 1);"},
		{"float", "uint old = as_uint(*p), next = as_uint(*p + 1);"
			  "atomic_cmpxchg((global uint *)p, old, next);"},
		{"float", "atomic_max((global int *)p, as_int(n * 0.5f));"},
		{"float", "float y = as_float(0x5f3759df - n); y = y * (1.5f - y); p[0] = y;"},
		{"float", "p[0] = as_float(0x3f800000 | n) - 1;"},
		{"float", "local float t[4]; async_work_group_copy(p, t, 4, 0);"},
		{"uchar", "*(global float *)(p + n) = p[n];"},
		{"uchar", "vstore3((float3)(n), 0, (global float *)(p + n));"},
		{"uchar", "add((global float *)(p + n), *(global int *)p);"},
		{"uchar", "*(global int *)p = as_int((uchar4)(n));"},
		{"void", "global item *a = p; a->x = n; a->id = n;"},
		{"float", "float a = 0; for (int i = 0; i < n; i++) a += i; p[0] = n ? a : 0;"},
		{"float", "p[0] = n ? 1 : 2; p[1] = (n > 1); p[2] = convert_float(n); p[3] = 'a';"},
		{"float", "p[0] = n ? NAN : -INFINITY; p[1] = sizeof(p[0]); p[2] = (n++, p[3]);"},
		{"float", "p[0] = vload_half(n, (global half *)p + 8) + (double)n;"},
		{"float", "item a = {n, n}; p[0] = a.x; p[1] = a.id;"},
		{"float4", "p[0] = select(p[1], p[2], (int4)n); p[1] = shuffle(p[0], (uint4)n);"},
		{"float4", "p[0].xy = (float2)(n); p[1].s3 = n; p[2] = n; p[3].wzyx = p[0];"},
		{"float",
		 "p[0] = bitselect(p[1], p[2], as_float(n)) * 2; p[1] = select(p[0], 1.0f, n);"},
		{"float", "prefetch(p, 4); printf(\"%p\", p); p[0] = 1;"},
		{"point", "vstore2((float2)1, n, (global float *)p);"},
		{"item", "item a = {1, 2}, b = {.id = n, .x = 3}; p[0] = a; p[1] = b; p->id++;"},
		{"item", "add(&p->x, 1); atomic_inc(&p->id);"},
	};

	check_kernels(cases, COUNT_OF(cases), VERDICT_CLOSE);
}

static void a_function_from_elsewhere_may_store_anything(void **state)
{
	assert_int_equal(
		verdict_of((struct launch_plan){"void count(global void *p);\n"
						"float own(int n) { return as_float(n); }\n"
						"kernel void k(global float *p) { count(p); }",
						.count = 1}),
		VERDICT_DIVERGED);
}

static void without_libclang_only_a_source_free_of_casts_is_trusted(void **state)
{
	struct launch_plan plan = {"kernel void k(global float *p) { *p = 1; }", .count = 1,
				   .parameters = {{"p", "float*"}}};

	setenv("CLDIVERGE_LIBCLANG", "/nonexistent", 1);
	enum verdict plain = verdict_of(plan);
	plan.source = "kernel void k(global float *p) { *(global int *)p = 1; }";
	enum verdict cast = verdict_of(plan);
	unsetenv("CLDIVERGE_LIBCLANG");
	assert_int_equal(plain, VERDICT_CLOSE);
	assert_int_equal(cast, VERDICT_DIVERGED);
}

/* The capture's device exists on no machine, so its compiler cannot be asked. */
static void macros_of_an_absent_compiler_spoil_only_what_depends_on_them(void **state)
{
	static const struct {
		const char *before, *flags, *body;
		enum verdict verdict;
	} cases[] = {
		{"#ifdef __ACME__\ntypedef int T;\n#else\ntypedef float T;\n#endif", "", "",
		 VERDICT_DIVERGED},
		{"#define WIDE (__ACME_WIDTH > 32)\n#if WIDE\n#define U int\n#else\n#define U "
		 "float\n"
		 "#endif\n#define V U\ntypedef V W;\ntypedef struct { W x; } T;",
		 "", "", VERDICT_DIVERGED},
		{"#if W == 8\n#define T int\n#else\n#define T float\n#endif", "-DW=__ACME_SIZE", "",
		 VERDICT_DIVERGED},
		{"typedef struct {\n#ifdef FP_FAST_FMAF\nint id;\n#endif\nfloat x; } T;", "", "",
		 VERDICT_DIVERGED},
		{"typedef float T;", "", "\n#ifdef __ACME__\n*(global int *)p = 1;\n#endif\n",
		 VERDICT_DIVERGED},
		{"typedef float T;", "", "\n#ifdef __ACME__\n*p = fma(*p, 2, 3);\n#endif\n",
		 VERDICT_CLOSE},
		{"#ifdef __ACME__\n#define N 64\n#else\n#define N 32\n#endif\ntypedef float T;", "",
		 "\n*p = N;", VERDICT_CLOSE},
		{"#ifdef USE_DOUBLE\ntypedef double T;\n#else\ntypedef float T;\n#endif", "", "",
		 VERDICT_CLOSE},
		{"#ifndef __TYPES_H__\n#define __TYPES_H__\ntypedef float T;\n#endif", "", "",
		 VERDICT_CLOSE},
		{"#if __OWN == 1 && __OPENCL_VERSION__\ntypedef float T;\n#endif", "-D__OWN=1", "",
		 VERDICT_CLOSE},
		{"#if __OPENCL_C_VERSION__ >= CL_VERSION_3_1\ntypedef float T;\n#endif",
		 "-cl-std=CL3.1", "", VERDICT_CLOSE},
	};
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const char *source = arena_printf(&arena, "%s\nkernel void k(global T *p) { %s }",
						  cases[i].before, cases[i].body);

		if (verdict_of((struct launch_plan){source, cases[i].flags, .count = 1}) !=
		    cases[i].verdict)
			fail_msg("%s", source);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(other_kinds_of_number_pass_no_tolerance),
		cmocka_unit_test(ordinary_kernels_keep_their_tolerance),
		cmocka_unit_test(a_function_from_elsewhere_may_store_anything),
		cmocka_unit_test(without_libclang_only_a_source_free_of_casts_is_trusted),
		cmocka_unit_test(macros_of_an_absent_compiler_spoil_only_what_depends_on_them),
	};

	return cmocka_run_group_tests(tests, NULL, one_launch_close);
}
