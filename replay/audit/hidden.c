#include "replay/audit/hidden.h"

#include <float.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/must.h"
#include "driver/describe.h"
#include "replay/device/catalog.h"
#include "replay/device/drivers.h"
#include "replay/device/runtime.h"
#include "replay/worker/child.h"

#define PROBE_LIMIT_NS (60 * NS_PER_S)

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

enum answer {
	/* What a missing field is taken as. */
	ANSWER_FAILED,
	ANSWER_ABSENT,
	ANSWER_FOUND,
};

struct question {
	const char *library;
	const struct device *device;
};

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

struct icds hidden_flags_suspects(const struct device *device, struct arena *arena)
{
	struct icds all = icds_find(arena), suspects = {all.items, 0};

	for (size_t i = 0; i < all.count; i++) {
		struct icd icd = all.items[i];

		if (!icd.registered || !icd.library)
			continue;
		if (!driver_in(icd.library))
			suspects.items[suspects.count++] = icd;
		else if (driver_in(icd.library) == driver_of(device))
			return (struct icds){0};
	}
	return suspects;
}

/* The process ends next, so nothing is released. */
static bool run_kernel(const struct runtime_device *on, float signs[SIGNS])
{
	const cl_icd_dispatch *cl = on->cl;
	const size_t size = SIGNS * sizeof *signs, one = 1;
	cl_context context = cl->clCreateContext(NULL, 1, &on->id, NULL, NULL, NULL);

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

static enum answer ask_runtime(const struct question *question, float signs[SIGNS],
			       struct arena *arena)
{
	struct runtime runtime;
	struct error ignored;

	runtime_load(&runtime, question->library, arena, &ignored);
	for (size_t i = 0; i < runtime.device_count; i++) {
		const struct runtime_device *at = &runtime.devices[i];
		struct device device = {0};

		must_succeed(describe_device(at->cl, at->id, &device, arena));
		if (device_is_same(&device, question->device))
			return run_kernel(at, signs) ? ANSWER_FOUND : ANSWER_FAILED;
	}
	return ANSWER_ABSENT;
}

static void answer(const struct parent_link *parent, const void *question)
{
	float signs[SIGNS] = {[SIGN_HALF_OF_LEAST] = FLT_MIN};
	SCOPED_ARENA(arena);
	SCOPED_MESSAGE(reply);

	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		unsetenv(variable->name);
	message_put_number(&reply, ask_runtime(question, signs, &arena));
	message_put(&reply, signs, sizeof signs);
	wire_send(parent->socket, &reply, NULL, NULL);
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
	error_set(err, "the recorded device and driver were not found");
	for (size_t i = 0; i < icds.count; i++) {
		struct question question = {icds.items[i].library, device};
		struct child child = {0};
		SCOPED_MESSAGE(reply);
		float signs[SIGNS];

		if (!question.library || child_start(&child, answer, &question, err) < 0)
			continue;

		bool replied = child_exchange(&child, NULL, &reply,
					      (struct limits){.preparation_ns = PROBE_LIMIT_NS});
		uint64_t outcome = replied ? message_take_number(&reply) : ANSWER_FAILED;
		child_stop(&child);
		if (outcome == ANSWER_FOUND) {
			message_take_object(&reply, signs, sizeof signs);
			return flags_shown_by(signs, device, arena);
		}
		if (outcome != ANSWER_ABSENT)
			error_set(err, "the probe of %s %s", question.library,
				  replied ? "did not build or run" : child.ending);
	}
	return NULL;
}
