/* The entry point: runs the scheduler, then sums up the coverage and sorts the findings. */
#include "analysis/explain/explain.h"

#include <stdlib.h>

#include "analysis/explain/schedule/scheduler.h"

static void sum_coverage(struct explanation *explanation)
{
	struct coverage *total = &explanation->total;

	for (size_t i = 0; i < explanation->kernel_count; i++) {
		struct coverage *own = &explanation->kernels[i];

		own->unreached = own->launches - own->compared - own->skipped;
		total->launches += own->launches;
		total->compared += own->compared;
		total->differing += own->differing;
		total->examined += own->examined;
		total->simulated += own->simulated;
		total->skipped += own->skipped;
		total->unreached += own->unreached;
		explanation->is_out_of_time |= own->unreached > 0;
	}
	findings_sort(&explanation->findings);
}

int explain(struct reader *reader, const struct explain_settings *settings,
	    struct explanation *explanation, struct error *err)
{
	*explanation = (struct explanation){.explainer = must(calloc(1, sizeof(struct explainer)))};

	struct explainer *explainer = explanation->explainer;

	*explainer = (struct explainer){reader, *settings, .explanation = explanation};
	if (explainer_open(explainer, err) < 0 || scheduler_run(explainer, err) < 0)
		return -1;
	sum_coverage(explanation);
	if (runner_error(explainer->runner))
		return fail(err, "%s", runner_error(explainer->runner));
	return 0;
}

void explanation_free(struct explanation *explanation)
{
	if (explanation->explainer)
		explainer_close(explanation->explainer);
	free(explanation->explainer);
	arena_free(&explanation->notes.arena);
	arena_free(&explanation->gaps.arena);
	arena_free(&explanation->arena);
}

bool explanation_is_complete(const struct explanation *explanation)
{
	return explanation->total.launches && !explanation->is_out_of_time &&
	       !explanation->total.skipped &&
	       !run_incomplete_reason(reader_run(explanation->explainer->reader));
}
