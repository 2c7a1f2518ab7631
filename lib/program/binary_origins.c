#include "lib/program/binary_origins.h"

#include "lib/store/reader.h"
#include "lib/store/writer.h"
#include "lib/util/map.h"
#include "lib/util/util.h"

/* The capture and the build that produced a binary. */
struct binary_origin {
	const char *path;
	uint64_t build;
};

struct import {
	/* The builds to write, with their new ids. Each comes after those that it refers to. */
	struct build **builds;
	size_t count;
	uint64_t last_id;
	struct arena arena;
};

/* Adds to a map from the digests of binaries. If several builds gave a binary, the last wins. */
static void list_origins(const char *path, struct map *origins)
{
	struct error err;
	struct reader *reader = reader_open(path, &err);

	if (!reader)
		return;
	for (uint64_t id = 0; reader_next_id(reader, RECORD_BINARY, &id, &err) > 0;) {
		const struct binary *binary = reader_binary(reader, id, &err);

		if (!binary)
			break;
		*MAP_GET(origins, binary->digest, struct binary_origin) =
			(struct binary_origin){path, binary->build};
	}
	reader_close(reader);
}

static struct build *add_copy(struct import *import, const struct build *build)
{
	struct build *copy = must(record_copy(RECORD_BUILD, build, &import->arena));

	*APPEND(&import->arena, import->builds, import->count) = copy;
	return copy;
}

/*
 * Copies a build, and the objects that it links, from another capture. Returns the copy's id, or 0.
 * The copy belongs to none of this process's programs.
 */
static uint64_t import_build(struct import *import, struct reader *from, uint64_t id,
			     uint64_t device)
{
	struct error err;
	const struct build *original = reader_build(from, id, &err);

	if (!original)
		return 0;

	struct build *build = must(record_copy(RECORD_BUILD, original, &import->arena));
	for (size_t i = 0; i < build->input_count; i++) {
		struct build_input *input = &build->inputs[i];

		if (input->role != INPUT_OBJECT)
			continue;
		input->reference = import_build(import, from, input->reference, device);
		if (!input->reference)
			return 0;
	}
	build->id = ++import->last_id;
	build->program = build->origin = build->site = 0;
	build->device = device;
	return add_copy(import, build)->id;
}

static void import_origin(struct import *import, const struct build *build,
			  const struct map *origins)
{
	struct digest digest = digest_of(build->code.data, build->code.size);
	const struct binary_origin *origin = MAP_FIND(origins, digest);
	struct error err;
	struct reader *from = origin ? reader_open(origin->path, &err) : NULL;

	if (!from)
		return;

	uint64_t id = import_build(import, from, origin->build, build->device);
	if (id)
		add_copy(import, build)->origin = id;
	reader_close(from);
}

static void import_origins(struct import *import, struct reader *reader, const struct map *origins)
{
	struct error err;

	while (reader_next_id(reader, RECORD_BUILD, &import->last_id, &err) > 0)
		continue;
	for (uint64_t id = 0; reader_next_id(reader, RECORD_BUILD, &id, &err) > 0;) {
		const struct build *build = reader_build(reader, id, &err);

		if (!build)
			return;
		if (build->form == FORM_BINARY && !build->origin)
			import_origin(import, build, origins);
	}
}

static void link_capture(const char *path, const struct map *origins)
{
	struct import import = {0};
	struct error err;
	struct reader *reader = reader_open(path, &err);

	/* An open capture's process may still be writing to it. */
	if (reader && reader_run(reader)->state != RUN_OPEN)
		import_origins(&import, reader, origins);
	reader_close(reader);

	struct writer *writer = import.count ? writer_reopen(path, &err) : NULL;
	for (size_t i = 0; writer && i < import.count; i++)
		writer_put(writer, RECORD_BUILD, import.builds[i], &err);
	if (writer)
		writer_close(writer, NULL, &err);
	arena_free(&import.arena);
}

void binary_origins_link(const char *const *paths, size_t count)
{
	struct map origins = {0};

	if (count < 2)
		return;
	for (size_t i = 0; i < count; i++)
		list_origins(paths[i], &origins);
	if (map_first(&origins))
		for (size_t i = 0; i < count; i++)
			link_capture(paths[i], &origins);
	map_free(&origins);
}
