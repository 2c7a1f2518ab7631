#include "analysis/audit/hidden_flags.h"

#include <float.h>
#include <string.h>

#include "lib/program/quirks.h"
#include "lib/util/util.h"
#include "replay/runner/device/errand.h"

static const struct known_driver {
	const char *platform, *library;
	/* For a driver whose source can be read. */
	const char *hides_nothing;
} known_drivers[] = {
	{PLATFORM_POCL, "libpocl.", "PoCL reports all the flags that it takes"},
	{PLATFORM_OCLGRIND, "liboclgrind-rt", "Oclgrind has none besides its variable"},
	{"NVIDIA", "libnvidia-opencl.", NULL},
};

enum sign {
	SIGN_FAST,
	SIGN_FINITE,
	SIGN_CONSTANT_SIZE,
	SIGN_HALF_OF_LEAST,
	SIGNS,
};

/* The smallest normal float comes from the buffer, so that the compiler cannot halve it. */
static const char source[] = "kernel void probe(global float *signs)\n"
			     "{\n"
			     "#ifdef __FAST_RELAXED_MATH__\n"
			     "	signs[0] = 1;\n"
			     "#endif\n"
			     "#if __FINITE_MATH_ONLY__\n"
			     "	signs[1] = 1;\n"
			     "#endif\n"
			     "#ifdef cl_khr_fp64\n"
			     "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
			     "	signs[2] = sizeof 0.1;\n"
			     "#endif\n"
			     "	signs[3] *= 0.5f;\n"
			     "}\n";

static const struct known_driver *driver_of(const struct device *device)
{
	for (size_t i = 0; i < COUNT_OF(known_drivers); i++)
		if (device_is_from(device, known_drivers[i].platform))
			return &known_drivers[i];
	return NULL;
}

static const struct known_driver *driver_in(const char *library)
{
	for (size_t i = 0; i < COUNT_OF(known_drivers); i++)
		if (strstr(basename(library), known_drivers[i].library))
			return &known_drivers[i];
	return NULL;
}

const char *hidden_flags_ruled_out(const struct device *device)
{
	const struct known_driver *driver = driver_of(device);

	return driver ? driver->hides_nothing : NULL;
}

struct icds hidden_flags_candidates(const struct device *device, struct arena *arena)
{
	struct icds all = icds_find(arena), candidates = {all.items, 0};

	for (size_t i = 0; i < all.count; i++) {
		struct icd icd = all.items[i];

		if (!icd.registered || !icd.library)
			continue;
		if (!driver_in(icd.library))
			candidates.items[candidates.count++] = icd;
		else if (driver_in(icd.library) == driver_of(device))
			return (struct icds){0};
	}
	return candidates;
}

static bool run_kernel(const struct driver_device *on, const void *unused, void *signs)
{
	const cl_icd_dispatch *cl = on->cl;
	const size_t size = SIGNS * sizeof(float), one = 1;
	cl_context context = cl->clCreateContext(NULL, 1, &on->id, NULL, NULL, NULL);

	(void)unused;
	if (!context)
		return false;

	cl_command_queue queue = cl->clCreateCommandQueue(context, on->id, 0, NULL);
	cl_mem buffer = cl->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, signs, NULL);
	cl_program program =
		cl->clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL);
	if (!queue || !buffer || !program || cl->clBuildProgram(program, 0, NULL, "", NULL, NULL))
		return false;

	cl_kernel kernel = cl->clCreateKernel(program, "probe", NULL);
	return kernel && !cl->clSetKernelArg(kernel, 0, sizeof buffer, &buffer) &&
	       !cl->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) &&
	       !cl->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, signs, 0, NULL, NULL);
}

/* Fast maths accounts for the two flags that it implies. */
static const char *flags_shown_by(const float signs[SIGNS], const struct device *device,
				  struct arena *arena)
{
	bool is_fast = signs[SIGN_FAST] != 0;
	bool flushes = signs[SIGN_HALF_OF_LEAST] == 0 && device->single_fp_config & CL_FP_DENORM;
	const char *flags = must(arena_printf(
		arena, "%s%s%s%s", is_fast ? " -cl-fast-relaxed-math" : "",
		!is_fast && signs[SIGN_FINITE] != 0 ? " -cl-finite-math-only" : "",
		!is_fast && flushes ? " -cl-denorms-are-zero" : "",
		signs[SIGN_CONSTANT_SIZE] == sizeof(float) ? " -cl-single-precision-constant"
							   : ""));

	return flags + (*flags == ' ');
}

const char *hidden_flags_probe(struct icds icds, const struct device *device, struct arena *arena,
			       struct error *err)
{
	float signs[SIGNS] = {[SIGN_HALF_OF_LEAST] = FLT_MIN};
	struct errand errand = {device, run_kernel, NULL, signs, sizeof signs};

	return errand_run(&errand, icds, err) < 0 ? NULL : flags_shown_by(signs, device, arena);
}
