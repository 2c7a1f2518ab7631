/* Runs explain, and adds its findings to the page data. */
#include "lib/base/number.h"
#include "replay/runner/kernel_probe.h"
#include "tools/explain/explanation_view.h"
#include "tools/explain/wording/wording.h"
#include "tools/report/capture_info.h"
#include "tools/report/report.h"
#include "tools/terminal.h"

static int add_findings(struct page_data *page_data, const struct findings *findings,
			struct reader *const *readers, struct error *err)
{
	struct types *types[RUNS] = {0};
	int status = 0;

	for (size_t i = 0; i < findings->count && status == 0; i++) {
		const struct finding *finding = findings->items[i];
		struct reader *reader = readers[finding->run];
		json_t *object = finding_json(finding);

		if (!types[finding->run])
			types[finding->run] = types_open(reader, probe_list_kernels);
		page_data_add(page_data, PART_FINDINGS, object);
		page_data->has_fault = true;
		if (finding->cause == CAUSE_MISCOMPILE)
			json_set(object, "reproducer",
				 json_text(reproducer_commands(finding, reader_path(reader), "",
							       &page_data->arena)));
		if (finding->launch >= 0 && finding->location.line)
			status = listings_cite_line(&page_data->listings, types[finding->run],
						    (uint64_t)finding->launch,
						    finding->location.file, finding->location.line,
						    object, err);
	}
	for (unsigned run = 0; run < RUNS; run++)
		if (types[run])
			types_close(types[run]);
	return status;
}

static void add_unexamined(struct page_data *page_data, const struct explanation *explanation)
{
	SCOPED_ARENA(arena);
	const struct coverage *total = &explanation->total;
	struct string_set gaps = word_gaps(explanation, &arena),
			  texts = word_notes(explanation, &arena);
	struct notes notes = {0};

	if (explanation->is_out_of_time)
		page_data_printf(
			page_data, PART_UNEXAMINED,
			"the time ran out, with %s of %s launches compared and %s put through "
			"the experiments; a larger --budget gives them more",
			number_grouped(total->compared).text, number_grouped(total->launches).text,
			number_grouped(total->examined).text);
	for (size_t i = 0; i < gaps.count; i++)
		page_data_add(page_data, PART_UNEXAMINED, json_text(gaps.items[i]));
	for (size_t i = 0; i < texts.count; i++)
		notes_add_static(&notes, texts.items[i]);
	page_add_notes(page_data, &notes);
}

void gather_findings(struct page_data *page_data, const struct report_request *request,
		     struct reader *const *readers)
{
	struct explain_settings settings = {&request->side, &request->selection,
					    &request->compare_options, request->budget_ns,
					    .progress = progress_show};
	struct explanation explanation;
	struct error err;
	int status = request->file_count == RUNS
			     ? explain_two_runs(request->files, &settings,
						diff_settings_of(request), &explanation, &err)
			     : explain(readers[0], &settings, &explanation, &err);
	bool done =
		status == 0 && add_findings(page_data, &explanation.findings, readers, &err) == 0;

	if (done)
		add_unexamined(page_data, &explanation);
	else
		page_data_printf(page_data, PART_UNEXAMINED, "they broke off: %s", err.text);
	json_set(page_data->root, "explained",
		 json_string(done && explanation_is_complete(&explanation) ? "wholly" : "partly"));
	explanation_free(&explanation);
}
