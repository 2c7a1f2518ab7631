/*
 * Streams both sides through a window of one chunk, and passes the values that differ to the
 * accumulator.
 */
#include "lib/compare/compare.h"

#include "lib/clc/types/value.h"
#include "lib/compare/accumulator.h"
#include "lib/util/util.h"

/* A value can straddle two chunks, so the last bytes of each chunk stay in the window. */
#define CARRY UINT64_C(8)

struct window {
	struct accumulator accumulator;
	struct difference_filter *filter;
	uint64_t size;
	/* The offset of the bytes that follow the carry. */
	uint64_t start;
	/* A counted value is made equal in `other`, so that whatever still differs is padding. */
	uint8_t *reference, *other;
	bool differs;
};

static void scan_values(struct window *window, const struct value_run *run)
{
	const struct type leaf = *run->leaf;
	struct leaf_stats *stats = &window->accumulator.leaves[run->leaf_index];
	uint64_t at = run->offset + CARRY - window->start, peak = stats->peak;
	uint64_t largest = leaf.kind == TYPE_FLOAT ? value_infinity(&leaf) - 1 : UINT64_MAX;

	for (uint64_t i = 0; i < run->count; i++, at += leaf.size) {
		uint64_t reference = value_load(&leaf, window->reference + at);
		uint64_t magnitude = value_magnitude(&leaf, reference);

		if (magnitude > peak && magnitude <= largest)
			peak = magnitude;
		if (!window->differs)
			continue;

		uint64_t other = value_load(&leaf, window->other + at);
		if (other == reference)
			continue;

		struct value_pair pair = {run->leaf, run->leaf_index, run->offset + i * leaf.size,
					  reference, other};
		if (!window->filter ||
		    window->filter->counts(window->filter, pair.offset, leaf.size))
			accumulator_add(&window->accumulator, &pair);
		value_store(&leaf, window->other + at, reference);
	}
	stats->leaf = run->leaf;
	stats->peak = peak;
	window->accumulator.result->values += run->count;
}

static void scan_run(void *context, const struct value_run *run)
{
	struct window *window = context;
	uint64_t last = run->offset + (run->count - 1) * run->leaf->size;

	if (last + run->leaf->size <= window->size) {
		scan_values(window, run);
		return;
	}

	/* The memory ends inside the last value, which can only be compared as bytes. */
	struct value_run whole = *run;
	whole.count--;
	scan_values(window, &whole);
	scan_values(window,
		    &(struct value_run){type_byte(), window->accumulator.result->type->leaf_count,
					last, window->size - last});
}

static void scan_window(struct window *window, uint64_t length)
{
	struct comparison *result = window->accumulator.result;
	uint64_t begin = window->start - MIN(window->start, CARRY), end = window->start + length;

	if (end < window->size)
		end -= MIN(end, CARRY);
	window->differs = memcmp(window->reference, window->other, CARRY + length) != 0;
	type_walk(result->type, begin, end, scan_run, window);
	if (window->differs && result->type->has_padding)
		for (uint64_t at = 0; at < end + CARRY - window->start; at++)
			if (window->reference[at] != window->other[at])
				result->differing_padding++;
	memmove(window->reference, window->reference + length, CARRY);
	memmove(window->other, window->other + length, CARRY);
	window->start += length;
}

int compare_filtered(const struct type *type, struct compared_side reference,
		     struct compared_side other, uint64_t size, const struct tolerance *tolerance,
		     struct difference_filter *filter, struct comparison *result,
		     struct arena *arena, struct error *err)
{
	SCOPED_ARENA(scratch);
	size_t room = CARRY + MIN(size, CHUNK_SIZE);
	struct leaf_stats *leaves =
		must(arena_alloc(&scratch, type->leaf_count + 1, sizeof *leaves));
	struct window window = {
		.accumulator = {.result = result, .tolerance = tolerance, .leaves = leaves},
		.filter = filter,
		.size = size,
		.reference = must(arena_alloc(&scratch, room, 1)),
		.other = must(arena_alloc(&scratch, room, 1)),
	};

	*result =
		(struct comparison){.type = type, .elements = (size + type->size - 1) / type->size};
	while (window.start < size) {
		uint64_t at = reference.offset + window.start;
		uint64_t length = MIN(size - window.start, CHUNK_SIZE - at % CHUNK_SIZE);
		uint8_t *fresh = window.other + CARRY;

		if (byte_source_read(other.source, other.offset + window.start, fresh, length,
				     err) < 0 ||
		    byte_source_read_hinted(reference.source, at, window.reference + CARRY, length,
					    fresh, err) < 0)
			return -1;
		scan_window(&window, length);
	}
	accumulator_finish(&window.accumulator, arena);
	return 0;
}

int compare_bytes(const struct type *type, struct compared_side reference,
		  struct compared_side other, uint64_t size, const struct tolerance *tolerance,
		  struct comparison *result, struct arena *arena, struct error *err)
{
	return compare_filtered(type, reference, other, size, tolerance, NULL, result, arena, err);
}
