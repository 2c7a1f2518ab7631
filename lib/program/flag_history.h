/*
 * The flags of one build, from the application's call to the compiler, with who changed what.
 *
 * A capture has up to three views of a build's options: as requested, as passed on by the shim's
 * inner layer, and as reported by the driver. The history starts from the requested flags and
 * applies, in this order:
 *
 * 1. what tools in the process changed, which is how the passed flags differ;
 * 2. the flags that the driver's environment variables add;
 * 3. any further difference that the driver's report shows;
 * 4. the flags that `record`'s probe found in force;
 * 5. the removal of the flags that this driver is known to discard.
 */
#pragma once

#include "lib/program/flag_list.h"
#include "lib/program/modifier.h"

struct flag_change {
	struct flag flag;
	struct modifier by;
	/* The driver discards the flag, whoever asks for it. */
	bool is_ignored;
	/* The flag was not added, but its place in the order changed; see flag_order.h. */
	bool is_moved;
	/*
	 * For an added flag: the application's flag that is equal or defines the same macro, if
	 * any.
	 */
	const struct flag *requested;
};

struct flag_changes {
	struct flag_change *items;
	size_t count;
};

struct flag_history {
	/* What the application asked for, and what the compiler got. */
	struct flags requested, effective;
	struct flag_changes injected, removed;
};

struct flag_history flag_history_of(const struct run *run, const struct device *device,
				    const struct build *build, struct arena *arena);
/* Returns the new item. */
struct flag_change *flag_changes_add(struct flag_changes *changes, struct flag flag,
				     struct modifier by, struct arena *arena);
