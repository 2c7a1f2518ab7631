#include "analysis/diff/history.h"

#include "analysis/diff/recall.h"

/* How many marks are looked at for a producer or a duplicate, and for a byte's ground. */
#define NEAR_MARKS 16
#define GROUND_MARKS 4096
/* In units of passing one mark: the cost of reading its command, and what searches may spend. */
#define READING_COST 256
#define SEARCH_ALLOWANCE (UINT64_C(16) * READING_COST)
#define STEP_ALLOWANCE (UINT64_C(4) * READING_COST)
#define FIRST_ALLOWANCE (UINT64_C(100000) * READING_COST)

/* A walk back through the marks of a byte, which moves to the source of each copy that it meets. */
struct walk {
	struct timeline *timeline;
	struct place place;
	bool wants_ground;
	const struct marks *marks;
	size_t left;
	/* How many bytes from `place` on have had the same history so far. */
	uint64_t run;
	/* The mark that was reached; where the byte is in its data, if it covers that. */
	uint32_t step, copy, access_index;
	struct access access;
	uint64_t offset, cost;
};

/* Whether it shows bytes as they were, rather than writing them. */
static bool is_sighting(const struct step *step)
{
	return step->result && (step->role != ROLE_UPLOAD || step->link);
}

static bool adds_to_ground(const struct timeline *timeline, const struct marks *ground,
			   struct mark mark)
{
	const struct step *step = &timeline->steps[mark.step];

	for (size_t i = ground->count;
	     step->role != ROLE_COPY && i && ground->count - i < NEAR_MARKS;) {
		const struct mark *old = &ground->items[--i];
		const struct step *earlier = &timeline->steps[old->step];

		if (earlier->role == ROLE_COPY)
			return true;
		if (!old->has_gaps && old->start <= mark.start && mark.end <= old->end &&
		    (is_sighting(step) || step->may_write_back || !is_sighting(earlier)))
			return false;
	}
	return true;
}

void history_add(struct timeline *timeline, const struct command *command)
{
	const struct step *step = &timeline->steps[timeline->step_count];

	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		const struct region *region = &access->region;
		struct store *store = timeline_store(timeline, access->memory);
		struct mark mark = {region->offset, region_end(region), timeline->step_count,
				    i & INT32_MAX,
				    region_end(region) - region->offset != region_bytes(region)};

		if (access->mode == ACCESS_READ && step->role != ROLE_LAUNCH)
			continue;
		/* Of an unmap, only what the host has changed since the map counts as written. */
		if (!(step->role == ROLE_UPLOAD && step->link) &&
		    adds_to_ground(timeline, &store->ground, mark))
			*APPEND(&timeline->arena, store->ground.items, store->ground.count) = mark;
		if (step->role == ROLE_READ ||
		    (step->result && content_equal(&access->before, &access->after)))
			continue;
		*APPEND(&timeline->arena, store->changes.items, store->changes.count) = mark;
		if (step->role != ROLE_UPLOAD && !store->first_result)
			store->first_result = mark.step;
	}
}

uint32_t history_last_change(const struct store *store, const struct region *region)
{
	const struct marks *changes = &store->changes;

	for (size_t i = changes->count; i && changes->count - i < NEAR_MARKS;) {
		const struct mark *mark = &changes->items[--i];

		if (mark->start < region_end(region) && region->offset < mark->end)
			return mark->step;
	}
	return 0;
}

struct place history_place(const struct access *access, uint64_t offset, uint64_t *run)
{
	const struct region *region = &access->region;

	if (offset >= region_bytes(region))
		return (struct place){0};

	uint64_t row = offset / region->width, column = offset % region->width;
	*run = MIN(*run, region->width - column);
	return (struct place){access->memory,
			      region->offset + row / region->height * region->slice_pitch +
				      row % region->height * region->row_pitch + column};
}

/* The other way round, for a byte within the region's bounds. False if it lies in a gap. */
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

static void walk_from(struct walk *walk, struct place place, uint32_t before)
{
	const struct store *store = timeline_store(walk->timeline, place.memory);
	size_t low = 0;

	walk->place = place;
	walk->marks = !store ? NULL : walk->wants_ground ? &store->ground : &store->changes;
	for (size_t high = store ? walk->marks->count : 0; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (walk->marks->items[middle].step < before)
			low = middle + 1;
		else
			high = middle;
	}
	walk->left = low;
}

/* Passes one mark, of which there must be one. True if that is no copy, and covers the byte. */
static bool walk_on(struct walk *walk)
{
	const struct mark *mark = &walk->marks->items[--walk->left];
	uint64_t at = walk->place.offset;

	walk->cost++;
	walk->step = mark->step;
	if (at < mark->start)
		walk->run = MIN(walk->run, mark->start - at);
	if (at < mark->start || at >= mark->end)
		return false;
	walk->cost += READING_COST;
	walk->access_index = mark->access;
	walk->access = recall_access(walk->timeline, mark->step, mark->access);
	if (!find_in_region(&walk->access.region, at, &walk->offset, &walk->run))
		return false;
	if (walk->timeline->steps[mark->step].role != ROLE_COPY)
		return true;

	struct access source = recall_access(walk->timeline, mark->step, 0);
	walk->copy = walk->copy ? walk->copy : mark->step;
	walk_from(walk, history_place(&source, walk->offset, &walk->run), mark->step);
	return false;
}

struct ground history_ground(struct timeline *timeline, struct place place, uint32_t before)
{
	struct walk walk = {timeline, .wants_ground = true, .run = UINT64_MAX};
	struct ground ground = {0};

	walk_from(&walk, place, before);
	for (size_t passed = 0; walk.left && !ground.is_written; passed++) {
		/* In doubt a difference counts. */
		ground.is_written = passed == GROUND_MARKS;
		if (!walk_on(&walk))
			continue;

		const struct step *step = &timeline->steps[walk.step];
		ground.is_written |= !is_sighting(step);
		ground.first_seen =
			step->role == ROLE_LAUNCH ? walk.access.before : walk.access.after;
		ground.offset = walk.offset;
	}
	ground.run = MAX(walk.run, 1);
	return ground;
}

static bool has_written(const struct walk *walk)
{
	const struct step *step = &walk->timeline->steps[walk->step];
	struct content before = walk->access.before;

	if (step->role == ROLE_UPLOAD && step->link) {
		struct access map = recall_access(walk->timeline, step->link, 0);

		if (map.region.offset == walk->access.region.offset)
			before = map.after;
	}
	return recall_changed(walk->timeline, &before, &walk->access.after, walk->offset, 1);
}

uint32_t history_previous_change(struct timeline *timeline, struct place place, uint32_t before)
{
	struct walk walk = {.timeline = timeline};

	walk_from(&walk, place, before);
	return walk.left ? walk.marks->items[walk.left - 1].step : 0;
}

struct writer_of_byte history_writer(struct timeline *timeline, struct history_search *search,
				     struct place place, uint32_t since, uint32_t before)
{
	struct memo *memo =
		&search->memos[hash_mix(hash_mix(0, place.memory), place.offset) % HISTORY_MEMOS];
	bool has_memo = memo->place.memory == place.memory && memo->place.offset == place.offset &&
			memo->before <= before;
	uint64_t allowed = FIRST_ALLOWANCE + timeline->step_count * STEP_ALLOWANCE +
			   ++search->searches * SEARCH_ALLOWANCE;
	struct walk walk = {timeline, .run = UINT64_MAX};
	struct writer_of_byte writer = {0};

	walk_from(&walk, place, before);
	while (walk.left) {
		uint32_t next = walk.marks->items[walk.left - 1].step;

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
		if (walk_on(&walk) && has_written(&walk)) {
			writer = (struct writer_of_byte){walk.step, walk.copy, walk.access_index,
							 .offset = walk.offset};
			writer.has_value = recall_bytes(timeline, &walk.access.after, walk.offset,
							&writer.value, 1);
			break;
		}
	}
	search->spent += walk.cost;
	*memo = (struct memo){place, before, writer};
	return writer;
}
