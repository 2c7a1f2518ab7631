#include "replay/sequence/result/replay_info.h"

#include "replay/sequence/field_tables.h"

void replay_info_add_launch(struct replay_info *info, const struct launch_result *result)
{
	if (!info->recorded)
		info->recorded = result->recorded;
	if (result->printed)
		info->printing_launches++;
}

static const char *other_device(const struct catalog *catalog, const struct device *recorded,
				struct arena *arena)
{
	for (size_t i = 0; i < catalog->count; i++)
		if (!device_is_same(&catalog->targets[i].device, recorded))
			return catalog_short_name(catalog, &catalog->targets[i], arena);
	return NULL;
}

void replay_info_finish(struct replay_info *info, const struct reader *reader,
			const struct replayer *replayer, const struct catalog *catalog,
			struct arena *arena)
{
	const struct run *run = reader_run(reader);

	info->command_line = run->command_line;
	info->incomplete = run_incomplete_reason(run);
	info->is_light = run->mode == MODE_LIGHT;
	info->launches_held = run->launch_count;
	info->launches_made = run->launches_made;
	info->other_device = other_device(catalog, info->recorded, arena);
	info->has_globals = replayer_has_globals(replayer);
	info->took_recorded_results = replayer_took_recorded_results(replayer);
	info->notes = *replayer_notes(replayer);
	for (const struct recipe *at = replayer_recipes(replayer); at; at = map_next(at)) {
		const struct job_outcome *outcome = builder_outcome(replayer_builder(replayer), at);

		*APPEND(arena, info->builds, info->build_count) = (struct build_info){
			.build = at->recorded->id,
			.program = at->recorded->program,
			.step = at->step,
			.form = at->form,
			.flags = at->options,
			.recorded_flags = at->recorded_options,
			.was_tried = outcome != NULL,
			.log = outcome ? outcome->log : NULL,
		};
	}
}

static void merge_field(const struct report_field *field, struct replay_info *info,
			const struct replay_info *next)
{
	void *item = (char *)info + field->offset;
	const void *next_item = (const char *)next + field->offset;

	if (field_is_empty(field, info))
		memcpy(item, next_item, field->item_size);
	else if (field->kind == ITEM_UNSIGNED && !field->same_in_all_shards && !field->limit)
		field_store(field, item, field_load(field, item) + field_load(field, next_item));
	else if (field->kind == ITEM_DOUBLE)
		*(double *)item = MAX(*(double *)item, *(const double *)next_item);
}

static void merge_build(struct replay_info *info, const struct build_info *build,
			struct arena *arena)
{
	for (size_t i = 0; i < info->build_count; i++) {
		if (info->builds[i].build != build->build)
			continue;
		if (!info->builds[i].was_tried)
			info->builds[i] = *build;
		return;
	}
	*APPEND(arena, info->builds, info->build_count) = *build;
}

void replay_info_merge(struct replay_info *info, const struct replay_info *next,
		       struct arena *arena)
{
	for (const struct report_field *field = replay_info_fields.fields; field->name; field++)
		if (field->form == FIELD_SINGLE && field->kind != ITEM_STRUCT)
			merge_field(field, info, next);
	for (size_t i = 0; i < next->build_count; i++)
		merge_build(info, &next->builds[i], arena);
	for (size_t i = 0; i < next->notes.count; i++)
		notes_add_static(&info->notes, next->notes.items[i]);
}
