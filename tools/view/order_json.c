#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/order.h"

static json_t *party_json(const struct order_participant *party)
{
	if (!party->command)
		return json_null();
	return json_pack("{so ss so so so so so so so so sb}", "command",
			 json_unsigned(party->command), "kind", command_kind_names[party->kind],
			 "call", json_text(party->call), "queue", json_unsigned(party->queue),
			 "thread", json_unsigned(party->thread), "launch",
			 json_index(party->launch), "kernel", json_text(party->kernel), "arg",
			 json_index(party->arg), "name", json_text(party->arg_name), "after_launch",
			 json_index(party->after_launch), "writes", party->writes);
}

json_t *order_finding_json(const struct order_finding *finding)
{
	SCOPED_ARENA(arena);

	return must(json_pack(
		"{ss sb ss? so so so so so so}", "kind", order_kind_names[finding->kind], "certain",
		!finding->doubt, "doubt", finding->doubt ? order_doubt_names[finding->doubt] : NULL,
		"first", party_json(&finding->first), "second", party_json(&finding->second),
		"memory", json_unsigned(finding->memory), "offset", json_unsigned(finding->offset),
		"count", json_unsigned(finding->count), "text",
		json_text(order_finding_text(finding, &arena))));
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
