#include "analysis/explain/supply.h"

#define MOST_KEPT MIB(512)

void supply_open(struct supply *supply, struct reader *reader, const struct catalog *catalog,
		 const char *device)
{
	*supply = (struct supply){reader, catalog, .device = device};
	pool_open(&supply->kept, reader);
}

static void stop_replay(struct supply *supply)
{
	restoration_close(&supply->restoration);
	supply->restoration = (struct restoration){0};
	supply->position = 0;
}

void supply_close(struct supply *supply)
{
	stop_replay(supply);
	pool_close(&supply->kept);
}

static bool is_light(const struct supply *supply)
{
	return reader_run(supply->reader)->mode == MODE_LIGHT;
}

/* Each access has two. */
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

static int advance(struct supply *supply, struct error *err)
{
	static const struct selection everything;
	SCOPED_ARENA(arena);
	struct command launch;

	if (!supply->position &&
	    restoration_begin(&supply->restoration, supply->reader, supply->catalog, supply->device,
			      &everything, err) < 0)
		return -1;

	int found = restoration_next(&supply->restoration, &launch, &arena, err);
	if (found <= 0)
		return found ? -1 : fail(err, "the replay of the light capture ended before it");
	supply->position = launch.id;
	return 0;
}

int supply_reach(struct supply *supply, const struct command *launch, const struct lab *lab,
		 struct error *err)
{
	int readable = is_light(supply) ? is_readable(supply->reader, launch, err) : 1;

	if (readable)
		return MIN(readable, 0);
	if (supply->position > launch->id)
		stop_replay(supply);
	while (supply->position < launch->id) {
		if (!lab_time_left(lab))
			return fail(err, "the time was up");
		if (advance(supply, err) < 0) {
			stop_replay(supply);
			return -1;
		}
	}
	return supply->restoration.inputs_lost ? fail(err, "%s", supply->restoration.inputs_lost)
					       : 0;
}

/* What cannot be read is left out, and missed when the launch is next asked for. */
static void keep_content(struct supply *supply, const struct content *content)
{
	char chunk[CHUNK_SIZE];
	struct digest digest;
	struct error ignored;

	for (size_t i = 0; i < content_chunk_count(content->size) && supply->kept.bytes < MOST_KEPT;
	     i++) {
		uint64_t at = i * CHUNK_SIZE, size = content_leaf_size(content->size, i);

		if (reader_chunk_digest(supply->reader, content, at, &digest, &ignored) == 0 &&
		    !pool_has(&supply->kept, digest) &&
		    reader_read(supply->reader, content, at, chunk, size, &ignored) == 0)
			pool_offer(&supply->kept, digest, chunk, size);
	}
}

void supply_keep(struct supply *supply, const struct command *launch)
{
	for (size_t i = 0; is_light(supply) && i < 2 * launch->access_count; i++)
		if (content_known(content_at(launch, i)))
			keep_content(supply, content_at(launch, i));
}

bool supply_allows_several(const struct supply *supply, bool are_kept)
{
	return !is_light(supply) || (are_kept && supply->kept.bytes < MOST_KEPT);
}
