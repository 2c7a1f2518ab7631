#include "replay/runner/kernel_probe.h"

#include "lib/base/clock.h"
#include "lib/driver/driver.h"
#include "lib/program/quirks.h"
#include "replay/runner/runner_private.h"

/* `record` waits for its probe, so a driver that hangs gets less than the usual limits. */
#define PROBE_DEADLINE_NS (60 * NS_PER_S)

struct probe_request {
	const struct device *device;
	const char *source, *options;
	/* A probe to run, or else a query to answer in `exists`. */
	const struct probe *probe;
	const struct kernel_query *query;
	bool *exists;
};

static const char *const *without_flag_variables(struct arena *arena)
{
	const char **names = NULL;
	size_t count = 0;

	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		*APPEND(arena, names, count) = variable->name;
	*APPEND(arena, names, count) = NULL;
	return names;
}

static struct execution list_kernels(struct runner *runner, const struct setup *setup,
				     const struct recipe *recipe,
				     const struct probe_request *request, struct arena *arena)
{
	for (size_t i = 0; i < request->query->kernel_count; i++) {
		struct job_outcome outcome =
			runner_describe(runner, setup, recipe, request->query->kernels[i], arena);
		/* If the build has succeeded, a refusal means that there is no such kernel. */
		bool is_missing = outcome.kind == OUTCOME_REFUSED &&
				  builder_outcome(&runner->builder, recipe)->kind == OUTCOME_DONE;

		if (outcome.kind != OUTCOME_DONE && !is_missing)
			return execution_from_outcome(&outcome);
		request->exists[i] = !is_missing;
	}
	return (struct execution){.kind = OUTCOME_DONE};
}

static struct execution probe_library(const char *library, const struct probe_request *request,
				      struct arena *arena)
{
	static const struct prepared_launch no_launch;
	static const struct variation no_variation;
	static const struct side no_changes;
	struct target target = {
		.library = library, .position = TARGET_ANY_POSITION, .device = *request->device};
	struct catalog catalog = {.targets = &target, .count = 1};
	struct setup setup = {&target, &no_changes};
	struct bytes source = {request->source, strlen(request->source)};
	struct flags flags = {0};

	must_succeed(flags_parse(&flags, request->options, arena));

	struct recipe *recipe = recipe_from_source(&target, source, flags, arena);
	struct runner *runner = runner_open(NULL, &catalog, NULL);
	struct execution execution;

	runner->variables = without_flag_variables(arena);
	runner_set_cutoff(runner, clock_ns() + PROBE_DEADLINE_NS);
	runner_set_deadline(runner, runner->cutoff_ns);
	if (request->probe) {
		struct memory_layout layout = memory_layout_of_probe(request->probe, arena);

		execution = execute_request(&(struct execution_request){runner, &no_launch, &setup,
									&no_variation, arena,
									recipe, .layout = &layout});
	} else {
		execution = list_kernels(runner, &setup, recipe, request, arena);
	}
	/* A failed build's reason is freed with the runner. */
	if (execution.reason)
		execution.reason = must(arena_strdup(arena, execution.reason));
	runner_close(runner);
	return execution;
}

static int probe_first_driver(struct icds icds, const struct probe_request *request,
			      struct execution *execution, struct arena *arena, struct error *err)
{
	error_set(err, "the recorded device and driver were not found");
	for (size_t i = 0; i < icds.count; i++) {
		const char *library = icds.items[i].library;

		if (!library)
			continue;
		*execution = probe_library(library, request, arena);
		if (!execution->reason)
			return 0;
		if (execution->status != CL_DEVICE_NOT_FOUND)
			error_set(err, "the probe of %s did not build or run: %s", library,
				  execution->reason);
	}
	return -1;
}

const void *probe_recorded_device(struct icds icds, const struct device *device,
				  const struct probe *probe, struct arena *arena, struct error *err)
{
	struct probe_request request = {device, probe->source, "", .probe = probe};
	struct execution execution;

	if (probe_first_driver(icds, &request, &execution, arena, err) < 0)
		return NULL;
	return execution.outputs[0].data;
}

bool probe_list_kernels(const struct kernel_query *query, bool *exists)
{
	SCOPED_ARENA(arena);
	struct probe_request request = {query->device, query->source, query->options,
					.query = query, .exists = exists};
	struct icds icds = query->library ? icds_from(query->library, &arena) : icds_find(&arena);
	struct execution execution;
	struct error ignored;

	return probe_first_driver(icds, &request, &execution, &arena, &ignored) == 0;
}
