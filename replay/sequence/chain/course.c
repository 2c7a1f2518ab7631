#include "replay/sequence/chain/course.h"

#include "replay/sequence/chain/shadow.h"

#define NEXT_LAUNCH UINT64_MAX

const char *const reset_cause_names[RESET_CAUSES] = {"host-write", "unrecorded", "not-run", "lost"};

static void note_reset(struct course *course, const struct command *command,
		       const struct shadow *shadow, enum reset_cause cause)
{
	*APPEND(&course->reset_arena, course->resets, course->reset_count) = (struct reset){
		.cause = cause,
		.command = command->id,
		.launch = cause == RESET_NOT_RUN ? (uint64_t)command->launch.number : NEXT_LAUNCH,
		.memory = shadow->id,
		.argument = shadow->argument,
		.name = shadow->name,
		.is_whole = !tracks_differ(shadow->tracks),
		.follows_read = cause != RESET_NOT_RUN && course->host_saw_drift,
	};
}

static void date_resets(struct course *course, uint64_t launch)
{
	for (size_t i = course->reset_count; i && course->resets[i - 1].launch == NEXT_LAUNCH; i--)
		course->resets[i - 1].launch = launch;
}

size_t course_take_resets(struct course *course, const struct reset **resets, struct arena *arena)
{
	size_t count = course->reset_count;

	*resets = count ? must(arena_copy(arena, course->resets, count * sizeof **resets)) : NULL;
	course->resets = NULL;
	course->reset_count = 0;
	arena_free(&course->reset_arena);
	return count;
}

/* One access of a command, and what is in its region. */
struct visit {
	struct course *course;
	const struct command *command;
	const struct access *access;
	struct shadow *shadow;
	struct tracks found;
	struct arena arena;
};

static void end_visit(struct visit *visit)
{
	arena_free(&visit->arena);
}

#define VISIT(name, course, command, index) \
	CLEANUP(end_visit) struct visit name = begin_visit(course, command, index)

/* The shadow is NULL on failure. */
static struct visit begin_visit(struct course *course, const struct command *command, size_t index)
{
	const struct access *access = &command->accesses[index];
	struct visit visit = {course, command, access,
			      .shadow = shadow_get(course, access->memory)};

	if (!pool_could_hold(&course->pool, region_bytes(&access->region)))
		visit.shadow = NULL;
	if (visit.shadow)
		visit.found = shadow_take(course, visit.shadow, access->region, &visit.arena);
	return visit;
}

static void replace(struct visit *visit, struct tracks tracks)
{
	if (!version_equal(tracks.recorded, visit->found.recorded) ||
	    !version_equal(tracks.own, visit->found.own))
		shadow_put(visit->course, visit->shadow, visit->access->region, tracks);
}

static struct version recorded(struct visit *visit, const struct content *content)
{
	return version_of_content(&visit->course->pool, content, &visit->arena);
}

/* The host has put these bytes there, whatever was there before. */
static void overwrite(struct visit *visit, struct version bytes)
{
	replace(visit, (struct tracks){bytes, bytes});
	if (tracks_differ(visit->found))
		note_reset(visit->course, visit->command, visit->shadow, RESET_HOST);
}

/* The recording has these bytes there. Drift stays in those that it had there before. */
static void reconcile(struct visit *visit, const struct content *content, enum reset_cause cause)
{
	if (!content_known(content))
		return;

	struct pool *pool = &visit->course->pool;
	struct tracks old = visit->found, new = {.recorded = recorded(visit, content)};
	bool covers = false;

	new.own = version_rebase(pool, old.own, old.recorded, new.recorded, &covers, &visit->arena);
	replace(visit, new);
	if (covers)
		note_reset(visit->course, visit->command, visit->shadow, cause);
}

static void follow_copy(struct course *course, const struct command *command)
{
	if (command->access_count != 2)
		return;

	VISIT(from, course, command, 0);
	VISIT(to, course, command, 1);
	if (!from.shadow || !to.shadow || from.found.own.size != to.found.own.size)
		return;
	replace(&to, from.found);
	if (from.shadow->loss)
		to.shadow->loss = from.shadow->loss;
}

static void follow_access(struct visit *visit)
{
	const struct access *access = visit->access;
	enum command_kind kind = visit->command->kind;

	if (kind == COMMAND_LAUNCH) {
		reconcile(visit, &access->before,
			  visit->shadow->loss ? RESET_LOST : RESET_UNRECORDED);
	} else if (kind == COMMAND_FILL) {
		struct version filled = version_of_fill(&visit->course->pool, &access->after,
							visit->found.own.size, &visit->arena);

		replace(visit, (struct tracks){filled, filled});
	} else if (kind == COMMAND_READ || (kind == COMMAND_MAP && access->mode != ACCESS_WRITE)) {
		visit->course->host_saw_drift |= tracks_differ(visit->found);
	} else if (kind == COMMAND_MAP) {
		overwrite(visit, visit->found.recorded);
	} else if (kind == COMMAND_UNMAP) {
		reconcile(visit, &access->after, RESET_HOST);
	} else if (content_known(&access->after)) {
		overwrite(visit, recorded(visit, &access->after));
	}
}

void course_follow(struct course *course, const struct command *command)
{
	bool is_launch = command->kind == COMMAND_LAUNCH;

	shadows_tidy(course);
	if (command->kind == COMMAND_COPY && command->state == STATE_DONE) {
		follow_copy(course, command);
	} else if (is_launch || command->state == STATE_DONE) {
		for (size_t i = 0; i < command->access_count; i++) {
			VISIT(visit, course, command, i);

			if (visit.shadow)
				follow_access(&visit);
		}
	}
	if (is_launch)
		date_resets(course, (uint64_t)command->launch.number);
	else
		shadows_retire(course, command);
}

bool course_carry(struct course *course, struct command *launch)
{
	bool has_drift = false;

	for (size_t i = 0; i < launch->access_count; i++) {
		VISIT(visit, course, launch, i);

		if (!visit.shadow || !content_known(&visit.access->before) ||
		    !tracks_differ(visit.found))
			continue;

		/* Where a light capture's bytes were lost, the tracks may hold zeros instead. */
		struct version inputs = recorded(&visit, &visit.access->before);
		for (size_t at = 0; at < content_chunk_count(inputs.size); at++)
			if (digest_equal(inputs.chunks[at], visit.found.recorded.chunks[at]))
				inputs.chunks[at] = visit.found.own.chunks[at];

		struct content own = version_content(&course->pool, inputs);
		has_drift |= !content_equal(&own, &visit.access->before);
		launch->accesses[i].before = own;
	}
	return has_drift;
}

bool course_can_read(struct course *course, const struct content *content)
{
	SCOPED_ARENA(arena);

	return !content_known(content) ||
	       version_is_whole(&course->pool, version_of_content(&course->pool, content, &arena));
}

const char *course_lacks_inputs(struct course *course, const struct command *launch)
{
	for (size_t i = 0; i < launch->access_count; i++) {
		if (course_can_read(course, &launch->accesses[i].before))
			continue;

		const struct shadow *shadow = shadow_get(course, launch->accesses[i].memory);
		return shadow && shadow->loss ? shadow->loss
					      : "its inputs are not in the capture, and do not "
						"follow from the commands before it";
	}
	return NULL;
}

bool course_has_outputs(struct course *course, const struct command *launch)
{
	for (size_t i = 0; i < launch->access_count; i++)
		if (!course_can_read(course, &launch->accesses[i].after))
			return false;
	return true;
}

/* Spares the hashing if the bytes are a recorded content. */
static struct version keep_output(struct pool *pool, const struct access *access,
				  const struct byte_source *output, struct arena *arena)
{
	if (!output->data)
		return version_of_content(pool, &output->content, arena);
	if (!content_equal(&output->content, &access->after))
		return version_of_bytes(pool, output->data, output->content.size, arena);

	struct version version = version_of_content(pool, &access->after, arena);
	version_offer(pool, version, output->data);
	return version;
}

void course_learn(struct course *course, const struct command *launch,
		  const struct byte_source *outputs)
{
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < launch->access_count; i++)
		keep_output(&course->pool, &launch->accesses[i], &outputs[i], &arena);
}

static void name_shadows(struct course *course, const struct judgement *judgement)
{
	for (size_t i = judgement->count; i--;) {
		const struct subject *subject = &judgement->differences[i].subject;
		struct shadow *shadow =
			subject->argument >= 0 ? shadow_get(course, subject->memory) : NULL;

		if (shadow) {
			shadow->argument = subject->argument;
			shadow->name = subject->name;
		}
	}
}

void course_leave(struct course *course, const struct command *launch,
		  const struct departure *departure)
{
	name_shadows(course, departure->judgement);
	for (size_t i = 0; i < launch->access_count; i++) {
		VISIT(visit, course, launch, i);
		const struct access *access = visit.access;

		if (!visit.shadow || !content_known(&access->after))
			continue;
		if (departure->outputs)
			replace(&visit,
				(struct tracks){recorded(&visit, &access->after),
						keep_output(&course->pool, access,
							    &departure->outputs[i], &visit.arena)});
		else
			reconcile(&visit, &access->after, RESET_NOT_RUN);
		if (departure->loss && !course_can_read(course, &access->after))
			visit.shadow->loss = departure->loss;
	}
	shadows_retire(course, launch);
}

struct course *course_open(struct reader *reader, struct error *err)
{
	struct course *course = must(calloc(1, sizeof *course));

	pool_open(&course->pool, reader);
	if (shadows_find_last_uses(course, err) == 0)
		return course;
	course_close(course);
	return NULL;
}

void course_close(struct course *course)
{
	if (!course)
		return;
	shadows_free(course);
	pool_close(&course->pool);
	arena_free(&course->reset_arena);
	free(course);
}
