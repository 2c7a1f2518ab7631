#include "analysis/order/clock.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/macro.h"
#include "lib/base/must.h"

#define SLOTS 16
#define BRANCHES 4

struct entries {
	uint32_t times[SLOTS];
	struct clock *branches[BRANCHES];
};

/* The root has the first SLOTS chains. Further blocks of chains are dealt out to the branches. */
struct clock {
	size_t holds;
	/* If it is the past of one command, any clock that has this stamp has all of it. */
	struct stamp summit;
	struct entries entries;
};

struct clock *clock_hold(struct clock *clock)
{
	if (clock)
		clock->holds++;
	return clock;
}

static void drop_branches(const struct entries *entries)
{
	for (size_t i = 0; i < BRANCHES; i++)
		clock_drop(entries->branches[i]);
}

void clock_drop(struct clock *clock)
{
	if (clock && !--clock->holds) {
		drop_branches(&clock->entries);
		free(clock);
	}
}

/* Takes over the holds on the branches. */
static struct clock *clock_new(const struct entries *entries)
{
	struct clock *clock = must(malloc(sizeof *clock));

	*clock = (struct clock){.holds = 1, .entries = *entries};
	return clock;
}

bool clock_has(const struct clock *clock, struct stamp stamp)
{
	for (uint32_t block = stamp.chain / SLOTS; clock && block; block = (block - 1) / BRANCHES)
		clock = clock->entries.branches[(block - 1) % BRANCHES];
	return clock && clock->entries.times[stamp.chain % SLOTS] >= stamp.time;
}

static struct entries *make_private(struct clock **clock)
{
	if (!*clock) {
		*clock = clock_new(&(struct entries){0});
	} else if ((*clock)->holds > 1) {
		(*clock)->holds--;
		*clock = clock_new(&(*clock)->entries);
		for (size_t i = 0; i < BRANCHES; i++)
			clock_hold((*clock)->entries.branches[i]);
	}
	return &(*clock)->entries;
}

void clock_add(struct clock **clock, struct stamp stamp)
{
	struct entries *entries = make_private(clock);

	(*clock)->summit = stamp;
	for (uint32_t block = stamp.chain / SLOTS; block; block = (block - 1) / BRANCHES)
		entries = make_private(&entries->branches[(block - 1) % BRANCHES]);
	entries->times[stamp.chain % SLOTS] = MAX(entries->times[stamp.chain % SLOTS], stamp.time);
}

/* Returns a hold. */
static struct clock *joined(struct clock *a, struct clock *b, const struct clock *known,
			    uint64_t *steps)
{
	struct entries both;

	if (!a || !b || a == b || b == known)
		return clock_hold(a ? a : b);
	++*steps;
	for (size_t i = 0; i < SLOTS; i++)
		both.times[i] = MAX(a->entries.times[i], b->entries.times[i]);
	for (size_t i = 0; i < BRANCHES; i++)
		both.branches[i] = joined(a->entries.branches[i], b->entries.branches[i],
					  known ? known->entries.branches[i] : NULL, steps);

	/* Where they are equal, taking `b` lets the next join with it stop here. */
	struct clock *same = memcmp(&both, &b->entries, sizeof both) == 0   ? b
			     : memcmp(&both, &a->entries, sizeof both) == 0 ? a
									    : NULL;
	if (!same)
		return clock_new(&both);
	drop_branches(&both);
	return clock_hold(same);
}

static bool plainly_includes(const struct clock *clock, const struct clock *other)
{
	return !other || (other->summit.time && clock_has(clock, other->summit));
}

uint64_t clock_join(struct clock **clock, struct clock *other, const struct clock *known)
{
	uint64_t steps = 0;

	if (plainly_includes(*clock, other))
		return 0;

	struct clock *result = plainly_includes(other, *clock)
				       ? clock_hold(other)
				       : joined(*clock, other, known, &steps);
	clock_drop(*clock);
	*clock = result;
	return steps;
}
