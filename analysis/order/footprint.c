#include "analysis/order/footprint.h"

#define EFFORT_OF_DIGESTS 50
#define BYTES_PER_EFFORT 8

void footprint_begin(struct footprint *footprint, struct examiner *examiner,
		     const struct access *access, bool of_changes)
{
	footprint->examiner = examiner;
	footprint->access = access;
	footprint->of_changes = of_changes;
	footprint->chunk = 0;
	footprint->chunk_is_absent = false;
}

static bool can_go_on(const struct examiner *examiner)
{
	return examiner->effort_left > 0 && !examiner->failed;
}

static size_t chunk_size(const struct footprint *footprint, uint64_t index)
{
	return content_leaf_size(footprint->access->region.width, index);
}

static int read_chunk(struct footprint *footprint, uint64_t index)
{
	const struct content *before = &footprint->access->before,
			     *after = &footprint->access->after;
	struct examiner *examiner = footprint->examiner;
	struct reader *reader = examiner->reader;
	uint64_t at = index * CHUNK_SIZE, size = chunk_size(footprint, index);
	struct digest was, is;

	examiner->effort_left -= EFFORT_OF_DIGESTS;
	footprint->chunk_is_absent = false;
	if (reader_chunk_digest(reader, before, at, &was, examiner->err) < 0 ||
	    reader_chunk_digest(reader, after, at, &is, examiner->err) < 0)
		return -1;
	footprint->chunk_changed = !digest_equal(was, is);
	if (!footprint->chunk_changed)
		return 0;

	int stored = reader_can_read(reader, before, at, size, examiner->err);
	if (stored > 0)
		stored = reader_can_read(reader, after, at, size, examiner->err);
	footprint->chunk_is_absent = !stored;
	if (stored <= 0)
		return stored;
	examiner->effort_left -= (int64_t)size / BYTES_PER_EFFORT;
	return reader_read(reader, before, at, footprint->before, size, examiner->err) < 0
		       ? -1
		       : reader_read(reader, after, at, footprint->after, size, examiner->err);
}

/* Whether the chunk changed. */
static bool turn_to(struct footprint *footprint, uint64_t index)
{
	if (footprint->chunk != index + 1 && read_chunk(footprint, index) < 0) {
		footprint->examiner->failed = true;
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

	for (uint64_t at = from - base; at < end - base && can_go_on(footprint->examiner);) {
		uint64_t index = at / CHUNK_SIZE, stop = MIN(end - base, (index + 1) * CHUNK_SIZE);

		for (at = turn_to(footprint, index) ? at : stop; at < stop; at++)
			if (differs(footprint, at % CHUNK_SIZE))
				return base + at;
	}
	return NOWHERE;
}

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
	return slice < region->depth && next > from ? next : NOWHERE;
}

uint64_t footprint_next(struct footprint *footprint, uint64_t from, uint64_t end)
{
	const struct region *region = &footprint->access->region;

	from = MAX(from, region->offset);
	end = MIN(end, region_end(region));
	if (from >= end)
		return NOWHERE;
	footprint->examiner->effort_left--;

	uint64_t next = footprint->of_changes ? next_change(footprint, from, end)
					      : next_in_region(region, from);
	return next < end ? next : NOWHERE;
}

uint64_t footprints_meet(struct footprint *a, struct footprint *b, uint64_t from, uint64_t end)
{
	while (from != NOWHERE && can_go_on(a->examiner)) {
		uint64_t in_a = footprint_next(a, from, end);

		from = footprint_next(b, in_a, end);
		if (from == in_a)
			return from;
	}
	return NOWHERE;
}

uint64_t footprint_last_change(struct footprint *footprint)
{
	const struct region *region = &footprint->access->region;

	for (uint64_t index = content_chunk_count(region->width);
	     index-- && can_go_on(footprint->examiner);)
		for (size_t at = turn_to(footprint, index) ? chunk_size(footprint, index) : 0;
		     at--;)
			if (differs(footprint, at))
				return region->offset + index * CHUNK_SIZE + at + 1;
	return 0;
}

bool footprint_touches_each(struct footprint *footprint, uint64_t start, uint64_t end,
			    uint64_t size)
{
	const struct region *region = &footprint->access->region;

	if (!footprint->of_changes && start >= region->offset && end <= region_end(region) &&
	    region_bytes(region) == region_end(region) - region->offset)
		return true;
	for (uint64_t at = start; end - at >= size; at += size)
		if (!can_go_on(footprint->examiner) ||
		    footprint_next(footprint, at, at + size) == NOWHERE ||
		    footprint->chunk_is_absent)
			return false;
	return end - start >= size;
}
