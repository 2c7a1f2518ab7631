#include "replay/runner/macro_probe.h"

const char *probe_macro_values(struct runner *runner, const struct prepared_launch *launch,
			       const struct setup *setup, const struct macro_table *macros,
			       struct arena *arena)
{
	struct probe probe = {.work_items = 1};

	probe.source = macros_probe_source(macros, PROBE_KERNEL, &probe.data.size, arena);
	if (!probe.data.size)
		return "";

	struct execution execution = runner_probe(runner, launch, setup, NULL, &probe, arena);
	if (execution.reason)
		return NULL;
	return macros_from_probe(macros, (struct bytes){execution.outputs->data, probe.data.size},
				 arena);
}
