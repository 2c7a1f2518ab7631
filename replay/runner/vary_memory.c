/*
 * Lays out a launch's memory in the staging buffer with a variation's inputs, arguments and guards,
 * and copies the outputs out again.
 */
#include "replay/runner/runner_private.h"

#include <assert.h>

static struct memory_layout new_layout(size_t blocks, size_t arguments, struct arena *arena)
{
	return (struct memory_layout){
		.job.blocks = must(arena_alloc(arena, blocks, sizeof(struct block))),
		.job.arguments = must(arena_alloc(arena, arguments, sizeof(struct job_argument))),
		.inputs = must(arena_alloc(arena, blocks, sizeof(struct bytes))),
		.guards = must(arena_alloc(arena, blocks, sizeof(uint64_t))),
		.contents = must(arena_alloc(arena, blocks, sizeof(struct content *))),
		.size = STAGING_ALIGNMENT,
	};
}

static void add_block(struct memory_layout *layout, struct block block, struct bytes input,
		      uint64_t guard)
{
	size_t index = layout->job.block_count++;

	block.offset = layout->size;
	block.size = input.size + 2 * guard;
	if (block.address)
		block.address -= guard;
	layout->job.blocks[index] = block;
	layout->inputs[index] = input;
	layout->guards[index] = guard;
	layout->size = block.offset + staging_span(block.size);
}

static void add_extra(struct memory_layout *layout, struct bytes input)
{
	struct launch_job *job = &layout->job;

	job->arguments[job->argument_count++] = (struct job_argument){
		ARG_BUFFER, input.size, job->block_count, .object = UINT64_MAX - job->block_count};
	add_block(layout, (struct block){BLOCK_BUFFER}, input, 0);
}

static bool holds_image(const struct launch_job *job, size_t block)
{
	for (size_t i = 0; i < job->argument_count; i++)
		if (job->arguments[i].kind == ARG_IMAGE && job->arguments[i].block == block)
			return true;
	return job->blocks[block].kind == BLOCK_IMAGE;
}

static void add_argument(struct memory_layout *layout, struct job_argument argument,
			 const struct argument *changed)
{
	if (changed && argument.kind == changed->kind) {
		argument.size = changed->size;
		argument.offset = changed->offset;
		argument.value = changed->value;
	}
	if (argument.object)
		argument.offset += layout->guards[argument.block];
	layout->job.arguments[layout->job.argument_count++] = argument;
}

struct memory_layout memory_layout_of_launch(const struct launch_job *planned,
					     const struct prepared_launch *launch,
					     const struct variation *variation, struct arena *arena)
{
	struct memory_layout layout =
		new_layout(planned->block_count + variation->extra_count,
			   planned->argument_count + variation->extra_count, arena);

	assert(variation->guard % STAGING_ALIGNMENT == 0);
	assert(!variation->guard || variation->guard_patterns);
	layout.job.kernel = planned->kernel;
	layout.job.has_pointers = planned->has_pointers;
	layout.job.range = variation->range ? *variation->range : planned->range;
	layout.guard_patterns = variation->guard_patterns;
	for (size_t i = 0; i < planned->block_count; i++) {
		bool is_varied = variation->inputs && variation->inputs[i].data;

		add_block(&layout, planned->blocks[i],
			  is_varied ? variation->inputs[i] : launch->inputs[i],
			  holds_image(planned, i) ? 0 : variation->guard);
		layout.contents[i] = is_varied ? NULL : &launch->command.accesses[i].before;
	}
	for (size_t i = 0; i < planned->argument_count; i++)
		add_argument(&layout, planned->arguments[i],
			     variation->arguments ? &variation->arguments[i] : NULL);
	for (size_t i = 0; i < variation->extra_count; i++)
		add_extra(&layout, variation->extras[i]);
	return layout;
}

struct memory_layout memory_layout_of_probe(const struct probe *probe, struct arena *arena)
{
	struct memory_layout layout = new_layout(1, 1, arena);

	layout.job.kernel = PROBE_KERNEL;
	layout.job.range =
		(struct launch){.dimensions = 1, .global = {MAX(probe->work_items, 1), 1, 1}};
	add_extra(&layout, probe->data);
	return layout;
}

/* The pattern is aligned with the buffer's own words, on both sides of the buffer. */
static uint8_t guard_byte(uint32_t pattern, int64_t position)
{
	return (uint8_t)(pattern >> 8 * ((uint64_t)position % sizeof(uint32_t)));
}

void memory_layout_load(const struct memory_layout *layout, struct staging_buffer *staging)
{
	for (size_t i = 0; i < layout->job.block_count; i++) {
		const struct bytes *input = &layout->inputs[i];
		int64_t guard = (int64_t)layout->guards[i], size = (int64_t)input->size;
		uint8_t *start = staging->data + layout->job.blocks[i].offset + guard;

		staging_clear_gaps(staging, layout->job.blocks[i].offset,
				   layout->job.blocks[i].size);
		if (input->data)
			memcpy(start, input->data, input->size);
		else
			memset(start, 0, input->size);
		for (int64_t at = 0; at < guard; at++) {
			start[at - guard] = guard_byte(layout->guard_patterns[i], at - guard);
			start[size + at] = guard_byte(layout->guard_patterns[i], size + at);
		}
	}
}

static void inspect_guard(uint32_t pattern, const uint8_t *start, int64_t from, int64_t to,
			  struct stray_writes *strays)
{
	for (int64_t at = from; at < to; at++) {
		if (start[at] == guard_byte(pattern, at))
			continue;
		if (!strays->bytes)
			strays->first = at;
		strays->bytes++;
		strays->last = at;
	}
}

/* Most large buffers are only read, and then need neither a copy nor a new digest. */
static struct byte_source take_output(const uint8_t *start, const struct bytes *input,
				      const struct content *content, struct arena *arena)
{
	if (content && memcmp(start, input->data, input->size) == 0)
		return (struct byte_source){*content, .data = input->data};
	return (struct byte_source){content_of(start, input->size, NULL, NULL),
				    .data = must(arena_copy(arena, start, input->size))};
}

void memory_layout_collect(const struct memory_layout *layout, const struct staging_buffer *staging,
			   struct execution *execution, struct arena *arena)
{
	size_t count = layout->job.block_count;
	struct byte_source *outputs = must(arena_alloc(arena, count, sizeof *outputs));
	struct stray_writes *stray_writes = must(arena_alloc(arena, count, sizeof *stray_writes));

	for (size_t i = 0; i < count; i++) {
		const struct bytes *input = &layout->inputs[i];
		int64_t guard = (int64_t)layout->guards[i], size = (int64_t)input->size;
		const uint8_t *start = staging->data + layout->job.blocks[i].offset + guard;

		outputs[i] = take_output(start, input, layout->contents[i], arena);
		if (!guard)
			continue;
		inspect_guard(layout->guard_patterns[i], start, -guard, 0, &stray_writes[i]);
		inspect_guard(layout->guard_patterns[i], start, size, size + guard,
			      &stray_writes[i]);
	}
	execution->outputs = outputs;
	execution->stray_writes = stray_writes;
}
