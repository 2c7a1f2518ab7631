#include "analysis/order/vclock.h"

#include <assert.h>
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

/*
 * The root holds the first SLOTS chains. Further blocks of SLOTS chains are spread over its
 * branches.
 */
struct vclock {
	size_t references;
	/*
	 * Set if this clock is the past of one command: any clock with that stamp then includes
	 * this one.
	 */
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

/* Takes over the references to the branches. */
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

/* Makes *clock a node that nothing else refers to, by copying it if need be. */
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

	assert(stamp.time);
	(*clock)->origin = stamp;
	for (uint32_t block = stamp.chain / SLOTS; block; block = (block - 1) / BRANCHES)
		entries = make_unshared(&entries->branches[(block - 1) % BRANCHES]);
	entries->times[stamp.chain % SLOTS] = MAX(entries->times[stamp.chain % SLOTS], stamp.time);
}

/* Returns a new reference to the join of `a` and `b`. */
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

	/* If both are equal to the result, sharing `b` lets the next join with `b` stop here. */
	struct vclock *same = NULL;
	if (memcmp(&both, &b->entries, sizeof both) == 0)
		same = b;
	else if (memcmp(&both, &a->entries, sizeof both) == 0)
		same = a;
	if (!same)
		return vclock_new(&both);
	unref_branches(&both);
	return vclock_ref(same);
}

/* A quick test: false does not mean that `clock` lacks any of `other`. */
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
