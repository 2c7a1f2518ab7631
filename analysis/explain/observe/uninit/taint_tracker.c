/* Keeps the state of each byte across transfers, and checks what the host reads. */
#include "analysis/explain/observe/uninit/taint.h"
#include "lib/driver/driver.h"

#define MAX_BYTES_FOLLOWED MIB(512)
#define MAX_MISSING_OUTPUTS 16

/* The host can write other kinds of memory without a command. */
static bool starts_unwritten(const struct memory *memory)
{
	return (memory->kind == MEMORY_BUFFER || memory->kind == MEMORY_IMAGE) &&
	       !(memory->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR));
}

static struct tracked_buffer *start_following(struct taint_tracker *tracker,
					      struct tracked_buffer *entry, uint8_t state)
{
	if (entry->size > MAX_BYTES_FOLLOWED - tracker->bytes_followed) {
		tracker->fact->skipped_buffers = true;
		return NULL;
	}
	tracker->bytes_followed += entry->size;
	/* The second half takes up no memory until it is used. */
	entry->states = memset(must(calloc(2, entry->size)), state, entry->size);
	entry->written_bits = entry->states + entry->size;
	return entry;
}

struct tracked_buffer *taint_find(struct taint_tracker *tracker, uint64_t id)
{
	struct tracked_buffer *entry = MAP_FIND(&tracker->entries, id);
	struct memory memory;
	struct error err;

	if (entry)
		return entry->states ? entry : NULL;
	if (reader_memory(tracker->explainer->reader, id, &memory, &err) < 0) {
		runner_fail(tracker->explainer->runner, &err);
		return NULL;
	}
	entry = MAP_GET(&tracker->entries, id, struct tracked_buffer);
	entry->size = memory.size;
	return starts_unwritten(&memory) ? start_following(tracker, entry, BYTE_UNINIT) : NULL;
}

struct tracked_buffer *taint_reopen(struct taint_tracker *tracker, uint64_t id)
{
	struct tracked_buffer *entry = taint_find(tracker, id);

	if (entry)
		return entry;
	entry = MAP_FIND(&tracker->entries, id);
	return entry ? start_following(tracker, entry, BYTE_WRITTEN) : NULL;
}

static bool are_written(const uint8_t *states, uint64_t size)
{
	return !size || (states[0] == BYTE_WRITTEN && memcmp(states, states + 1, size - 1) == 0);
}

bool taint_has_uninit(struct taint_tracker *tracker, const struct access *access)
{
	const struct tracked_buffer *entry = taint_find(tracker, access->memory);

	return entry && !are_written(entry->states + access->region.offset, access->region.width);
}

void taint_release_if_written(struct taint_tracker *tracker, struct tracked_buffer *entry)
{
	if (!are_written(entry->states, entry->size))
		return;
	tracker->bytes_followed -= entry->size;
	free(entry->states);
	entry->states = NULL;
}

void taint_free(struct taint_tracker *tracker)
{
	for (struct tracked_buffer *entry = map_first(&tracker->entries); entry;
	     entry = map_next(entry))
		free(entry->states);
	map_free(&tracker->entries);
	map_free(&tracker->runs);
	read_analysis_free(&tracker->reads);
	arena_free(&tracker->arena);
}

static uint64_t row_start(const struct region *region, uint64_t row)
{
	return region->offset + row / region->height * region->slice_pitch +
	       row % region->height * region->row_pitch;
}

/* A packed copy of a region of a buffer's `states` or `written_bits`. */
static uint8_t *gather(const uint8_t *plane, const struct region *region, struct arena *arena)
{
	uint8_t *packed = must(arena_alloc(arena, region_bytes(region), 1));

	for (uint64_t row = 0; row < region->height * region->depth; row++)
		memcpy(packed + row * region->width, plane + row_start(region, row), region->width);
	return packed;
}

/* NULL stands for written bytes. */
static void scatter(uint8_t *plane, const struct region *region, const uint8_t *packed)
{
	for (uint64_t row = 0; row < region->height * region->depth; row++) {
		uint8_t *start = plane + row_start(region, row);

		if (packed)
			memcpy(start, packed + row * region->width, region->width);
		else
			memset(start, BYTE_WRITTEN, region->width);
	}
}

static void check_missing_output(struct taint_tracker *tracker, const struct tracked_buffer *entry,
				 const uint8_t *states, const struct region *region)
{
	uint64_t size = region_bytes(region);
	const struct partial_write *partial = entry->partial;

	if (!memchr(states, BYTE_UNINIT, size) || !partial ||
	    tracker->missing_count == MAX_MISSING_OUTPUTS ||
	    partial_write_is_deliberate(partial, states, size))
		return;

	uint8_t *marks = must(arena_alloc(&tracker->arena, entry->size, 1));
	for (uint64_t at = 0; at < size; at++)
		marks[row_start(region, at / region->width) + at % region->width] =
			states[at] == BYTE_UNINIT;
	marks += partial->region.offset;
	/* The launch is not to blame for bytes outside the part of the buffer that it was given. */
	if (memchr(marks, true, partial->region.width))
		*APPEND(&tracker->arena, tracker->missing_outputs, tracker->missing_count) =
			(struct missing_output){partial, marks};
}

static void check_host_read(struct taint_tracker *tracker, struct tracked_buffer *entry,
			    const struct region *region, const uint8_t *states)
{
	size_t missing_outputs = tracker->missing_count;

	for (uint64_t at = 0; at < region_bytes(region); at++)
		if (states[at] >= BYTE_TAINTED &&
		    tracker->uses[states[at] - BYTE_TAINTED].fate < FATE_READ_BY_HOST)
			tracker->uses[states[at] - BYTE_TAINTED].fate = FATE_READ_BY_HOST;
	check_missing_output(tracker, entry, states, region);
	/* Once is enough for a buffer. */
	if (tracker->missing_count > missing_outputs)
		entry->partial = NULL;
}

void taint_follow_transfer(struct taint_tracker *tracker, const struct command *command)
{
	SCOPED_ARENA(arena);
	const uint8_t *carried = NULL, *carried_bits = NULL;
	uint64_t carried_size = 0;

	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		struct tracked_buffer *entry = carried ? taint_reopen(tracker, access->memory)
						       : taint_find(tracker, access->memory);
		uint64_t size = region_bytes(&access->region);

		if (!entry || size > entry->size)
			continue;
		if (access->mode != ACCESS_READ) {
			scatter(entry->states, &access->region,
				carried_size == size ? carried : NULL);
			if (carried_size == size)
				scatter(entry->written_bits, &access->region, carried_bits);
			taint_release_if_written(tracker, entry);
		} else if (command->kind == COMMAND_COPY) {
			carried = gather(entry->states, &access->region, &arena);
			carried_bits = gather(entry->written_bits, &access->region, &arena);
			carried_size = size;
		} else if (command->kind == COMMAND_READ || command->kind == COMMAND_MAP) {
			check_host_read(tracker, entry, &access->region,
					gather(entry->states, &access->region, &arena));
		}
	}
}

void taint_assume_written(struct taint_tracker *tracker, const struct command *command)
{
	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		struct tracked_buffer *entry = taint_find(tracker, access->memory);

		for (uint64_t at = 0; entry && at < access->region.width; at++) {
			uint8_t state = entry->states[access->region.offset + at];

			if (state >= BYTE_TAINTED &&
			    tracker->uses[state - BYTE_TAINTED].fate == FATE_UNUSED)
				tracker->uses[state - BYTE_TAINTED].fate = FATE_LOST;
		}
		if (entry) {
			scatter(entry->states, &access->region, NULL);
			taint_release_if_written(tracker, entry);
		}
	}
}
