/* The flags of one build, from the application's call to the compiler. */
#pragma once

#include "lib/program/flag_list.h"
#include "lib/program/modifier.h"

struct flag_change {
	struct flag flag;
	struct modifier by;
	/* The driver compiles without it, whoever asks. */
	bool is_ignored;
	/* Not added, but put in another order among its rivals; see flag_order.h. */
	bool is_moved;
	/* Added to the application's own flag that is the same, or that defines the same macro. */
	const struct flag *requested;
};

struct flag_changes {
	struct flag_change *items;
	size_t count;
};

struct flag_history {
	struct flags requested, effective;
	struct flag_changes injected, removed;
};

struct flag_history flag_history_of(const struct run *run, const struct device *device,
				    const struct build *build, struct arena *arena);
/* Returns the new item. */
struct flag_change *flag_changes_add(struct flag_changes *changes, struct flag flag,
				     struct modifier by, struct arena *arena);
