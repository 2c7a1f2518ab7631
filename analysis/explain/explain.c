/* The entry point: runs the scheduler, then sums up the coverage and sorts the findings. */
#include "analysis/explain/explain.h"

#include <stdlib.h>

#include "analysis/explain/schedule/scheduler.h"
#include "analysis/explain/schedule/two_runs.h"
#include "analysis/explain/schedule/upstream_part.h"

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
}

int explanation_open(struct reader *reader, const struct explain_settings *settings,
		     struct explanation *explanation, struct error *err)
{
	*explanation = (struct explanation){.explainer = must(calloc(1, sizeof(struct explainer)))};
	*explanation->explainer = (struct explainer){reader, *settings, .explanation = explanation};
	return explainer_open(explanation->explainer, err);
}

int explain(struct reader *reader, const struct explain_settings *settings,
	    struct explanation *explanation, struct error *err)
{
	if (explanation_open(reader, settings, explanation, err) < 0)
		return -1;

	struct explainer *explainer = explanation->explainer;
	if (scheduler_run(explainer, err) < 0)
		return -1;
	upstream_parts_merge(explanation);
	sum_coverage(explanation);
	findings_sort(&explanation->findings);
	if (runner_error(explainer->runner))
		return fail(err, "%s", runner_error(explainer->runner));
	return 0;
}

int explain_two_runs(char *const paths[RUNS], const struct explain_settings *settings,
		     struct diff_settings diff_settings, struct explanation *explanation,
		     struct error *err)
{
	*explanation = (struct explanation){.two_runs = must(calloc(1, sizeof(struct two_runs)))};
	*explanation->two_runs = (struct two_runs){*settings, .explanation = explanation};
	if (two_runs_explain(explanation->two_runs, paths, diff_settings, err) < 0)
		return -1;
	sum_coverage(explanation);
	return 0;
}

void explanation_free(struct explanation *explanation)
{
	upstream_parts_free(explanation);
	if (explanation->two_runs)
		two_runs_close(explanation->two_runs);
	free(explanation->two_runs);
	if (explanation->explainer)
		explainer_close(explanation->explainer);
	free(explanation->explainer);
	arena_free(&explanation->notes.arena);
	arena_free(&explanation->gaps.arena);
	arena_free(&explanation->arena);
}

static bool has_whole_captures(const struct explanation *explanation)
{
	if (!explanation->two_runs)
		return !run_incomplete_reason(reader_run(explanation->explainer->reader));
	return !run_incomplete_reason(reader_run(explanation->runs[RUN_A].reader)) &&
	       !run_incomplete_reason(reader_run(explanation->runs[RUN_B].reader));
}

bool explanation_is_complete(const struct explanation *explanation)
{
	return explanation->total.launches && !explanation->is_out_of_time &&
	       !explanation->total.skipped && !explanation->has_uncompared &&
	       has_whole_captures(explanation);
}
