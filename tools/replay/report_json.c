#include "tools/json.h"
#include "tools/replay/growth_json.h"
#include "tools/replay/report.h"
#include "tools/replay/target_json.h"
#include "tools/view/record_json.h"
#include "tools/view/verdicts.h"

static json_t *rest_of(struct json_report *json)
{
	if (!json->rest)
		json->rest = must(json_pack("{sn sn sb sn s[] s[] s[] s[] s[] s[] s[]}",
					    "first_divergence", "worst_divergence", "complete",
					    true, "device", "devices", "programs", "kernels",
					    "reasons", "notes", "files", "errors"));
	return json->rest;
}

static json_t *with_rank(json_t *object, const struct portion *portion)
{
	if (portion->rank >= 0)
		json_set(must(object), "rank", json_integer(portion->rank));
	return object;
}

/* Names the file only if there are several. */
static json_t *from_file(json_t *object, const struct request *request,
			 const struct portion *portion)
{
	if (request->file_count == 1)
		return object;
	json_set(must(object), "file", json_text(portion->path));
	return with_rank(object, portion);
}

static void begin(struct json_report *json)
{
	if (!json->has_begun)
		json_list_begin("launches");
	json->has_begun = true;
}

void json_report_shard(struct json_report *json, const struct sharding *sharding,
		       const struct split *split)
{
	begin(json);
	if (split->taken < split->selected)
		json_set(rest_of(json), "complete", json_false());
	json_set(rest_of(json), "shard",
		 json_pack("{so so so so}", "index", json_unsigned(sharding->shard.index), "count",
			   json_unsigned(sharding->shard.count), "from",
			   json_text(sharding->launcher), "launches_in_all",
			   json_unsigned(split->selected)));
}

static json_t *of_launch(json_t *object, const struct launch_result *result)
{
	json_set(must(object), "launch", json_integer(result->command.launch.number));
	json_set(object, "kernel", json_text(result->kernel->name));
	return object;
}

static void add_growth_and_noise(json_t *object, const struct request *request,
				 const struct launch_result *result)
{
	struct magnitude error = magnitude_of_worst(&result->judgement);

	if (request->chain) {
		json_set(object, "drifted_inputs", json_boolean(result->has_drift));
		json_set(object, "error", magnitude_json(&error));
	}
	if (result->reset_count)
		json_set(object, "resets", resets_json(result->resets, result->reset_count));
	if (result->spread.runs)
		json_set(object, "spread", spread_json(&result->spread));
}

void json_report_launch(struct json_report *json, const struct request *request,
			const struct portion *portion, const struct launch_result *result)
{
	json_t *object = of_launch(json_object(), result);

	begin(json);
	json->counts.launches++;
	json->counts.of[result->verdict]++;
	json_set(object, "verdict", json_text(verdict_names[result->verdict]));
	if (result->reason)
		json_set(object, "reason", json_text(result->reason));
	if (result->judgement.count)
		json_set(object, "differences", differences_json(&result->judgement));
	if (result->printed)
		json_set(object, "printed", json_text(result->printed));
	if (result->lost)
		json_set(object, "not_regenerated", json_text(result->lost));
	add_growth_and_noise(object, request, result);
	json_list_item(from_file(object, request, portion));
}

static void add_to(struct json_report *json, const char *list, const struct report *report,
		   json_t *object)
{
	json_append(json_object_get(rest_of(json), list),
		    from_file(object, report->request, report->portion));
}

static void set_divergence(struct json_report *json, const char *key, const struct report *report,
			   const struct launch_result *result)
{
	if (result && result->verdict == VERDICT_DIVERGED)
		json_set(
			rest_of(json), key,
			from_file(of_launch(difference_json(result->judgement.differences), result),
				  report->request, report->portion));
}

static void add_setting(struct json_report *json, const struct report *report)
{
	const struct summary *summary = report->summary;

	if (json_is_null(json_object_get(rest_of(json), "device")) && summary->route_count)
		json_set(json->rest, "device", target_json(summary->routes[0].target));
	for (size_t i = 0; i < summary->route_count; i++)
		add_to(json, "devices", report,
		       json_pack("{so so}", "recorded", device_json(summary->routes[i].recorded),
				 "replayed", target_json(summary->routes[i].target)));
	for (size_t i = 0; i < report->facts->program_count; i++) {
		const struct program_fact *at = &report->facts->programs[i];

		if (at->was_tried)
			add_to(json, "programs", report,
			       json_pack("{so ss ss so so}", "program", json_unsigned(at->program),
					 "step", build_step_names[at->step], "form",
					 build_form_names[at->form], "flags", json_text(at->flags),
					 "log", json_text(at->log)));
	}
}

static void add_groups(struct json_report *json, const struct report *report)
{
	const struct summary *summary = report->summary;
	const struct notes *notes = &report->facts->notes;

	for (const struct kernel_summary *at = summary->kernels; at; at = at->hh.next)
		add_to(json, "kernels", report,
		       with_counts(json_pack("{so}", "kernel", json_text(at->name)), &at->counts));
	for (size_t i = 0; i < summary->reason_count; i++)
		add_to(json, "reasons", report, reason_json(&summary->reasons[i]));
	for (size_t i = 0; i < notes->count; i++)
		json_report_note(json, notes->items[i]);
}

/* The first capture's is a member of the whole; with several, each file has its own too. */
static void set_finding(struct json_report *json, json_t *file, const struct report *report,
			const char *key, json_t *finding)
{
	if (!json_object_get(rest_of(json), key))
		json_set(json->rest, key, json_incref(finding));
	if (report->request->file_count > 1)
		json_set(file, key, json_incref(finding));
	json_decref(finding);
}

void json_report_capture(struct json_report *json, const struct report *report, bool leads)
{
	const struct summary *summary = report->summary;

	if (leads) {
		set_divergence(json, "first_divergence", report, &summary->first.result);
		set_divergence(json, "worst_divergence", report, summary_worst(summary));
	}
	if (!report->facts)
		return;

	const char *incomplete = report->facts->incomplete;
	add_setting(json, report);
	add_groups(json, report);
	if (incomplete)
		json_set(rest_of(json), "complete", json_false());

	json_t *file = json_pack("{so so so}", "file", json_text(report->portion->path),
				 "incomplete", json_text(incomplete), "summary",
				 with_counts(json_object(), &summary->counts));
	if (report->request->chain)
		set_finding(json, file, report, "growth", growth_json(report->growth));
	if (report->request->repeat)
		set_finding(json, file, report, "noise",
			    noise_json(report->noise, report->request->repeat));
	json_append(json_object_get(rest_of(json), "files"), with_rank(file, report->portion));
}

void json_report_note(struct json_report *json, const char *note)
{
	json_append(json_object_get(rest_of(json), "notes"), json_text(note));
}

void json_report_error(struct json_report *json, const char *message)
{
	json_set(rest_of(json), "complete", json_false());
	json_append(json_object_get(json->rest, "errors"), json_text(message));
}

void json_report_end(struct json_report *json)
{
	if (json->has_begun) {
		json_list_end();
		json_member("summary", with_counts(json_object(), &json->counts));
		for (void *at = json_object_iter(rest_of(json)); at;
		     at = json_object_iter_next(json->rest, at))
			json_member(json_object_iter_key(at),
				    json_incref(json_object_iter_value(at)));
		json_end();
	}
	json_decref(json->rest);
}
