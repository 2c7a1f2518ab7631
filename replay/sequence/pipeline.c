#include "replay/sequence/pipeline.h"

#include <assert.h>
#include <time.h>

#include "lib/program/quirks.h"
#include "replay/sequence/replayer_private.h"

#define MIN_STREAK 8
#define AREA_SIZE KIB(256)
/* There are enough areas that none is reused while a pending launch may still copy from it. */
#define AREA_COUNT (UINT64_C(2) * PIPELINE_DEPTH)
/* Well below what a socket holds, so that sending never waits. */
#define MAX_BYTES_PENDING KIB(48)
#define MAX_ARGUMENTS 64
/* Shorter than the time that PIPELINE_DEPTH / 2 launches take. */
#define BATCH_WAIT_NS 200000

static void collect_one(struct pipeline *pipeline)
{
	struct pipelined_launch *launch = pipeline->pending[pipeline->answered++ % PIPELINE_DEPTH];

	pipeline->bytes_pending -= launch->message_size;
	launch->is_pending = false;
	launch->has_outcome = pipeline->worker->child.pid != 0;
	if (launch->has_outcome)
		launch->outcome = worker_collect(pipeline->worker, launch->limit_ns, launch->arena);
}

void pipeline_drain(struct pipeline *pipeline)
{
	while (pipeline->answered < pipeline->sent)
		collect_one(pipeline);
}

/* Copies, since other kernels are running meanwhile. NULL if the outputs have been damaged. */
static struct byte_source *copy_outputs(const struct staging_buffer *staging,
					const struct pipelined_launch *launch, struct arena *arena)
{
	const struct launch_job *job = &launch->plan.job;
	struct byte_source *outputs = must(arena_alloc(arena, job->block_count, sizeof *outputs));

	for (size_t i = 0; i < job->block_count; i++) {
		const struct block *block = &job->blocks[i];
		const struct digest *reported = outcome_chunks(&launch->outcome, job, i);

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

bool pipeline_collect(struct pipeline *pipeline, struct pipelined_launch *launch,
		      struct execution *execution, struct arena *arena)
{
	/*
	 * Waking this process for each outcome would slow the worker down, so let several arrive.
	 */
	if (launch->is_pending && pipeline->sent - pipeline->answered > PIPELINE_DEPTH / 2 &&
	    !child_has_reply(&pipeline->worker->child))
		nanosleep(&(struct timespec){.tv_nsec = BATCH_WAIT_NS}, NULL);
	while (launch->is_pending)
		collect_one(pipeline);
	if (launch->has_outcome && !launch->outcome.is_stale) {
		*execution = execution_from_outcome(&launch->outcome);
		execution->plan = &launch->plan;
		/* The launch was sent only because the worker had run its kernel before. */
		execution->was_built = execution->is_suspect = true;
		if (execution->kind != OUTCOME_DONE)
			return true;
		execution->outputs = copy_outputs(pipeline->worker->staging, launch, arena);
		if (execution->outputs)
			return true;
	}
	pipeline->streak = pipeline->matches = 0;
	return false;
}

static bool is_small(const struct command *command)
{
	uint64_t span = STAGING_ALIGNMENT, values = 0;

	for (size_t i = 0; i < command->access_count; i++)
		span += staging_span(command->accesses[i].region.width);
	for (size_t i = 0; i < command->argument_count; i++)
		values += command->arguments[i].value.size;
	return span <= AREA_SIZE && values <= KIB(4) && command->argument_count <= MAX_ARGUMENTS;
}

/* The kernel's history, if its last launch ran well and `command` can be sent in the same way. */
static const struct kernel_history *find_previous_launch(struct replayer *replayer,
							 const struct command *command)
{
	const struct kernel_history *previous = kernel_history_of(replayer, command->launch.kernel);
	struct error ignored;

	if (command->state != STATE_DONE || !previous->recipe || !is_small(command))
		return NULL;

	const struct target *target = previous->recipe->name.target;
	const struct worker *worker = runner_lasting_worker(
		replayer->runner, &(struct setup){target, replayer->settings.side});
	const struct pipeline *pipeline = &replayer->pipeline;
	/* What Oclgrind or a kernel prints must be attributed to the right launch. */
	if (previous->may_print || device_is_from(&target->device, PLATFORM_OCLGRIND) ||
	    !worker_has_program(worker, previous->recipe->key) ||
	    (pipeline->answered < pipeline->sent && worker != pipeline->worker) ||
	    globals_are_stale(&replayer->globals, previous->history,
			      (uint64_t)command->launch.number, &ignored))
		return NULL;
	return previous;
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
	/*
	 * A wrong forecast makes all pending launches stale, so forecasts are used only after many
	 * matches. A light capture has no other source for these inputs.
	 */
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

/* Errors are ignored here, since they recur and are reported at the launch's turn. */
static bool prepare_job(struct replayer *replayer, struct pipelined_launch *launch,
			const struct command *command, const struct kernel_history *previous)
{
	struct setup setup = {previous->recipe->name.target, replayer->settings.side};
	struct planner planner = {replayer->reader, setup.side, previous->recorded,
				  .target = &setup.target->device};
	struct launch_job *job = &launch->plan.job;
	struct error ignored;

	if (plan_outline(&launch->plan, &planner, command, launch->arena, &ignored) < 0 ||
	    launch->plan.reason)
		return false;
	job->program = previous->recipe->key;
	job->is_tracked = job->is_pipelined = true;
	launch->limit_ns = policy_kernel_limit(command, &setup);
	for (size_t i = 0; i < job->block_count; i++) {
		struct block *block = &job->blocks[i];

		block->offset += replayer->pipeline.sent % AREA_COUNT * AREA_SIZE;
		if (block->address ||
		    !load_block(replayer, block, &command->accesses[i].before, launch->arena))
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

	struct pipelined_launch *launch = must(arena_alloc(&item->arena, 1, sizeof *launch));
	launch->arena = &item->arena;
	pipeline->worker = runner_lasting_worker(
		replayer->runner,
		&(struct setup){previous->recipe->name.target, replayer->settings.side});
	if (!prepare_job(replayer, launch, command, previous))
		return false;
	launch->message_size = runner_send(replayer->runner, pipeline->worker, &launch->plan.job);
	if (!launch->message_size)
		return false;
	for (size_t i = 0; i < command->access_count; i++)
		*forecast_for(pipeline, &command->accesses[i].after) =
			(struct forecast){command->accesses[i].after,
					  launch->plan.job.blocks[i].offset, pipeline->sent};
	assert(pipeline->sent - pipeline->answered < PIPELINE_DEPTH);
	launch->is_pending = true;
	pipeline->bytes_pending += launch->message_size;
	pipeline->pending[pipeline->sent++ % PIPELINE_DEPTH] = item->pipelined = launch;
	return true;
}

static bool can_send_more(const struct pipeline *pipeline)
{
	return pipeline->streak >= MIN_STREAK &&
	       pipeline->sent - pipeline->answered < PIPELINE_DEPTH &&
	       pipeline->bytes_pending < MAX_BYTES_PENDING;
}

void pipeline_fill(struct replayer *replayer)
{
	const struct pipeline *pipeline = &replayer->pipeline;

	for (size_t i = 0; can_send_more(pipeline); i++) {
		struct upcoming_command *item = lookahead_peek(&replayer->lookahead, i);

		if (!item)
			return;
		if (!item->kernel || (item->pipelined && item->pipelined->is_pending))
			continue;
		/* Launches must run in order, and a collected launch may have to run again. */
		if (item->pipelined || !send_pipelined(replayer, item))
			return;
	}
}
