/* Gathers the page data from the replay of one capture. */
#include "lib/base/number.h"
#include "lib/program/build_source.h"
#include "lib/util/text_diff.h"
#include "replay/sequence/injection.h"
#include "tools/report/capture_info.h"
#include "tools/report/details.h"
#include "tools/report/report.h"
#include "tools/terminal.h"
#include "tools/view/field.h"

static const char *const side_names[] = {"recorded", "replayed"};

struct replay_reporter {
	struct page_data *page_data;
	struct report_request *request;
	struct reader *reader;
	struct replayer *replayer;
	struct summary summary;
	/* Whether the replay falls short of a pass even if all its launches agree. */
	bool has_gaps;
};

/* Compares the launch a second time, to paint its heatmaps. */
static int add_details(const struct replay_reporter *reporter, const struct launch_result *result,
		       size_t cells, struct error *err)
{
	SCOPED_ARENA(arena);
	struct heatmap_set heatmaps =
		heatmap_set_for(&result->command, &result->judgement, cells, &arena);
	struct compare_options compare_options = reporter->request->compare_options;
	struct judgement again;

	compare_options.observer = &heatmaps.observer;
	if (result->outputs && result->judgement.count &&
	    launch_compare(&compare_options, replayer_types(reporter->replayer), &result->command,
			   result->outputs, &again, &arena, err) < 0)
		return -1;

	json_t *details = details_json(result, &heatmaps);
	if (reporter->request->chain)
		details_add_fact(details, "Inputs",
				 result->has_drift
					 ? "the replay's own earlier results, which differ"
					 : "as recorded");
	if (result->lost)
		details_add_fact(details, "Not regenerated", result->lost);
	detail_sampler_store(&reporter->page_data->sampler, details);
	return 0;
}

static int add_launches(struct replay_reporter *reporter, struct error *err)
{
	uint64_t count = replayer_launch_count(reporter->replayer);

	page_data_begin_launches(reporter->page_data, count);
	for (;;) {
		SCOPED_ARENA(arena);
		struct launch_result result;

		progress_show("Replaying", reporter->summary.counts.launches, count);

		int more = replayer_next(reporter->replayer, &result, &arena, err);
		if (more <= 0)
			return more;

		size_t cells = page_data_add_launch(reporter->page_data, &result);
		if (cells && add_details(reporter, &result, cells, err) < 0)
			return -1;
		summary_add(&reporter->summary, &result, &arena);
	}
}

static void add_program(const struct replay_reporter *reporter, const struct recipe *recipe)
{
	SCOPED_ARENA(arena);
	const struct job_outcome *outcome =
		builder_outcome(replayer_builder(reporter->replayer), recipe);
	struct text_diff edit = {0};

	if (!outcome)
		return;
	if (recipe->form == FORM_SOURCE && recipe->used->form == FORM_SOURCE)
		edit = text_diff(build_source(recipe->used), recipe->code, &arena);
	page_data_add(reporter->page_data, PART_PROGRAMS,
		      json_pack("{so ss ss so so so}", "program",
				json_unsigned(recipe->recorded->program), "step",
				build_step_names[recipe->step], "form",
				build_form_names[recipe->form], "recorded",
				json_text(recipe->recorded_options), "replayed",
				json_text(recipe->options), "edit",
				json_text_sized(edit.first_line ? edit.hunks.data : NULL,
						edit.hunks.size)));
	page_add_log(reporter->page_data, side_names[1], recipe->recorded->program, recipe->step,
		     outcome->reason != NULL, outcome->log);
}

static void add_sides_and_programs(const struct replay_reporter *reporter)
{
	SCOPED_ARENA(arena);
	const struct summary *summary = &reporter->summary;
	const struct device_pair *pair = summary->device_pairs;

	page_add_side(reporter->page_data, side_names[0], reporter->reader, pair->recorded);
	page_add_side(reporter->page_data, side_names[1], NULL, &pair->target->device);
	while (++pair < summary->device_pairs + summary->device_pair_count)
		page_data_printf(reporter->page_data, PART_NOTES,
				 "launches of %s were replayed on %s",
				 device_text(pair->recorded, &arena),
				 device_text(&pair->target->device, &arena));
	if (summary->lost.count)
		page_data_printf(
			reporter->page_data, PART_GAPS,
			"the data of %s of the light capture's launches could not be regenerated",
			number_grouped(summary->lost.count).text);
	if (replayer_took_recorded_results(reporter->replayer))
		page_data_printf(
			reporter->page_data, PART_GAPS,
			"part of the chain went on from recorded results, not from its own");
	page_add_notes(reporter->page_data, replayer_notes(reporter->replayer));
	for (const struct recipe *at = replayer_recipes(reporter->replayer); at; at = map_next(at))
		add_program(reporter, at);
}

static int replay_on(struct replay_reporter *reporter, const struct catalog *catalog,
		     struct error *err)
{
	const struct report_request *request = reporter->request;
	struct replay_settings settings = {catalog, &request->side, &request->selection,
					   &request->compare_options, .chain = request->chain};
	reporter->replayer = replayer_open(reporter->reader, &settings, err);

	bool done = reporter->replayer &&
		    page_add_capture_info(reporter->page_data, &reporter->reader, side_names, 1,
					  err) == 0 &&
		    add_launches(reporter, err) == 0;
	if (done) {
		reporter->has_gaps = run_incomplete_reason(reader_run(reporter->reader)) ||
				     replayer_took_recorded_results(reporter->replayer);
		summary_sort(&reporter->summary);
		add_sides_and_programs(reporter);
		done = page_data_end_launches(reporter->page_data, &reporter->summary,
					      replayer_types(reporter->replayer), err) == 0;
	}
	summary_free(&reporter->summary);
	replayer_close(reporter->replayer);
	return done ? 0 : -1;
}

static int resolve_side(const struct replay_reporter *reporter, struct catalog *catalog,
			struct error *err)
{
	struct report_request *request = reporter->request;
	struct survey survey;
	int status = survey_launches(&survey, reporter->reader, &request->selection, err);

	if (status == 0 &&
	    side_undo_injection(&request->side, reporter->reader, &survey, catalog)) {
		page_data_printf(reporter->page_data, PART_NOTES, INJECTION_UNDONE);
		/* The processes that listed the devices inherited the injected variables. */
		catalog_stop_processes(catalog);
		side_trim_variables(&request->side);
	}
	survey_free(&survey);
	return status;
}

int gather_replay(struct page_data *page_data, struct report_request *request, struct error *err)
{
	SCOPED_ARENA(arena);
	struct replay_reporter reporter = {page_data, request,
					   .reader = reader_open(request->files[0], err)};
	struct catalog catalog = {0};

	side_trim_variables(&request->side);

	bool done = reporter.reader &&
		    catalog_load_keep_processes(&catalog, request->side.icd, worker_await_target,
						&arena, err) == 0 &&
		    resolve_side(&reporter, &catalog, err) == 0 &&
		    replay_on(&reporter, &catalog, err) == 0;
	catalog_stop_processes(&catalog);
	if (done) {
		json_set(page_data->root, "mode", json_string(request->chain ? "chain" : "replay"));
		if (request->budget_ns)
			gather_findings(page_data, request, &reporter.reader);
		page_data_finish(page_data, overall_verdict(&page_data->counts, reporter.has_gaps));
	}
	reader_close(reporter.reader);
	return done ? 0 : -1;
}
