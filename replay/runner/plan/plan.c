#include "replay/runner/plan/plan.h"

#include "lib/base/must.h"
#include "lib/base/number.h"
#include "lib/base/opencl.h"
#include "lib/util/relocate.h"

#define IMAGE_ACCESS (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

struct planning {
	const struct planner *planner;
	struct plan *plan;
	/* The recorded addresses of the SVM and USM blocks. */
	struct move *moves;
	size_t move_count;
	/* Of the stage, if the blocks lie at its start. */
	uint64_t size;
	struct arena *arena;
};

static void obstruct(struct planning *planning, const char *why)
{
	if (!planning->plan->obstacle)
		planning->plan->obstacle = must(why);
}

static bool has_svm(const struct planning *planning)
{
	return planning->planner->target->svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
}

static int plan_block(struct planning *planning, const struct access *access, struct block *block,
		      struct error *err)
{
	uint64_t most = planning->planner->target->max_allocation;
	struct memory memory;

	if (reader_memory(planning->planner->reader, access->memory, &memory, err) < 0)
		return -1;
	block->size = access->region.width;
	block->name = (struct block_name){access->memory, access->region.offset, block->size};
	if (memory.kind == MEMORY_SVM || memory.kind == MEMORY_USM) {
		block->kind = has_svm(planning) ? BLOCK_SVM : BLOCK_BUFFER;
		block->address = memory.address ? memory.address + access->region.offset : 0;
	} else if (memory.kind == MEMORY_IMAGE) {
		block->kind = BLOCK_IMAGE;
		block->image = memory.image;
		block->flags = memory.flags & IMAGE_ACCESS;
	}
	if (block->address)
		planning->moves[planning->move_count++] =
			(struct move){block->address, block->address, block->size};

	if (memory.kind == MEMORY_OTHER ||
	    (memory.kind == MEMORY_IMAGE && block->size != memory.size))
		obstruct(planning, "it uses memory of a kind that cannot be replayed");
	if (block->size > most)
		obstruct(planning,
			 arena_printf(planning->arena,
				      "it needs %s in one piece; the device allows %s",
				      number_size(block->size).text, number_size(most).text));
	return 0;
}

static int plan_argument(struct planning *planning, const struct argument *recorded,
			 struct job_argument *argument, struct error *err)
{
	const struct device *target = planning->planner->target;
	struct memory memory;

	*argument =
		(struct job_argument){recorded->kind,	recorded->size,	  recorded->access,
				      recorded->offset, recorded->memory, .value = recorded->value};
	if (recorded->kind == ARG_POINTER && !recorded->memory)
		*argument = (struct job_argument){ARG_EMPTY, .size = sizeof(cl_mem)};
	if (recorded->kind == ARG_OTHER)
		obstruct(planning, "one of its arguments was not recorded");
	if ((recorded->kind == ARG_IMAGE || recorded->kind == ARG_SAMPLER) && !target->images)
		obstruct(planning, "the device has no images");
	if (!recorded->memory)
		return 0;

	struct block *block = &planning->plan->job.blocks[recorded->access];
	if (recorded->kind != ARG_IMAGE) {
		if (block->kind == BLOCK_IMAGE)
			obstruct(planning, "it takes an image for a buffer");
		/* No sub-buffer can start there on this device, but a pointer can. */
		else if (has_svm(planning) && recorded->offset % MAX(target->base_alignment, 1))
			block->kind = BLOCK_SVM;
		return 0;
	}
	if (reader_memory(planning->planner->reader, recorded->memory, &memory, err) < 0)
		return -1;
	argument->image = memory.image;
	argument->flags = memory.flags & IMAGE_ACCESS;
	return 0;
}

/* An image can only lie over a buffer. */
static void keep_images_out_of_svm(struct launch_job *job)
{
	for (size_t i = 0; i < job->argument_count; i++)
		if (job->arguments[i].kind == ARG_IMAGE &&
		    job->blocks[job->arguments[i].block].kind == BLOCK_SVM)
			job->blocks[job->arguments[i].block].kind = BLOCK_BUFFER;
}

static void plan_range(struct planning *planning)
{
	const uint64_t *local = planning->planner->side->local;
	struct launch *range = &planning->plan->job.range;

	if (!local[0])
		return;
	memcpy(range->local, local, range->dimensions * sizeof *local);
	for (size_t i = range->dimensions; i < COUNT_OF(range->local); i++)
		if (local[i] > 1)
			obstruct(planning, "--local-size has more dimensions than the launch");
}

static void reserve(struct planning *planning)
{
	const struct planner *planner = planning->planner;
	struct error err;

	if (!planning->plan->obstacle &&
	    (planner->slots
		     ? slots_place(planner->slots, planner->stage, &planning->plan->job, &err)
		     : stage_reserve(planner->stage, planning->size, &err)) < 0)
		obstruct(planning, arena_printf(planning->arena, "it needs %s of memory: %s",
						number_size(planning->size).text, err.text));
}

static int load_block(const struct plan *plan, size_t index, const struct content *content,
		      struct reader *reader, struct stage *stage, struct error *err)
{
	const struct block *block = &plan->job.blocks[index];

	stage_clear_gaps(stage, block->place, block->size);
	if (plan->slots)
		return slots_load(plan->slots, stage, block, reader, content, err);
	return reader_read(reader, content, 0, stage->data + block->place, block->size, err);
}

int plan_load(const struct plan *plan, struct reader *reader, struct stage *stage,
	      struct error *err)
{
	for (size_t i = 0; i < plan->job.block_count; i++)
		if (load_block(plan, i, &plan->command->accesses[i].before, reader, stage, err) < 0)
			return -1;
	return 0;
}

static bool stage_holds_pointers(const struct planning *planning, const struct block *block)
{
	return block->kind != BLOCK_IMAGE &&
	       holds_pointers(planning->planner->stage->data + block->place, block->size,
			      planning->moves, planning->move_count);
}

static bool can_relocate(const struct planning *planning)
{
	const struct launch_job *job = &planning->plan->job;

	for (size_t i = 0; i < job->block_count; i++)
		if (job->blocks[i].address && job->blocks[i].kind != BLOCK_SVM)
			return false;
	return planning->planner->target->address_bits == 8 * sizeof(uint64_t);
}

/* A kernel can store a pointer without having been given one in memory. */
static int find_written_pointers(struct planning *planning, struct error *err)
{
	const struct planner *planner = planning->planner;
	struct launch_job *job = &planning->plan->job;

	for (size_t i = 0; i < job->block_count && !job->has_pointers; i++) {
		const struct access *access = &planning->plan->command->accesses[i];
		const struct block *block = &job->blocks[i];

		if (!content_known(&access->after) ||
		    content_equal(&access->before, &access->after))
			continue;

		int readable =
			reader_can_read(planner->reader, &access->after, 0, block->size, err);
		if (readable < 0 ||
		    (readable && load_block(planning->plan, i, &access->after, planner->reader,
					    planner->stage, err) < 0))
			return -1;
		/* What a light capture has not kept may have been pointers. */
		job->has_pointers =
			readable ? stage_holds_pointers(planning, block) : can_relocate(planning);
	}
	return 0;
}

static void find_given_pointers(struct planning *planning)
{
	struct launch_job *job = &planning->plan->job;

	for (size_t i = 0; i < job->block_count && !job->has_pointers; i++)
		job->has_pointers = stage_holds_pointers(planning, &job->blocks[i]);
	for (size_t i = 0; i < job->argument_count && !job->has_pointers; i++)
		job->has_pointers =
			holds_pointers(job->arguments[i].value.data, job->arguments[i].value.size,
				       planning->moves, planning->move_count);
	if (job->has_pointers && !can_relocate(planning))
		obstruct(planning, "its data holds pointers, which cannot be relocated "
				   "without SVM on the device");
}

static int plan_job(struct planning *planning, struct error *err)
{
	const struct command *command = planning->plan->command;
	struct launch_job *job = &planning->plan->job;
	size_t chunks = 0;

	if (planning->planner->recorded->little_endian != planning->planner->target->little_endian)
		obstruct(planning, "the device has the other byte order");
	for (size_t i = 0; i < job->block_count; i++) {
		job->blocks[i].place = planning->size;
		job->blocks[i].first_chunk = chunks;
		if (plan_block(planning, &command->accesses[i], &job->blocks[i], err) < 0)
			return -1;
		planning->size += stage_room(job->blocks[i].size);
		chunks += content_chunk_count(job->blocks[i].size);
	}
	for (size_t i = 0; i < job->argument_count; i++)
		if (plan_argument(planning, &command->arguments[i], &job->arguments[i], err) < 0)
			return -1;
	keep_images_out_of_svm(job);
	plan_range(planning);
	moves_sort(planning->moves, planning->move_count);
	return 0;
}

static int outline(struct planning *planning, const struct command *command, struct error *err)
{
	const struct planner *planner = planning->planner;
	const struct kernel *kernel = reader_kernel(planner->reader, command->launch.kernel, err);
	struct arena *arena = planning->arena;

	if (!kernel)
		return -1;
	planning->moves = must(arena_alloc(arena, command->access_count, sizeof(struct move)));
	planning->size = STAGE_ALIGNMENT;
	*planning->plan = (struct plan){.command = command, .slots = planner->slots};
	planning->plan->job = (struct launch_job){
		.kernel = kernel->name,
		.range = command->launch,
		.blocks = must(arena_alloc(arena, command->access_count, sizeof(struct block))),
		.block_count = command->access_count,
		.arguments = must(
			arena_alloc(arena, command->argument_count, sizeof(struct job_argument))),
		.argument_count = command->argument_count,
	};
	return plan_job(planning, err);
}

int plan_outline(struct plan *plan, const struct planner *planner, const struct command *command,
		 struct arena *arena, struct error *err)
{
	return outline(&(struct planning){planner, plan, .arena = arena}, command, err);
}

int plan_launch(struct plan *plan, const struct planner *planner, const struct command *command,
		struct arena *arena, struct error *err)
{
	struct planning planning = {planner, plan, .arena = arena};

	if (outline(&planning, command, err) < 0)
		return -1;
	reserve(&planning);
	if (plan->obstacle)
		return 0;
	if ((planning.move_count && find_written_pointers(&planning, err) < 0) ||
	    plan_load(plan, planner->reader, planner->stage, err) < 0)
		return -1;
	find_given_pointers(&planning);
	return 0;
}
