/* Describes unwritten elements, and tests whether they are the ones in which two sides differ. */
#include "analysis/explain/observe/uninit/unwritten.h"

#include "analysis/explain/observe/observe.h"

/* A small number and a NaN or -1: no update, such as a sum or a maximum, keeps them all. */
static const uint8_t patterns[] = {0x00, 0xff, 0x4b};

bool first_argument_in_access(const struct launch_analysis *analysis, size_t access,
			      struct typed_arg *typed_arg)
{
	const struct command *command = &analysis->launch->command;
	struct error err;

	for (size_t i = 0; i < command->argument_count; i++) {
		if (!command->arguments[i].memory || command->arguments[i].access != access)
			continue;
		if (typed_arg_init(analysis->explainer->settings.compare_options,
				   runner_types(analysis->runner), command, i, typed_arg,
				   analysis->scratch, &err) == 0)
			return true;
		runner_fail(analysis->runner, &err);
	}
	return false;
}

struct execution unwritten_execute(const struct unwritten_bytes *bytes,
				   const struct variation *given, uint8_t pattern,
				   struct arena *arena)
{
	const struct prepared_launch *launch = bytes->analysis->launch;
	const struct bytes *recorded = &launch->inputs[bytes->access];
	struct bytes *inputs =
		must(arena_alloc(arena, launch->command.access_count, sizeof *inputs));
	uint8_t *filled = must(arena_copy(arena, recorded->data, recorded->size));
	struct variation variation = given ? *given : (struct variation){0};

	for (uint64_t at = 0; at < recorded->size; at++)
		if (bytes->marks[at])
			filled[at] = pattern;
	inputs[bytes->access] = (struct bytes){filled, recorded->size};
	variation.inputs = inputs;
	return analysis_execute(bytes->analysis, bytes->setup, &variation, arena);
}

static void add_element(struct unwritten_part *part, uint64_t index, uint64_t *run_start)
{
	if (!part->count) {
		part->first = *run_start = index;
		part->runs = 1;
	} else if (index > part->last + 1) {
		bool is_even = part->last + 1 - *run_start == part->run_length &&
			       (part->runs == 1 || index - *run_start == part->period);

		part->period = is_even ? index - *run_start : 0;
		*run_start = index;
		part->runs++;
	}
	if (part->runs == 1)
		part->run_length++;
	part->last = index;
	part->count++;
}

struct unwritten_part unwritten_describe(const struct unwritten_bytes *bytes)
{
	const struct launch_analysis *analysis = bytes->analysis;
	struct typed_arg typed_arg = {.type = type_byte(),
				      .size = analysis->launch->inputs[bytes->access].size};
	struct unwritten_part part = {analysis->launch->command.launch.number,
				      analysis->launch->kernel->name,
				      .argument = analysis_argument_text(analysis, bytes->access)};
	uint64_t run_start = 0;

	first_argument_in_access(analysis, bytes->access, &typed_arg);

	uint64_t size = typed_arg.type->size;
	part.elements = typed_arg.size / size;
	for (uint64_t i = 0; i < part.elements; i++)
		if (memchr(bytes->marks + typed_arg.offset + i * size, true, size))
			add_element(&part, i, &run_start);
	if (part.last + 1 - run_start > part.run_length)
		part.period = 0;
	unwritten_mend(bytes, &part);
	return part;
}

struct value_marker {
	const uint8_t *input, *own, *opposite;
	uint8_t *marks;
};

static void mark_stale_values(void *context, const struct value_run *run)
{
	const struct value_marker *marker = context;
	uint64_t size = run->leaf->size;

	for (uint64_t at = run->offset; at < run->offset + run->count * size; at += size)
		if (memcmp(marker->own + at, marker->input + at, size) == 0 &&
		    memcmp(marker->own + at, marker->opposite + at, size) != 0)
			memset(marker->marks + at, true, size);
}

/*
 * A side's outputs with the differing access in memory, since the recorded ones lie in the capture.
 * NULL if a light capture lacks the bytes.
 */
static const struct byte_source *loaded_outputs(const struct launch_analysis *analysis, size_t side)
{
	struct byte_source *outputs =
		must(arena_copy(analysis->scratch, analysis->sides[side].outputs,
				analysis->launch->command.access_count * sizeof *outputs));
	struct byte_source *differing = &outputs[analysis->difference->typed_arg.access];
	struct error ignored;

	if (differing->data)
		return outputs;

	void *data = must(arena_alloc(analysis->scratch, differing->content.size, 1));
	if (byte_source_read(differing, 0, data, differing->content.size, &ignored) < 0)
		return NULL;
	differing->data = data;
	return outputs;
}

/* Marks the differing values that a side has left as they were. NULL if there are none. */
static const uint8_t *find_stale_values(const struct launch_analysis *analysis,
					const struct byte_source *const outputs[SIDE_COUNT],
					size_t side)
{
	const struct typed_arg *typed_arg = &analysis->difference->typed_arg;
	size_t access = typed_arg->access;
	const struct bytes *input = &analysis->launch->inputs[access];
	const uint8_t *own = outputs[side][access].data,
		      *opposite = outputs[opposite_side(side)][access].data;
	uint8_t *marks = must(arena_alloc(analysis->scratch, input->size, 1));
	uint64_t start = typed_arg->offset;

	type_walk(typed_arg->type, 0, typed_arg->size - typed_arg->size % typed_arg->type->size,
		  mark_stale_values,
		  &(struct value_marker){(const uint8_t *)input->data + start, own + start,
					 opposite + start, marks + start});
	return memchr(marks, true, input->size) ? marks : NULL;
}

/* Whether the argument would agree with the opposite side if the marked values did. */
static bool accounts_for_difference(const struct unwritten_bytes *bytes,
				    const struct byte_source *own)
{
	SCOPED_ARENA(arena);
	const struct launch_analysis *analysis = bytes->analysis;
	struct byte_source *outputs = must(arena_copy(
		&arena, bytes->wanted, analysis->launch->command.access_count * sizeof *outputs));
	uint64_t size = own[bytes->access].content.size;
	uint8_t *completed = must(arena_copy(&arena, own[bytes->access].data, size));
	const uint8_t *wanted = bytes->wanted[bytes->access].data;

	for (uint64_t at = 0; at < size; at++)
		if (bytes->marks[at])
			completed[at] = wanted[at];
	outputs[bytes->access] =
		(struct byte_source){content_of(completed, size, NULL, NULL), .data = completed};
	return analysis_agreement(analysis, bytes->wanted, outputs) != AGREEMENT_NONE;
}

static bool keeps_patterns(const struct unwritten_bytes *bytes)
{
	for (size_t i = 0; i < COUNT_OF(patterns); i++) {
		SCOPED_ARENA(arena);
		struct execution result = unwritten_execute(bytes, NULL, patterns[i], &arena);

		if (!result.outputs)
			return false;

		const struct byte_source *output = &result.outputs[bytes->access];
		for (uint64_t at = 0; at < output->content.size; at++)
			if (bytes->marks[at] && ((const uint8_t *)output->data)[at] != patterns[i])
				return false;
	}
	return true;
}

void observe_unwritten_elements(const struct launch_analysis *analysis,
				struct unwritten_elements_fact *fact)
{
	const struct difference *difference = analysis->difference;

	if (!difference_is_beyond_rounding(difference) || difference->text)
		return;

	const struct byte_source *outputs[SIDE_COUNT] = {loaded_outputs(analysis, REFERENCE),
							 loaded_outputs(analysis, OTHER)};
	if (!outputs[REFERENCE] || !outputs[OTHER])
		return;
	fact->fact.answer = ANSWER_NO;
	for (unsigned side = 0; side < SIDE_COUNT && !IS_YES(fact); side++) {
		const struct side_result *own = &analysis->sides[side];

		if (!own->setup.target)
			continue;

		struct unwritten_bytes bytes = {analysis, &own->setup, difference->typed_arg.access,
						find_stale_values(analysis, outputs, side),
						outputs[opposite_side(side)]};
		if (!bytes.marks || !accounts_for_difference(&bytes, outputs[side]) ||
		    !keeps_patterns(&bytes))
			continue;
		fact->fact.answer = ANSWER_YES;
		fact->side = side;
		fact->part = unwritten_describe(&bytes);
	}
}
