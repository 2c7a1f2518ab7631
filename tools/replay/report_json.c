/*
 * The JSON of `replay`. Launches are printed as they come, because there may be millions. All other
 * members wait in the trailer until the end.
 */
#include "tools/json.h"
#include "tools/replay/growth_json.h"
#include "tools/replay/report.h"
#include "tools/view/record_json.h"
#include "tools/view/report_fields.h"
#include "tools/view/target_json.h"
#include "tools/view/verdicts.h"

/* Creating all members at once fixes their order. */
static json_t *trailer_of(struct json_report *json)
{
	if (!json->trailer)
		json->trailer = must(json_pack("{sn sn sb sn s[] s[] s[] s[] s[] s[] s[]}",
					       "first_divergence", "worst_divergence", "complete",
					       true, "device", "devices", "programs", "kernels",
					       "reasons", "notes", "files", "errors"));
	return json->trailer;
}

static json_t *with_rank(json_t *object, const struct portion *portion)
{
	if (portion->rank >= 0)
		json_set(must(object), "rank", json_integer(portion->rank));
	return object;
}

/* Adds the capture's file and rank to an object, if there are several captures. */
static json_t *with_file(json_t *object, const struct replay_request *request,
			 const struct portion *portion)
{
	if (request->file_count == 1)
		return object;
	json_set(must(object), "file", json_text(portion->path));
	return with_rank(object, portion);
}

static void begin_launches(struct json_report *json)
{
	if (!json->has_begun)
		json_list_begin("launches");
	json->has_begun = true;
}

void json_report_shard(struct json_report *json, const struct sharding *sharding,
		       const struct split *split)
{
	begin_launches(json);
	if (split->taken < split->selected)
		json_set(trailer_of(json), "complete", json_false());

	json_t *object = fields_json(&shard_fields, &sharding->shard);
	json_add_fields(object, &sharding_fields, sharding);
	json_set(object, "launches_in_all", json_unsigned(split->selected));
	json_set(trailer_of(json), "shard", object);
}

static json_t *with_launch(json_t *object, const struct launch_result *result)
{
	json_set(must(object), "launch", json_integer(result->command.launch.number));
	json_set(object, "kernel", json_text(result->kernel->name));
	return object;
}

static json_t *launch_json(const struct launch_result *result, bool is_chained)
{
	json_t *object = with_launch(json_object(), result);

	json_add_fields_through(object, &launch_result_fields, result, "reason");
	if (result->judgement.count)
		json_set(object, "differences", differences_json(&result->judgement));
	json_add_fields_through(object, &launch_result_fields, result, "not_regenerated");
	if (is_chained) {
		struct difference_stats error = difference_stats_of_worst(&result->judgement);

		json_set(object, "drifted_inputs", json_boolean(result->has_drift));
		json_set(object, "error", difference_stats_json(&error));
	}
	json_add_fields(object, &launch_result_fields, result);
	if (result->spread.runs)
		json_set(object, "spread", spread_json(&result->spread));
	return object;
}

void json_report_launch(struct json_report *json, const struct replay_request *request,
			const struct portion *portion, const struct launch_result *result)
{
	begin_launches(json);
	json->counts.launches++;
	json->counts.of[result->verdict]++;
	json_list_item(with_file(launch_json(result, request->options.chain), request, portion));
}

static void add_to_list(struct json_report *json, const char *list,
			const struct replay_report *report, json_t *object)
{
	json_append(json_object_get(trailer_of(json), list),
		    with_file(object, report->request, report->portion));
}

static void set_divergence(struct json_report *json, const char *key,
			   const struct replay_report *report, const struct launch_result *result)
{
	if (result && result->verdict == VERDICT_DIVERGED)
		json_set(trailer_of(json), key,
			 with_file(with_launch(difference_json(result->judgement.differences),
					       result),
				   report->request, report->portion));
}

static void add_setting(struct json_report *json, const struct replay_report *report)
{
	const struct summary *summary = report->summary;

	if (json_is_null(json_object_get(trailer_of(json), "device")) && summary->device_pair_count)
		json_set(json->trailer, "device", target_json(summary->device_pairs[0].target));
	for (size_t i = 0; i < summary->device_pair_count; i++)
		add_to_list(json, "devices", report,
			    json_pack("{so so}", "recorded",
				      device_json(summary->device_pairs[i].recorded), "replayed",
				      target_json(summary->device_pairs[i].target)));
	for (size_t i = 0; i < report->info->build_count; i++) {
		const struct build_info *at = &report->info->builds[i];

		if (at->was_tried)
			add_to_list(json, "programs", report, fields_json(&build_info_fields, at));
	}
}

static void add_groups(struct json_report *json, const struct replay_report *report)
{
	const struct summary *summary = report->summary;
	const struct notes *notes = &report->info->notes;

	for (const struct kernel_summary *at = summary->kernels; at; at = at->hh.next)
		add_to_list(json, "kernels", report,
			    json_add_counts(json_pack("{so}", "kernel", json_text(at->name)),
					    &at->counts));
	for (size_t i = 0; i < summary->reason_count; i++)
		add_to_list(json, "reasons", report, reason_json(&summary->reasons[i]));
	for (size_t i = 0; i < notes->count; i++)
		json_report_note(json, notes->items[i]);
}

/*
 * Adds `growth` or `noise`. The top level gets that of the first capture. With several captures,
 * each entry of `files` also gets its own.
 */
static void set_analysis(struct json_report *json, json_t *file, const struct replay_report *report,
			 const char *key, json_t *analysis)
{
	if (!json_object_get(trailer_of(json), key))
		json_set(json->trailer, key, json_incref(analysis));
	if (report->request->file_count > 1)
		json_set(file, key, json_incref(analysis));
	json_decref(analysis);
}

void json_report_capture(struct json_report *json, const struct replay_report *report,
			 bool is_featured)
{
	const struct summary *summary = report->summary;

	if (is_featured) {
		set_divergence(json, "first_divergence", report, &summary->first.result);
		set_divergence(json, "worst_divergence", report, summary_worst(summary));
	}
	if (!report->info)
		return;

	add_setting(json, report);
	add_groups(json, report);
	if (report->info->incomplete)
		json_set(trailer_of(json), "complete", json_false());

	json_t *file = must(json_pack("{so}", "file", json_text(report->portion->path)));
	json_add_fields_through(file, &replay_info_fields, report->info, "incomplete");
	json_set(file, "summary", json_add_counts(json_object(), &summary->counts));
	json_add_fields(file, &replay_info_fields, report->info);
	if (report->request->options.chain)
		set_analysis(json, file, report, "growth", growth_json(report->growth));
	if (report->request->options.repeat)
		set_analysis(json, file, report, "noise",
			     noise_json(report->noise, report->request->options.repeat));
	json_append(json_object_get(trailer_of(json), "files"), with_rank(file, report->portion));
}

void json_report_note(struct json_report *json, const char *note)
{
	json_append(json_object_get(trailer_of(json), "notes"), json_text(note));
}

void json_report_error(struct json_report *json, const char *message)
{
	json_set(trailer_of(json), "complete", json_false());
	json_append(json_object_get(json->trailer, "errors"), json_text(message));
}

void json_report_end(struct json_report *json)
{
	if (json->has_begun) {
		json_list_end();
		json_member("summary", json_add_counts(json_object(), &json->counts));
		for (void *at = json_object_iter(trailer_of(json)); at;
		     at = json_object_iter_next(json->trailer, at))
			json_member(json_object_iter_key(at),
				    json_incref(json_object_iter_value(at)));
		json_end();
	}
	json_decref(json->trailer);
}
