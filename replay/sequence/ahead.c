#include "replay/sequence/ahead.h"

#include <time.h>

#include "lib/program/drivers.h"
#include "replay/sequence/replayer_private.h"

#define LEAST_STREAK 8
#define ROOM KIB(256)
/* A room is not used again while a launch that may copy from it is pending. */
#define ROOMS (UINT64_C(2) * AHEAD_MOST)
/* Well below what a socket holds, so that sending never waits. */
#define MOST_BYTES_PENDING KIB(48)
#define MOST_ARGUMENTS 64
/* Less than half of AHEAD_MOST launches take. */
#define NAP_NS 200000

static void collect_one(struct ahead *ahead)
{
	struct early_run *run = ahead->pending[ahead->answered++ % AHEAD_MOST];

	ahead->bytes_pending -= run->message_size;
	run->is_pending = false;
	run->has_outcome = ahead->worker->child.pid;
	if (run->has_outcome)
		run->outcome = worker_collect(ahead->worker, run->limit_ns, run->arena);
}

void ahead_settle(struct ahead *ahead)
{
	while (ahead->answered < ahead->sent)
		collect_one(ahead);
}

/* The copies are safe from the kernels that are running meanwhile. */
static bool copy_outputs(const struct stage *stage, const struct early_run *run,
			 struct byte_source *outputs, struct arena *arena)
{
	const struct launch_job *job = &run->plan.job;

	for (size_t i = 0; i < job->block_count; i++) {
		const struct block *block = &job->blocks[i];
		const struct digest *reported = outcome_chunks(&run->outcome, job, i);

		if (!reported)
			return false;

		struct content expected = content_of_digests(reported, block->size, NULL, NULL);
		outputs[i].data = must(arena_copy(arena, stage->data + block->place, block->size));
		outputs[i].content = content_of(outputs[i].data, block->size, NULL, NULL);
		if (!content_equal(&outputs[i].content, &expected))
			return false;
	}
	return true;
}

bool ahead_collect(struct ahead *ahead, struct early_run *run, struct byte_source *outputs,
		   struct arena *arena)
{
	/* Waking this process for each answer would slow the worker down. */
	if (run->is_pending && ahead->sent - ahead->answered > AHEAD_MOST / 2 &&
	    !child_has_reply(&ahead->worker->child))
		nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
	while (run->is_pending)
		collect_one(ahead);
	if (run->has_outcome && !run->outcome.is_stale &&
	    (run->outcome.kind != OUTCOME_DONE ||
	     copy_outputs(ahead->worker->stage, run, outputs, arena)))
		return true;
	ahead->streak = ahead->matches = 0;
	return false;
}

static bool is_small(const struct command *command)
{
	uint64_t room = STAGE_ALIGNMENT, values = 0;

	for (size_t i = 0; i < command->access_count; i++)
		room += stage_room(command->accesses[i].region.width);
	for (size_t i = 0; i < command->argument_count; i++)
		values += command->arguments[i].value.size;
	return room <= ROOM && values <= KIB(4) && command->argument_count <= MOST_ARGUMENTS;
}

/* The kernel's last launch, if it ran well and the next would be set up in the same way. */
static const struct kernel_record *find_precedent(struct replayer *replayer,
						  const struct command *command)
{
	const struct kernel_record *record = kernel_record_of(replayer, command->launch.kernel);
	struct error ignored;

	if (command->state != STATE_DONE || !record->recipe || !is_small(command))
		return NULL;

	const struct target *target = record->recipe->name.target;
	const struct worker *worker = &replayer->workers[target->index];
	const struct ahead *ahead = &replayer->ahead;
	/* What Oclgrind or a kernel prints must be put down to the right launch. */
	if (record->may_print || device_is_from(&target->device, PLATFORM_OCLGRIND) ||
	    !worker_has_program(worker, record->recipe->key) ||
	    (ahead->answered < ahead->sent && worker != ahead->worker) ||
	    globals_are_stale(&replayer->globals, record->history, (uint64_t)command->launch.number,
			      &ignored))
		return NULL;
	return record;
}

static struct forecast *forecast_for(struct ahead *ahead, const struct content *content)
{
	return &ahead->forecasts[content->digest.bytes[0] % AHEAD_REMEMBERED];
}

static bool load_block(struct replayer *replayer, struct block *block, const struct content *input,
		       struct arena *arena)
{
	const struct forecast *forecast = forecast_for(&replayer->ahead, input);
	size_t count = content_chunk_count(block->size);
	struct digest *chunks = must(arena_alloc(arena, count, sizeof *chunks));
	struct error ignored;

	block->chunks = chunks;
	for (size_t i = 0; i < count; i++)
		if (reader_chunk_digest(replayer->reader, input, i * CHUNK_SIZE, &chunks[i],
					&ignored) < 0)
			return false;
	/* One that fails holds up all that follow, but a light capture has no other inputs. */
	if ((replayer->light || replayer->ahead.matches >= AHEAD_MOST) &&
	    content_equal(&forecast->content, input) &&
	    replayer->ahead.sent - forecast->serial < AHEAD_MOST) {
		block->source = forecast->place;
		return true;
	}
	return reader_read(replayer->reader, input, 0, replayer->stage.data + block->place,
			   block->size, &ignored) == 0;
}

/* Whatever goes wrong here goes wrong again, and is reported, at the launch's turn. */
static bool prepare(struct replayer *replayer, struct early_run *run, const struct command *command,
		    const struct kernel_record *precedent)
{
	const struct device *target = &precedent->recipe->name.target->device;
	struct planner planner = {replayer->reader, replayer->settings.side, precedent->recorded,
				  target,	    &replayer->stage,	     NULL};
	struct launch_job *job = &run->plan.job;
	struct error ignored;

	if (plan_outline(&run->plan, &planner, command, run->arena, &ignored) < 0 ||
	    run->plan.obstacle)
		return false;
	job->program = precedent->recipe->key;
	job->is_tracked = job->is_early = true;
	run->limit_ns = trial_time_limit(replayer->settings.side, command, target);
	for (size_t i = 0; i < job->block_count; i++) {
		struct block *block = &job->blocks[i];

		block->place += replayer->ahead.sent % ROOMS * ROOM;
		if (block->address ||
		    !load_block(replayer, block, &command->accesses[i].before, run->arena))
			return false;
	}
	return true;
}

static bool send_early(struct replayer *replayer, struct appointment *item)
{
	const struct command *command = &item->command;
	const struct kernel_record *precedent = find_precedent(replayer, command);
	struct ahead *ahead = &replayer->ahead;
	struct error ignored;

	if (!precedent || stage_reserve(&replayer->stage, ROOMS * ROOM, &ignored) < 0)
		return false;
	if (!replayer->slots.floor)
		slots_clear(&replayer->slots, ROOMS * ROOM);

	struct early_run *run = must(arena_alloc(&item->arena, 1, sizeof *run));
	run->arena = &item->arena;
	ahead->worker = &replayer->workers[precedent->recipe->name.target->index];
	if (!prepare(replayer, run, command, precedent) ||
	    !(run->message_size = worker_send(ahead->worker, &run->plan.job)))
		return false;
	slots_expose(&replayer->slots, NULL, &ahead->worker->target->device);
	for (size_t i = 0; i < command->access_count; i++)
		*forecast_for(ahead, &command->accesses[i].after) = (struct forecast){
			command->accesses[i].after, run->plan.job.blocks[i].place, ahead->sent};
	run->is_pending = true;
	ahead->bytes_pending += run->message_size;
	ahead->pending[ahead->sent++ % AHEAD_MOST] = item->early = run;
	return true;
}

void ahead_send(struct replayer *replayer)
{
	struct ahead *ahead = &replayer->ahead;
	struct appointment *item;

	for (size_t i = 0;
	     ahead->streak >= LEAST_STREAK && ahead->sent - ahead->answered < AHEAD_MOST &&
	     ahead->bytes_pending < MOST_BYTES_PENDING &&
	     (item = agenda_peek(&replayer->agenda, i));
	     i++) {
		if (!item->kernel || (item->early && item->early->is_pending))
			continue;
		/* Launches run in their order, and one with an answer may yet have to run again. */
		if (item->early || !send_early(replayer, item))
			return;
	}
}
