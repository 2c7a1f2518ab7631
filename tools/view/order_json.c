/* The findings of the check of order, as JSON. */
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/host_place.h"
#include "tools/view/order.h"

static json_t *participant_json(const struct order_participant *participant)
{
	if (!participant->command)
		return json_null();
	return json_pack(
		"{so ss so so so so so so so so sb so}", "command",
		json_unsigned(participant->command), "kind", command_kind_names[participant->kind],
		"call", json_text(participant->call), "queue", json_unsigned(participant->queue),
		"thread", json_unsigned(participant->thread), "launch",
		json_index(participant->launch), "kernel", json_text(participant->kernel), "arg",
		json_index(participant->arg), "name", json_text(participant->arg_name),
		"after_launch", json_index(participant->after_launch), "writes",
		participant->writes, "host", host_place_json(participant->place));
}

json_t *order_finding_json(const struct order_finding *finding)
{
	SCOPED_ARENA(arena);

	return must(json_pack(
		"{ss sb ss? so so so so so so}", "kind", order_kind_names[finding->kind], "certain",
		!finding->doubt, "doubt", finding->doubt ? order_doubt_names[finding->doubt] : NULL,
		"first", participant_json(&finding->first), "second",
		participant_json(&finding->second), "memory", json_unsigned(finding->memory),
		"offset", json_unsigned(finding->offset), "count", json_unsigned(finding->count),
		"text", json_text(order_finding_text(finding, &arena))));
}

json_t *order_json(const struct order_report *report)
{
	json_t *findings = must(json_array()), *notes = must(json_array());

	for (size_t i = 0; i < report->count; i++)
		json_array_append_new(findings, order_finding_json(&report->findings[i]));
	for (size_t i = 0; i < report->gaps.count; i++)
		json_array_append_new(notes, json_text(report->gaps.items[i]));
	return must(json_pack("{sb so so so so}", "checked", report->checked, "certain",
			      json_unsigned(report->certain), "possible",
			      json_unsigned(report->count - report->certain), "findings", findings,
			      "notes", notes));
}
