#include "analysis/order/vclock.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/base.h"
#include "lib/util/util.h"

#define SLOTS 16
#define BRANCHES 4

struct entries {
	uint32_t times[SLOTS];
	struct vclock *branches[BRANCHES];
};

/* The root has the first SLOTS chains. Further blocks of chains are dealt out to the branches. */
struct vclock {
	size_t references;
	/* If it is the past of one command, any clock that has this stamp has all of it. */
	struct stamp origin;
	struct entries entries;
};

struct vclock *vclock_ref(struct vclock *clock)
{
	if (clock)
		clock->references++;
	return clock;
}

static void unref_branches(const struct entries *entries)
{
	for (size_t i = 0; i < BRANCHES; i++)
		vclock_unref(entries->branches[i]);
}

void vclock_unref(struct vclock *clock)
{
	if (clock && !--clock->references) {
		unref_branches(&clock->entries);
		free(clock);
	}
}

/* Takes over the holds on the branches. */
static struct vclock *vclock_new(const struct entries *entries)
{
	struct vclock *clock = must(malloc(sizeof *clock));

	*clock = (struct vclock){.references = 1, .entries = *entries};
	return clock;
}

bool vclock_has(const struct vclock *clock, struct stamp stamp)
{
	for (uint32_t block = stamp.chain / SLOTS; clock && block; block = (block - 1) / BRANCHES)
		clock = clock->entries.branches[(block - 1) % BRANCHES];
	return clock && clock->entries.times[stamp.chain % SLOTS] >= stamp.time;
}

static struct entries *make_unshared(struct vclock **clock)
{
	if (!*clock) {
		*clock = vclock_new(&(struct entries){0});
	} else if ((*clock)->references > 1) {
		(*clock)->references--;
		*clock = vclock_new(&(*clock)->entries);
		for (size_t i = 0; i < BRANCHES; i++)
			vclock_ref((*clock)->entries.branches[i]);
	}
	return &(*clock)->entries;
}

void vclock_add(struct vclock **clock, struct stamp stamp)
{
	struct entries *entries = make_unshared(clock);

	(*clock)->origin = stamp;
	for (uint32_t block = stamp.chain / SLOTS; block; block = (block - 1) / BRANCHES)
		entries = make_unshared(&entries->branches[(block - 1) % BRANCHES]);
	entries->times[stamp.chain % SLOTS] = MAX(entries->times[stamp.chain % SLOTS], stamp.time);
}

/* Returns a hold. */
static struct vclock *join_trees(struct vclock *a, struct vclock *b, const struct vclock *known,
				 uint64_t *steps)
{
	struct entries both;

	if (!a || !b || a == b || b == known)
		return vclock_ref(a ? a : b);
	++*steps;
	for (size_t i = 0; i < SLOTS; i++)
		both.times[i] = MAX(a->entries.times[i], b->entries.times[i]);
	for (size_t i = 0; i < BRANCHES; i++)
		both.branches[i] = join_trees(a->entries.branches[i], b->entries.branches[i],
					      known ? known->entries.branches[i] : NULL, steps);

	/* Where they are equal, taking `b` lets the next join with it stop here. */
	struct vclock *same = memcmp(&both, &b->entries, sizeof both) == 0   ? b
			      : memcmp(&both, &a->entries, sizeof both) == 0 ? a
									     : NULL;
	if (!same)
		return vclock_new(&both);
	unref_branches(&both);
	return vclock_ref(same);
}

static bool includes_by_origin(const struct vclock *clock, const struct vclock *other)
{
	return !other || (other->origin.time && vclock_has(clock, other->origin));
}

uint64_t vclock_join(struct vclock **clock, struct vclock *other, const struct vclock *known)
{
	uint64_t steps = 0;

	if (includes_by_origin(*clock, other))
		return 0;

	struct vclock *result = includes_by_origin(other, *clock)
					? vclock_ref(other)
					: join_trees(*clock, other, known, &steps);
	vclock_unref(*clock);
	*clock = result;
	return steps;
}
