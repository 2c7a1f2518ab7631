#include "replay/sequence/lookahead.h"

static struct upcoming_command *item_at(struct lookahead *lookahead, size_t index)
{
	return &lookahead->items[(lookahead->first + index) % LOOKAHEAD_SIZE];
}

static int read_command(struct lookahead *lookahead, struct upcoming_command *item,
			uint64_t *position, struct error *err)
{
	struct command *command = &item->command;
	int found;

	if (lookahead->takes_all) {
		found = reader_next_id(lookahead->reader, RECORD_COMMAND, position, err);
		if (found > 0 &&
		    reader_command(lookahead->reader, *position, command, &item->arena, err) < 0)
			return -1;
		return found;
	}
	found = reader_next_launch(lookahead->reader,
				   selection_next_launch(lookahead->selection, *position), command,
				   &item->arena, err);
	*position = (uint64_t)command->launch.number + 1;
	return found;
}

static int read_item(struct lookahead *lookahead, struct upcoming_command *item, struct error *err)
{
	const struct launch *launch = &item->command.launch;
	uint64_t position = lookahead->position;

	arena_free(&item->arena);
	*item = (struct upcoming_command){0};

	int found = read_command(lookahead, item, &position, err);
	if (found <= 0)
		return found;
	if (item->command.kind == COMMAND_LAUNCH) {
		item->kernel = reader_kernel(lookahead->reader, launch->kernel, err);
		if (!item->kernel)
			return -1;
		item->is_selected =
			selection_has_launch(lookahead->selection, (uint64_t)launch->number) &&
			selection_has_kernel(lookahead->selection, item->kernel->name);
	}
	lookahead->position = position;
	return 1;
}

static int read_ahead(struct lookahead *lookahead, struct error *err)
{
	struct upcoming_command *item = item_at(lookahead, lookahead->count);
	int found;

	do
		found = read_item(lookahead, item, err);
	while (found > 0 && !lookahead->takes_all && !item->is_selected);
	if (found > 0)
		lookahead->count++;
	return found;
}

int lookahead_take(struct lookahead *lookahead, struct upcoming_command **taken, struct error *err)
{
	int found = lookahead->count ? 1 : read_ahead(lookahead, err);

	if (found <= 0)
		return found;
	*taken = item_at(lookahead, 0);
	lookahead->first++;
	lookahead->count--;
	return 1;
}

struct upcoming_command *lookahead_peek(struct lookahead *lookahead, size_t index)
{
	struct error ignored;

	while (index >= lookahead->count)
		if (lookahead->count == LOOKAHEAD_SIZE - 1 || read_ahead(lookahead, &ignored) <= 0)
			return NULL;
	return item_at(lookahead, index);
}

void lookahead_free(struct lookahead *lookahead)
{
	for (size_t i = 0; i < LOOKAHEAD_SIZE; i++)
		arena_free(&lookahead->items[i].arena);
}
