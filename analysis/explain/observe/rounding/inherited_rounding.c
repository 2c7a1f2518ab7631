/*
 * A file of --expect is usually computed from end to end in double, whereas the launch starts from
 * floats that earlier launches, or the host's conversion, have already rounded. This finds the
 * arguments that hold such floats and where each came from. It then measures the reach of rounding
 * again, while it moves those floats by as much as they may be off.
 */
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/upstream.h"
#include "lib/clc/types/value.h"

/* How far back the launch that wrote an input is sought. */
#define MAX_COMMANDS_BACK 10000
/* The error of a computed float, in epsilons of itself or of its argument's typical value. */
#define COMPUTED_ERROR 4

/* The numbers that one argument gives the kernel. */
struct input {
	size_t argument;
	const struct type *type;
	struct bytes bytes;
	bool is_computed, is_rounded;
	/* For the geometric mean of the floats' magnitudes, which a few markers hardly change. */
	double log_sum;
	uint64_t floats;
};

struct input_list {
	struct input_mover mover;
	const struct prepared_launch *launch;
	struct input *items;
	size_t count;
};

struct move {
	const struct input *input;
	uint8_t *bytes;
	unsigned execution;
	unsigned short random_state[3];
};

static int fraction_bits(const struct type *leaf)
{
	return __builtin_ctzll(value_smallest_normal(leaf));
}

static bool is_whole_below(double number, int bits)
{
	return number == trunc(number) && fabs(number) < ldexp(1, bits);
}

/* A float was hardly rounded if the last third of its digits are 0, or if it is a plain integer. */
static void survey_run(void *context, const struct value_run *run)
{
	struct input *input = context;
	const struct type *leaf = run->leaf;

	for (uint64_t i = 0; leaf->kind == TYPE_FLOAT && i < run->count; i++) {
		const uint8_t *at =
			(const uint8_t *)input->bytes.data + run->offset + i * leaf->size;
		uint64_t bits = value_load(leaf, at);
		double number = value_number(leaf, bits);

		if (!isfinite(number) || value_magnitude(leaf, bits) < value_smallest_normal(leaf))
			continue;
		input->log_sum += log2(fabs(number));
		input->floats++;
		if (__builtin_ctzll(bits) <= fraction_bits(leaf) / 3 &&
		    !is_whole_below(number, fraction_bits(leaf) + 1))
			input->is_rounded = true;
	}
}

/* All floats move up, then all down, and from then on each as chance has it. */
static bool moves_up(struct move *move)
{
	return move->execution <= 2 ? move->execution == 1 : jrand48(move->random_state) < 0;
}

static void move_run(void *context, const struct value_run *run)
{
	struct move *move = context;
	const struct input *input = move->input;
	const struct type *leaf = run->leaf;
	double typical = exp2(input->log_sum / (double)input->floats);

	for (uint64_t i = 0; leaf->kind == TYPE_FLOAT && i < run->count; i++) {
		uint8_t *at = move->bytes + run->offset + i * leaf->size;
		uint64_t bits = value_load(leaf, at);
		double number = value_number(leaf, bits);

		/* Small integers may be counts or indices, which no rounding has touched. */
		if (!isfinite(number) || is_whole_below(number, 2 * fraction_bits(leaf) / 3))
			continue;

		/* Cancellation leaves a small result with the error of its larger operands. */
		double scale = input->is_computed ? COMPUTED_ERROR * fmax(fabs(number), typical)
						  : fabs(number);
		double error = ldexp(scale, -fraction_bits(leaf));
		if (value_from_number(leaf, moves_up(move) ? number + error : number - error,
				      &bits) &&
		    isfinite(value_number(leaf, bits)))
			value_store(leaf, at, bits);
	}
}

static struct moved_inputs move_inputs(const struct input_mover *mover, unsigned execution,
				       struct arena *arena)
{
	const struct input_list *list = (const struct input_list *)mover;
	const struct command *command = &list->launch->command;
	struct bytes *inputs = must(arena_alloc(arena, command->access_count, sizeof *inputs));
	struct argument *arguments = must(
		arena_copy(arena, command->arguments, command->argument_count * sizeof *arguments));
	struct move move = {.execution = execution, .random_state = {1, (unsigned short)execution}};

	for (size_t i = 0; i < list->count; i++) {
		const struct input *input = &list->items[i];
		struct argument *argument = &arguments[input->argument];
		struct bytes *whole =
			argument->memory ? &inputs[argument->access] : &argument->value;

		if (!whole->data)
			*whole = list->launch->inputs[argument->access];

		uint8_t *copy = must(arena_copy(arena, whole->data, whole->size));
		whole->data = copy;
		move.input = input;
		move.bytes = argument->memory ? copy + argument->offset : copy;
		type_walk(input->type, 0, input->bytes.size, move_run, &move);
	}
	return (struct moved_inputs){inputs, arguments};
}

/* The access by which a command changed a memory object, or NULL. */
static const struct access *find_change(const struct command *command, uint64_t memory)
{
	for (size_t i = 0; i < command->access_count; i++)
		if (command->accesses[i].memory == memory &&
		    command_changes(command, &command->accesses[i]))
			return &command->accesses[i];
	return NULL;
}

static uint64_t copied_memory(const struct command *copy)
{
	for (size_t i = 0; i < copy->access_count; i++)
		if (copy->accesses[i].mode == ACCESS_READ)
			return copy->accesses[i].memory;
	return 0;
}

/* Finds the last launch that changed the memory, through copies. Returns false if that fails. */
static bool find_writer(const struct launch_analysis *analysis, const struct access *read,
			struct input_origin *origin)
{
	struct reader *reader = analysis->explainer->reader;
	uint64_t memory = read->memory, own = analysis->launch->command.id;
	struct error ignored;

	for (uint64_t id = own - 1; id; id--) {
		SCOPED_ARENA(arena);
		struct command command;

		if (own - id > MAX_COMMANDS_BACK ||
		    reader_command(reader, id, &command, &arena, &ignored) < 0)
			return false;

		const struct access *change = find_change(&command, memory);
		if (!change)
			continue;
		if (command.kind == COMMAND_LAUNCH) {
			const struct kernel *kernel =
				reader_kernel(reader, command.launch.kernel, &ignored);

			origin->launch = (uint64_t)command.launch.number;
			origin->kernel =
				kernel ? analysis_printf(analysis, "%s", kernel->name) : NULL;
			return kernel;
		}
		if (command.kind == COMMAND_COPY)
			memory = copied_memory(&command);
		else if (change->after.size >= read->before.size)
			break;
	}
	return true;
}

/* `type` is NULL if the argument gives the kernel no numbers of a known type. */
static struct input input_of(const struct launch_analysis *analysis, size_t index)
{
	const struct command *command = &analysis->launch->command;
	const struct argument *argument = &command->arguments[index];
	struct input input = {.argument = index};
	struct typed_arg typed;
	struct error ignored;

	if (argument->kind == ARG_VALUE && !analysis->signature->parameters[index].is_pointer) {
		input.type = analysis->signature->parameters[index].type;
		input.bytes = argument->value;
	} else if (argument->memory && analysis->launch->inputs[argument->access].data &&
		   typed_arg_init(analysis->explainer->settings.compare_options,
				  runner_types(analysis->runner), command, index, &typed,
				  analysis->scratch, &ignored) == 0 &&
		   !typed.doubt) {
		const uint8_t *bytes = analysis->launch->inputs[argument->access].data;

		input.type = typed.type;
		input.bytes = (struct bytes){bytes + argument->offset, typed.size};
	}
	if (input.type)
		input.bytes.size -= input.bytes.size % input.type->size;
	return input;
}

void observe_inherited_rounding(const struct launch_analysis *analysis,
				struct inherited_rounding_fact *fact)
{
	const struct command *command = &analysis->launch->command;
	struct input_list list = {{move_inputs}, .launch = analysis->launch};

	fact->has_only_host_data = true;
	for (size_t i = 0; i < command->argument_count; i++) {
		const struct argument *argument = &command->arguments[i];
		const struct parameter_type *parameter = &analysis->signature->parameters[i];
		struct input_origin origin = {.argument = i};

		if (argument->memory && parameter->never_read)
			continue;
		if (argument->memory &&
		    (!find_writer(analysis, &command->accesses[argument->access], &origin) ||
		     origin.kernel))
			fact->has_only_host_data = false;

		struct input input = input_of(analysis, i);
		if (input.type)
			type_walk(input.type, 0, input.bytes.size, survey_run, &input);
		input.is_computed = origin.kernel;
		if (input.is_rounded)
			*APPEND(analysis->scratch, list.items, list.count) = input;
		origin.name = analysis_printf(analysis, "%s", parameter->name);
		origin.is_rounded = input.is_rounded;
		if (origin.is_rounded || origin.kernel)
			*APPEND(analysis->result_arena, fact->origins, fact->origin_count) = origin;
	}
	if (!list.count) {
		fact->fact.answer = ANSWER_NO;
		return;
	}

	struct rounding rounding =
		instrumented_pair_rounding(analysis_instrumented_pair(analysis), &list.mover);
	if (rounding.answer != ROUNDING_UNKNOWN)
		fact->fact.answer = yes_or_no(rounding.answer == ROUNDING_CAN);
}
