#include "replay/runner/kernel_probe.h"

#include "replay/runner/device/errand.h"

static bool build_and_list(const struct driver_device *on, const void *context, void *data)
{
	const struct kernel_query *query = context;
	const char *source = query->source;
	const cl_icd_dispatch *cl = on->cl;
	bool *exists = data;
	cl_context own = cl->clCreateContext(NULL, 1, &on->id, NULL, NULL, NULL);
	cl_program program =
		own ? cl->clCreateProgramWithSource(own, 1, &source, NULL, NULL) : NULL;

	if (!program || cl->clBuildProgram(program, 0, NULL, query->options, NULL, NULL))
		return false;
	for (size_t i = 0; i < query->kernel_count; i++)
		exists[i] = cl->clCreateKernel(program, query->kernels[i], NULL) != NULL;
	return true;
}

bool probe_list_kernels(const struct kernel_query *query, bool *exists)
{
	SCOPED_ARENA(arena);
	struct errand errand = {query->device, build_and_list, query, exists,
				query->kernel_count * sizeof *exists};
	struct icds icds = query->library ? icds_from(query->library, &arena) : icds_find(&arena);
	struct error ignored;

	return errand_run(&errand, icds, &ignored) == 0;
}
