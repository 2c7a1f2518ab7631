#include "analysis/explain/observe/two_runs/paired_results.h"

#include "lib/clc/types/value.h"

/* One argument's bytes before and after a launch. */
struct argument_bytes {
	const uint8_t *before, *after;
	uint64_t size;
};

struct change_filter {
	struct difference_filter filter;
	struct argument_bytes sides[SIDE_COUNT];
};

struct run_result result_of_recording(const struct divergence *divergence, unsigned run,
				      struct arena *arena)
{
	const struct prepared_launch *launch = divergence->analyses[run]->launch;
	const struct command *command = &launch->command;
	struct run_result result = {run, command->arguments, .inputs = launch->inputs};
	struct byte_source *outputs =
		must(arena_alloc(arena, command->access_count, sizeof *outputs));
	struct error ignored;

	if (!launch->outputs) {
		result.has_crashed = divergence->crash;
		return result;
	}
	for (size_t i = 0; i < command->access_count; i++) {
		uint64_t size = launch->inputs[i].size;
		void *data = arena_alloc(arena, size, 1);

		/* A light capture lacks the results that no device here regenerates. */
		if (!data || byte_source_read(&launch->outputs[i], 0, data, size, &ignored) < 0)
			return result;
		outputs[i] = (struct byte_source){launch->outputs[i].content, .data = data};
	}
	result.outputs = outputs;
	return result;
}

struct run_result result_of_execution(const struct divergence *divergence, unsigned run,
				      const struct target *target,
				      const struct variation *variation, struct arena *arena)
{
	const struct launch_analysis *analysis = divergence->analyses[run];
	const struct prepared_launch *launch = analysis->launch;
	struct setup setup = {target, &analysis->explainer->recorded};
	struct execution execution = analysis_execute(analysis, &setup, variation, arena);
	struct bytes *inputs =
		must(arena_alloc(arena, launch->command.access_count, sizeof *inputs));

	for (size_t i = 0; i < launch->command.access_count; i++)
		inputs[i] = variation && variation->inputs && variation->inputs[i].data
				    ? variation->inputs[i]
				    : launch->inputs[i];
	return (struct run_result){
		run,
		variation && variation->arguments ? variation->arguments
						  : launch->command.arguments,
		inputs,
		execution.outputs,
		execution.reason,
		crashed_or_hung(&execution),
	};
}

/* `index` is that of the argument in A. The size is 0 if this run has no memory there. */
static struct argument_bytes bytes_of(const struct divergence *divergence,
				      const struct run_result *result, size_t index)
{
	int64_t own = result->run == RUN_A ? (int64_t)index : divergence->pairing.arguments[index];

	if (own < 0 || !result->arguments[own].memory)
		return (struct argument_bytes){0};

	const struct argument *argument = &result->arguments[own];
	const struct bytes *input = &result->inputs[argument->access];
	uint64_t offset = MIN(argument->offset, input->size);
	return (struct argument_bytes){(const uint8_t *)input->data + offset,
				       (const uint8_t *)result->outputs[argument->access].data +
					       offset,
				       MIN(argument->size, input->size - offset)};
}

static bool has_changed(const struct argument_bytes *bytes, uint64_t offset, uint64_t size)
{
	return memcmp(bytes->before + offset, bytes->after + offset, size) != 0;
}

static bool either_changed(struct difference_filter *filter, uint64_t offset, uint64_t size)
{
	const struct argument_bytes *sides = ((struct change_filter *)filter)->sides;

	return has_changed(&sides[REFERENCE], offset, size) ||
	       has_changed(&sides[OTHER], offset, size);
}

/* Returns NULL if the argument agrees, or the capture is damaged. */
static struct difference *compare_argument(const struct divergence *divergence, size_t index,
					   struct change_filter *filter, struct arena *arena)
{
	const struct launch_analysis *analysis = divergence->analyses[RUN_A];
	const struct compare_options *options = analysis->explainer->settings.compare_options;
	uint64_t size = MIN(filter->sides[REFERENCE].size, filter->sides[OTHER].size);
	struct byte_source first = {.data = filter->sides[REFERENCE].after},
			   second = {.data = filter->sides[OTHER].after};
	struct difference found = {0};
	struct error err;

	if (!size || memcmp(first.data, second.data, size) == 0)
		return NULL;
	if (typed_arg_init(options, runner_types(analysis->runner), &analysis->launch->command,
			   index, &found.typed_arg, arena, &err) < 0) {
		runner_fail(analysis->runner, &err);
		return NULL;
	}

	struct tolerance tolerance = typed_arg_tolerance(&found.typed_arg, &options->tolerance);
	if (compare_filtered(found.typed_arg.type, (struct compared_side){&first, 0},
			     (struct compared_side){&second, 0}, size, &tolerance, &filter->filter,
			     &found.comparison, arena, &err) < 0 ||
	    !found.comparison.differing)
		return NULL;
	found.verdict = found.comparison.beyond_tolerance ? VERDICT_DIVERGED : VERDICT_CLOSE;
	return must(arena_copy(arena, &found, sizeof found));
}

const struct difference *results_difference(const struct divergence *divergence,
					    const struct run_result *first,
					    const struct run_result *second, struct arena *arena)
{
	const struct command *command = &divergence->pairing.commands[RUN_A];
	const struct difference *worst = NULL;

	for (size_t i = 0; i < command->argument_count; i++) {
		if (!command->arguments[i].memory)
			continue;

		struct change_filter filter = {
			{either_changed},
			{bytes_of(divergence, first, i), bytes_of(divergence, second, i)}};
		const struct difference *found = compare_argument(divergence, i, &filter, arena);
		if (found && (!worst || difference_order(found, worst) < 0))
			worst = found;
	}
	return worst;
}

struct result_total result_total(const struct divergence *divergence,
				 const struct run_result *result, const struct typed_arg *typed_arg)
{
	struct argument_bytes bytes = bytes_of(divergence, result, (size_t)typed_arg->argument);
	uint64_t size = typed_arg->type->size;
	struct result_total total = {.lowest = INFINITY, .highest = -INFINITY};

	for (uint64_t start = 0; size && start + size <= bytes.size; start += size) {
		if (!has_changed(&bytes, start, size))
			continue;
		total.elements++;
		for (uint64_t at = 0; at < size; at++) {
			const struct type *leaf = type_leaf_at(typed_arg->type, at);

			if (!leaf)
				continue;

			uint64_t bits = value_load(leaf, bytes.after + start + at);
			double number = value_number(leaf, bits);
			if (bits)
				total.digest += checksum_add(0, &bits, sizeof bits);
			total.sum += number;
			total.magnitude += fabs(number);
			total.lowest = fmin(total.lowest, number);
			total.highest = fmax(total.highest, number);
		}
	}
	return total;
}
