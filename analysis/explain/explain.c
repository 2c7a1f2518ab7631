#include "analysis/explain/explain.h"

#include <stdlib.h>

#include "analysis/explain/campaign.h"

static void sum_up(struct explanation *explanation)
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
	*explanation = (struct explanation){.study = must(calloc(1, sizeof(struct study)))};

	struct study *study = explanation->study;

	*study = (struct study){reader, *settings, .explanation = explanation};
	if (study_open(study, err) < 0 || campaign_conduct(study, err) < 0)
		return -1;
	sum_up(explanation);
	return lab_damage(study->lab) ? fail(err, "%s", lab_damage(study->lab)) : 0;
}

void explanation_free(struct explanation *explanation)
{
	if (explanation->study) {
		printings_free(&explanation->study->printings);
		study_close(explanation->study);
	}
	free(explanation->study);
	arena_free(&explanation->notes.arena);
	arena_free(&explanation->gaps.arena);
	arena_free(&explanation->arena);
}

bool explanation_is_complete(const struct explanation *explanation)
{
	return !explanation->is_out_of_time && !explanation->total.skipped &&
	       !run_incompleteness(reader_run(explanation->study->reader));
}
