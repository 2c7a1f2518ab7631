#include "replay/runner/plan/plan.h"

#include "lib/base/number.h"
#include "lib/driver/driver.h"
#include "lib/util/relocate.h"
#include "lib/util/util.h"

#define IMAGE_ACCESS (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

struct plan_state {
	const struct planner *planner;
	struct plan *plan;
	/* The recorded addresses of the SVM and USM blocks. */
	struct relocation *relocations;
	size_t relocation_count;
	/* The size that the staging buffer needs if the blocks are laid out from its start. */
	uint64_t size;
	struct arena *arena;
};

static void refuse_launch(struct plan_state *state, const char *reason)
{
	if (!state->plan->reason)
		state->plan->reason = must(reason);
}

static bool has_svm(const struct plan_state *state)
{
	return state->planner->target->svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
}

static int plan_block(struct plan_state *state, const struct access *access, struct block *block,
		      struct error *err)
{
	uint64_t limit = state->planner->target->max_allocation;
	struct memory memory;

	if (reader_memory(state->planner->reader, access->memory, &memory, err) < 0)
		return -1;
	block->size = access->region.width;
	block->name = (struct block_name){access->memory, access->region.offset, block->size};
	if (memory.kind == MEMORY_SVM || memory.kind == MEMORY_USM) {
		block->kind = has_svm(state) ? BLOCK_SVM : BLOCK_BUFFER;
		block->address = memory.address ? memory.address + access->region.offset : 0;
	} else if (memory.kind == MEMORY_IMAGE) {
		block->kind = BLOCK_IMAGE;
		block->image = memory.image;
		block->flags = memory.flags & IMAGE_ACCESS;
	}
	if (block->address)
		state->relocations[state->relocation_count++] =
			(struct relocation){block->address, block->address, block->size};

	if (memory.kind == MEMORY_OTHER ||
	    (memory.kind == MEMORY_IMAGE && block->size != memory.size))
		refuse_launch(state, "it uses memory of a kind that cannot be replayed");
	if (block->size > limit)
		refuse_launch(state,
			      arena_printf(state->arena,
					   "it needs %s in one piece; the device allows %s",
					   number_size(block->size).text, number_size(limit).text));
	return 0;
}

static int plan_argument(struct plan_state *state, const struct argument *recorded,
			 struct job_argument *argument, struct error *err)
{
	const struct device *target = state->planner->target;
	struct memory memory;

	*argument =
		(struct job_argument){recorded->kind,	recorded->size,	  recorded->access,
				      recorded->offset, recorded->memory, .value = recorded->value};
	if (recorded->kind == ARG_POINTER && !recorded->memory)
		*argument = (struct job_argument){ARG_EMPTY, .size = sizeof(cl_mem)};
	if (recorded->kind == ARG_OTHER)
		refuse_launch(state, "one of its arguments was not recorded");
	if ((recorded->kind == ARG_IMAGE || recorded->kind == ARG_SAMPLER) && !target->images)
		refuse_launch(state, "the device has no images");
	if (!recorded->memory)
		return 0;

	struct block *block = &state->plan->job.blocks[recorded->access];
	if (recorded->kind != ARG_IMAGE) {
		if (block->kind == BLOCK_IMAGE)
			refuse_launch(state, "it takes an image for a buffer");
		/* No sub-buffer can start at this offset on the target, but an SVM pointer can. */
		else if (has_svm(state) && recorded->offset % MAX(target->base_alignment, 1))
			block->kind = BLOCK_SVM;
		return 0;
	}
	if (reader_memory(state->planner->reader, recorded->memory, &memory, err) < 0)
		return -1;
	argument->image = memory.image;
	argument->flags = memory.flags & IMAGE_ACCESS;
	return 0;
}

/* An image can be created over a buffer, but not over SVM. */
static void keep_images_out_of_svm(struct launch_job *job)
{
	for (size_t i = 0; i < job->argument_count; i++)
		if (job->arguments[i].kind == ARG_IMAGE &&
		    job->blocks[job->arguments[i].block].kind == BLOCK_SVM)
			job->blocks[job->arguments[i].block].kind = BLOCK_BUFFER;
}

static void plan_range(struct plan_state *state)
{
	const uint64_t *local = state->planner->side->local;
	struct launch *range = &state->plan->job.range;

	if (!local[0])
		return;
	memcpy(range->local, local, range->dimensions * sizeof *local);
	for (size_t i = range->dimensions; i < COUNT_OF(range->local); i++)
		if (local[i] > 1)
			refuse_launch(state, "--local-size has more dimensions than the launch");
}

static void reserve_staging(struct plan_state *state)
{
	const struct planner *planner = state->planner;
	struct error err;
	int status;

	if (state->plan->reason)
		return;
	if (planner->input_cache)
		status = input_cache_place(planner->input_cache, planner->staging,
					   &state->plan->job, &err);
	else
		status = staging_reserve(planner->staging, state->size, &err);
	if (status < 0)
		refuse_launch(state, arena_printf(state->arena, "it needs %s of memory: %s",
						  number_size(state->size).text, err.text));
}

static int load_block(const struct plan *plan, size_t index, const struct content *content,
		      struct reader *reader, struct staging_buffer *staging, struct error *err)
{
	const struct block *block = &plan->job.blocks[index];

	staging_clear_gaps(staging, block->offset, block->size);
	if (plan->input_cache)
		return input_cache_load(plan->input_cache, staging, block, reader, content, err);
	return reader_read(reader, content, 0, staging->data + block->offset, block->size, err);
}

int plan_load(struct plan *plan, struct reader *reader, struct staging_buffer *staging,
	      struct error *err)
{
	for (size_t i = 0; !plan->is_loaded && i < plan->job.block_count; i++)
		if (load_block(plan, i, &plan->command->accesses[i].before, reader, staging, err) <
		    0)
			return -1;
	plan->is_loaded = true;
	return 0;
}

static bool staging_holds_pointers(const struct plan_state *state, const struct block *block)
{
	return block->kind != BLOCK_IMAGE &&
	       holds_pointers(state->planner->staging->data + block->offset, block->size,
			      state->relocations, state->relocation_count);
}

static bool can_relocate(const struct plan_state *state)
{
	const struct launch_job *job = &state->plan->job;

	for (size_t i = 0; i < job->block_count; i++)
		if (job->blocks[i].address && job->blocks[i].kind != BLOCK_SVM)
			return false;
	return state->planner->target->address_bits == 8 * sizeof(uint64_t);
}

/*
 * A kernel can store a pointer although its inputs hold none, so search the recorded outputs too.
 */
static int find_output_pointers(struct plan_state *state, struct error *err)
{
	const struct planner *planner = state->planner;
	struct launch_job *job = &state->plan->job;

	for (size_t i = 0; i < job->block_count && !job->has_pointers; i++) {
		const struct access *access = &state->plan->command->accesses[i];
		const struct block *block = &job->blocks[i];

		if (!content_known(&access->after) ||
		    content_equal(&access->before, &access->after))
			continue;

		int readable =
			reader_can_read(planner->reader, &access->after, 0, block->size, err);
		if (readable < 0 ||
		    (readable && load_block(state->plan, i, &access->after, planner->reader,
					    planner->staging, err) < 0))
			return -1;
		/* Outputs that a light capture has not kept may have held pointers. */
		job->has_pointers =
			readable ? staging_holds_pointers(state, block) : can_relocate(state);
	}
	return 0;
}

static void find_input_pointers(struct plan_state *state)
{
	struct launch_job *job = &state->plan->job;

	for (size_t i = 0; i < job->block_count && !job->has_pointers; i++)
		job->has_pointers = staging_holds_pointers(state, &job->blocks[i]);
	for (size_t i = 0; i < job->argument_count && !job->has_pointers; i++)
		job->has_pointers =
			holds_pointers(job->arguments[i].value.data, job->arguments[i].value.size,
				       state->relocations, state->relocation_count);
	if (job->has_pointers && !can_relocate(state))
		refuse_launch(state, "its data holds pointers, which cannot be relocated "
				     "without SVM on the device");
}

static int plan_job(struct plan_state *state, struct error *err)
{
	const struct command *command = state->plan->command;
	struct launch_job *job = &state->plan->job;
	size_t chunks = 0;

	if (state->planner->recorded->little_endian != state->planner->target->little_endian)
		refuse_launch(state, "the device has the other byte order");
	for (size_t i = 0; i < job->block_count; i++) {
		job->blocks[i].offset = state->size;
		job->blocks[i].first_chunk = chunks;
		if (plan_block(state, &command->accesses[i], &job->blocks[i], err) < 0)
			return -1;
		state->size += staging_span(job->blocks[i].size);
		chunks += content_chunk_count(job->blocks[i].size);
	}
	for (size_t i = 0; i < job->argument_count; i++)
		if (plan_argument(state, &command->arguments[i], &job->arguments[i], err) < 0)
			return -1;
	keep_images_out_of_svm(job);
	plan_range(state);
	relocations_sort(state->relocations, state->relocation_count);
	return 0;
}

static int make_job(struct plan_state *state, const struct command *command, struct error *err)
{
	const struct planner *planner = state->planner;
	const struct kernel *kernel = reader_kernel(planner->reader, command->launch.kernel, err);
	struct arena *arena = state->arena;

	if (!kernel)
		return -1;
	state->relocations =
		must(arena_alloc(arena, command->access_count, sizeof(struct relocation)));
	state->size = STAGING_ALIGNMENT;
	*state->plan = (struct plan){.command = command, .input_cache = planner->input_cache};
	state->plan->job = (struct launch_job){
		.kernel = kernel->name,
		.is_tracked = planner->input_cache != NULL,
		.range = command->launch,
		.blocks = must(arena_alloc(arena, command->access_count, sizeof(struct block))),
		.block_count = command->access_count,
		.arguments = must(
			arena_alloc(arena, command->argument_count, sizeof(struct job_argument))),
		.argument_count = command->argument_count,
	};
	return plan_job(state, err);
}

int plan_outline(struct plan *plan, const struct planner *planner, const struct command *command,
		 struct arena *arena, struct error *err)
{
	return make_job(&(struct plan_state){planner, plan, .arena = arena}, command, err);
}

int plan_launch(struct plan *plan, const struct planner *planner, const struct command *command,
		struct arena *arena, struct error *err)
{
	struct plan_state state = {planner, plan, .arena = arena};

	if (make_job(&state, command, err) < 0)
		return -1;
	reserve_staging(&state);
	if (plan->reason)
		return 0;
	if ((state.relocation_count && find_output_pointers(&state, err) < 0) ||
	    plan_load(plan, planner->reader, planner->staging, err) < 0)
		return -1;
	find_input_pointers(&state);
	return 0;
}
