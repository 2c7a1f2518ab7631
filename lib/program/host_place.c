#include "lib/program/host_place.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "lib/base/clock.h"
#include "lib/program/symbolizer.h"
#include "lib/store/writer.h"
#include "lib/util/util.h"

/* After this long, the remaining sites are left for whoever looks at them. */
#define MAX_RESOLVING_NS (3 * NS_PER_S)

/* Files and modules that only pass a call on: language bindings, and languages' own libraries. */
static const char *const bindings[] = {
	"*/CL/*.h*",
	"*/OpenCL/*.h*",
	"*/cl.hpp",
	"*/cl2.hpp",
	"*/opencl.hpp",
	"*/boost/compute/*",
	"/usr/include/*",
	"*/include/c++/*",
	"*/pyopencl/*",
	"*/pytools/*",
	"<*>",
	"*/libffi*",
	"*/_ctypes*",
	"*/_cffi*",
	"*/bin/python*",
	"*/libpython*",
	"*/.cargo/registry/*",
	"/rustc/*",
	"*/libstdc++*",
};

static bool is_binding(const char *path)
{
	for (size_t i = 0; path && i < COUNT_OF(bindings); i++)
		if (fnmatch(bindings[i], path, 0) == 0)
			return true;
	return false;
}

static bool is_in_binding(const struct frame *frame)
{
	if (is_binding(frame->file) || is_binding(frame->module))
		return true;
	/* Without lines, the C++ bindings are known by the mangled name of their namespace. */
	return frame->function && (strncmp(frame->function, "_ZN2cl", 6) == 0 ||
				   strncmp(frame->function, "_ZNK2cl", 7) == 0);
}

static bool has_line(const struct frame *frame)
{
	return frame->file && frame->line;
}

static const struct frame *next_own_frame(const struct host_place *place, size_t from,
					  bool needs_line)
{
	for (size_t i = from; i < place->frame_count; i++)
		if (!is_in_binding(&place->frames[i]) &&
		    (has_line(&place->frames[i]) || !needs_line))
			return &place->frames[i];
	return NULL;
}

static void choose_frames(struct host_place *place)
{
	place->chosen = next_own_frame(place, 0, true);
	if (place->chosen)
		place->caller =
			next_own_frame(place, (size_t)(place->chosen - place->frames) + 1, true);
	else
		place->chosen = next_own_frame(place, 0, false);
	if (!place->chosen)
		place->chosen = place->frames;
}

const struct host_place *host_place_read(struct reader *reader, uint64_t site, struct arena *arena)
{
	CLEANUP(symbolizer_free) struct symbolizer symbolizer = {0};
	struct error ignored;
	const struct call_site *stored = site ? reader_site(reader, site, &ignored) : NULL;

	if (!stored || !stored->frame_count)
		return NULL;

	struct call_site resolved =
		stored->is_resolved ? *stored : symbolizer_resolve(&symbolizer, stored);
	const struct call_site *copy = must(record_copy(RECORD_SITE, &resolved, arena));
	struct host_place *place = must(arena_alloc(arena, 1, sizeof *place));
	place->frames = copy->frames;
	place->frame_count = copy->frame_count;
	choose_frames(place);
	return place;
}

static const char *address_text(const struct frame *frame, bool whole_path, struct arena *arena)
{
	const char *path = has_line(frame) ? frame->file : frame->module;

	if (!path)
		path = "";
	if (!whole_path)
		path = basename(path);
	if (has_line(frame))
		return must(arena_printf(arena, "%s:%" PRIu64, path, frame->line));
	return must(arena_printf(arena, "%s+0x%" PRIx64, path, frame->offset));
}

/* Python calls the top level of a script "<module>". */
static const char *with_function(const char *text, const struct frame *frame, struct arena *arena)
{
	if (!frame->function || strcmp(frame->function, "<module>") == 0)
		return text;
	return must(arena_printf(arena, "%s in %s", text, frame->function));
}

const char *frame_text(const struct frame *frame, struct arena *arena)
{
	return with_function(address_text(frame, true, arena), frame, arena);
}

const char *host_place_text(const struct host_place *place, struct arena *arena)
{
	const char *text =
		with_function(address_text(place->chosen, false, arena), place->chosen, arena);

	if (!place->caller)
		return text;
	return must(arena_printf(arena, "%s, called from %s", text,
				 address_text(place->caller, false, arena)));
}

void host_places_store(const char *path, uint64_t started_ns)
{
	SCOPED_ARENA(arena);
	struct symbolizer symbolizer = {.trusted_before_ns = started_ns};
	uint64_t deadline = clock_ns() + MAX_RESOLVING_NS;
	const struct call_site **sites = NULL;
	size_t count = 0;
	struct error err;
	struct reader *reader = reader_open(path, &err);

	if (!reader)
		return;
	for (uint64_t id = 0;
	     clock_ns() < deadline && reader_next_id(reader, RECORD_SITE, &id, &err) > 0;) {
		const struct call_site *site = reader_site(reader, id, &err);

		if (!site || site->is_resolved)
			continue;

		struct call_site resolved = symbolizer_resolve(&symbolizer, site);
		*APPEND(&arena, sites, count) = must(record_copy(RECORD_SITE, &resolved, &arena));
	}
	symbolizer_free(&symbolizer);
	reader_close(reader);

	struct writer *writer = count ? writer_reopen(path, &err) : NULL;
	for (size_t i = 0; writer && i < count; i++)
		writer_put(writer, RECORD_SITE, sites[i], &err);
	if (writer)
		writer_close(writer, NULL, &err);
}
