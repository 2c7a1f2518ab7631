/* Replays a light capture on demand, and keeps the chunks of the launches that will be analysed. */
#include "analysis/explain/observe/input_restorer.h"

#define MAX_KEPT MIB(512)

void input_restorer_open(struct input_restorer *restorer, struct reader *reader,
			 const struct catalog *catalog, const char *device)
{
	*restorer = (struct input_restorer){reader, catalog, .device = device};
	chunk_pool_open(&restorer->kept, reader);
}

static void stop_replay(struct input_restorer *restorer)
{
	launch_restorer_close(&restorer->replay);
	restorer->replay = (struct launch_restorer){0};
	restorer->position = 0;
}

void input_restorer_close(struct input_restorer *restorer)
{
	stop_replay(restorer);
	chunk_pool_close(&restorer->kept);
}

static bool is_light(const struct input_restorer *restorer)
{
	return reader_run(restorer->reader)->mode == MODE_LIGHT;
}

/* Counts through the accesses' contents, before and after. */
static const struct content *content_at(const struct command *launch, size_t index)
{
	const struct access *access = &launch->accesses[index / 2];

	return index % 2 ? &access->after : &access->before;
}

static int is_readable(struct reader *reader, const struct command *launch, struct error *err)
{
	int readable = 1;

	for (size_t i = 0; i < 2 * launch->access_count && readable > 0; i++) {
		const struct content *content = content_at(launch, i);

		if (content_known(content))
			readable = reader_can_read(reader, content, 0, content->size, err);
	}
	return readable;
}

static int replay_next_launch(struct input_restorer *restorer, struct error *err)
{
	static const struct selection everything;
	SCOPED_ARENA(arena);
	struct command launch;

	if (!restorer->position &&
	    launch_restorer_begin(&restorer->replay, restorer->reader, restorer->catalog,
				  restorer->device, &everything, err) < 0)
		return -1;

	int found = launch_restorer_next(&restorer->replay, &launch, &arena, err);
	if (found <= 0)
		return found ? -1 : fail(err, "the replay of the light capture ended before it");
	restorer->position = launch.id;
	return 0;
}

int input_restorer_seek(struct input_restorer *restorer, const struct command *launch,
			const struct runner *runner, struct error *err)
{
	int readable = is_light(restorer) ? is_readable(restorer->reader, launch, err) : 1;

	if (readable < 0)
		return -1;
	if (readable)
		return 0;
	if (restorer->position > launch->id)
		stop_replay(restorer);
	while (restorer->position < launch->id) {
		if (!runner_time_left(runner))
			return fail(err, "the time was up");
		if (replay_next_launch(restorer, err) < 0) {
			stop_replay(restorer);
			return -1;
		}
	}
	if (restorer->replay.no_inputs_reason)
		return fail(err, "%s", restorer->replay.no_inputs_reason);
	return 0;
}

/* An unreadable chunk is left out; the next seek to the launch reports it. */
static void keep_content(struct input_restorer *restorer, const struct content *content)
{
	char chunk[CHUNK_SIZE];
	struct digest digest;
	struct error ignored;

	for (size_t i = 0;
	     i < content_chunk_count(content->size) && restorer->kept.bytes < MAX_KEPT; i++) {
		uint64_t at = i * CHUNK_SIZE, size = content_leaf_size(content->size, i);

		if (reader_chunk_digest(restorer->reader, content, at, &digest, &ignored) == 0 &&
		    !chunk_pool_has(&restorer->kept, digest) &&
		    reader_read(restorer->reader, content, at, chunk, size, &ignored) == 0)
			chunk_pool_add(&restorer->kept, digest, chunk, size);
	}
}

void input_restorer_keep(struct input_restorer *restorer, const struct command *launch)
{
	for (size_t i = 0; is_light(restorer) && i < 2 * launch->access_count; i++)
		if (content_known(content_at(launch, i)))
			keep_content(restorer, content_at(launch, i));
}

bool input_restorer_allows_parallel(const struct input_restorer *restorer, bool are_kept)
{
	return !is_light(restorer) || (are_kept && restorer->kept.bytes < MAX_KEPT);
}
