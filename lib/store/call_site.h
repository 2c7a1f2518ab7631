/* Where the application made a call. The conventions are those of lib/store/records.h. */
#pragma once

#include "lib/store/records.h"

#define MAX_SITE_FRAMES 256

struct frame {
	/* The path of the program or library, and its GNU build id. A Python frame has neither. */
	const char *module;
	struct bytes build_id;
	/* The return address, relative to the module's load address. */
	uint64_t offset;
	/* The place of the call in the source; NULL and 0 if unknown. */
	const char *function, *file;
	uint64_t line;
};

/* The stack of an OpenCL call in the application, with the innermost frame first. */
struct call_site {
	uint64_t id;
	struct frame *frames;
	size_t frame_count;
	/* Whether the modules have been searched for the frames' places. */
	uint64_t is_resolved;
};
