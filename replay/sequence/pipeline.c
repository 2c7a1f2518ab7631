#include "replay/sequence/pipeline.h"

#include <time.h>

#include "lib/program/quirks.h"
#include "replay/sequence/replayer_private.h"

#define MIN_STREAK 8
#define AREA_SIZE KIB(256)
/* A room is not used again while a launch that may copy from it is pending. */
#define AREA_COUNT (UINT64_C(2) * PIPELINE_DEPTH)
/* Well below what a socket holds, so that sending never waits. */
#define MAX_BYTES_PENDING KIB(48)
#define MAX_ARGUMENTS 64
/* Less than half of PIPELINE_DEPTH launches take. */
#define BATCH_WAIT_NS 200000

static void collect_one(struct pipeline *pipeline)
{
	struct pipelined_launch *run = pipeline->pending[pipeline->answered++ % PIPELINE_DEPTH];

	pipeline->bytes_pending -= run->message_size;
	run->is_pending = false;
	run->has_outcome = pipeline->worker->child.pid;
	if (run->has_outcome)
		run->outcome = worker_collect(pipeline->worker, run->limit_ns, run->arena);
}

void pipeline_drain(struct pipeline *pipeline)
{
	while (pipeline->answered < pipeline->sent)
		collect_one(pipeline);
}

/* The copies are safe from the kernels that are running meanwhile. */
static struct byte_source *copy_outputs(const struct staging_buffer *staging,
					const struct pipelined_launch *run, struct arena *arena)
{
	const struct launch_job *job = &run->plan.job;
	struct byte_source *outputs = must(arena_alloc(arena, job->block_count, sizeof *outputs));

	for (size_t i = 0; i < job->block_count; i++) {
		const struct block *block = &job->blocks[i];
		const struct digest *reported = outcome_chunks(&run->outcome, job, i);

		if (!reported)
			return NULL;

		struct content expected = content_of_digests(reported, block->size, NULL, NULL);
		outputs[i].data =
			must(arena_copy(arena, staging->data + block->offset, block->size));
		outputs[i].content = content_of(outputs[i].data, block->size, NULL, NULL);
		if (!content_equal(&outputs[i].content, &expected))
			return NULL;
	}
	return outputs;
}

bool pipeline_collect(struct pipeline *pipeline, struct pipelined_launch *run,
		      struct execution *execution, struct arena *arena)
{
	/* Waking this process for each answer would slow the worker down. */
	if (run->is_pending && pipeline->sent - pipeline->answered > PIPELINE_DEPTH / 2 &&
	    !child_has_reply(&pipeline->worker->child))
		nanosleep(&(struct timespec){.tv_nsec = BATCH_WAIT_NS}, NULL);
	while (run->is_pending)
		collect_one(pipeline);
	if (run->has_outcome && !run->outcome.is_stale) {
		*execution = execution_from_outcome(&run->outcome);
		execution->plan = &run->plan;
		/* The launch was sent only because the worker had run its kernel before. */
		execution->was_built = execution->is_suspect = true;
		if (execution->kind != OUTCOME_DONE)
			return true;
		execution->outputs = copy_outputs(pipeline->worker->staging, run, arena);
		if (execution->outputs)
			return true;
	}
	pipeline->streak = pipeline->matches = 0;
	return false;
}

static bool is_small(const struct command *command)
{
	uint64_t room = STAGING_ALIGNMENT, values = 0;

	for (size_t i = 0; i < command->access_count; i++)
		room += staging_span(command->accesses[i].region.width);
	for (size_t i = 0; i < command->argument_count; i++)
		values += command->arguments[i].value.size;
	return room <= AREA_SIZE && values <= KIB(4) && command->argument_count <= MAX_ARGUMENTS;
}

/* The kernel's last launch, if it ran well and the next would be set up in the same way. */
static const struct kernel_history *find_previous_launch(struct replayer *replayer,
							 const struct command *command)
{
	const struct kernel_history *record = kernel_history_of(replayer, command->launch.kernel);
	struct error ignored;

	if (command->state != STATE_DONE || !record->recipe || !is_small(command))
		return NULL;

	const struct target *target = record->recipe->name.target;
	const struct worker *worker = runner_lasting_worker(
		replayer->runner, &(struct setup){target, replayer->settings.side});
	const struct pipeline *pipeline = &replayer->pipeline;
	/* What Oclgrind or a kernel prints must be put down to the right launch. */
	if (record->may_print || device_is_from(&target->device, PLATFORM_OCLGRIND) ||
	    !worker_has_program(worker, record->recipe->key) ||
	    (pipeline->answered < pipeline->sent && worker != pipeline->worker) ||
	    globals_are_stale(&replayer->globals, record->history, (uint64_t)command->launch.number,
			      &ignored))
		return NULL;
	return record;
}

static struct forecast *forecast_for(struct pipeline *pipeline, const struct content *content)
{
	return &pipeline->forecasts[content->digest.bytes[0] % PIPELINE_FORECASTS];
}

static bool load_block(struct replayer *replayer, struct block *block, const struct content *input,
		       struct arena *arena)
{
	const struct forecast *forecast = forecast_for(&replayer->pipeline, input);
	size_t count = content_chunk_count(block->size);
	struct digest *chunks = must(arena_alloc(arena, count, sizeof *chunks));
	struct error ignored;

	block->chunks = chunks;
	for (size_t i = 0; i < count; i++)
		if (reader_chunk_digest(replayer->reader, input, i * CHUNK_SIZE, &chunks[i],
					&ignored) < 0)
			return false;
	/* One that fails holds up all that follow, but a light capture has no other inputs. */
	if ((replayer->regenerator || replayer->pipeline.matches >= PIPELINE_DEPTH) &&
	    content_equal(&forecast->content, input) &&
	    replayer->pipeline.sent - forecast->serial < PIPELINE_DEPTH) {
		block->source = forecast->offset;
		return true;
	}
	return reader_read(replayer->reader, input, 0,
			   replayer->pipeline.worker->staging->data + block->offset, block->size,
			   &ignored) == 0;
}

/* Whatever goes wrong here goes wrong again, and is reported, at the launch's turn. */
static bool prepare(struct replayer *replayer, struct pipelined_launch *run,
		    const struct command *command, const struct kernel_history *previous)
{
	struct setup setup = {previous->recipe->name.target, replayer->settings.side};
	struct planner planner = {replayer->reader, setup.side, previous->recorded,
				  .target = &setup.target->device};
	struct launch_job *job = &run->plan.job;
	struct error ignored;

	if (plan_outline(&run->plan, &planner, command, run->arena, &ignored) < 0 ||
	    run->plan.reason)
		return false;
	job->program = previous->recipe->key;
	job->is_tracked = job->is_pipelined = true;
	run->limit_ns = policy_kernel_limit(command, &setup);
	for (size_t i = 0; i < job->block_count; i++) {
		struct block *block = &job->blocks[i];

		block->offset += replayer->pipeline.sent % AREA_COUNT * AREA_SIZE;
		if (block->address ||
		    !load_block(replayer, block, &command->accesses[i].before, run->arena))
			return false;
	}
	return true;
}

static bool send_pipelined(struct replayer *replayer, struct upcoming_command *item)
{
	const struct command *command = &item->command;
	const struct kernel_history *previous = find_previous_launch(replayer, command);
	struct pipeline *pipeline = &replayer->pipeline;

	if (!previous || !runner_set_staging_aside(replayer->runner, AREA_COUNT * AREA_SIZE))
		return false;

	struct pipelined_launch *run = must(arena_alloc(&item->arena, 1, sizeof *run));
	run->arena = &item->arena;
	pipeline->worker = runner_lasting_worker(
		replayer->runner,
		&(struct setup){previous->recipe->name.target, replayer->settings.side});
	if (!prepare(replayer, run, command, previous))
		return false;
	run->message_size = runner_send(replayer->runner, pipeline->worker, &run->plan.job);
	if (!run->message_size)
		return false;
	for (size_t i = 0; i < command->access_count; i++)
		*forecast_for(pipeline, &command->accesses[i].after) = (struct forecast){
			command->accesses[i].after, run->plan.job.blocks[i].offset, pipeline->sent};
	run->is_pending = true;
	pipeline->bytes_pending += run->message_size;
	pipeline->pending[pipeline->sent++ % PIPELINE_DEPTH] = item->pipelined = run;
	return true;
}

void pipeline_fill(struct replayer *replayer)
{
	struct pipeline *pipeline = &replayer->pipeline;
	struct upcoming_command *item;

	for (size_t i = 0; pipeline->streak >= MIN_STREAK &&
			   pipeline->sent - pipeline->answered < PIPELINE_DEPTH &&
			   pipeline->bytes_pending < MAX_BYTES_PENDING &&
			   (item = lookahead_peek(&replayer->lookahead, i));
	     i++) {
		if (!item->kernel || (item->pipelined && item->pipelined->is_pending))
			continue;
		/* Launches run in their order, and one with an answer may yet have to run again. */
		if (item->pipelined || !send_pipelined(replayer, item))
			return;
	}
}
