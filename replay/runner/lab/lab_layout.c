/* The memory of a lab's runs: where it lies on the stage, with its guards. */
#include "replay/runner/lab/lab_private.h"

static struct layout new_layout(size_t blocks, size_t arguments, struct arena *arena)
{
	return (struct layout){
		.job.blocks = must(arena_alloc(arena, blocks, sizeof(struct block))),
		.job.arguments = must(arena_alloc(arena, arguments, sizeof(struct job_argument))),
		.inputs = must(arena_alloc(arena, blocks, sizeof(struct bytes))),
		.guards = must(arena_alloc(arena, blocks, sizeof(uint64_t))),
		.contents = must(arena_alloc(arena, blocks, sizeof(struct content *))),
		.size = STAGE_ALIGNMENT,
	};
}

static void add_block(struct layout *layout, struct block block, struct bytes input, uint64_t guard)
{
	size_t index = layout->job.block_count++;

	block.place = layout->size;
	block.size = input.size + 2 * guard;
	if (block.address)
		block.address -= guard;
	layout->job.blocks[index] = block;
	layout->inputs[index] = input;
	layout->guards[index] = guard;
	layout->size = block.place + stage_room(block.size);
}

static void add_extra(struct layout *layout, struct bytes input)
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

static void add_argument(struct layout *layout, struct job_argument argument,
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

struct layout layout_of_launch(const struct launch_job *planned, const struct specimen *specimen,
			       const struct variation *variation, struct arena *arena)
{
	struct layout layout = new_layout(planned->block_count + variation->extra_count,
					  planned->argument_count + variation->extra_count, arena);

	layout.job.kernel = planned->kernel;
	layout.job.has_pointers = planned->has_pointers;
	layout.job.range = variation->range ? *variation->range : planned->range;
	layout.guard_patterns = variation->guard_patterns;
	for (size_t i = 0; i < planned->block_count; i++) {
		bool is_varied = variation->inputs && variation->inputs[i].data;

		add_block(&layout, planned->blocks[i],
			  is_varied ? variation->inputs[i] : specimen->inputs[i],
			  holds_image(planned, i) ? 0 : variation->guard);
		layout.contents[i] = is_varied ? NULL : &specimen->command.accesses[i].before;
	}
	for (size_t i = 0; i < planned->argument_count; i++)
		add_argument(&layout, planned->arguments[i],
			     variation->arguments ? &variation->arguments[i] : NULL);
	for (size_t i = 0; i < variation->extra_count; i++)
		add_extra(&layout, variation->extras[i]);
	return layout;
}

struct layout layout_of_probe(const struct probe *probe, struct arena *arena)
{
	struct layout layout = new_layout(1, 1, arena);

	layout.job.kernel = PROBE_KERNEL;
	layout.job.range =
		(struct launch){.dimensions = 1, .global = {MAX(probe->work_items, 1), 1, 1}};
	add_extra(&layout, probe->data);
	return layout;
}

/* The pattern is in step with the buffer's own words, on both sides of it. */
static uint8_t guard_byte(uint32_t pattern, int64_t position)
{
	return (uint8_t)(pattern >> 8 * ((uint64_t)position % sizeof(uint32_t)));
}

void layout_load(const struct layout *layout, struct stage *stage)
{
	for (size_t i = 0; i < layout->job.block_count; i++) {
		const struct bytes *input = &layout->inputs[i];
		int64_t guard = (int64_t)layout->guards[i], size = (int64_t)input->size;
		uint8_t *start = stage->data + layout->job.blocks[i].place + guard;

		stage_clear_gaps(stage, layout->job.blocks[i].place, layout->job.blocks[i].size);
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
			  struct trespass *trespass)
{
	for (int64_t at = from; at < to; at++) {
		if (start[at] == guard_byte(pattern, at))
			continue;
		if (!trespass->bytes++)
			trespass->first = at;
		trespass->last = at;
	}
}

/* Most large buffers are only read, and then need neither a copy nor a digest. */
static struct byte_source take_output(const uint8_t *start, const struct bytes *input,
				      const struct content *content, struct arena *arena)
{
	if (content && memcmp(start, input->data, input->size) == 0)
		return (struct byte_source){*content, .data = input->data};
	return (struct byte_source){content_of(start, input->size, NULL, NULL),
				    .data = must(arena_copy(arena, start, input->size))};
}

void layout_collect(const struct layout *layout, const struct stage *stage,
		    struct lab_result *result, struct arena *arena)
{
	size_t count = layout->job.block_count;
	struct byte_source *outputs = must(arena_alloc(arena, count, sizeof *outputs));
	struct trespass *trespasses = must(arena_alloc(arena, count, sizeof *trespasses));

	for (size_t i = 0; i < count; i++) {
		const struct bytes *input = &layout->inputs[i];
		int64_t guard = (int64_t)layout->guards[i], size = (int64_t)input->size;
		const uint8_t *start = stage->data + layout->job.blocks[i].place + guard;

		outputs[i] = take_output(start, input, layout->contents[i], arena);
		if (!guard)
			continue;
		inspect_guard(layout->guard_patterns[i], start, -guard, 0, &trespasses[i]);
		inspect_guard(layout->guard_patterns[i], start, size, size + guard, &trespasses[i]);
	}
	result->outputs = outputs;
	result->trespasses = trespasses;
}
