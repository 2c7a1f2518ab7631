#include "replay/sequence/result/replay_info.h"

static const char *other_device(const struct catalog *catalog, const struct device *recorded,
				struct arena *arena)
{
	for (size_t i = 0; i < catalog->count; i++)
		if (!device_is_same(&catalog->targets[i].device, recorded))
			return catalog_short_name(catalog, &catalog->targets[i], arena);
	return NULL;
}

struct replay_info replay_info_gather(const struct reader *reader, const struct replayer *replayer,
				      const struct catalog *catalog, const struct device *recorded,
				      struct arena *arena)
{
	const struct run *run = reader_run(reader);
	struct replay_info info = {
		.command_line = run->command_line,
		.incomplete = run_incomplete_reason(run),
		.is_light = run->mode == MODE_LIGHT,
		.launches_held = run->launch_count,
		.launches_made = run->launches_made,
		.other_device = other_device(catalog, recorded, arena),
		.has_globals = replayer_has_globals(replayer),
		.took_recorded_results = replayer_took_recorded_results(replayer),
		.notes = *replayer_notes(replayer),
	};

	for (const struct recipe *at = replayer_recipes(replayer); at; at = at->hh.next) {
		const struct job_outcome *outcome = builder_outcome(replayer_builder(replayer), at);

		*APPEND(arena, info.programs, info.program_count) =
			(struct build_info){at->recorded->id, at->recorded->program,
					    at->step,	      at->form,
					    at->options,      at->recorded_options,
					    outcome != NULL,  outcome ? outcome->log : NULL};
	}
	return info;
}

static void merge_build(struct replay_info *info, const struct build_info *program,
			struct arena *arena)
{
	for (size_t i = 0; i < info->program_count; i++) {
		if (info->programs[i].build != program->build)
			continue;
		if (!info->programs[i].was_tried)
			info->programs[i] = *program;
		return;
	}
	*APPEND(arena, info->programs, info->program_count) = *program;
}

void replay_info_merge(struct replay_info *info, const struct replay_info *later,
		       struct arena *arena)
{
	if (!info->launches_held) {
		*info = *later;
		info->programs = NULL;
		info->program_count = 0;
	}
	info->has_globals |= later->has_globals;
	for (size_t i = 0; i < later->program_count; i++)
		merge_build(info, &later->programs[i], arena);
	for (size_t i = 0; i < later->notes.count; i++)
		notes_add_static(&info->notes, later->notes.items[i]);
}
