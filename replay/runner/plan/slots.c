#include "replay/runner/plan/slots.h"

#include "lib/base/must.h"
#include "lib/base/opencl.h"
#include "lib/store/hashing.h"

/* Slots are given up, all at once, when they would take more than both of these. */
#define LEAST_BUDGET MIB(256)
#define LAUNCHES_IN_BUDGET 4

#define NEVER UINT64_MAX

struct slot {
	uint64_t place;
	/* What is there. It can be trusted while `epoch` is that of the slots. */
	struct digest *chunks;
	uint64_t epoch;
	bool is_blank;
};

static struct slot *find(const struct slots *slots, const struct block *block)
{
	return MAP_FIND(&slots->all, block->name);
}

static uint64_t room_missing(const struct slots *slots, const struct launch_job *job)
{
	uint64_t room = 0;

	for (size_t i = 0; i < job->block_count; i++)
		room += find(slots, &job->blocks[i]) ? 0 : stage_room(job->blocks[i].size);
	return room;
}

/* Growing maps the stage anew, and every page must then be faulted in again. */
static int reserve(struct stage *stage, uint64_t size, struct error *err)
{
	if (size > stage->size && stage_reserve(stage, MAX(size, 2 * stage->size), err) == 0)
		return 0;
	return stage_reserve(stage, size, err);
}

static int make_room(struct slots *slots, struct stage *stage, const struct launch_job *job,
		     struct error *err)
{
	uint64_t needed = room_missing(&(struct slots){0}, job);
	uint64_t end = slots->end + room_missing(slots, job);

	slots->largest = MAX(slots->largest, needed);
	if (map_first(&slots->all) &&
	    end - slots->floor <= MAX(LEAST_BUDGET, LAUNCHES_IN_BUDGET * slots->largest) &&
	    reserve(stage, end, err) == 0)
		return 0;
	slots_clear(slots, slots->floor);
	return stage_reserve(stage, slots->end + needed, err);
}

int slots_place(struct slots *slots, struct stage *stage, struct launch_job *job, struct error *err)
{
	if (make_room(slots, stage, job, err) < 0)
		return -1;
	for (size_t i = 0; i < job->block_count; i++) {
		struct block *block = &job->blocks[i];
		struct slot *slot = MAP_GET(&slots->all, block->name, struct slot);

		if (!slot->chunks) {
			*slot = (struct slot){slots->end, .is_blank = true};
			slot->chunks = must(arena_alloc(&slots->all.arena,
							content_chunk_count(block->size),
							sizeof *slot->chunks));
			slots->end += stage_room(block->size);
		}
		block->place = slot->place;
		block->chunks = slot->chunks;
	}
	return 0;
}

static void hash_slot(struct slot *slot, const struct stage *stage, const struct block *block)
{
	hash_in_parallel(stage->data + slot->place, block->size, slot->chunks);
}

int slots_load(struct slots *slots, struct stage *stage, const struct block *block,
	       struct reader *reader, const struct content *content, struct error *err)
{
	struct slot *slot = find(slots, block);

	if (slot->is_blank)
		stage_populate(stage, slot->place, block->size);
	else if (slot->epoch != slots->epoch)
		hash_slot(slot, stage, block);
	slot->is_blank = false;
	slot->epoch = NEVER;
	for (size_t i = 0; i < content_chunk_count(block->size); i++) {
		uint64_t at = i * CHUNK_SIZE;
		struct digest wanted;

		if (reader_chunk_digest(reader, content, at, &wanted, err) < 0)
			return -1;
		if ((digest_is_none(wanted) || !digest_equal(wanted, slot->chunks[i])) &&
		    reader_read(reader, content, at, stage->data + slot->place + at,
				content_leaf_size(block->size, i), err) < 0)
			return -1;
		slot->chunks[i] = wanted;
	}
	slot->epoch = slots->epoch;
	return 0;
}

void slots_expose(struct slots *slots, const struct launch_job *job, const struct device *device)
{
	/* A kernel on a CPU shares the worker's memory, and may write anywhere on the stage. */
	slots->epoch += (device->type & CL_DEVICE_TYPE_CPU) != 0;
	for (size_t i = 0; job && i < job->block_count; i++)
		find(slots, &job->blocks[i])->epoch = NEVER;
}

struct content slots_inspect(struct slots *slots, const struct stage *stage,
			     const struct block *block, const struct digest *reported)
{
	struct slot *slot = find(slots, block);

	if (reported)
		memcpy(slot->chunks, reported, content_chunk_count(block->size) * sizeof *reported);
	else
		hash_slot(slot, stage, block);
	slot->epoch = slots->epoch;
	return content_of_digests(slot->chunks, block->size, NULL, NULL);
}

void slots_clear(struct slots *slots, uint64_t floor)
{
	map_free(&slots->all);
	slots->floor = floor;
	slots->end = floor + STAGE_ALIGNMENT;
}
