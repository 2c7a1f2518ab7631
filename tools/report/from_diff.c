/* Gathers the page data from the diff of two captures. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "replay/runner/kernel_probe.h"
#include "tools/diff/report_step.h"
#include "tools/report/capture_info.h"
#include "tools/report/details.h"
#include "tools/report/report.h"
#include "tools/terminal.h"
#include "tools/view/field.h"
#include "tools/view/verdicts.h"

#define LIST_WIDTH 2000
#define MAX_READS 20

static void add_origin_details(json_t *details, const struct diff_wording *wording,
			       const struct diff_launch *launch)
{
	const struct judgement *judgement = &launch->result.judgement;
	uint64_t partner = diff_timeline(wording->diff, 1)->steps[launch->partner].number;

	if (launch->partner && partner != (uint64_t)launch->result.command.launch.number)
		details_add_fact(details, "In B",
				 wording_printf(wording, "it is launch %" PRIu64, partner));
	if (judgement->count && judgement->differences->expected)
		json_set(details, "compared_side",
			 json_string(wording->letters[launch->expected_side]));
	if (!launch->origin)
		return;
	details_add_fact(details, "Origin", origin_text(wording, launch));
	for (size_t i = 0; i < launch->input_count; i++)
		details_add_fact(details, "Input", input_text(wording, &launch->inputs[i]));
	for (size_t i = 0; i < launch->changes.count; i++)
		details_add_fact(details, "Changed",
				 change_text(wording, &launch->changes.items[i]));
}

/* Compares the launch a second time, to paint its heatmaps. */
static int add_details(struct page_data *page_data, const struct multi_diff *multi,
		       struct compare_options *compare_options, const struct diff_launch *launch,
		       size_t cells, struct error *err)
{
	SCOPED_ARENA(arena);
	struct diff_wording wording = diff_wording_of(multi, 0, 1, &arena);
	struct command command;
	struct heatmap_set heatmaps =
		heatmap_set_for(&command, &launch->result.judgement, cells, &arena);
	struct diff_launch again;

	compare_options->observer = &heatmaps.observer;

	bool done = reader_command(multi->timelines[0]->reader, launch->result.command.id, &command,
				   &arena, err) == 0 &&
		    diff_inspect_launch(wording.diff, launch->step, &again, &arena, err) == 0;
	compare_options->observer = NULL;
	if (!done)
		return -1;

	json_t *details = details_json(&launch->result, &heatmaps);
	add_origin_details(details, &wording, launch);
	detail_sampler_store(&page_data->sampler, details);
	return 0;
}

static int add_launches(struct page_data *page_data, struct multi_diff *multi,
			struct report_request *request, struct error *err)
{
	const struct timeline *first = multi->timelines[0];
	const struct multi_diff_launch *launch;
	uint64_t count = 0;
	int more;

	for (uint32_t step = 1; step <= first->step_count; step++)
		if (first->steps[step].role == ROLE_LAUNCH &&
		    selection_has_launch(&request->selection, first->steps[step].number) &&
		    selection_has_kernel(&request->selection, step_name(first, step)))
			count++;
	if (!count && !request->has_several_processes)
		return fail(err, "%s has no launch%s", reader_path(first->reader),
			    first->launch_count ? " that the selection matches" : " to compare");
	page_data_begin_launches(page_data, count);
	while ((more = multi_diff_next(multi, &launch, err)) > 0) {
		size_t cells = page_data_add_launch(page_data, &launch->against[1]->result);

		progress_show("Comparing", multi->counts.launches, count);
		if (cells && add_details(page_data, multi, &request->compare_options,
					 launch->against[1], cells, err) < 0)
			return -1;
	}
	return more;
}

static int add_reads(struct page_data *page_data, const struct diff_wording *wording,
		     struct error *err)
{
	const struct diff_outcome *outcome = diff_outcome(wording->diff);
	uint32_t skipped = outcome->first_reads[VERDICT_SKIPPED];

	page_data->reads = outcome->reads;
	json_set(page_data->root, "read_summary", json_add_counts(json_object(), &outcome->reads));
	for (uint32_t step = 0, count = 0; count < MAX_READS; count++) {
		step = diff_next_read(wording->diff, step);
		if (!step)
			break;

		const char *text = read_text(wording, step, err);
		if (!text)
			return -1;
		page_data_add(page_data, PART_READS, json_text(text));
	}
	if (!skipped)
		return 0;

	const char *text = read_text(wording, skipped, err);
	if (!text)
		return -1;
	page_data_printf(page_data, PART_GAPS, "%s of the host's reads, the first of them thus: %s",
			 number_grouped(outcome->reads.of[VERDICT_SKIPPED]).text, text);
	return 0;
}

static void add_unmatched(struct page_data *page_data, const struct diff_wording *wording, int side,
			  enum step_role role, uint64_t count)
{
	if (count)
		page_data_printf(
			page_data, PART_GAPS, "%s that only %s has: %s",
			role == ROLE_LAUNCH ? counted(count, "launch", "launches", wording->arena)
					    : counted(count, "read", "reads", wording->arena),
			wording->letters[side], unmatched_text(wording, side, role, LIST_WIDTH));
}

static int add_outcome(struct page_data *page_data, const struct multi_diff *multi,
		       struct error *err)
{
	SCOPED_ARENA(arena);
	struct diff_wording wording = diff_wording_of(multi, 0, 1, &arena);
	const struct diff_outcome *outcome = diff_outcome(wording.diff);
	struct reader *readers[] = {multi->timelines[0]->reader, multi->timelines[1]->reader};

	for (int side = 0; side < 2; side++) {
		const struct device *device;

		if (timeline_device(multi->timelines[side], &device, err) < 0)
			return -1;
		page_add_side(page_data, wording.letters[side], readers[side], device);
		add_unmatched(page_data, &wording, side, ROLE_READ, outcome->unmatched_reads[side]);
	}
	/* Launches that only the first capture has are counted as skipped. */
	add_unmatched(page_data, &wording, 1, ROLE_LAUNCH, outcome->unmatched[1]);
	page_add_notes(page_data, &outcome->notes);
	if (add_reads(page_data, &wording, err) < 0 ||
	    page_add_capture_info(page_data, readers, wording.letters, 2, err) < 0 ||
	    page_data_end_launches(page_data, &outcome->summary, multi->timelines[0]->types, err) <
		    0)
		return -1;
	json_set(page_data->root, "mode", json_string("diff"));
	return 0;
}

struct diff_settings diff_settings_of(const struct report_request *request)
{
	return (struct diff_settings){
		&request->selection, .compare_options = &request->compare_options,
		.list_kernels = probe_list_kernels, .has_other_tasks = request->has_other_tasks,
		.unshared_tasks = request->unshared_tasks};
}

int gather_diff(struct page_data *page_data, struct report_request *request, struct error *err)
{
	struct multi_diff multi = {0};
	bool done =
		multi_diff_open(&multi, request->files, 2, diff_settings_of(request), err) == 0 &&
		add_launches(page_data, &multi, request, err) == 0 &&
		add_outcome(page_data, &multi, err) == 0;

	if (done && request->budget_ns)
		gather_findings(page_data, request,
				(struct reader *[]){multi.timelines[0]->reader,
						    multi.timelines[1]->reader});
	if (done)
		page_data_finish(page_data, diff_conclusion(multi_diff_pair(&multi, 0, 1)));
	multi_diff_close(&multi);
	return done ? 0 : -1;
}
