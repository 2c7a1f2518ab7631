/* The command line of `report`, and the ways in which it gathers a dossier. */
#pragma once

#include "replay/runner/side.h"
#include "tools/report/page_data.h"

struct report_request {
	char **files;
	size_t file_count;
	const char *output;
	struct side side;
	struct selection selection;
	struct compare_options compare_options;
	bool chain, force, as_json;
	/* Then one without launches is compared too, for its reads. */
	bool has_several_processes;
	/* See struct diff_settings. */
	bool has_other_tasks;
	/* The time that explain may take; 0 leaves it out. */
	uint64_t budget_ns;
};

/* Each leaves the dossier finished. The judge gets a witness at times. */
int gather_replay(struct page_data *page_data, struct report_request *request, struct error *err);
int gather_diff(struct page_data *page_data, struct report_request *request, struct error *err);

/* What explain finds, or why it could not say. */
void gather_findings(struct page_data *page_data, const struct report_request *request,
		     struct reader *reader);
