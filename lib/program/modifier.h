/* Who changed what the application asked for: a library, a layer, a variable or the driver. */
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
	/* A library or a layer, or the application itself. */
	LEVEL_UNKNOWN = LEVEL_COUNT,
};

extern const char *const modifier_level_names[];

struct modifier {
	enum modifier_level level;
	/* For example "POCL_EXTRA_BUILD_FLAGS", or "A or B" if either tool could have done it. */
	const char *name;
};

/*
 * The tools that can have made a change between the application and the shim's inner layer.
 * `hook_kind` is the kind of hook that a library needs for that change, and `what` is the change as
 * DETECTED_LAYERS_CHANGED would give it. The name is NULL if no such tool was detected.
 */
struct modifier modifier_in_process(const struct run *run, enum detection_kind hook_kind,
				    const char *what, struct arena *arena);
/* The layers between the shim's inner layer and the driver, or else the driver. */
struct modifier modifier_below(const struct run *run, struct arena *arena);
/* The tools that may have had calls before the shim did. The name is NULL if there are none. */
struct modifier modifier_in_front(const struct run *run, enum modifier_level level,
				  struct arena *arena);
/* The names of all detected tools of a level, joined by "and". NULL if there are none. */
const char *modifiers_present(const struct run *run, enum modifier_level level,
			      struct arena *arena);

/* Whether Oclgrind was a preloaded library, which is how the `oclgrind` launcher runs it. */
bool is_under_oclgrind_launcher(const struct run *run);

#define INTERCEPT_LAYER "Intel's Intercept Layer"
