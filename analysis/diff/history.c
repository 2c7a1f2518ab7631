#include "analysis/diff/history.h"

#include <assert.h>

#include "analysis/diff/read_cache.h"

/* How many of the latest entries are searched for a producer, or for an earlier touch. */
#define RECENT_ENTRIES 16
/* Bytes whose initial state lies further back than this count as written. */
#define MAX_INITIAL_ENTRIES 4096
/*
 * The budget for finding writers, in units of passing one entry. Reading a command costs more. Each
 * search and each step of the capture adds to the budget.
 */
#define READING_COST 256
#define SEARCH_ALLOWANCE (UINT64_C(16) * READING_COST)
#define STEP_ALLOWANCE (UINT64_C(4) * READING_COST)
#define FIRST_ALLOWANCE (UINT64_C(100000) * READING_COST)

/* A walk back through a byte's history. It moves to the source of each copy that it meets. */
struct walk {
	struct timeline *timeline;
	struct byte_address address;
	bool wants_initial_state;
	const struct history_list *list;
	size_t left;
	/* How many bytes from `address` on have had the same history so far. */
	uint64_t run;
	/* The entry that was reached. If it covers the byte, `offset` is where in its data. */
	uint32_t step, copy, access_index;
	struct access access;
	uint64_t offset, cost;
};

/* Whether the step shows what the bytes were, as launches and reads do, or just overwrites them. */
static bool only_observes(const struct timeline_step *step)
{
	return step->result && (step->role != ROLE_UPLOAD || step->linked_step);
}

/* Whether the entry may say more about the initial state than the recent entries do. */
static bool is_first_touch(const struct timeline *timeline, const struct history_list *initial,
			   struct history_entry entry)
{
	const struct timeline_step *step = &timeline->steps[entry.step];

	if (step->role == ROLE_COPY)
		return true;
	for (size_t i = initial->count; i && initial->count - i < RECENT_ENTRIES;) {
		const struct history_entry *old = &initial->items[--i];
		const struct timeline_step *earlier = &timeline->steps[old->step];

		if (earlier->role == ROLE_COPY)
			return true;
		if (!old->has_gaps && old->start <= entry.start && entry.end <= old->end &&
		    (only_observes(step) || step->may_write_back || !only_observes(earlier)))
			return false;
	}
	return true;
}

void history_add(struct timeline *timeline, const struct command *command)
{
	const struct timeline_step *step = &timeline->steps[timeline->step_count];

	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		const struct region *region = &access->region;
		struct root_object *object = timeline_object(timeline, access->memory);
		struct history_entry entry = {
			region->offset, region_end(region), timeline->step_count, i & INT32_MAX,
			region_end(region) - region->offset != region_bytes(region)};

		if (access->mode == ACCESS_READ && step->role != ROLE_LAUNCH)
			continue;
		/* For an unmap, only what the host has changed since the map counts as written. */
		if (!(step->role == ROLE_UPLOAD && step->linked_step) &&
		    is_first_touch(timeline, &object->initial, entry))
			*APPEND(&timeline->arena, object->initial.items, object->initial.count) =
				entry;
		if (step->role == ROLE_READ ||
		    (step->result && content_equal(&access->before, &access->after)))
			continue;
		*APPEND(&timeline->arena, object->changes.items, object->changes.count) = entry;
		if (step->role != ROLE_UPLOAD && !object->first_result)
			object->first_result = entry.step;
	}
}

uint32_t history_last_change(const struct root_object *object, const struct region *region)
{
	const struct history_list *changes = &object->changes;

	for (size_t i = changes->count; i && changes->count - i < RECENT_ENTRIES;) {
		const struct history_entry *entry = &changes->items[--i];

		if (entry->start < region_end(region) && region->offset < entry->end)
			return entry->step;
	}
	return 0;
}

struct byte_address history_byte_address(const struct access *access, uint64_t offset,
					 uint64_t *run)
{
	const struct region *region = &access->region;

	if (offset >= region_bytes(region))
		return (struct byte_address){0};

	uint64_t row = offset / region->width, column = offset % region->width;
	*run = MIN(*run, region->width - column);
	return (struct byte_address){access->memory,
				     region->offset + row / region->height * region->slice_pitch +
					     row % region->height * region->row_pitch + column};
}

/* The inverse of history_byte_address(), for a byte within the region's bounds. False in a gap. */
static bool find_in_region(const struct region *region, uint64_t at, uint64_t *offset,
			   uint64_t *run)
{
	uint64_t slice_pitch =
		region->depth > 1 && region->slice_pitch ? region->slice_pitch : UINT64_MAX;
	uint64_t row_pitch =
		region->height > 1 && region->row_pitch ? region->row_pitch : slice_pitch;
	uint64_t slice = (at - region->offset) / slice_pitch,
		 inside = (at - region->offset) % slice_pitch;
	uint64_t row = inside / row_pitch, column = inside % row_pitch;
	bool is_inside = row < region->height && column < region->width;

	*run = MIN(*run, is_inside ? region->width - column
				   : MIN(row_pitch - column, slice_pitch - inside));
	*offset = (slice * region->height + row) * region->width + column;
	return is_inside;
}

/* Positions the walk after the last entry before the step `before`. */
static void walk_from(struct walk *walk, struct byte_address address, uint32_t before)
{
	const struct root_object *object = timeline_object(walk->timeline, address.memory);
	size_t low = 0;

	walk->address = address;
	walk->left = 0;
	if (!object)
		return;
	walk->list = walk->wants_initial_state ? &object->initial : &object->changes;
	for (size_t high = walk->list->count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (walk->list->items[middle].step < before)
			low = middle + 1;
		else
			high = middle;
	}
	walk->left = low;
}

/* Steps back over one entry. True if the entry covers the byte and is not a copy. */
static bool walk_back(struct walk *walk)
{
	assert(walk->left > 0);

	const struct history_entry *entry = &walk->list->items[--walk->left];
	uint64_t at = walk->address.offset;

	walk->cost++;
	walk->step = entry->step;
	if (at < entry->start)
		walk->run = MIN(walk->run, entry->start - at);
	if (at < entry->start || at >= entry->end)
		return false;
	walk->cost += READING_COST;
	walk->access_index = entry->access;
	walk->access = read_cache_access(walk->timeline, entry->step, entry->access);
	if (!find_in_region(&walk->access.region, at, &walk->offset, &walk->run))
		return false;
	if (walk->timeline->steps[entry->step].role != ROLE_COPY)
		return true;

	struct access source = read_cache_access(walk->timeline, entry->step, 0);
	if (!walk->copy)
		walk->copy = entry->step;
	walk_from(walk, history_byte_address(&source, walk->offset, &walk->run), entry->step);
	return false;
}

struct initial_state history_initial_state(struct timeline *timeline, struct byte_address address,
					   uint32_t before)
{
	struct walk walk = {timeline, .wants_initial_state = true, .run = UINT64_MAX};
	struct initial_state initial = {0};

	walk_from(&walk, address, before);
	for (size_t passed = 0; walk.left && !initial.is_written; passed++) {
		/*
		 * When in doubt the bytes are taken as written, so that a difference in them
		 * counts.
		 */
		initial.is_written = passed == MAX_INITIAL_ENTRIES;
		if (!walk_back(&walk))
			continue;

		const struct timeline_step *step = &timeline->steps[walk.step];
		initial.is_written |= !only_observes(step);
		initial.first_seen =
			step->role == ROLE_LAUNCH ? walk.access.before : walk.access.after;
		initial.offset = walk.offset;
	}
	initial.run = MAX(walk.run, 1);
	return initial;
}

static bool step_wrote_byte(const struct walk *walk)
{
	const struct timeline_step *step = &walk->timeline->steps[walk->step];
	struct content before = walk->access.before;

	if (step->role == ROLE_UPLOAD && step->linked_step) {
		struct access map = read_cache_access(walk->timeline, step->linked_step, 0);

		if (map.region.offset == walk->access.region.offset)
			before = map.after;
	}
	return read_cache_bytes_differ(walk->timeline, &before, &walk->access.after, walk->offset,
				       1);
}

uint32_t history_previous_change(struct timeline *timeline, struct byte_address address,
				 uint32_t before)
{
	struct walk walk = {.timeline = timeline};

	walk_from(&walk, address, before);
	return walk.left ? walk.list->items[walk.left - 1].step : 0;
}

struct byte_writer history_writer(struct timeline *timeline, struct history_search *search,
				  struct byte_address address, uint32_t since, uint32_t before)
{
	struct memo *memo = &search->memos[hash_mix(hash_mix(0, address.memory), address.offset) %
					   HISTORY_MEMOS];
	bool has_memo = memo->address.memory == address.memory &&
			memo->address.offset == address.offset && memo->before <= before;
	uint64_t allowed = FIRST_ALLOWANCE + timeline->step_count * STEP_ALLOWANCE +
			   ++search->searches * SEARCH_ALLOWANCE;
	struct walk walk = {timeline, .run = UINT64_MAX};
	struct byte_writer writer = {0};

	walk_from(&walk, address, before);
	while (walk.left) {
		uint32_t next = walk.list->items[walk.left - 1].step;

		if (search->spent + walk.cost >= allowed) {
			search->given_up++;
			break;
		}
		if (!walk.copy && next < since) {
			search->spent += walk.cost;
			return writer;
		}
		if (has_memo && !walk.copy && next < memo->before) {
			writer = memo->writer;
			break;
		}
		if (walk_back(&walk) && step_wrote_byte(&walk)) {
			writer = (struct byte_writer){walk.step, walk.copy, walk.access_index,
						      .offset = walk.offset};
			writer.has_value = read_cache_bytes(timeline, &walk.access.after,
							    walk.offset, &writer.value, 1);
			break;
		}
	}
	search->spent += walk.cost;
	*memo = (struct memo){address, before, writer};
	return writer;
}
