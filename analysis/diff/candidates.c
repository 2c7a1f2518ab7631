/* An index of the unmatched steps, so that each step is held against a few rather than all. */
#include <stdlib.h>

#include "analysis/diff/matcher.h"
#include "lib/base/number.h"

#define FLOW_KEYS 4
/* How many steps of a key are taken after the place that the thread has reached; from its start. */
#define NEAR 2
#define EARLY 2

enum key_kind {
	KEY_INPUTS,
	KEY_SHAPE,
	KEY_PROGRAM,
	KEY_RANK,
	KEY_THREAD,
	KEY_FAMILY,
	KEY_FLOW
};

#define MAX_KEYS (KEY_FLOW + FLOW_KEYS)
_Static_assert(MAX_KEYS *(NEAR + EARLY) <= MAX_CANDIDATES, "candidates must fit");

struct keys {
	uint32_t family, items[MAX_KEYS];
	size_t count;
};

/* The lowest two bits tell the first two kinds from the rest. */
static void add_key(struct keys *keys, unsigned kind, uint64_t value)
{
	uint64_t hash = hash_mix(hash_mix(hash_mix(0, keys->family), kind), value);

	keys->items[keys->count++] = (uint32_t)hash << 2 | MIN(kind, 3);
}

/* What a launch overwrites is often garbage, so that counts only if there is nothing else. */
static uint64_t hash_inputs(const struct step *step, const struct use *uses)
{
	uint64_t all = step->scalars, kept = step->scalars;

	for (uint32_t i = 0; i < step->use_count; i++) {
		all = hash_mix(all, uses[i].content);
		kept = uses[i].is_changed ? kept : hash_mix(kept, uses[i].content);
	}
	return kept != step->scalars ? kept : all;
}

/* The keys under which the step is filed; or else those under which its partner would be. */
static struct keys keys_of(const struct matcher *matcher, int side, uint32_t index, bool of_partner)
{
	const struct flank *flank = &matcher->flanks[side];
	const struct step *step = &flank->timeline->steps[index];
	const struct variant *variant = &flank->timeline->variants[step->variant];
	const struct use *uses = step_uses(flank->timeline, step);
	const struct step *reached =
		&matcher->flanks[!side].timeline->steps[flank->cursors[step->thread]];
	uint64_t shape = (uint64_t)step->scalars << 32 | step->range;
	struct keys keys = {family_of(flank, index), .count = 0};

	add_key(&keys, KEY_THREAD, of_partner ? reached->thread : step->thread);
	for (uint32_t i = 0, taken = 0; i < step->use_count && taken < FLOW_KEYS; i++) {
		uint32_t producer =
			of_partner ? flank->partners[uses[i].producer] : uses[i].producer;

		if (producer)
			add_key(&keys, KEY_FLOW + i, producer);
		taken += uses[i].producer != 0;
	}
	add_key(&keys, KEY_INPUTS, hash_inputs(step, uses));
	if (flank->ranks[index])
		add_key(&keys, KEY_RANK, flank->ranks[index]);
	add_key(&keys, KEY_SHAPE, shape);
	if (variant->kernel)
		add_key(&keys, KEY_PROGRAM,
			hash_mix(hash_mix(variant->code, variant->options), shape));
	add_key(&keys, KEY_FAMILY, 0);
	return keys;
}

static uint32_t key_at(const struct flank *flank, size_t at)
{
	return (uint32_t)(flank->entries[at] >> 32);
}

static size_t shelf_of(const struct flank *flank, uint32_t key)
{
	return (uint64_t)key * flank->shelf_count >> 32;
}

/* Counts each shelf's entries; or, once there is room and `shelves` has their ends, files them. */
static void file_steps(struct matcher *matcher, int side)
{
	struct flank *flank = &matcher->flanks[side];

	for (uint32_t step = flank->timeline->step_count; step; step--) {
		if (flank->partners[step])
			continue;

		struct keys keys = keys_of(matcher, side, step, false);
		for (size_t i = 0; i < keys.count; i++) {
			uint32_t *shelf = &flank->shelves[shelf_of(flank, keys.items[i])];

			if (flank->entries)
				flank->entries[--*shelf] = (uint64_t)keys.items[i] << 32 | step;
			else
				++*shelf;
		}
	}
}

/* The steps of each key are in order already. */
static void sort_shelf(uint64_t *entries, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (entries[i] < entries[i - 1]) {
			qsort(entries, count, sizeof *entries, number_order);
			return;
		}
}

static void build_index(struct matcher *matcher, int side)
{
	struct flank *flank = &matcher->flanks[side];
	struct arena *arena = &matcher->arena;

	flank->shelf_count = (size_t)flank->timeline->step_count + 1;
	flank->shelves = must(arena_alloc(arena, flank->shelf_count + 1, sizeof *flank->shelves));
	file_steps(matcher, side);
	for (size_t i = 0; i <= flank->shelf_count; i++) {
		flank->entry_count += flank->shelves[i];
		flank->shelves[i] = (uint32_t)flank->entry_count;
	}
	must_succeed(flank->entry_count < UINT32_MAX);
	flank->entries = must(arena_alloc(arena, flank->entry_count + 1, sizeof *flank->entries));
	flank->skips = must(arena_alloc(arena, flank->entry_count + 1, sizeof *flank->skips));
	file_steps(matcher, side);
	for (size_t i = 0; i < flank->shelf_count; i++)
		sort_shelf(flank->entries + flank->shelves[i],
			   flank->shelves[i + 1] - flank->shelves[i]);
}

/* The first entry that is not below a key and a step. */
static size_t seek(const struct flank *flank, uint32_t key, uint32_t step)
{
	uint64_t wanted = (uint64_t)key << 32 | step;
	const uint32_t *shelf = &flank->shelves[shelf_of(flank, key)];
	size_t low = shelf[0];

	for (size_t high = shelf[1]; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (flank->entries[middle] < wanted)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The entries of one key. */
struct bucket {
	size_t start, end;
	bool has_one_thread;
};

static struct bucket bucket_from(const struct flank *flank, size_t from, uint32_t key)
{
	const struct step *steps = flank->timeline->steps;
	struct bucket bucket = {from, .has_one_thread = true};

	while (bucket.start < flank->entry_count && key_at(flank, bucket.start) < key)
		bucket.start++;
	for (bucket.end = bucket.start;
	     bucket.end < flank->entry_count && key_at(flank, bucket.end) == key; bucket.end++)
		bucket.has_one_thread &= steps[(uint32_t)flank->entries[bucket.end]].thread ==
					 steps[(uint32_t)flank->entries[bucket.start]].thread;
	return bucket;
}

static void take_census(struct flank *own, const struct flank *other)
{
	struct bucket near = {0}, far = {0};

	while (near.end < own->entry_count) {
		uint32_t key = key_at(own, near.end);

		near = bucket_from(own, near.end, key);
		if (key % 4 > KEY_SHAPE)
			continue;
		far = bucket_from(other, far.end, key);
		for (size_t at = near.start;
		     near.end - near.start == far.end - far.start && at < near.end; at++) {
			struct census *census = &own->censuses[(uint32_t)own->entries[at]];

			census->has_even_inputs |= key % 4 == KEY_INPUTS;
			census->has_even_shape |= key % 4 == KEY_SHAPE;
			if (key % 4 == KEY_SHAPE && near.has_one_thread && far.has_one_thread)
				census->turn = (at - near.start + 1) & INT32_MAX >> 1;
		}
	}
}

/* The first entry from `from` on whose step is unmatched. Shortens the way for the next time. */
static size_t next_open(struct flank *flank, size_t from)
{
	size_t at = from;

	while (at < flank->entry_count && flank->partners[(uint32_t)flank->entries[at]])
		at = MAX(at + 1, flank->skips[at]);
	for (size_t next; from < at; from = next) {
		next = MAX(from + 1, flank->skips[from]);
		flank->skips[from] = (uint32_t)at;
	}
	return at;
}

/* Adds to a list of `count` steps, and returns its new length. */
static size_t take(struct flank *flank, uint32_t key, uint32_t from, size_t most,
		   uint32_t *candidates, size_t count)
{
	for (size_t at = seek(flank, key, from); most--; at++) {
		size_t i = 0;

		at = next_open(flank, at);
		if (at == flank->entry_count || key_at(flank, at) != key)
			break;
		candidates[count] = (uint32_t)flank->entries[at];
		while (candidates[i] != candidates[count])
			i++;
		count += i == count;
	}
	return count;
}

size_t find_candidates(struct matcher *matcher, int side, uint32_t step,
		       uint32_t candidates[MAX_CANDIDATES])
{
	struct flank *own = &matcher->flanks[side], *other = &matcher->flanks[!side];
	uint32_t reached = own->cursors[own->timeline->steps[step].thread];
	struct keys keys = keys_of(matcher, side, step, true);
	size_t count = 0;

	if (!own->entries) {
		build_index(matcher, 0);
		build_index(matcher, 1);
		take_census(own, other);
		take_census(other, own);
	}
	for (size_t i = 0; reached && i < keys.count; i++)
		count = take(other, keys.items[i], reached, NEAR, candidates, count);
	for (size_t i = 0; i < keys.count; i++)
		count = take(other, keys.items[i], 0, EARLY, candidates, count);
	return count;
}
