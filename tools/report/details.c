#include "tools/report/details.h"

#include "lib/util/util.h"
#include "tools/report/embedded_json.h"
#include "tools/report/heatmap_json.h"
#include "tools/view/difference.h"
#include "tools/view/field.h"
#include "tools/view/report_fields.h"

/* For one launch, without its heatmaps. */
#define MAX_DETAILS_SIZE KIB(96)
#define MAX_PRINTED_SIZE KIB(8)
/* So many launches get their heatmaps before the later ones get anything. */
#define MAPS_FIRST 3

/* By name, the label and the text of each labelled field that is not empty. */
static json_t *labelled_json(const struct field_table *table, const void *record)
{
	SCOPED_ARENA(arena);
	json_t *object = must(json_object());

	for (const struct report_field *field = table->fields; field->name; field++) {
		const char *text = labelled_value(field, record, &arena);

		if (text)
			json_set(object, field->name,
				 json_pack("{ss so}", "label", field->label, "text",
					   json_text(text)));
	}
	return object;
}

json_t *details_json(const struct launch_result *result, const struct heatmap_set *heatmaps)
{
	SCOPED_ARENA(arena);
	json_t *differences = differences_json(&result->judgement), *maps = must(json_array());

	for (size_t i = 0; i < result->judgement.count; i++)
		json_set(json_array_get(differences, i), "labelled",
			 labelled_json(&comparison_fields,
				       &result->judgement.differences[i].comparison));
	for (size_t i = 0; i < MIN(result->judgement.count, MAX_HEATMAPS); i++) {
		const struct heatmap *heatmap = &heatmaps->items[i];

		json_append(maps, heatmap->cells ? heatmap_json(heatmap) : json_null());
		json_set(json_array_get(differences, i), "worst_values",
			 worst_values_json(heatmap));
	}

	json_t *details = must(json_pack(
		"{sI so ss so so so so s[]}", "launch", (json_int_t)result->command.launch.number,
		"kernel", json_text(result->kernel->name), "verdict",
		verdict_names[result->verdict], "reason", json_text(result->reason), "log",
		json_text(result->log), "differences", differences, "maps", maps, "facts"));
	json_set(details, "labelled", labelled_json(&launch_result_fields, result));
	if (result->printed)
		json_set(details, "printed",
			 json_text_sized(result->printed,
					 strnlen(result->printed, MAX_PRINTED_SIZE)));
	details_add_fact(details, "Range", geometry_text(&heatmaps->launch->launch, &arena));
	return details;
}

void details_add_fact(json_t *details, const char *label, const char *text)
{
	json_append(json_object_get(details, "facts"),
		    json_pack("{ss so}", "label", label, "text", json_text(text)));
}

static bool reserve_room(size_t *room, const json_t *value)
{
	size_t size = embedded_json_size(value) + 1;

	if (size > *room)
		return false;
	*room -= size;
	return true;
}

static void add_maps(json_t *kept, json_t *whole, size_t *room)
{
	json_t *maps = json_object_get(whole, "maps");

	if (json_is_null(json_object_get(kept, "maps")) && reserve_room(room, maps))
		json_set(kept, "maps", json_incref(maps));
}

json_t *details_cut_to_size(json_t *list, size_t room, bool *is_cut)
{
	json_t *kept = must(json_array());

	for (size_t i = 0; i < json_array_size(list); i++) {
		json_t *whole = json_array_get(list, i), *bare = must(json_copy(whole));

		json_set(bare, "maps", json_null());
		bare = json_cut_to_size(bare, MAX_DETAILS_SIZE, is_cut);
		if (!reserve_room(&room, bare)) {
			json_decref(bare);
			*is_cut = true;
			break;
		}
		json_append(kept, bare);
		if (i < MAPS_FIRST)
			add_maps(bare, whole, &room);
	}
	for (size_t i = 0; i < json_array_size(kept); i++)
		add_maps(json_array_get(kept, i), json_array_get(list, i), &room);
	json_decref(list);
	return kept;
}
