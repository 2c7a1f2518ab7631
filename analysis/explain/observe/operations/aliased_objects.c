/*
 * A launch may not read and write the same memory through two images, an image and a buffer, or
 * overlapping sub-buffers, even element by element. One buffer may be passed twice, and so may
 * pointers. Hosts also pass any object at hand for an argument that goes unused, so the launch must
 * be seen to read bytes that it overwrites.
 */
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/source_search.h"

static bool contains(const struct argument *outer, const struct argument *inner)
{
	return outer->size > inner->size && outer->offset <= inner->offset &&
	       inner->offset + inner->size <= outer->offset + outer->size;
}

static bool may_not_share(const struct argument *a, const struct argument *b)
{
	if (!a->memory || !b->memory || a->access != b->access)
		return false;
	if (a->kind == ARG_IMAGE || b->kind == ARG_IMAGE)
		return true;
	/* A buffer that holds the other may be a pool, of which the kernel uses other parts. */
	return a->kind == ARG_BUFFER && b->kind == ARG_BUFFER && a->memory != b->memory &&
	       !contains(a, b) && !contains(b, a);
}

/* Inverts the shared bytes that the launch changes. Unless it reads them, they leave no trace. */
static bool reads_what_it_writes(const struct launch_analysis *analysis, const struct argument *a,
				 const struct argument *b)
{
	SCOPED_ARENA(arena);
	const struct setup *setup = &analysis->check_side.setup;
	struct bytes input = analysis->launch->inputs[a->access];
	uint64_t begin = MAX(a->offset, b->offset),
		 end = MIN(MIN(a->offset + a->size, b->offset + b->size), input.size);

	if (begin >= end || !input.data)
		return false;

	struct bytes *inputs =
		must(arena_alloc(&arena, analysis->launch->command.access_count, sizeof *inputs));
	struct variation variation = {.inputs = inputs};
	const struct byte_source *plain =
		analysis_execute(analysis, setup, &variation, &arena).outputs;
	if (!plain || !plain[a->access].data || plain[a->access].content.size < end)
		return false;

	const uint8_t *output = plain[a->access].data;
	uint8_t *inverted = must(arena_copy(&arena, input.data, input.size));
	for (uint64_t at = begin; at < end; at++)
		if (inverted[at] != output[at])
			inverted[at] = (uint8_t)~inverted[at];
	if (memcmp(inverted, input.data, input.size) == 0)
		return false;

	/* A result that varies anyway would seem to depend on the bytes. */
	const struct byte_source *again =
		analysis_execute(analysis, setup, &variation, &arena).outputs;
	if (!again || !analysis_same(analysis, plain, again))
		return false;
	inputs[a->access] = (struct bytes){inverted, input.size};

	const struct byte_source *changed =
		analysis_execute(analysis, setup, &variation, &arena).outputs;
	return changed && !analysis_same(analysis, plain, changed);
}

void observe_aliased_objects(const struct launch_analysis *analysis,
			     struct aliased_objects_fact *fact)
{
	const struct command *command = &analysis->launch->command;

	fact->fact.answer = ANSWER_NO;
	for (size_t j = 0; j < command->argument_count; j++)
		for (size_t i = 0; i < j; i++) {
			const struct argument *a = &command->arguments[i],
					      *b = &command->arguments[j];

			if (!may_not_share(a, b) || !reads_what_it_writes(analysis, a, b))
				continue;
			fact->fact.answer = ANSWER_YES;
			fact->arguments[0] = i;
			fact->arguments[1] = j;
			fact->is_one_object = a->memory == b->memory;
			if (a->kind == ARG_IMAGE)
				fact->images++;
			if (b->kind == ARG_IMAGE)
				fact->images++;
			if (fact->images)
				fact->fact.location =
					source_find_call(analysis, "write_image", NULL);
			return;
		}
}
