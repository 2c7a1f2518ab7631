#include "replay/sequence/result/facts.h"

static const char *other_device(const struct catalog *catalog, const struct device *recorded,
				struct arena *arena)
{
	for (size_t i = 0; i < catalog->count; i++)
		if (!device_is_same(&catalog->targets[i].device, recorded))
			return catalog_short_name(catalog, &catalog->targets[i], arena);
	return NULL;
}

struct facts facts_gather(const struct reader *reader, const struct replayer *replayer,
			  const struct catalog *catalog, const struct device *recorded,
			  struct arena *arena)
{
	const struct run *run = reader_run(reader);
	struct facts facts = {
		.command_line = run->command_line,
		.incomplete = run_incompleteness(run),
		.is_light = run->mode == MODE_LIGHT,
		.launches_held = run->launch_count,
		.launches_made = run->launches_made,
		.other_device = other_device(catalog, recorded, arena),
		.has_globals = replayer_has_globals(replayer),
		.has_stand_in = replayer_has_stand_in(replayer),
		.notes = *replayer_notes(replayer),
	};

	for (const struct recipe *at = replayer_recipes(replayer); at; at = at->hh.next) {
		const struct outcome *outcome = builder_outcome(replayer_builder(replayer), at);

		*APPEND(arena, facts.programs, facts.program_count) =
			(struct program_fact){at->recorded->id, at->recorded->program,
					      at->step,		at->form,
					      at->options,	at->recorded_options,
					      outcome != NULL,	outcome ? outcome->log : NULL};
	}
	return facts;
}

static void merge_program(struct facts *facts, const struct program_fact *program,
			  struct arena *arena)
{
	for (size_t i = 0; i < facts->program_count; i++) {
		if (facts->programs[i].build != program->build)
			continue;
		if (!facts->programs[i].was_tried)
			facts->programs[i] = *program;
		return;
	}
	*APPEND(arena, facts->programs, facts->program_count) = *program;
}

void facts_merge(struct facts *facts, const struct facts *later, struct arena *arena)
{
	if (!facts->launches_held) {
		*facts = *later;
		facts->programs = NULL;
		facts->program_count = 0;
	}
	facts->has_globals |= later->has_globals;
	for (size_t i = 0; i < later->program_count; i++)
		merge_program(facts, &later->programs[i], arena);
	for (size_t i = 0; i < later->notes.count; i++)
		notes_borrow(&facts->notes, later->notes.items[i]);
}
