/*
 * An index of the unmatched steps, so that a step is scored against a few candidates, not all.
 *
 * Each step is filed under several keys: hashes of its family together with its inputs, shape,
 * program, rank, thread or the producer of an input. A lookup computes the keys that the partner
 * would have. Under each key it takes the first unmatched steps after the point that the thread has
 * reached on the other side, and the first of all.
 */
#include <assert.h>
#include <stdlib.h>

#include "analysis/diff/matcher.h"
#include "lib/base/number.h"

/* How many inputs of a step are indexed by their producer. */
#define FLOW_KEYS 4
/* How many steps are taken for each key: after the thread's cursor, and from the start. */
#define TAKEN_NEAR_CURSOR 2
#define TAKEN_FROM_START 2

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
_Static_assert((TAKEN_NEAR_CURSOR + TAKEN_FROM_START) * MAX_KEYS <= MAX_CANDIDATES,
	       "candidates must fit");

struct keys {
	uint32_t family, items[MAX_KEYS];
	size_t count;
};

/* The lowest two bits of a key tell KEY_INPUTS and KEY_SHAPE from each other and the rest. */
static void add_key(struct keys *keys, unsigned kind, uint64_t value)
{
	uint64_t hash = hash_mix(hash_mix(hash_mix(0, keys->family), kind), value);

	assert(keys->count < MAX_KEYS);
	keys->items[keys->count++] = (uint32_t)hash << 2 | MIN(kind, 3);
}

/* Memory that a launch changes was often uninitialised, so it counts only if there is no other. */
static uint64_t hash_inputs(const struct timeline_step *step, const struct step_use *uses)
{
	uint64_t all = step->scalars, unchanged = step->scalars;

	for (uint32_t i = 0; i < step->use_count; i++) {
		all = hash_mix(all, uses[i].content);
		if (!uses[i].is_changed)
			unchanged = hash_mix(unchanged, uses[i].content);
	}
	return unchanged != step->scalars ? unchanged : all;
}

/* The keys under which the step is filed; with `of_partner`, those that its partner would have. */
static struct keys keys_of(const struct matcher *matcher, int side, uint32_t index, bool of_partner)
{
	const struct align_side *own = &matcher->sides[side];
	const struct timeline_step *step = &own->timeline->steps[index];
	const struct step_class *step_class = &own->timeline->step_classes[step->step_class];
	const struct step_use *uses = step_uses(own->timeline, step);
	const struct timeline_step *reached =
		&matcher->sides[!side].timeline->steps[own->cursors[step->thread]];
	uint64_t shape = (uint64_t)step->scalars << 32 | step->range;
	struct keys keys = {family_of(own, index), .count = 0};

	add_key(&keys, KEY_THREAD, of_partner ? reached->thread : step->thread);
	for (uint32_t i = 0, taken = 0; i < step->use_count && taken < FLOW_KEYS; i++) {
		uint32_t producer = of_partner ? own->partners[uses[i].producer] : uses[i].producer;

		if (producer)
			add_key(&keys, KEY_FLOW + i, producer);
		if (uses[i].producer)
			taken++;
	}
	add_key(&keys, KEY_INPUTS, hash_inputs(step, uses));
	if (own->ranks[index])
		add_key(&keys, KEY_RANK, own->ranks[index]);
	add_key(&keys, KEY_SHAPE, shape);
	if (step_class->kernel)
		add_key(&keys, KEY_PROGRAM,
			hash_mix(hash_mix(step_class->code, step_class->options), shape));
	add_key(&keys, KEY_FAMILY, 0);
	return keys;
}

static uint32_t key_at(const struct align_side *own, size_t at)
{
	return (uint32_t)(own->entries[at] >> 32);
}

static uint32_t step_at(const struct align_side *own, size_t at)
{
	return (uint32_t)own->entries[at];
}

static size_t bucket_of(const struct align_side *own, uint32_t key)
{
	return (uint64_t)key * own->bucket_count >> 32;
}

/*
 * The two passes of a counting sort. The first counts each bucket's entries. In the second,
 * `entries` exists and `buckets` holds the end of each bucket, which moves to its start.
 */
static void index_steps(struct matcher *matcher, int side)
{
	struct align_side *own = &matcher->sides[side];

	for (uint32_t step = own->timeline->step_count; step; step--) {
		if (own->partners[step])
			continue;

		struct keys keys = keys_of(matcher, side, step, false);
		for (size_t i = 0; i < keys.count; i++) {
			uint32_t *bucket = &own->buckets[bucket_of(own, keys.items[i])];

			if (own->entries)
				own->entries[--*bucket] = (uint64_t)keys.items[i] << 32 | step;
			else
				++*bucket;
		}
	}
}

/* The steps of each key are in order already, so only a bucket with several keys needs sorting. */
static void sort_bucket(uint64_t *entries, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (entries[i] < entries[i - 1]) {
			qsort(entries, count, sizeof *entries, compare_uint64);
			return;
		}
}

static void build_index(struct matcher *matcher, int side)
{
	struct align_side *own = &matcher->sides[side];
	struct arena *arena = &matcher->arena;

	own->bucket_count = (size_t)own->timeline->step_count + 1;
	own->buckets = must(arena_alloc(arena, own->bucket_count + 1, sizeof *own->buckets));
	index_steps(matcher, side);
	for (size_t i = 0; i <= own->bucket_count; i++) {
		own->entry_count += own->buckets[i];
		own->buckets[i] = (uint32_t)own->entry_count;
	}
	must_succeed(own->entry_count < UINT32_MAX);
	own->entries = must(arena_alloc(arena, own->entry_count + 1, sizeof *own->entries));
	own->skips = must(arena_alloc(arena, own->entry_count + 1, sizeof *own->skips));
	index_steps(matcher, side);
	for (size_t i = 0; i < own->bucket_count; i++)
		sort_bucket(own->entries + own->buckets[i], own->buckets[i + 1] - own->buckets[i]);
}

/* The first entry that is not less than (key, step). */
static size_t lower_bound(const struct align_side *own, uint32_t key, uint32_t step)
{
	uint64_t wanted = (uint64_t)key << 32 | step;
	const uint32_t *bucket = &own->buckets[bucket_of(own, key)];
	size_t low = bucket[0];

	for (size_t high = bucket[1]; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (own->entries[middle] < wanted)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The entries of one key. */
struct key_span {
	size_t start, end;
	bool has_one_thread;
};

static struct key_span key_span_from(const struct align_side *own, size_t from, uint32_t key)
{
	const struct timeline_step *steps = own->timeline->steps;
	struct key_span span = {from, .has_one_thread = true};

	while (span.start < own->entry_count && key_at(own, span.start) < key)
		span.start++;
	for (span.end = span.start; span.end < own->entry_count && key_at(own, span.end) == key;
	     span.end++)
		span.has_one_thread &= steps[step_at(own, span.end)].thread ==
				       steps[step_at(own, span.start)].thread;
	return span;
}

static void compute_peer_stats(struct align_side *own, const struct align_side *other)
{
	struct key_span own_span = {0}, other_span = {0};

	while (own_span.end < own->entry_count) {
		uint32_t key = key_at(own, own_span.end);
		unsigned kind = key & 3;

		own_span = key_span_from(own, own_span.end, key);
		if (kind > KEY_SHAPE)
			continue;
		other_span = key_span_from(other, other_span.end, key);
		if (own_span.end - own_span.start != other_span.end - other_span.start)
			continue;
		for (size_t at = own_span.start; at < own_span.end; at++) {
			struct peer_stats *stats = &own->peer_stats[step_at(own, at)];

			stats->same_count_by_inputs |= kind == KEY_INPUTS;
			stats->same_count_by_shape |= kind == KEY_SHAPE;
			if (kind == KEY_SHAPE && own_span.has_one_thread &&
			    other_span.has_one_thread)
				stats->turn = (at - own_span.start + 1) & (INT32_MAX >> 1);
		}
	}
}

/* The first entry from `from` on whose step is unmatched. Compresses the path in `skips`. */
static size_t next_unmatched(struct align_side *own, size_t from)
{
	size_t at = from;

	while (at < own->entry_count && own->partners[step_at(own, at)])
		at = MAX(at + 1, own->skips[at]);
	for (size_t next; from < at; from = next) {
		next = MAX(from + 1, own->skips[from]);
		own->skips[from] = (uint32_t)at;
	}
	return at;
}

/*
 * Adds up to `limit` unmatched steps of a key, from the step `from` on, to a list of `count`
 * candidates. Returns the new count.
 */
static size_t add_candidates(struct align_side *own, uint32_t key, uint32_t from, size_t limit,
			     uint32_t *candidates, size_t count)
{
	size_t at = lower_bound(own, key, from);

	for (size_t taken = 0; taken < limit; taken++, at++) {
		at = next_unmatched(own, at);
		if (at == own->entry_count || key_at(own, at) != key)
			break;

		size_t i = 0;
		while (i < count && candidates[i] != step_at(own, at))
			i++;
		if (i == count)
			candidates[count++] = step_at(own, at);
	}
	return count;
}

size_t find_candidates(struct matcher *matcher, int side, uint32_t step,
		       uint32_t candidates[MAX_CANDIDATES])
{
	struct align_side *own = &matcher->sides[side], *other = &matcher->sides[!side];
	uint32_t reached = own->cursors[own->timeline->steps[step].thread];
	struct keys keys = keys_of(matcher, side, step, true);
	size_t count = 0;

	if (!own->entries) {
		build_index(matcher, 0);
		build_index(matcher, 1);
		compute_peer_stats(own, other);
		compute_peer_stats(other, own);
	}
	for (size_t i = 0; reached && i < keys.count; i++)
		count = add_candidates(other, keys.items[i], reached, TAKEN_NEAR_CURSOR, candidates,
				       count);
	for (size_t i = 0; i < keys.count; i++)
		count = add_candidates(other, keys.items[i], 0, TAKEN_FROM_START, candidates,
				       count);
	return count;
}
