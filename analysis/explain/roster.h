/* The selected launches by kernel, in an order that is a fair sample wherever it is cut off. */
#pragma once

#include "lib/base/selection.h"
#include "lib/store/reader.h"
#include "lib/util/map.h"

/* The launches of one kernel, however often its program was built. */
struct roster_entry {
	const char *name;
	uint64_t *launches;
	size_t count;
	/* Its place among the entries. */
	size_t index;
	/* How many of the launches have been put in line, and the state of that choice. */
	size_t lined_up, turn;
};

struct roster_turn {
	uint64_t launch;
	const struct roster_entry *entry;
};

struct roster {
	/* In the order of their first launches. */
	struct map entries;
	size_t count;
	/* By a kernel's id: its entry, or NULL if it is not selected. */
	struct map kernels;
	/* The numbers of the launches that were ticked off. */
	struct map met;
	uint64_t met_count;
	/* The present round, how far it has got, and how many launches of a kernel it may have. */
	struct roster_turn *round;
	size_t round_size, position, batch;
	/* By how much the batch grows from round to round. */
	size_t growth;
};

/* roster_free() must follow in any case. */
int roster_take(struct roster *roster, struct reader *reader, const struct selection *selection,
		struct error *err);
void roster_free(struct roster *roster);
/*
 * NULL after the last. Each kernel gives its first launch, its last, and then ever more in between,
 * but none that was ticked off.
 */
const struct roster_turn *roster_next(struct roster *roster);
void roster_tick_off(struct roster *roster, uint64_t launch);
/* The entry of a selected launch; NULL if it was ticked off. */
const struct roster_entry *roster_awaits(const struct roster *roster, const struct launch *launch);
