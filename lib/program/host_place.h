/* Where in the host program a command, a build or a failed call was made. */
#pragma once

#include "lib/store/reader.h"

struct host_place {
	/* Innermost first. */
	const struct frame *frames;
	size_t frame_count;
	/*
	 * The frame that a user wants to see: the innermost that is not in a language binding, with
	 * a line if any has one. And the next such frame, or NULL; it tells the uses of a helper
	 * function apart.
	 */
	const struct frame *chosen, *caller;
};

/*
 * NULL if `site` is 0 or cannot be read. Lines that `record` has not stored are looked up on this
 * machine.
 */
const struct host_place *host_place_read(struct reader *reader, uint64_t site, struct arena *arena);
/* "solver.c:40 in step, called from main.c:12", or "libblas.so+0x1f00 in gemm". */
const char *host_place_text(const struct host_place *place, struct arena *arena);
/* One frame, likewise, with the whole path of its file or module. */
const char *frame_text(const struct frame *frame, struct arena *arena);

/*
 * Stores the lines of all sites in a capture whose process has ended, so that they are known on
 * other machines and after a rebuild. `started_ns` is as `trusted_before_ns` in symbolizer.h.
 */
void host_places_store(const char *path, uint64_t started_ns);
