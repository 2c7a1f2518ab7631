/* An explanation as JSON. docs/explain.md documents the keys. */
#include "lib/util/util.h"
#include "tools/explain/explanation_view.h"
#include "tools/explain/operation_view.h"
#include "tools/explain/precision_view.h"
#include "tools/explain/two_runs_view.h"
#include "tools/explain/wording/wording.h"
#include "tools/json.h"
#include "tools/view/difference.h"
#include "tools/view/failed_calls.h"
#include "tools/view/host_place.h"
#include "tools/view/order.h"
#include "tools/view/record_json.h"

static json_t *remedy_json(const struct finding *finding, const struct wording *wording)
{
	const struct remedy *remedy = &finding->remedy;
	json_t *object = must(json_pack("{so sb}", "text", json_text(wording->remedy), "verified",
					finding_is_verified(finding)));

	if (finding->review.outcome > REVIEW_UNTRIED)
		return object;
	if (remedy->patch.diff)
		json_object_set_new(object, "patch", json_text(remedy->patch.diff));
	if (finding->mended_launches)
		json_object_set_new(object, "launches", json_unsigned(finding->mended_launches));
	if (remedy->timed_on)
		json_object_set_new(object, "cost",
				    json_pack("{so so so}", "device", json_text(remedy->timed_on),
					      "before_ns", json_unsigned(remedy->before_ns),
					      "after_ns", json_unsigned(remedy->after_ns)));
	if (wording->obstacles.count)
		json_object_set_new(object, "obstacles",
				    json_texts(wording->obstacles.items, wording->obstacles.count));
	return object;
}

static void add_details(json_t *object, const struct finding *finding,
			const struct wording *wording)
{
	if (finding->flags.count)
		json_object_set_new(object, "flags",
				    json_texts(finding->flags.items, finding->flags.count));
	if (finding->location.line) {
		json_object_set_new(object, "line",
				    json_unsigned(source_location_shown(&finding->location).line));
		json_object_set_new(object, "line_guessed", json_boolean(finding->is_line_guessed));
		json_object_set_new(object, "place", location_json(&finding->location));
	}
	if (wording->remedy)
		json_object_set_new(object, "remedy", remedy_json(finding, wording));
	if (finding->difference || finding->operation)
		json_object_set_new(object, "sides", json_texts(finding->sides, 2));
	if (finding->difference)
		json_object_set_new(object, "difference", difference_json(finding->difference));
	if (finding->operation)
		json_object_set_new(object, "operation", operation_json(finding->operation));
	if (finding->precision)
		json_object_set_new(object, "in_double", precision_json(finding));
	if (finding->order)
		json_object_set_new(object, "order", order_finding_json(finding->order));
	if (finding->order)
		json_set(object, "host", host_place_json(finding->order->first.place));
	if (finding->failed_call) {
		SCOPED_ARENA(arena);

		json_set(object, "host", host_place_json(finding->host));
		json_set(object, "break_at",
			 json_text(failed_call_break_at(finding->failed_call, &arena)));
	}
	if (finding->log)
		json_object_set_new(object, "log", json_text(finding->log));
}

json_t *finding_json(const struct finding *finding)
{
	SCOPED_ARENA(arena);
	struct wording wording = word_finding(finding, &arena);
	json_t *evidence = json_texts(wording.sentences.items, wording.sentences.count);

	if (finding->order)
		json_array_insert_new(evidence, 0,
				      json_text(order_finding_text(finding->order, &arena)));

	json_t *object = must(json_pack(
		"{so so ss ss so so sb sb so}", "launch", json_index(finding->launch), "kernel",
		json_text(finding->kernel), "cause", cause_infos[finding->cause].name, "grade",
		grade_names[finding->grade], "verdict", json_text(wording.summary), "evidence",
		evidence, "guess", finding_is_guess(finding), "latent",
		finding->grade == GRADE_LATENT, "launches", json_unsigned(finding->launches)));
	json_object_set_new(object, "unfinished", json_boolean(finding->is_unfinished));
	json_object_set_new(object, "launches_at_least", json_boolean(finding->may_have_more));
	if (finding->capture) {
		json_set(object, "run", json_string(run_letter(finding->run)));
		json_set(object, "file", json_text(finding->capture));
		json_set(object, "in_both_runs", json_boolean(finding->is_in_both_runs));
	}
	if (finding->fed_kernel)
		json_set(object, "feeds", json_unsigned(finding->fed_launch));
	add_details(object, finding, &wording);
	return object;
}

static json_t *coverage_json(const struct coverage *coverage)
{
	json_t *object = must(json_pack(
		"{so so so so so so so}", "launches", json_unsigned(coverage->launches), "compared",
		json_unsigned(coverage->compared), "differing", json_unsigned(coverage->differing),
		"examined", json_unsigned(coverage->examined), "simulated",
		json_unsigned(coverage->simulated), "skipped", json_unsigned(coverage->skipped),
		"unreached", json_unsigned(coverage->unreached)));

	if (coverage->kernel)
		json_object_set_new(object, "kernel", json_text(coverage->kernel));
	return object;
}

static void put_sides_json(const struct explanation *explanation, const struct reader *reader)
{
	json_member("incomplete", json_text(run_incomplete_reason(reader_run(reader))));
	json_member("failed_calls", failed_calls_json(reader_failed_calls(reader)));
	json_member("recorded_device", device_json(explanation->recorded));
	json_member("recorded_device_present", json_boolean(explanation->has_recorded_device));
	json_member("device", device_json(explanation->other));
}

void print_explanation_json(const struct explanation *explanation, const struct reader *reader)
{
	SCOPED_ARENA(arena);
	struct string_set notes = word_notes(explanation, &arena),
			  gaps = word_gaps(explanation, &arena);

	json_list_begin("findings");
	for (size_t i = 0; i < explanation->findings.count; i++)
		json_list_item(finding_json(explanation->findings.items[i]));
	json_list_end();
	json_member("summary", coverage_json(&explanation->total));
	json_list_begin("kernels");
	for (size_t i = 0; i < explanation->kernel_count; i++)
		json_list_item(coverage_json(&explanation->kernels[i]));
	json_list_end();
	json_member("complete", json_boolean(explanation_is_complete(explanation)));
	json_member("out_of_time", json_boolean(explanation->is_out_of_time));
	if (explanation->two_runs)
		json_member("runs", runs_json(explanation));
	else
		put_sides_json(explanation, reader);
	json_member("notes", json_texts(notes.items, notes.count));
	json_member("not_examined", json_texts(gaps.items, gaps.count));
	json_end();
}
