/* The report of `audit` as JSON. docs/audit.md lists the keys. */
#include "lib/program/flag_meaning.h"
#include "lib/util/util.h"
#include "tools/audit/report.h"
#include "tools/json.h"

static json_t *ids_json(const uint64_t *ids, size_t count)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < count; i++)
		json_append(list, json_unsigned(ids[i]));
	return list;
}

static json_t *flags_json(const struct flags *flags)
{
	SCOPED_ARENA(arena);

	return json_text(must(flags_join(flags, &arena)));
}

static json_t *with_modifier(json_t *object, struct modifier by)
{
	json_set(must(object), "by", json_text(by.name));
	json_set(object, "level", json_string(modifier_level_names[by.level]));
	return object;
}

static json_t *changes_json(const struct flag_changes *changes)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < changes->count; i++) {
		const struct flag_change *change = &changes->items[i];
		const struct flag_meaning *meaning = flag_meaning(&change->flag);

		json_append(list,
			    with_modifier(json_pack("{so ss ss sb sb}", "flag",
						    json_text(change->flag.text), "effect",
						    flag_effect_names[meaning->effect], "meaning",
						    meaning->text, "ignored", change->is_ignored,
						    "moved", change->is_moved),
					  change->by));
	}
	return list;
}

static json_t *source_json(struct modifier by, const struct text_diff *diff,
			   const char *replaced_by)
{
	if (!by.name)
		return json_null();
	return with_modifier(json_pack("{so so so so}", "added", json_unsigned(diff->added),
				       "removed", json_unsigned(diff->removed), "diff",
				       diff->first_line
					       ? json_text_sized(diff->hunks.data, diff->hunks.size)
					       : json_null(),
				       "replaced_by", json_text(replaced_by)),
			     by);
}

static json_t *pair_json(const struct build_pair *pair)
{
	if (!pair->base)
		return json_null();
	return must(json_pack(
		"{so sb so so so so so}", "builds", ids_json(pair->base->ids, pair->base->count),
		"differs", build_pair_differs(pair), "effective",
		flags_json(&pair->base->flag_history.effective), "added",
		changes_json(&pair->added), "removed", changes_json(&pair->dropped), "source",
		source_json(pair->source_by, &pair->source_diff, pair->own->replaced_by),
		"changed_files", json_texts(pair->changed_files, pair->changed_file_count)));
}

static json_t *group_json(const struct audited_build *group, const struct build_pair *pair)
{
	const struct build *build = group->build;
	const struct flag_history *flag_history = &group->flag_history;
	json_t *object = must(json_pack(
		"{so so so ss ss sI so so so so so sb so}", "builds",
		ids_json(group->ids, group->count), "program", json_unsigned(build->program),
		"device", json_unsigned(build->device), "step", build_step_names[build->step],
		"form", build_form_names[build->form], "status", (json_int_t)build->status,
		"kernels", json_texts(group->kernels, group->kernel_count), "requested",
		flags_json(&flag_history->requested), "effective",
		flags_json(&flag_history->effective), "injected",
		changes_json(&flag_history->injected), "removed",
		changes_json(&flag_history->removed), "source_changed",
		group->source_by.name != NULL, "source",
		source_json(group->source_by, &group->source_diff, group->replaced_by)));

	if (pair)
		json_set(object, "baseline", pair_json(pair));
	return object;
}

static json_t *queues_json(const struct audit *audit)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < audit->queue_change_count; i++) {
		const struct queue_change *change = &audit->queue_changes[i];

		json_append(list,
			    with_modifier(json_pack("{so ss sb ss}", "queues",
						    ids_json(change->ids, change->count),
						    "property", change->property, "added",
						    change->added, "meaning", change->meaning),
					  change->by));
	}
	return list;
}

static json_t *settings_json(const struct audit *audit)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < audit->setting_count; i++)
		json_append(list,
			    json_pack("{so so ss}", "name", json_text(audit->settings[i].name),
				      "value", json_text(audit->settings[i].value), "meaning",
				      audit->settings[i].meaning));
	return list;
}

/* The members that both a run and its baseline have. */
static json_t *coverage_json(const struct audit *audit)
{
	json_t *levels = must(json_object());

	for (enum modifier_level level = 0; level < LEVEL_COUNT; level++)
		json_set(levels, modifier_level_names[level],
			 json_pack("{sb so}", "observed", audit->levels[level].observed, "text",
				   json_text(audit->levels[level].text)));
	return must(json_pack("{so sb sb so so so}", "file", json_text(audit->path), "changed",
			      audit_found_changes(audit), "complete", audit_is_complete(audit),
			      "incomplete", json_text(run_incomplete_reason(&audit->run)), "levels",
			      levels, "opaque_binaries", json_unsigned(audit->opaque_binaries)));
}

static json_t *baseline_json(const struct baseline *baseline)
{
	json_t *object = coverage_json(baseline->base);
	json_t *unpaired = must(json_array()), *mismatches = must(json_array());

	for (size_t i = 0; i < baseline->unpaired_count; i++)
		json_append(unpaired, group_json(baseline->unpaired[i], NULL));
	for (size_t i = 0; i < baseline->mismatch_count; i++) {
		const struct baseline_mismatch *at = &baseline->mismatches[i];

		json_append(mismatches,
			    json_pack("{so so so so}", "subject", json_text(at->subject), "value",
				      json_text(at->own), "baseline", json_text(at->base),
				      "meaning", json_text(at->meaning)));
	}
	json_set(object, "differs", json_boolean(baseline_differs(baseline)));
	json_set(object, "unpaired", unpaired);
	json_set(object, "differences", mismatches);
	return object;
}

json_t *audit_json(const struct audit *audit, const struct baseline *baseline)
{
	json_t *object = coverage_json(audit), *builds = must(json_array());

	for (size_t i = 0; i < audit->build_count; i++)
		json_append(builds,
			    group_json(&audit->builds[i], baseline ? &baseline->pairs[i] : NULL));
	json_set(object, "builds", builds);
	json_set(object, "queues", queues_json(audit));
	json_set(object, "settings", settings_json(audit));
	if (baseline)
		json_set(object, "baseline", baseline_json(baseline));
	return object;
}
