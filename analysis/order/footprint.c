#include "analysis/order/footprint.h"

#define EFFORT_OF_DIGESTS 50
#define BYTES_PER_EFFORT 8

void footprint_begin(struct footprint *footprint, struct metered_reader *metered,
		     const struct access *access, bool changes_only)
{
	footprint->metered = metered;
	footprint->access = access;
	footprint->changes_only = changes_only;
	footprint->chunk = 0;
	footprint->chunk_is_absent = false;
}

static bool has_budget(const struct metered_reader *metered)
{
	return metered->effort_left > 0 && !metered->failed;
}

static size_t chunk_size(const struct footprint *footprint, uint64_t index)
{
	return content_leaf_size(footprint->access->region.width, index);
}

static int read_chunk(struct footprint *footprint, uint64_t index)
{
	const struct content *before = &footprint->access->before,
			     *after = &footprint->access->after;
	struct metered_reader *metered = footprint->metered;
	struct reader *reader = metered->reader;
	uint64_t at = index * CHUNK_SIZE, size = chunk_size(footprint, index);
	struct digest digest_before, digest_after;

	metered->effort_left -= EFFORT_OF_DIGESTS;
	footprint->chunk_is_absent = false;
	if (reader_chunk_digest(reader, before, at, &digest_before, metered->err) < 0 ||
	    reader_chunk_digest(reader, after, at, &digest_after, metered->err) < 0)
		return -1;
	footprint->chunk_changed = !digest_equal(digest_before, digest_after);
	if (!footprint->chunk_changed)
		return 0;

	int stored = reader_can_read(reader, before, at, size, metered->err);
	if (stored > 0)
		stored = reader_can_read(reader, after, at, size, metered->err);
	footprint->chunk_is_absent = !stored;
	if (stored <= 0)
		return stored;
	metered->effort_left -= (int64_t)size / BYTES_PER_EFFORT;
	if (reader_read(reader, before, at, footprint->before, size, metered->err) < 0)
		return -1;
	return reader_read(reader, after, at, footprint->after, size, metered->err);
}

/* Loads a chunk unless it is loaded already. Returns whether the chunk changed. */
static bool load_chunk(struct footprint *footprint, uint64_t index)
{
	if (footprint->chunk != index + 1 && read_chunk(footprint, index) < 0) {
		footprint->metered->failed = true;
		footprint->chunk_changed = false;
	}
	footprint->chunk = index + 1;
	return footprint->chunk_changed;
}

struct region footprint_chunk(const struct footprint *footprint)
{
	uint64_t index = footprint->chunk - 1;

	return region_range(footprint->access->region.offset + index * CHUNK_SIZE,
			    chunk_size(footprint, index));
}

static bool differs(const struct footprint *footprint, size_t at)
{
	return footprint->chunk_is_absent || footprint->before[at] != footprint->after[at];
}

static uint64_t next_change(struct footprint *footprint, uint64_t from, uint64_t end)
{
	uint64_t base = footprint->access->region.offset;

	for (uint64_t at = from - base; at < end - base && has_budget(footprint->metered);) {
		uint64_t index = at / CHUNK_SIZE, stop = MIN(end - base, (index + 1) * CHUNK_SIZE);

		if (!load_chunk(footprint, index))
			at = stop;
		for (; at < stop; at++)
			if (differs(footprint, at % CHUNK_SIZE))
				return base + at;
	}
	return NO_OFFSET;
}

/* The first byte of a rectangular region at or after `from`, which is within its outer bounds. */
static uint64_t next_in_region(const struct region *region, uint64_t from)
{
	uint64_t at = from - region->offset;
	uint64_t slice = MIN(at / MAX(region->slice_pitch, 1), region->depth - 1);

	at -= slice * region->slice_pitch;

	uint64_t row = MIN(at / MAX(region->row_pitch, 1), region->height - 1);
	if (at - row * region->row_pitch < region->width)
		return from;
	if (++row == region->height) {
		row = 0;
		slice++;
	}

	uint64_t next = region->offset + slice * region->slice_pitch + row * region->row_pitch;
	return slice < region->depth && next > from ? next : NO_OFFSET;
}

uint64_t footprint_next(struct footprint *footprint, uint64_t from, uint64_t end)
{
	const struct region *region = &footprint->access->region;

	from = MAX(from, region->offset);
	end = MIN(end, region_end(region));
	if (from >= end)
		return NO_OFFSET;
	footprint->metered->effort_left--;

	uint64_t next = footprint->changes_only ? next_change(footprint, from, end)
						: next_in_region(region, from);
	return next < end ? next : NO_OFFSET;
}

uint64_t footprints_first_common(struct footprint *a, struct footprint *b, uint64_t from,
				 uint64_t end)
{
	while (from != NO_OFFSET && has_budget(a->metered)) {
		uint64_t in_a = footprint_next(a, from, end);

		from = footprint_next(b, in_a, end);
		if (from == in_a)
			return from;
	}
	return NO_OFFSET;
}

uint64_t footprint_end_of_changes(struct footprint *footprint)
{
	const struct region *region = &footprint->access->region;

	for (uint64_t index = content_chunk_count(region->width);
	     index-- && has_budget(footprint->metered);) {
		if (!load_chunk(footprint, index))
			continue;
		for (size_t at = chunk_size(footprint, index); at--;)
			if (differs(footprint, at))
				return region->offset + index * CHUNK_SIZE + at + 1;
	}
	return 0;
}

bool footprint_touches_each(struct footprint *footprint, uint64_t start, uint64_t end,
			    uint64_t size)
{
	const struct region *region = &footprint->access->region;

	if (!footprint->changes_only && start >= region->offset && end <= region_end(region) &&
	    region_bytes(region) == region_end(region) - region->offset)
		return true;
	for (uint64_t at = start; end - at >= size; at += size)
		if (!has_budget(footprint->metered) ||
		    footprint_next(footprint, at, at + size) == NO_OFFSET ||
		    footprint->chunk_is_absent)
			return false;
	return end - start >= size;
}
