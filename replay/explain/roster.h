/* The selected launches by kernel, in an order that is a fair sample wherever it is cut off. */
#pragma once

#include "base/selection.h"
#include "replay/common/hash.h"
#include "store/reader.h"

/* The launches of one kernel, however often its program was built. */
struct roster_entry {
	struct digest key;
	const char *name;
	uint64_t *launches;
	size_t count;
	UT_hash_handle hh;
};

struct roster {
	/* In the order of their first launches; follow hh.next. */
	struct roster_entry *entries;
	size_t count;
	struct arena arena;
};

/* roster_free() must follow in any case. */
int roster_take(struct roster *roster, struct reader *reader, const struct selection *selection,
		struct error *err);
void roster_free(struct roster *roster);
/*
 * The next of `count` indices, from a *turn that starts at 0: the first, the last, and then ever
 * more finely in between. It may be called `count` times.
 */
size_t roster_turn(size_t count, size_t *turn);
