/*
 * Goes backwards through the commands, and keeps for each memory object the bytes whose origin is
 * still sought. A command that writes any of those is upstream, and what it reads is sought in
 * turn. Bytes that it overwrites are sought no further, so a pool's earlier users stay unrelated.
 */
#include "analysis/explain/observe/upstream.h"

/* A selection is searched linearly, so only the nearest runs of consecutive launches are kept. */
#define MAX_RANGES 1024

/* Empty if `from` is not below `to`. */
struct span {
	uint64_t from, to;
};

struct upstream_search {
	struct upstream *upstream;
	struct explainer *explainer;
	/* The struct span that is sought in each memory; and the set of digests of uploads. */
	struct map sought, uploads;
};

/* What a command does with one of its accesses. */
struct usage {
	bool reads, writes, overwrites;
};

bool command_changes(const struct command *command, const struct access *access)
{
	if (command->kind == COMMAND_LAUNCH)
		return !content_equal(&access->before, &access->after);
	return access->mode != ACCESS_READ;
}

static struct span span_of(const struct region *region)
{
	uint64_t last_row = (MAX(region->depth, 1) - 1) * region->slice_pitch +
			    (MAX(region->height, 1) - 1) * region->row_pitch;

	return (struct span){region->offset, region->offset + last_row + region->width};
}

static bool has_item_per_element(const struct launch *launch, const struct type *type,
				 uint64_t size)
{
	double items = 1;

	for (uint64_t i = 0; i < launch->dimensions; i++)
		items *= (double)launch->global[i];
	return type && items * (double)type->size >= (double)size;
}

/*
 * A pure output counts as written even if its bytes are unchanged, since that may be the fault. If
 * they have changed, and there is a work-item for each element, it counts as overwritten.
 */
static struct usage launch_usage(struct explainer *explainer, const struct command *command,
				 size_t index)
{
	struct error ignored;
	const struct signature *signature =
		types_signature(runner_types(explainer->runner), command, &ignored);
	const struct access *access = &command->accesses[index];
	bool has_changed = command_changes(command, access), is_output = false;
	struct usage usage = {.writes = has_changed};

	for (size_t i = 0; signature && i < command->argument_count; i++) {
		const struct parameter_type *parameter = &signature->parameters[i];

		if (!command->arguments[i].memory || command->arguments[i].access != index)
			continue;
		usage.reads |= !parameter->never_read;
		if (!parameter->never_read || parameter->is_const)
			continue;
		is_output = usage.writes = true;
		usage.overwrites =
			has_changed && has_item_per_element(&command->launch, parameter->type,
							    access->region.width);
	}
	usage.reads |= !is_output;
	return usage;
}

static struct usage usage_of(struct explainer *explainer, const struct command *command,
			     size_t index)
{
	const struct access *access = &command->accesses[index];
	struct span span = span_of(&access->region);

	if (command->kind == COMMAND_LAUNCH)
		return launch_usage(explainer, command, index);
	return (struct usage){
		.reads = access->mode != ACCESS_WRITE,
		.writes = command_changes(command, access),
		/* Through a mapping, the host may have changed only some of the bytes. */
		.overwrites = access->mode == ACCESS_WRITE && command->kind != COMMAND_UNMAP &&
			      span.to - span.from == region_bytes(&access->region),
	};
}

/* Returns whether the command writes bytes that are sought. */
static bool settle_writes(struct upstream_search *search, const struct command *command)
{
	bool has_written = false;

	for (size_t i = 0; i < command->access_count; i++) {
		struct span *sought = MAP_FIND(&search->sought, command->accesses[i].memory);
		struct span own = span_of(&command->accesses[i].region);

		if (!sought || MAX(own.from, sought->from) >= MIN(own.to, sought->to))
			continue;

		struct usage usage = usage_of(search->explainer, command, i);
		has_written |= usage.writes;
		if (!usage.overwrites || command->state == STATE_FAILED)
			continue;
		if (own.from <= sought->from)
			sought->from = own.to;
		else if (own.to >= sought->to)
			sought->to = own.from;
	}
	return has_written;
}

/* The host may carry results from one buffer to another. */
static bool is_uploaded_again(const struct upstream_search *search, const struct command *command)
{
	return (command->kind == COMMAND_READ || command->kind == COMMAND_MAP) &&
	       command->access_count && content_known(&command->accesses->after) &&
	       MAP_FIND(&search->uploads, command->accesses->after.digest);
}

static void add_command(struct upstream_search *search, const struct command *command)
{
	MAP_MARK(&search->upstream->commands, command->id);
	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];

		if (command->kind == COMMAND_WRITE || command->kind == COMMAND_CREATE ||
		    command->kind == COMMAND_UNMAP)
			MAP_MARK(&search->uploads, access->after.digest);
		if (!usage_of(search->explainer, command, i).reads)
			continue;

		struct span *sought = MAP_GET(&search->sought, access->memory, struct span);
		struct span own = span_of(&access->region);
		if (sought->from < sought->to)
			own = (struct span){MIN(own.from, sought->from), MAX(own.to, sought->to)};
		*sought = own;
		MAP_MARK(&search->upstream->memories, access->memory);
	}
}

static void add_launch(struct upstream_search *search, const struct launch *launch)
{
	const struct selection *given = search->explainer->settings.selection;
	struct upstream *upstream = search->upstream;
	struct selection *own = &upstream->unselected;
	uint64_t number = (uint64_t)launch->number;
	struct error ignored;
	const struct kernel *kernel =
		reader_kernel(search->explainer->reader, launch->kernel, &ignored);

	if (!kernel ||
	    (selection_has_launch(given, number) && selection_has_kernel(given, kernel->name)))
		return;
	upstream->unselected_count++;
	if (own->range_count && own->ranges[own->range_count - 1].first == number + 1)
		own->ranges[own->range_count - 1].first = number;
	else
		*APPEND(&upstream->commands.arena, own->ranges, own->range_count) =
			(struct launch_range){number, number};
}

/* Returns false if the search must end. */
static bool visit_command(struct upstream_search *search, uint64_t id)
{
	SCOPED_ARENA(arena);
	struct command command;
	struct error ignored;

	if (!explainer_can_continue(search->explainer) ||
	    search->upstream->unselected.range_count == MAX_RANGES ||
	    reader_command(search->explainer->reader, id, &command, &arena, &ignored) < 0)
		return false;
	if (!settle_writes(search, &command) && !is_uploaded_again(search, &command))
		return true;
	add_command(search, &command);
	if (command.kind == COMMAND_LAUNCH)
		add_launch(search, &command.launch);
	return true;
}

void upstream_find(struct upstream *upstream, struct explainer *explainer, uint64_t launch)
{
	SCOPED_ARENA(arena);
	struct upstream_search search = {upstream, .explainer = explainer};
	struct command command;
	uint64_t *earlier = NULL;
	size_t count = 0;
	struct error ignored;

	*upstream = (struct upstream){.launch = launch};
	if (!explainer_read_launch(explainer, launch, &command, &arena))
		return;
	for (uint64_t id = 0;
	     reader_next_id(explainer->reader, RECORD_COMMAND, &id, &ignored) > 0 &&
	     id < command.id && explainer_can_continue(explainer);)
		*APPEND(&arena, earlier, count) = id;
	add_command(&search, &command);
	while (count && visit_command(&search, earlier[count - 1]))
		count--;
	/* A selection without ranges would have every launch. */
	if (!upstream->unselected_count)
		*APPEND(&upstream->commands.arena, upstream->unselected.ranges,
			upstream->unselected.range_count) =
			(struct launch_range){INT64_MAX, INT64_MAX};
	upstream->is_partial = count || !explainer_can_continue(explainer);
	map_free(&search.sought);
	map_free(&search.uploads);
}

void upstream_free(struct upstream *upstream)
{
	map_free(&upstream->commands);
	map_free(&upstream->memories);
}

bool upstream_is_writable_by(const struct upstream *upstream, struct explainer *explainer,
			     const struct command *refused)
{
	struct error ignored;
	const struct signature *signature =
		types_signature(runner_types(explainer->runner), refused, &ignored);

	for (size_t i = 0; i < refused->argument_count; i++) {
		const struct argument *argument = &refused->arguments[i];

		if (argument->memory && argument->access < refused->access_count &&
		    !(signature && signature->parameters[i].is_const) &&
		    MAP_FIND(&upstream->memories, refused->accesses[argument->access].memory))
			return true;
	}
	return false;
}
