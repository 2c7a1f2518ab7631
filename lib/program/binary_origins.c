#include "lib/program/binary_origins.h"

#include <uthash.h>

#include "lib/store/reader.h"
#include "lib/store/writer.h"
#include "lib/util/util.h"

/* Where the source of a binary is. */
struct binary_origin {
	struct digest digest;
	const char *path;
	uint64_t build;
	UT_hash_handle hh;
};

struct import {
	/* Copies with their new ids, each after those that it refers to. */
	struct build **builds;
	size_t count;
	uint64_t last_id;
	struct arena arena;
};

static void list_origins(const char *path, struct binary_origin **origins, struct arena *arena)
{
	struct error err;
	struct reader *reader = reader_open(path, &err);
	const struct binary *binary;

	for (uint64_t id = 0; reader && reader_next_id(reader, RECORD_BINARY, &id, &err) > 0 &&
			      (binary = reader_binary(reader, id, &err));) {
		struct binary_origin *origin_entry =
			must(arena_alloc(arena, 1, sizeof *origin_entry));

		*origin_entry = (struct binary_origin){
			.digest = binary->digest, .path = path, .build = binary->build};
		HASH_ADD(hh, *origins, digest, sizeof origin_entry->digest, origin_entry);
	}
	reader_close(reader);
}

static struct build *add_copy(struct import *import, const struct build *build)
{
	import->builds = must(
		arena_grow(&import->arena, import->builds, import->count, sizeof *import->builds));
	return import->builds[import->count++] =
		       must(record_copy(RECORD_BUILD, build, &import->arena));
}

/* Returns the copy's id, or 0. The copy belongs to none of this process's programs. */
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

		if (input->role == INPUT_OBJECT &&
		    !(input->reference = import_build(import, from, input->reference, device)))
			return 0;
	}
	build->id = ++import->last_id;
	build->program = build->origin = 0;
	build->device = device;
	return add_copy(import, build)->id;
}

static void find_origin(struct import *import, const struct build *build,
			struct binary_origin *origins)
{
	struct digest digest = digest_of(build->code.data, build->code.size);
	struct binary_origin *origin_entry;
	struct error err;

	HASH_FIND(hh, origins, &digest, sizeof digest, origin_entry);

	struct reader *from = origin_entry ? reader_open(origin_entry->path, &err) : NULL;
	uint64_t origin = from ? import_build(import, from, origin_entry->build, build->device) : 0;
	if (origin)
		add_copy(import, build)->origin = origin;
	reader_close(from);
}

static void link_capture(const char *path, struct binary_origin *origins)
{
	struct import import = {0};
	struct error err;
	struct reader *reader = reader_open(path, &err);
	const struct build *build;

	/* One that is not sealed may still be written to. */
	bool is_sealed = reader && reader_run(reader)->state != RUN_OPEN;
	while (is_sealed && reader_next_id(reader, RECORD_BUILD, &import.last_id, &err) > 0)
		continue;
	for (uint64_t id = 0; is_sealed && reader_next_id(reader, RECORD_BUILD, &id, &err) > 0 &&
			      (build = reader_build(reader, id, &err));)
		if (build->form == FORM_BINARY && !build->origin)
			find_origin(&import, build, origins);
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
	struct binary_origin *origins = NULL;
	SCOPED_ARENA(arena);

	for (size_t i = 0; count > 1 && i < count; i++)
		list_origins(paths[i], &origins, &arena);
	for (size_t i = 0; origins && i < count; i++)
		link_capture(paths[i], origins);
	HASH_CLEAR(hh, origins);
}
