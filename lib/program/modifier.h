/* Who changed what the application asked for. */
#pragma once

#include "lib/base/flags.h"
#include "lib/store/detections.h"

enum modifier_level {
	/* A preloaded library, or the launcher that preloads it. */
	LEVEL_LIBRARY,
	LEVEL_LAYER,
	/* A driver's environment variable. */
	LEVEL_VARIABLE,
	/* The driver itself, or a setting that it does not report. */
	LEVEL_DRIVER,
	LEVEL_COUNT,
	/* One of the first two. */
	LEVEL_UNKNOWN = LEVEL_COUNT,
};

extern const char *const modifier_level_names[];

struct modifier {
	enum modifier_level level;
	/* "POCL_EXTRA_BUILD_FLAGS"; or "A or B" where several could have done it. */
	const char *name;
};

/*
 * Whoever can have changed something on its way to the driver. `hook_kind` says of which kind it
 * is, and `what` is its value for DETECTED_LAYERS_CHANGED. Without a name if no tool was seen.
 */
struct modifier modifier_in_process(const struct run *run, enum detection_kind hook_kind,
				    const char *what, struct arena *arena);
/* Whoever lies beyond the shim's inner layer. */
struct modifier modifier_below(const struct run *run, struct arena *arena);
/* The tools that may have had calls before the shim did. Without a name if there are none. */
struct modifier modifier_in_front(const struct run *run, enum modifier_level level,
				  struct arena *arena);
/* All of a level that were seen; NULL if none was. */
const char *modifiers_present(const struct run *run, enum modifier_level level,
			      struct arena *arena);

/* Whether Oclgrind ran as a preloaded library, as its launcher has it. */
bool is_under_oclgrind_launcher(const struct run *run);

#define INTERCEPT_LAYER "Intel's Intercept Layer"
