/*
 * What differs between two launches other than the contents of their memory. This file compares the
 * kernels, and launch_changes.c the rest.
 */
#pragma once

#include "analysis/diff/timeline.h"
#include "lib/util/text_diff.h"

enum change_kind {
	CHANGE_KERNEL,
	CHANGE_DEVICE,
	CHANGE_DRIVER,
	/* An environment variable of the driver or of a tool; see lib/program/driver_settings.h. */
	CHANGE_SETTING,
	CHANGE_FLAGS,
	CHANGE_DEFINES,
	CHANGE_SOURCE,
	CHANGE_CONSTANTS,
	CHANGE_GLOBAL_SIZE,
	CHANGE_GLOBAL_OFFSET,
	CHANGE_LOCAL_SIZE,
	/* An argument's value. */
	CHANGE_VALUE,
	/* The size, kind, format or aliasing of an argument's memory. */
	CHANGE_MEMORY,
	CHANGE_KINDS,
};

extern const char *const change_names[CHANGE_KINDS];

struct change {
	enum change_kind kind;
	/* What each side has, not escaped. For flags and defines: those that only that side has. */
	const char *texts[2];
	/* The argument's index, or -1. */
	int64_t argument;
	/* The name of the argument, included file or setting; otherwise "". */
	const char *name;
	/* For CHANGE_VALUE, in place of `texts`. */
	const struct type *type;
	struct bytes values[2];
	/* For sizes and offsets, in place of `texts`. A local size of 0 means automatic. */
	uint64_t sizes[2][3], dimensions[2];
	/* For CHANGE_SOURCE, if both sides have the source as text. */
	struct text_diff source;
	/* For CHANGE_MEMORY: the kernel gets different values, even if the bytes are the same. */
	bool alters_input;
};

struct changes {
	struct change *items;
	size_t count;
};

/* Returns the new change, which has no argument and no name yet. */
struct change *changes_add(struct changes *changes, enum change_kind kind, const char *first,
			   const char *second, struct arena *arena);
/* Adds how two kernels differ: in name, device, driver, settings, flags and code. */
int changes_of_kernels(struct changes *changes, struct timeline *const timelines[2],
		       const struct kernel *const kernels[2], struct arena *arena,
		       struct error *err);
