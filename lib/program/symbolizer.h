/*
 * Turns the addresses of a recorded stack into functions, files and lines, with elfutils' libdw. A
 * module on this machine is used only if it is the very one that ran: a rebuilt program would give
 * lines that look right and are wrong.
 */
#pragma once

#include "lib/store/call_site.h"
#include "lib/util/map.h"

/* A zeroed symbolizer is ready for use. */
struct symbolizer {
	/*
	 * If not 0, a module without a build id is used too, provided that its file last changed
	 * before this time, in nanoseconds since 1970.
	 */
	uint64_t trusted_before_ns;
	struct map modules;
};

/*
 * A copy of the site in which each frame has what could be found. A call in an inlined function
 * becomes several frames. The copy's texts last as long as both the site and the symbolizer.
 */
struct call_site symbolizer_resolve(struct symbolizer *symbolizer, const struct call_site *site);
void symbolizer_free(struct symbolizer *symbolizer);
