/* What differs between two launches apart from their memory. */
#pragma once

#include "analysis/diff/timeline.h"
#include "lib/util/text_diff.h"

enum change_kind {
	CHANGE_KERNEL,
	CHANGE_DEVICE,
	CHANGE_DRIVER,
	/* A variable of the driver or of a tool; see lib/program/driver_settings.h. */
	CHANGE_SETTING,
	CHANGE_FLAGS,
	CHANGE_DEFINES,
	CHANGE_SOURCE,
	CHANGE_CONSTANTS,
	CHANGE_GLOBAL_SIZE,
	CHANGE_GLOBAL_OFFSET,
	CHANGE_LOCAL_SIZE,
	/* An argument's value; the size, kind, format or sharing of its memory. */
	CHANGE_VALUE,
	CHANGE_MEMORY,
	CHANGE_KINDS,
};

extern const char *const change_names[CHANGE_KINDS];

struct change {
	enum change_kind kind;
	/* What each side has. Of flags and defines: those that only it has. Not yet escaped. */
	const char *texts[2];
	/* Of an argument: its index, else -1. */
	int64_t argument;
	/* Of an argument, an included file or a setting; else "". */
	const char *name;
	/* Of an argument's value, instead of the texts. */
	const struct type *type;
	struct bytes values[2];
	/* Of a size or an offset, likewise. A local size of 0 is the runtime's choice. */
	uint64_t sizes[2][3], dimensions[2];
	/* Of a source that both have as text. */
	struct text_diff source;
	/* Of memory: the kernel gets other values from it, even if the bytes are the same. */
	bool alters_input;
};

struct changes {
	struct change *items;
	size_t count;
};

/* Returns the new item, which has no argument and no name. */
struct change *changes_add(struct changes *changes, enum change_kind kind, const char *first,
			   const char *second, struct arena *arena);
/* Adds how two kernels differ: in name, device, driver, settings, flags and code. */
int changes_of_kernels(struct changes *changes, struct timeline *const timelines[2],
		       const struct kernel *const kernels[2], struct arena *arena,
		       struct error *err);
