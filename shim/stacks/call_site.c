#include "shim/stacks/call_site.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/process.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/objects/object.h"
#include "shim/stacks/native_stack.h"
#include "shim/stacks/python_stack.h"

/* Recursive code can make ever new stacks. Calls from further ones get no site. */
#define MAX_SITES 4096

struct known_site {
	uint64_t key;
	struct record_ref *ref;
	UT_hash_handle hh;
};

/* Under the tracking lock. */
static struct known_site *sites;

/* The build id is part of the key, since a plug-in may be rebuilt and loaded at the same place. */
static uint64_t stack_key(const struct frame_list *frames)
{
	uint64_t key = 0;

	for (size_t i = 0; i < frames->count; i++) {
		const struct frame *frame = &frames->items[i];
		const char *name = frame->module ? frame->module : frame->file;

		key = checksum_add(key, (uint64_t[]){frame->offset, frame->line},
				   2 * sizeof(uint64_t));
		if (frame->build_id.size)
			key = checksum_add(key, frame->build_id.data, frame->build_id.size);
		else
			key = checksum_add(key, name, strlen(name));
	}
	return key;
}

/* The loader calls the program "", and a library by the path that it was opened with. */
static const char *absolute_module_path(const char *name, struct arena *arena)
{
	if (*name) {
		const char *directory = process_directory(arena);

		return directory ? path_normalize(directory, name, arena) : NULL;
	}

	char *path = arena_alloc(arena, PATH_MAX, 1);
	return path && readlink("/proc/thread-self/exe", path, PATH_MAX - 1) > 0 ? path : name;
}

static struct known_site *add_site(uint64_t key, struct frame_list *frames, struct arena *arena)
{
	struct call_site record = {.frames = frames->items, .frame_count = frames->count};
	struct known_site *site = oom_checked(calloc(1, sizeof *site));

	if (!site)
		return NULL;
	for (size_t i = 0; i < frames->count; i++)
		if (frames->items[i].module)
			frames->items[i].module =
				absolute_module_path(frames->items[i].module, arena);
	site->key = key;
	HASH_ADD(hh, sites, key, sizeof key, site);
	if (!oom_check(site->hh.tbl != NULL)) {
		free(site);
		return NULL;
	}
	site->ref = record_ref_new(RECORD_SITE, &record);
	return site;
}

struct record_ref *call_site_here(void)
{
	SCOPED_ARENA(arena);
	struct frame_list frames;
	struct known_site *site;

	if (!journal_is_open() || session_settings()->no_stacks)
		return NULL;
	frames.count = 0;
	native_stack_walk(&frames, python_stack_interpreter());
	python_stack_append(&frames, &arena);
	if (!frames.count)
		return NULL;

	uint64_t key = stack_key(&frames);
	tracking_lock();
	HASH_FIND(hh, sites, &key, sizeof key, site);
	if (!site && HASH_COUNT(sites) < MAX_SITES)
		site = add_site(key, &frames, &arena);
	tracking_unlock();
	if (!site)
		return NULL;
	journal_publish(site->ref);
	return site->ref;
}
