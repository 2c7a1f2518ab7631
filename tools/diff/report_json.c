/* The report of `diff` as JSON. docs/diff.md lists the keys. */
#include "tools/diff/report.h"
#include "tools/diff/wording.h"
#include "tools/json.h"
#include "tools/view/failed_calls.h"
#include "tools/view/order.h"
#include "tools/view/record_json.h"
#include "tools/view/verdicts.h"

static json_t *file_json(const struct timeline *timeline)
{
	return json_text(reader_path(timeline->reader));
}

static json_t *number_json(const struct diff *diff, int side, uint32_t step)
{
	return step ? json_unsigned(diff_timeline(diff, side)->steps[step].number) : json_null();
}

/* A launch by its number and kernel; a transfer by its call and the launch before it. */
static json_t *step_json(const struct timeline *timeline, uint32_t step)
{
	SCOPED_ARENA(arena);
	const struct timeline_step *own = &timeline->steps[step];

	if (own->role == ROLE_LAUNCH)
		return must(json_pack("{so so so}", "file", file_json(timeline), "launch",
				      json_unsigned(own->number), "kernel",
				      json_text(step_name(timeline, step))));
	return must(json_pack("{so so so so}", "file", file_json(timeline), "command",
			      json_unsigned(own->command), "call",
			      json_text(step_call(timeline, step, &arena)), "after_launch",
			      own->number ? json_unsigned(own->number - 1) : json_null()));
}

static json_t *sources_json(const struct diff *diff, const struct traced_difference *found)
{
	json_t *sources = must(json_array());

	for (size_t i = 0; i < found->lineage_count; i++) {
		const struct lineage *lineage = &found->lineages[i];
		json_t *source =
			lineage->step ? step_json(diff_timeline(diff, lineage->side), lineage->step)
				      : must(json_object());

		json_set(source, "origin", json_text(diff_origin_names[lineage->origin]));
		json_set(source, "via_copy", json_boolean(lineage->via_copy));
		json_set(source, "via_host", json_boolean(lineage->via_host));
		json_append(sources, source);
	}
	return sources;
}

static json_t *change_json(const struct change *change)
{
	SCOPED_ARENA(arena);
	json_t *object = must(json_pack("{ss so so}", "what", change_names[change->kind], "first",
					json_text(change_side_text(change, 0, &arena)), "second",
					json_text(change_side_text(change, 1, &arena))));

	if (change->argument >= 0)
		json_set(object, "arg", json_integer(change->argument));
	if (*change->name)
		json_set(object, "name", json_text(change->name));
	if (change->source.first_line)
		json_set(object, "line", json_unsigned(change->source.first_line));
	return object;
}

static void add_origin(json_t *object, const struct diff *diff, const struct diff_launch *launch)
{
	json_t *inputs = must(json_array()), *changes = must(json_array());

	for (size_t i = 0; i < launch->input_count; i++) {
		SCOPED_ARENA(arena);
		const struct traced_difference *input = &launch->inputs[i];
		json_t *item = typed_arg_json(&input->difference.typed_arg);

		json_set(item, "severity", json_text(severity_text(&input->difference, &arena)));
		json_set(item, "differing", json_unsigned(input->difference.comparison.differing));
		json_set(item, "max_of_peak",
			 json_double(input->difference.comparison.max_of_peak));
		json_set(item, "overwritten", json_boolean(input->is_overwritten));
		json_set(item, "sources", sources_json(diff, input));
		json_append(inputs, item);
	}
	for (size_t i = 0; i < launch->changes.count; i++)
		json_append(changes, change_json(&launch->changes.items[i]));
	json_set(object, "origin", json_text(diff_origin_names[launch->origin]));
	json_set(object, "root_launch", number_json(diff, 0, launch->root));
	json_set(object, "repeats", number_json(diff, 0, launch->repeats));
	json_set(object, "unwritten_arg", json_index(launch->uninit_argument));
	json_set(object, "inputs", inputs);
	json_set(object, "changes", changes);
}

static json_t *with_launch(json_t *object, const struct diff *diff,
			   const struct diff_launch *launch)
{
	const struct judgement *judgement = &launch->result.judgement;

	json_set(must(object), "launch", number_json(diff, 0, launch->step));
	json_set(object, "kernel", json_text(launch->result.kernel->name));
	json_set(object, "verdict", json_text(verdict_names[launch->result.verdict]));
	json_set(object, "other_launch", number_json(diff, 1, launch->partner));
	if (launch->result.reason)
		json_set(object, "reason", json_text(launch->result.reason));
	if (judgement->count && judgement->differences->expected)
		json_set(object, "judged_file",
			 file_json(diff_timeline(diff, launch->expected_side)));
	if (launch->origin)
		add_origin(object, diff, launch);
	return object;
}

/* A list of groups, each a list of files. */
static json_t *groups_json(const struct multi_diff *multi, const size_t *groups)
{
	json_t *all = must(json_array());

	for (size_t group = 0; group < multi->count; group++) {
		if (groups[group] != group)
			continue;

		json_t *files = must(json_array());
		for (size_t i = group; i < multi->count; i++)
			if (groups[i] == group)
				json_append(files, file_json(multi->timelines[i]));
		json_append(all, files);
	}
	return all;
}

json_t *diff_launch_json(const struct multi_diff *multi, const struct multi_diff_launch *launch)
{
	const struct diff_launch *worst = launch->against[launch->worst];
	const struct judgement *judgement = &worst->result.judgement;
	json_t *object =
		with_launch(json_object(), multi_diff_pair(multi, 0, launch->worst), worst);

	if (judgement->count)
		json_set(object, "differences", differences_json(judgement));
	if (multi->count > 2 && worst->result.verdict != VERDICT_IDENTICAL) {
		json_set(object, "other_file", file_json(multi->timelines[launch->worst]));
		json_set(object, "groups", groups_json(multi, launch->groups));
	}
	return object;
}

static json_t *highlight_json(const struct diff *diff, enum diff_highlight which)
{
	const struct diff_launch *launch = &diff_outcome(diff)->highlights[which];

	if (!launch->step || launch->result.verdict != VERDICT_DIVERGED)
		return json_null();

	json_t *object =
		with_launch(difference_json(launch->result.judgement.differences), diff, launch);
	uint32_t read = diff_first_read(diff, launch->step);
	json_set(object, "other_file", file_json(diff_timeline(diff, 1)));
	json_set(object, "first_read",
		 read ? step_json(diff_timeline(diff, 0), read) : json_null());
	return object;
}

static int put_reads(struct diff *diff, struct error *err)
{
	for (uint32_t step = 0; (step = diff_next_read(diff, step));) {
		SCOPED_ARENA(arena);
		struct diff_read read;

		if (diff_inspect_read(diff, step, &read, &arena, err) < 0)
			return -1;

		json_t *object = step_json(diff_timeline(diff, 0), step);
		json_set(object, "other_file", file_json(diff_timeline(diff, 1)));
		json_set(object, "verdict", json_text(verdict_names[read.verdict]));
		json_set(object, "reason", json_text(read.reason));
		json_set(object, "bytes", json_unsigned(read.size));
		json_set(object, "unwritten_bytes", json_unsigned(read.found.uninit_bytes));
		json_set(object, "root_launch", number_json(diff, 0, read.root));
		json_set(object, "sources", sources_json(diff, &read.found));
		json_set(object, "difference",
			 read.found.lineage_count ? difference_json(&read.found.difference)
						  : json_null());
		json_list_item(object);
	}
	return 0;
}

static void put_unmatched_steps(const struct diff *diff, enum step_role role)
{
	for (int side = 0; side < 2; side++)
		for (uint32_t step = 0; (step = diff_next_unmatched(diff, side, step));) {
			if (diff_timeline(diff, side)->steps[step].role != role)
				continue;

			json_t *object = step_json(diff_timeline(diff, side), step);
			json_set(object, "missing_from", file_json(diff_timeline(diff, !side)));
			json_list_item(object);
		}
}

static void put_unmatched(const struct multi_diff *multi, const char *key, enum step_role role)
{
	json_list_begin(key);
	for (size_t i = 1; i < multi->count; i++)
		put_unmatched_steps(multi_diff_pair(multi, 0, i), role);
	json_list_end();
}

static json_t *pair_json(const struct diff *diff)
{
	const struct diff_outcome *outcome = diff_outcome(diff);
	json_t *reads = json_add_counts(json_object(), &outcome->reads),
	       *origins = must(json_object());

	json_object_del(reads, "launches");
	json_object_del(reads, verdict_names[VERDICT_FAILED]);
	for (enum diff_origin origin = ORIGIN_BORN; origin < DIFF_ORIGINS; origin++)
		json_set(origins, diff_origin_names[origin],
			 json_unsigned(outcome->origin_counts[origin]));
	return must(json_pack(
		"{s[oo] ss so so so s[oo] so so}", "files", file_json(diff_timeline(diff, 0)),
		file_json(diff_timeline(diff, 1)), "verdict", verdict_names[diff_conclusion(diff)],
		"summary", json_add_counts(json_object(), &outcome->summary.counts), "origins",
		origins, "reads", reads, "unmatched", json_unsigned(outcome->unmatched[0]),
		json_unsigned(outcome->unmatched[1]), "first_launch",
		number_json(diff, 0, outcome->highlights[HIGHLIGHT_FIRST].step), "notes",
		json_texts(outcome->notes.items, outcome->notes.count)));
}

static int put_files(const struct diff_report *report, struct error *err)
{
	for (size_t i = 0; i < report->multi->count; i++) {
		const struct timeline *timeline = report->multi->timelines[i];
		const struct device *device;

		if (timeline_device(timeline, &device, err) < 0)
			return -1;
		json_list_item(
			json_pack("{so so so so so so}", "file", file_json(timeline), "launches",
				  json_unsigned(timeline->launch_count), "incomplete",
				  json_text(run_incomplete_reason(reader_run(timeline->reader))),
				  "device", device ? device_json(device) : json_null(), "order",
				  order_json(&report->orders[i]), "failed_calls",
				  failed_calls_json(reader_failed_calls(timeline->reader))));
	}
	return 0;
}

static void put_verdicts(const struct multi_diff *multi)
{
	const struct diff *diff = multi_diff_pair(multi, 0, multi_diff_most_relevant(multi));

	json_member("first_divergence", highlight_json(diff, HIGHLIGHT_FIRST));
	json_member("large_error", highlight_json(diff, HIGHLIGHT_LARGE));
	json_member("worst_divergence", highlight_json(diff, HIGHLIGHT_WORST));
	json_member("groups", groups_json(multi, multi->groups));
	json_list_begin("pairs");
	for (size_t first = 0; first < multi->count; first++)
		for (size_t second = first + 1; second < multi->count; second++)
			json_list_item(pair_json(multi_diff_pair(multi, first, second)));
	json_list_end();
	put_unmatched(multi, "unmatched", ROLE_LAUNCH);
	put_unmatched(multi, "unmatched_reads", ROLE_READ);
}

int put_diff_json(const struct diff_report *report, struct error *err)
{
	const struct multi_diff *multi = report->multi;

	put_verdicts(multi);
	json_list_begin("files");

	int status = put_files(report, err);
	json_list_end();
	json_list_begin("reads");
	for (size_t i = 1; i < multi->count && status == 0; i++)
		status = put_reads(multi_diff_pair(multi, 0, i), err);
	json_list_end();
	return status;
}
