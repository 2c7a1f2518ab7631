#include "replay/sequence/agenda.h"

static struct appointment *item_at(struct agenda *agenda, size_t index)
{
	return &agenda->items[(agenda->first + index) % AGENDA_SIZE];
}

static int read_command(struct agenda *agenda, struct appointment *item, uint64_t *position,
			struct error *err)
{
	struct command *command = &item->command;
	int found;

	if (agenda->takes_all) {
		found = reader_next_id(agenda->reader, RECORD_COMMAND, position, err);
		if (found > 0 &&
		    reader_command(agenda->reader, *position, command, &item->arena, err) < 0)
			return -1;
		return found;
	}
	found = reader_next_launch(agenda->reader,
				   selection_next_launch(agenda->selection, *position), command,
				   &item->arena, err);
	*position = (uint64_t)command->launch.number + 1;
	return found;
}

static int read_item(struct agenda *agenda, struct appointment *item, struct error *err)
{
	const struct launch *launch = &item->command.launch;
	uint64_t position = agenda->position;

	arena_free(&item->arena);
	*item = (struct appointment){0};

	int found = read_command(agenda, item, &position, err);
	if (found <= 0)
		return found;
	if (item->command.kind == COMMAND_LAUNCH) {
		if (!(item->kernel = reader_kernel(agenda->reader, launch->kernel, err)))
			return -1;
		item->is_selected =
			selection_has_launch(agenda->selection, (uint64_t)launch->number) &&
			selection_has_kernel(agenda->selection, item->kernel->name);
	}
	agenda->position = position;
	return 1;
}

static int extend(struct agenda *agenda, struct error *err)
{
	struct appointment *item = item_at(agenda, agenda->count);
	int found;

	do
		found = read_item(agenda, item, err);
	while (found > 0 && !agenda->takes_all && !item->is_selected);
	agenda->count += found > 0;
	return found;
}

int agenda_take(struct agenda *agenda, struct appointment **taken, struct error *err)
{
	int found = agenda->count ? 1 : extend(agenda, err);

	if (found <= 0)
		return found;
	*taken = item_at(agenda, 0);
	agenda->first++;
	agenda->count--;
	return 1;
}

struct appointment *agenda_peek(struct agenda *agenda, size_t index)
{
	struct error ignored;

	while (index >= agenda->count)
		if (agenda->count == AGENDA_SIZE - 1 || extend(agenda, &ignored) <= 0)
			return NULL;
	return item_at(agenda, index);
}

void agenda_free(struct agenda *agenda)
{
	for (size_t i = 0; i < AGENDA_SIZE; i++)
		arena_free(&agenda->items[i].arena);
}
