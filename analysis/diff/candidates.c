/* An index of the unmatched steps, so that each step is held against a few rather than all. */
#include <stdlib.h>

#include "analysis/diff/matcher.h"
#include "lib/base/number.h"

#define FLOW_KEYS 4
/* How many steps of a key are taken after the place that the thread has reached; from its start. */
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
_Static_assert(MAX_KEYS *(TAKEN_NEAR_CURSOR + TAKEN_FROM_START) <= MAX_CANDIDATES,
	       "candidates must fit");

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
static uint64_t hash_inputs(const struct timeline_step *step, const struct step_use *uses)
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
	const struct align_side *half = &matcher->sides[side];
	const struct timeline_step *step = &half->timeline->steps[index];
	const struct step_class *step_class = &half->timeline->step_classes[step->step_class];
	const struct step_use *uses = step_uses(half->timeline, step);
	const struct timeline_step *reached =
		&matcher->sides[!side].timeline->steps[half->cursors[step->thread]];
	uint64_t shape = (uint64_t)step->scalars << 32 | step->range;
	struct keys keys = {family_of(half, index), .count = 0};

	add_key(&keys, KEY_THREAD, of_partner ? reached->thread : step->thread);
	for (uint32_t i = 0, taken = 0; i < step->use_count && taken < FLOW_KEYS; i++) {
		uint32_t producer =
			of_partner ? half->partners[uses[i].producer] : uses[i].producer;

		if (producer)
			add_key(&keys, KEY_FLOW + i, producer);
		taken += uses[i].producer != 0;
	}
	add_key(&keys, KEY_INPUTS, hash_inputs(step, uses));
	if (half->ranks[index])
		add_key(&keys, KEY_RANK, half->ranks[index]);
	add_key(&keys, KEY_SHAPE, shape);
	if (step_class->kernel)
		add_key(&keys, KEY_PROGRAM,
			hash_mix(hash_mix(step_class->code, step_class->options), shape));
	add_key(&keys, KEY_FAMILY, 0);
	return keys;
}

static uint32_t key_at(const struct align_side *half, size_t at)
{
	return (uint32_t)(half->entries[at] >> 32);
}

static size_t bucket_of(const struct align_side *half, uint32_t key)
{
	return (uint64_t)key * half->bucket_count >> 32;
}

/* Counts each shelf's entries; or, once there is room and `buckets` has their ends, files them. */
static void index_steps(struct matcher *matcher, int side)
{
	struct align_side *half = &matcher->sides[side];

	for (uint32_t step = half->timeline->step_count; step; step--) {
		if (half->partners[step])
			continue;

		struct keys keys = keys_of(matcher, side, step, false);
		for (size_t i = 0; i < keys.count; i++) {
			uint32_t *bucket = &half->buckets[bucket_of(half, keys.items[i])];

			if (half->entries)
				half->entries[--*bucket] = (uint64_t)keys.items[i] << 32 | step;
			else
				++*bucket;
		}
	}
}

/* The steps of each key are in order already. */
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
	struct align_side *half = &matcher->sides[side];
	struct arena *arena = &matcher->arena;

	half->bucket_count = (size_t)half->timeline->step_count + 1;
	half->buckets = must(arena_alloc(arena, half->bucket_count + 1, sizeof *half->buckets));
	index_steps(matcher, side);
	for (size_t i = 0; i <= half->bucket_count; i++) {
		half->entry_count += half->buckets[i];
		half->buckets[i] = (uint32_t)half->entry_count;
	}
	must_succeed(half->entry_count < UINT32_MAX);
	half->entries = must(arena_alloc(arena, half->entry_count + 1, sizeof *half->entries));
	half->skips = must(arena_alloc(arena, half->entry_count + 1, sizeof *half->skips));
	index_steps(matcher, side);
	for (size_t i = 0; i < half->bucket_count; i++)
		sort_bucket(half->entries + half->buckets[i],
			    half->buckets[i + 1] - half->buckets[i]);
}

/* The first entry that is not below a key and a step. */
static size_t lower_bound(const struct align_side *half, uint32_t key, uint32_t step)
{
	uint64_t wanted = (uint64_t)key << 32 | step;
	const uint32_t *bucket = &half->buckets[bucket_of(half, key)];
	size_t low = bucket[0];

	for (size_t high = bucket[1]; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (half->entries[middle] < wanted)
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

static struct key_span key_span_from(const struct align_side *half, size_t from, uint32_t key)
{
	const struct timeline_step *steps = half->timeline->steps;
	struct key_span span = {from, .has_one_thread = true};

	while (span.start < half->entry_count && key_at(half, span.start) < key)
		span.start++;
	for (span.end = span.start; span.end < half->entry_count && key_at(half, span.end) == key;
	     span.end++)
		span.has_one_thread &= steps[(uint32_t)half->entries[span.end]].thread ==
				       steps[(uint32_t)half->entries[span.start]].thread;
	return span;
}

static void compute_peer_stats(struct align_side *own, const struct align_side *other)
{
	struct key_span own_span = {0}, other_span = {0};

	while (own_span.end < own->entry_count) {
		uint32_t key = key_at(own, own_span.end);

		own_span = key_span_from(own, own_span.end, key);
		if (key % 4 > KEY_SHAPE)
			continue;
		other_span = key_span_from(other, other_span.end, key);
		for (size_t at = own_span.start;
		     own_span.end - own_span.start == other_span.end - other_span.start &&
		     at < own_span.end;
		     at++) {
			struct peer_stats *stats = &own->peer_stats[(uint32_t)own->entries[at]];

			stats->same_count_by_inputs |= key % 4 == KEY_INPUTS;
			stats->same_count_by_shape |= key % 4 == KEY_SHAPE;
			if (key % 4 == KEY_SHAPE && own_span.has_one_thread &&
			    other_span.has_one_thread)
				stats->turn = (at - own_span.start + 1) & INT32_MAX >> 1;
		}
	}
}

/* The first entry from `from` on whose step is unmatched. Shortens the way for the next time. */
static size_t next_unmatched(struct align_side *half, size_t from)
{
	size_t at = from;

	while (at < half->entry_count && half->partners[(uint32_t)half->entries[at]])
		at = MAX(at + 1, half->skips[at]);
	for (size_t next; from < at; from = next) {
		next = MAX(from + 1, half->skips[from]);
		half->skips[from] = (uint32_t)at;
	}
	return at;
}

/* Adds to a list of `count` steps, and returns its new length. */
static size_t add_candidates(struct align_side *half, uint32_t key, uint32_t from, size_t limit,
			     uint32_t *candidates, size_t count)
{
	for (size_t at = lower_bound(half, key, from); limit--; at++) {
		size_t i = 0;

		at = next_unmatched(half, at);
		if (at == half->entry_count || key_at(half, at) != key)
			break;
		candidates[count] = (uint32_t)half->entries[at];
		while (candidates[i] != candidates[count])
			i++;
		count += i == count;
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
