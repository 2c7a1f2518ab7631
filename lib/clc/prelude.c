#include "lib/clc/prelude.h"

#include <ctype.h>

#include "lib/clc/types/type.h"
#include "lib/driver/describe.h"
#include "lib/util/text_buffer.h"

static const char declarations[] =
	"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
	"#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
	"#define __clang__ 1\n"
	"#ifdef " PRELUDE_VERSION_3_1 "\n"
	"#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 310\n"
	"#endif\n"
	"#if !defined CL_VERSION_3_1\n#define CL_VERSION_3_1 310\n#endif\n"
	"typedef unsigned char uchar; typedef unsigned short ushort;\n"
	"typedef unsigned int uint; typedef unsigned long ulong;\n"
	"typedef __typeof__(sizeof 0) size_t, uintptr_t;\n"
	"typedef __typeof__((char *)0 - (char *)0) ptrdiff_t, intptr_t;\n"
	"typedef uint cl_mem_fence_flags;\n"
	"int printf(__constant const char *, ...);\n"
	"#define NULL ((void *)0)\n"
	"#define __kernel_exec(size, type) __kernel\n"
	"#define kernel_exec(size, type) __kernel\n"
	"#define CHAR_BIT 8\n#define FLT_RADIX 2\n#define HALF_RADIX 2\n"
	"#define HALF_DIG 3\n#define FLT_DIG 6\n#define DBL_DIG 15\n"
	"#define HALF_MANT_DIG 11\n#define FLT_MANT_DIG 24\n#define DBL_MANT_DIG 53\n"
	"#define HALF_MAX_EXP 16\n#define FLT_MAX_EXP 128\n#define DBL_MAX_EXP 1024\n"
	"#define HALF_MIN_EXP (-13)\n#define FLT_MIN_EXP (-125)\n#define DBL_MIN_EXP (-1021)\n"
	"#define HALF_MAX_10_EXP 4\n#define FLT_MAX_10_EXP 38\n#define DBL_MAX_10_EXP 308\n"
	"#define HALF_MIN_10_EXP (-4)\n#define FLT_MIN_10_EXP (-37)\n"
	"#define DBL_MIN_10_EXP (-307)\n"
	"#define FP_ILOGB0 INT_MIN\n#define FP_ILOGBNAN INT_MAX\n"
	"#define CHAR_MAX 127\n#define SCHAR_MAX 127\n#define UCHAR_MAX 255\n"
	"#define CHAR_MIN (-128)\n#define SCHAR_MIN (-128)\n"
	"#define SHRT_MAX 32767\n#define SHRT_MIN (-32768)\n#define USHRT_MAX 65535\n"
	"#define INT_MAX 0x7fffffff\n#define INT_MIN (-INT_MAX - 1)\n#define UINT_MAX 0xffffffff\n"
	"#define LONG_MAX 0x7fffffffffffffffL\n#define LONG_MIN (-LONG_MAX - 1)\n"
	"#define ULONG_MAX 0xffffffffffffffffUL\n"
	"#define CLK_LOCAL_MEM_FENCE 1\n#define CLK_GLOBAL_MEM_FENCE 2\n"
	"#define CLK_IMAGE_MEM_FENCE 4\n"
	"#define CLK_NORMALIZED_COORDS_FALSE 0\n#define CLK_NORMALIZED_COORDS_TRUE 1\n"
	"#define CLK_ADDRESS_NONE 0\n#define CLK_ADDRESS_CLAMP_TO_EDGE 2\n"
	"#define CLK_ADDRESS_CLAMP 4\n#define CLK_ADDRESS_REPEAT 6\n"
	"#define CLK_ADDRESS_MIRRORED_REPEAT 8\n"
	"#define CLK_FILTER_NEAREST 16\n#define CLK_FILTER_LINEAR 32\n"
	"#if __OPENCL_C_VERSION__ >= 200\n"
	"typedef enum memory_scope { memory_scope_work_item, memory_scope_work_group,\n"
	"  memory_scope_device, memory_scope_all_svm_devices, memory_scope_sub_group,\n"
	"  memory_scope_all_devices = 3 } memory_scope;\n"
	"typedef enum memory_order { memory_order_relaxed, memory_order_acquire = 2,\n"
	"  memory_order_release, memory_order_acq_rel, memory_order_seq_cst } memory_order;\n"
	"#define ATOMIC_VAR_INIT(x) (x)\n#define ATOMIC_FLAG_INIT 0\n"
	"#endif\n";

/* Clang declares a built-in function only if the macro of its feature is defined. */
static const char features_of_2_0[] =
	"__opencl_c_generic_address_space __opencl_c_atomic_order_acq_rel "
	"__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
	"__opencl_c_atomic_scope_all_devices __opencl_c_work_group_collective_functions "
	"__opencl_c_images __opencl_c_read_write_images";
static const char derived_features[] = "#ifndef __opencl_c_generic_address_space\n"
				       "#define __opencl_c_named_address_space_builtins 1\n"
				       "#endif\n"
				       "#if defined cl_khr_subgroups || defined cl_intel_subgroups "
				       "|| defined __opencl_c_subgroups\n"
				       "#define __opencl_subgroup_builtins 1\n"
				       "#endif\n";

/*
 * These constants all get the value 1: no layout depends on their values, but the types of
 * expressions depend on their types.
 */
static const char float_constants[] =
	"MAXFLOAT HUGE_VALF INFINITY NAN FLT_MAX FLT_MIN FLT_EPSILON M_E_F M_LOG2E_F M_LOG10E_F "
	"M_LN2_F M_LN10_F M_PI_F M_PI_2_F M_PI_4_F M_1_PI_F M_2_PI_F M_2_SQRTPI_F M_SQRT2_F "
	"M_SQRT1_2_F";
static const char double_constants[] =
	"HUGE_VAL DBL_MAX DBL_MIN DBL_EPSILON M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 "
	"M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2";
static const char half_constants[] =
	"HALF_MAX HALF_MIN HALF_EPSILON M_E_H M_LOG2E_H M_LOG10E_H M_LN2_H M_LN10_H M_PI_H "
	"M_PI_2_H M_PI_4_H M_1_PI_H M_2_PI_H M_2_SQRTPI_H M_SQRT2_H M_SQRT1_2_H";
/*
 * What the image queries return. These may be the labels of a switch, so their values must differ.
 */
static const char image_formats[] =
	"enum { CLK_R, CLK_A, CLK_RG, CLK_RA, CLK_RGB, CLK_RGBA, CLK_BGRA, CLK_ARGB, CLK_ABGR,\n"
	"  CLK_INTENSITY, CLK_LUMINANCE, CLK_Rx, CLK_RGx, CLK_RGBx, CLK_DEPTH, CLK_sRGB, "
	"CLK_sRGBx,\n"
	"  CLK_sRGBA, CLK_sBGRA, CLK_SNORM_INT8, CLK_SNORM_INT16, CLK_UNORM_INT8, "
	"CLK_UNORM_INT16,\n"
	"  CLK_UNORM_SHORT_565, CLK_UNORM_SHORT_555, CLK_UNORM_INT_101010, CLK_SIGNED_INT8,\n"
	"  CLK_SIGNED_INT16, CLK_SIGNED_INT32, CLK_UNSIGNED_INT8, CLK_UNSIGNED_INT16,\n"
	"  CLK_UNSIGNED_INT32, CLK_HALF_FLOAT, CLK_FLOAT };\n";

static const char *const lane_types[] = {"char", "uchar", "short", "ushort", "int",   "uint",
					 "long", "ulong", "half",  "float",  "double"};
static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
#define NUMBER_TYPES (COUNT_OF(lane_types) * COUNT_OF(widths))

static const struct type *number_type(size_t index, struct arena *arena)
{
	return type_named(must(arena_printf(arena, "%s%s", lane_types[index / COUNT_OF(widths)],
					    widths[index % COUNT_OF(widths)])),
			  arena);
}

static void put_vectors(FILE *out, struct arena *arena)
{
	for (size_t i = 0; i < NUMBER_TYPES; i++) {
		const struct type *type = number_type(i, arena);

		if (type->element)
			fprintf(out, "typedef %s %s __attribute__((ext_vector_type(%d)));\n",
				type->element->name, type->name, (int)type->count);
		fprintf(out, "#define as_%1$s(x) __builtin_astype((x), %1$s)\n", type->name);
	}
}

/* Defines each identifier in `words` as `value`. */
static void define_each(FILE *out, const char *words, const char *value)
{
	while (*words) {
		size_t length = 0;

		while (isalnum((unsigned char)words[length]) || words[length] == '_')
			length++;
		if (length && !isdigit((unsigned char)*words))
			fprintf(out, "#define %.*s %s\n", (int)length, words, value);
		words += MAX(length, 1);
	}
}

const char *prelude_for(const struct device *device, struct arena *arena)
{
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	fputs(declarations, out);
	fputs(image_formats, out);
	put_vectors(out, arena);
	define_each(out, float_constants, "1.0f");
	define_each(out, double_constants, "1.0");
	define_each(out, half_constants, "1.0h");
	define_each(out, device->extensions, "1");
	fputs("#if __OPENCL_C_VERSION__ == 200\n", out);
	define_each(out, features_of_2_0, "1");
	fputs("#elif __OPENCL_C_VERSION__ >= 300\n", out);
	define_each(out, device->features, "1");
	fprintf(out, "#endif\n#define __OPENCL_VERSION__ %u\n", opencl_version(device->version));
	fputs(derived_features, out);
	if (device->images)
		define_each(out, "__IMAGE_SUPPORT__", "1");
	if (device->little_endian)
		define_each(out, "__ENDIAN_LITTLE__", "1");
	return text_buffer_close(&buffer, arena).data;
}

const char *prelude_for_expressions(struct arena *arena)
{
	SCOPED_ARENA(scratch);
	const struct type *types[NUMBER_TYPES];
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	for (size_t i = 0; i < NUMBER_TYPES; i++)
		types[i] = number_type(i, &scratch);
	for (size_t i = 0; i < NUMBER_TYPES; i++) {
		fprintf(out, "#undef as_%s\n", types[i]->name);
		for (size_t j = 0; j < NUMBER_TYPES; j++)
			if (types[j]->size == types[i]->size)
				fprintf(out, "%1$s __attribute__((overloadable)) as_%1$s(%2$s);\n",
					types[i]->name, types[j]->name);
	}
	return text_buffer_close(&buffer, arena).data;
}
