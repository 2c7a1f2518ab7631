/* A side: the SIDE options, which say how a replay is to differ from the recording. */
#pragma once

#include "lib/base/error.h"
#include "lib/base/flags.h"
#include "lib/store/records.h"

enum preset {
	PRESET_NONE,
	PRESET_DEBUGGER,
	PRESET_PROFILER,
};

extern const char *const preset_names[];

/* One --source. */
struct source_edit {
	const char *path;
	/* The number in PROGRAM=FILE; 0 if the user gave none. */
	uint64_t program;
	struct bytes text;
};

/* Zeroed, it changes nothing. */
struct side {
	const char *device, *icd;
	/*
	 * Starts from the flags and source that the application passed, not those that took effect.
	 */
	bool without_injected;
	/* --with-injected: keeps side_undo_injection() from setting `without_injected`. */
	bool keeps_injected;
	bool replaces_flags;
	struct flags flags, added, dropped;
	enum preset preset;
	struct source_edit *edits;
	size_t edit_count;
	/* Builds the source that a binary came from, even where the binary would do. */
	bool prefers_source;
	/* --local-size: all zeros, or all three at least 1. */
	uint64_t local[3];
	uint64_t timeout_ns;
};

/* Each of these parses the value of its option. */
int side_set_preset(struct side *side, const char *text, struct error *err);
int side_add_source(struct side *side, const char *text, struct arena *arena, struct error *err);
int side_set_local_size(struct side *side, const char *text, struct error *err);
int side_set_timeout(struct side *side, const char *text, struct error *err);

/* Whether a flag of --drop-flags removes `flag`, as "-D N" removes "-DN=4". */
bool flag_is_dropped_by(const struct flag *flag, const struct flag *dropped);
/* The flags that --as adds on a device. */
const char *side_preset_flags(const struct side *side, const struct device *device);
/* The flags for one step of a build on `device`, given those that were recorded. */
struct flags side_flags(const struct side *side, const struct device *device, enum build_step step,
			struct flags recorded, struct arena *arena);
/*
 * Removes the flags that the side drops or overrides from this process's variables too, such as
 * POCL_EXTRA_BUILD_FLAGS. Otherwise the driver would put them back.
 */
void side_trim_variables(const struct side *side);
bool side_changes_flags(const struct side *side);
/* Whether the side changes anything but the device and the time limit. */
bool side_changes_launches(const struct side *side);
/* Whether --source or a flag may make a silent program print. */
bool side_adds_printf(const struct side *side);
