#include "analysis/explain/observe/bounds/relaid_launch.h"

/* Other buffers may be too small as well, by up to this factor; guard zones make up for that. */
#define MAX_SHORTFALL 4
#define MAX_GUARD MIB(32)

bool argument_is_value(const struct launch_analysis *analysis, size_t index)
{
	return analysis->launch->command.arguments[index].kind == ARG_VALUE;
}

/* `data` is NULL unless the argument is a value, or a buffer that shares no bytes with another. */
static struct bytes data_of(const struct launch_analysis *analysis, size_t index)
{
	const struct command *command = &analysis->launch->command;
	const struct argument *argument = &command->arguments[index];

	if (argument_is_value(analysis, index) &&
	    !analysis->signature->parameters[index].is_pointer)
		return argument->value;
	if (!argument->memory || argument->kind == ARG_IMAGE)
		return (struct bytes){0};
	for (size_t i = 0; i < command->argument_count; i++)
		if (i != index && command->arguments[i].memory &&
		    command->arguments[i].access == argument->access)
			return (struct bytes){0};

	struct bytes input = analysis->launch->inputs[argument->access];
	return argument->offset || input.size != argument->size ? (struct bytes){0} : input;
}

struct layout_guesses argument_layout_guesses(const struct launch_analysis *analysis, size_t index)
{
	const struct parameter_type *parameter = &analysis->signature->parameters[index];
	const struct type *type = parameter->type;

	if (parameter->cast_to && (!type || type->size == 1))
		type = parameter->cast_to;
	else if (parameter->cast_to || parameter->reinterpreted)
		type = NULL;
	if (!type || !data_of(analysis, index).data)
		return (struct layout_guesses){0};
	return layout_guesses_for(type, analysis->scratch);
}

struct relaid_argument relaid_argument_as(const struct launch_analysis *analysis, size_t index,
					  const struct layout_guess *guess)
{
	struct bytes data = data_of(analysis, index);

	return (struct relaid_argument){index, *guess, data, data.size / guess->host->size};
}

uint64_t relaid_whole_size(const struct launch_analysis *analysis,
			   const struct relaid_argument *relaid)
{
	uint64_t element = relaid->guess.device->size;

	return argument_is_value(analysis, relaid->index)
		       ? element
		       : MAX(relaid->count * element, relaid->data.size);
}

struct relaid_launch relaid_launch_new(const struct launch_analysis *analysis, struct arena *arena)
{
	const struct command *command = &analysis->launch->command;
	struct relaid_launch launch = {
		analysis,
		must(arena_alloc(arena, command->access_count, sizeof(struct bytes))),
		must(arena_copy(arena, command->arguments,
				command->argument_count * sizeof(struct argument))),
		.arena = arena,
	};
	uint64_t guard = GUARD_ZONE;

	for (size_t i = 0; i < command->access_count; i++)
		while (guard < MIN(MAX_SHORTFALL * analysis->launch->inputs[i].size, MAX_GUARD))
			guard *= 2;
	launch.variation = (struct variation){
		.inputs = launch.inputs,
		.arguments = launch.arguments,
		.guard = guard,
		.guard_patterns = must(arena_alloc(arena, command->access_count, sizeof(uint32_t))),
	};
	return launch;
}

void relaid_launch_set(struct relaid_launch *launch, const struct relaid_argument *relaid,
		       uint64_t size)
{
	struct argument *argument = &launch->arguments[relaid->index];
	uint8_t *converted = must(arena_alloc(launch->arena, size, 1));
	uint64_t count = MIN(relaid->count, size / relaid->guess.device->size);
	uint64_t end = count * relaid->guess.device->size;

	layout_convert(&relaid->guess, relaid->data.data, converted, count);
	if (count == relaid->count && end < MIN(size, relaid->data.size))
		memcpy(converted + end, (const uint8_t *)relaid->data.data + end,
		       MIN(size, relaid->data.size) - end);
	argument->size = size;
	if (argument->kind == ARG_VALUE)
		argument->value = (struct bytes){converted, size};
	else
		launch->inputs[argument->access] = (struct bytes){converted, size};
}

static bool is_same_mistake(const struct layout_guess *a, const struct layout_guess *b)
{
	return a->layout == b->layout && a->device_number == b->device_number &&
	       a->host_number == b->host_number &&
	       (a->layout != HOST_PADDED || a->device->kind == b->device->kind);
}

bool relaid_launch_follow(struct relaid_launch *launch, const struct relaid_argument *model)
{
	const struct launch_analysis *analysis = launch->analysis;
	bool has_any = false;

	for (size_t i = 0; i < analysis->launch->command.argument_count; i++) {
		if (i == model->index || argument_is_value(analysis, i))
			continue;

		struct layout_guesses guesses = argument_layout_guesses(analysis, i);
		for (size_t j = 0; j < guesses.count; j++) {
			struct relaid_argument other =
				relaid_argument_as(analysis, i, &guesses.items[j]);

			if (!is_same_mistake(&other.guess, &model->guess) ||
			    other.data.size % other.guess.host->size ||
			    layout_fits_data(&other.guess, other.data.data, other.count) ==
				    ANSWER_NO)
				continue;
			relaid_launch_set(launch, &other, relaid_whole_size(analysis, &other));
			has_any = true;
		}
	}
	return has_any;
}
