#include "analysis/audit/hidden_flags.h"

#include <float.h>
#include <string.h>

#include "lib/driver/driver.h"
#include "lib/program/quirks.h"
#include "lib/util/util.h"
#include "replay/runner/kernel_probe.h"

static const struct known_driver {
	const char *platform, *library;
	/* Why the driver needs no probe, which can be known only if its source is open; or NULL. */
	const char *hides_nothing;
} known_drivers[] = {
	{PLATFORM_POCL, "libpocl.", "PoCL reports all the flags that it takes"},
	{PLATFORM_OCLGRIND, "liboclgrind-rt", "Oclgrind has none besides its variable"},
	{"NVIDIA", "libnvidia-opencl.", NULL},
};

/* The elements of the probe's buffer. Each shows the effect of one flag. */
enum indicator {
	INDICATOR_FAST,
	INDICATOR_FINITE,
	INDICATOR_CONSTANT_SIZE,
	INDICATOR_HALF_OF_FLT_MIN,
	INDICATORS,
};

/* The smallest normal float comes from the buffer, so that the compiler cannot halve it. */
static const char source[] = "kernel void " PROBE_KERNEL "(global float *indicators)\n"
			     "{\n"
			     "#ifdef __FAST_RELAXED_MATH__\n"
			     "	indicators[0] = 1;\n"
			     "#endif\n"
			     "#if __FINITE_MATH_ONLY__\n"
			     "	indicators[1] = 1;\n"
			     "#endif\n"
			     "#ifdef cl_khr_fp64\n"
			     "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
			     "	indicators[2] = sizeof 0.1;\n"
			     "#endif\n"
			     "	indicators[3] *= 0.5f;\n"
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

/* -cl-fast-relaxed-math implies the next two flags, so they are not listed beside it. */
static const char *flags_shown_by(const float indicators[INDICATORS], const struct device *device,
				  struct arena *arena)
{
	bool is_fast = indicators[INDICATOR_FAST] != 0;
	bool flushes = indicators[INDICATOR_HALF_OF_FLT_MIN] == 0 &&
		       device->single_fp_config & CL_FP_DENORM;
	const char *flags = must(arena_printf(
		arena, "%s%s%s%s", is_fast ? " -cl-fast-relaxed-math" : "",
		!is_fast && indicators[INDICATOR_FINITE] != 0 ? " -cl-finite-math-only" : "",
		!is_fast && flushes ? " -cl-denorms-are-zero" : "",
		indicators[INDICATOR_CONSTANT_SIZE] == sizeof(float)
			? " -cl-single-precision-constant"
			: ""));

	return flags + strspn(flags, " ");
}

const char *hidden_flags_probe(struct icds icds, const struct device *device, struct arena *arena,
			       struct error *err)
{
	static const float initial[INDICATORS] = {[INDICATOR_HALF_OF_FLT_MIN] = FLT_MIN};
	struct probe probe = {source, .data = {initial, sizeof initial}, .work_items = 1};
	const float *indicators = probe_recorded_device(icds, device, &probe, arena, err);

	return indicators ? flags_shown_by(indicators, device, arena) : NULL;
}
