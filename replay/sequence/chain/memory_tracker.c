#include "replay/sequence/chain/memory_tracker.h"

#include <assert.h>

#include "replay/sequence/chain/tracked_memory.h"

/* Stands in a reset for the number of the next launch, until that launch comes. */
#define NEXT_LAUNCH UINT64_MAX

const char *const reset_cause_names[RESET_CAUSES] = {"host-write", "unrecorded", "not-run", "lost"};

static void add_reset(struct memory_tracker *tracker, const struct command *command,
		      const struct tracked_memory *tracked, enum reset_cause cause)
{
	struct drift_reset reset = {
		.cause = cause,
		.command = command->id,
		.launch = cause == RESET_NOT_RUN ? (uint64_t)command->launch.number : NEXT_LAUNCH,
		.memory = tracked->id,
		.argument = tracked->argument,
		.name = tracked->name,
		.clears_all_drift = !tracks_differ(tracked->tracks),
		.follows_read = cause != RESET_NOT_RUN && tracker->host_saw_drift,
	};

	*APPEND(&tracker->reset_arena, tracker->resets, tracker->reset_count) = reset;
}

static void assign_resets_to_launch(struct memory_tracker *tracker, uint64_t launch)
{
	for (size_t i = tracker->reset_count; i && tracker->resets[i - 1].launch == NEXT_LAUNCH;
	     i--)
		tracker->resets[i - 1].launch = launch;
}

size_t memory_tracker_take_resets(struct memory_tracker *tracker, const struct drift_reset **resets,
				  struct arena *arena)
{
	size_t count = tracker->reset_count;

	*resets = count ? must(arena_copy(arena, tracker->resets, count * sizeof **resets)) : NULL;
	tracker->resets = NULL;
	tracker->reset_count = 0;
	arena_free(&tracker->reset_arena);
	return count;
}

/* One access of a command, and what both tracks held in its region before. */
struct visit {
	struct memory_tracker *tracker;
	const struct command *command;
	const struct access *access;
	struct tracked_memory *tracked;
	struct tracks held;
	struct arena arena;
};

static void end_visit(struct visit *visit)
{
	arena_free(&visit->arena);
}

#define VISIT(name, tracker, command, index) \
	CLEANUP(end_visit) struct visit name = begin_visit(tracker, command, index)

/* On failure, `tracked` is NULL and the pool has the error. */
static struct visit begin_visit(struct memory_tracker *tracker, const struct command *command,
				size_t index)
{
	const struct access *access = &command->accesses[index];
	struct visit visit = {tracker, command, access,
			      .tracked = tracked_memory_get(tracker, access->memory)};

	if (!chunk_pool_check_limit(&tracker->pool, region_bytes(&access->region)))
		visit.tracked = NULL;
	if (visit.tracked)
		visit.held =
			tracked_memory_read(tracker, visit.tracked, access->region, &visit.arena);
	return visit;
}

static void put_tracks(struct visit *visit, struct tracks tracks)
{
	if (!chunk_list_equal(tracks.recorded, visit->held.recorded) ||
	    !chunk_list_equal(tracks.replayed, visit->held.replayed))
		tracked_memory_write(visit->tracker, visit->tracked, visit->access->region, tracks);
}

static struct chunk_list recorded_chunks(struct visit *visit, const struct content *content)
{
	return chunk_list_of_content(&visit->tracker->pool, content, &visit->arena);
}

/* The host has replaced the whole region with `bytes`, so no drift is left in it. */
static void overwrite_by_host(struct visit *visit, struct chunk_list bytes)
{
	put_tracks(visit, (struct tracks){bytes, bytes});
	if (tracks_differ(visit->held))
		add_reset(visit->tracker, visit->command, visit->tracked, RESET_HOST);
}

/*
 * The recording has `content` in the region. Only the bytes in which that differs from the recorded
 * track are replaced, so drift stays in the others.
 */
static void apply_recorded_changes(struct visit *visit, const struct content *content,
				   enum reset_cause cause)
{
	if (!content_known(content))
		return;

	struct chunk_pool *pool = &visit->tracker->pool;
	struct tracks old = visit->held, new = {.recorded = recorded_chunks(visit, content)};
	bool covers_drift = false;

	new.replayed = chunk_list_rebase(pool, old.replayed, old.recorded, new.recorded,
					 &covers_drift, &visit->arena);
	put_tracks(visit, new);
	if (covers_drift)
		add_reset(visit->tracker, visit->command, visit->tracked, cause);
}

static void follow_copy(struct memory_tracker *tracker, const struct command *command)
{
	if (command->access_count != 2)
		return;

	VISIT(from, tracker, command, 0);
	VISIT(to, tracker, command, 1);
	if (!from.tracked || !to.tracked || from.held.replayed.size != to.held.replayed.size)
		return;
	put_tracks(&to, from.held);
	if (from.tracked->lost_reason)
		to.tracked->lost_reason = from.tracked->lost_reason;
}

static void follow_access(struct visit *visit)
{
	const struct access *access = visit->access;
	enum command_kind kind = visit->command->kind;

	if (kind == COMMAND_LAUNCH) {
		apply_recorded_changes(visit, &access->before,
				       visit->tracked->lost_reason ? RESET_LOST : RESET_UNRECORDED);
	} else if (kind == COMMAND_FILL) {
		struct chunk_list filled =
			chunk_list_of_fill(&visit->tracker->pool, &access->after,
					   visit->held.replayed.size, &visit->arena);

		put_tracks(visit, (struct tracks){filled, filled});
	} else if (kind == COMMAND_READ || (kind == COMMAND_MAP && access->mode != ACCESS_WRITE)) {
		visit->tracker->host_saw_drift |= tracks_differ(visit->held);
	} else if (kind == COMMAND_MAP) {
		/* A map that invalidates the region. The unmap brings what the host wrote. */
		overwrite_by_host(visit, visit->held.recorded);
	} else if (kind == COMMAND_UNMAP) {
		apply_recorded_changes(visit, &access->after, RESET_HOST);
	} else if (content_known(&access->after)) {
		overwrite_by_host(visit, recorded_chunks(visit, &access->after));
	}
}

void memory_tracker_follow(struct memory_tracker *tracker, const struct command *command)
{
	bool is_launch = command->kind == COMMAND_LAUNCH;

	tracked_memory_collect_garbage(tracker);
	if (command->kind == COMMAND_COPY && command->state == STATE_DONE) {
		follow_copy(tracker, command);
	} else if (is_launch || command->state == STATE_DONE) {
		for (size_t i = 0; i < command->access_count; i++) {
			VISIT(visit, tracker, command, i);

			if (visit.tracked)
				follow_access(&visit);
		}
	}
	if (is_launch)
		assign_resets_to_launch(tracker, (uint64_t)command->launch.number);
	else
		tracked_memory_retire(tracker, command);
}

bool memory_tracker_carry_drift(struct memory_tracker *tracker, struct command *launch)
{
	bool has_drift = false;

	for (size_t i = 0; i < launch->access_count; i++) {
		VISIT(visit, tracker, launch, i);

		if (!visit.tracked || !content_known(&visit.access->before) ||
		    !tracks_differ(visit.held))
			continue;

		/*
		 * Take only the chunks in which the recorded track is the recorded input. Where a
		 * light capture's bytes were lost, the tracks may hold zeros instead.
		 */
		struct chunk_list inputs = recorded_chunks(&visit, &visit.access->before);
		for (size_t at = 0; at < content_chunk_count(inputs.size); at++)
			if (digest_equal(inputs.chunks[at], visit.held.recorded.chunks[at]))
				inputs.chunks[at] = visit.held.replayed.chunks[at];

		struct content replayed = chunk_list_content(&tracker->pool, inputs);
		has_drift |= !content_equal(&replayed, &visit.access->before);
		launch->accesses[i].before = replayed;
	}
	return has_drift;
}

bool memory_tracker_can_read(struct memory_tracker *tracker, const struct content *content)
{
	SCOPED_ARENA(arena);

	return !content_known(content) ||
	       chunk_list_is_readable(&tracker->pool,
				      chunk_list_of_content(&tracker->pool, content, &arena));
}

const char *memory_tracker_why_no_inputs(struct memory_tracker *tracker,
					 const struct command *launch)
{
	for (size_t i = 0; i < launch->access_count; i++) {
		if (memory_tracker_can_read(tracker, &launch->accesses[i].before))
			continue;

		const struct tracked_memory *tracked =
			tracked_memory_get(tracker, launch->accesses[i].memory);
		if (tracked && tracked->lost_reason)
			return tracked->lost_reason;
		return "its inputs are not in the capture, and do not follow from the commands "
		       "before it";
	}
	return NULL;
}

bool memory_tracker_has_outputs(struct memory_tracker *tracker, const struct command *launch)
{
	for (size_t i = 0; i < launch->access_count; i++)
		if (!memory_tracker_can_read(tracker, &launch->accesses[i].after))
			return false;
	return true;
}

/* Adds an output to the pool. If it equals the recorded result, it need not be hashed again. */
static struct chunk_list keep_output(struct chunk_pool *pool, const struct access *access,
				     const struct byte_source *output, struct arena *arena)
{
	if (!output->data)
		return chunk_list_of_content(pool, &output->content, arena);
	if (!content_equal(&output->content, &access->after))
		return chunk_list_of_bytes(pool, output->data, output->content.size, arena);

	struct chunk_list list = chunk_list_of_content(pool, &access->after, arena);
	chunk_list_add_to_pool(pool, list, output->data);
	return list;
}

void memory_tracker_keep_outputs(struct memory_tracker *tracker, const struct command *launch,
				 const struct byte_source *outputs)
{
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < launch->access_count; i++)
		keep_output(&tracker->pool, &launch->accesses[i], &outputs[i], &arena);
}

/* Goes backwards, so that of several arguments in one memory object the worst gives the name. */
static void remember_argument_names(struct memory_tracker *tracker,
				    const struct judgement *judgement)
{
	for (size_t i = judgement->count; i--;) {
		const struct typed_arg *typed_arg = &judgement->differences[i].typed_arg;

		if (typed_arg->argument < 0)
			continue;

		struct tracked_memory *tracked = tracked_memory_get(tracker, typed_arg->memory);
		if (tracked) {
			tracked->argument = typed_arg->argument;
			tracked->name = typed_arg->name;
		}
	}
}

void memory_tracker_end_launch(struct memory_tracker *tracker, const struct command *launch,
			       const struct launch_end *end)
{
	assert(launch->kind == COMMAND_LAUNCH);
	remember_argument_names(tracker, end->judgement);
	for (size_t i = 0; i < launch->access_count; i++) {
		VISIT(visit, tracker, launch, i);
		const struct access *access = visit.access;

		if (!visit.tracked || !content_known(&access->after))
			continue;
		if (end->outputs) {
			struct tracks left;

			left.recorded = recorded_chunks(&visit, &access->after);
			left.replayed =
				keep_output(&tracker->pool, access, &end->outputs[i], &visit.arena);
			put_tracks(&visit, left);
		} else {
			apply_recorded_changes(&visit, &access->after, RESET_NOT_RUN);
		}
		if (end->lost_reason && !memory_tracker_can_read(tracker, &access->after))
			visit.tracked->lost_reason = end->lost_reason;
	}
	tracked_memory_retire(tracker, launch);
}

struct memory_tracker *memory_tracker_open(struct reader *reader, struct error *err)
{
	struct memory_tracker *tracker = must(calloc(1, sizeof *tracker));

	chunk_pool_open(&tracker->pool, reader);
	if (tracked_memory_find_last_uses(tracker, err) == 0)
		return tracker;
	memory_tracker_close(tracker);
	return NULL;
}

void memory_tracker_close(struct memory_tracker *tracker)
{
	if (!tracker)
		return;
	tracked_memory_free_all(tracker);
	chunk_pool_close(&tracker->pool);
	arena_free(&tracker->reset_arena);
	free(tracker);
}
