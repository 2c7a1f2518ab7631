/* What transfers do to the states of bytes, and what the host gets to see. */
#include <inttypes.h>

#include "analysis/explain/experiments/unwritten.h"
#include "lib/base/opencl.h"

#define MOST_BYTES_FOLLOWED MIB(512)
#define MOST_OMISSIONS 16

/* The host can write other kinds of memory without a command. */
static bool starts_unwritten(const struct memory *memory)
{
	return (memory->kind == MEMORY_BUFFER || memory->kind == MEMORY_IMAGE) &&
	       !(memory->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR));
}

static struct ledger_entry *start_following(struct ledger *ledger, struct ledger_entry *entry,
					    uint8_t state)
{
	if (entry->size > MOST_BYTES_FOLLOWED - ledger->bytes_followed) {
		notes_add(
			&ledger->study->explanation->gaps,
			"never-written memory in some buffers: there is too much of it to follow");
		return NULL;
	}
	ledger->bytes_followed += entry->size;
	/* The second half takes up no memory until it is used. */
	entry->states = memset(must(calloc(2, entry->size)), state, entry->size);
	entry->sound = entry->states + entry->size;
	return entry;
}

struct ledger_entry *ledger_find(struct ledger *ledger, uint64_t id)
{
	struct ledger_entry *entry = MAP_FIND(&ledger->entries, id);
	struct memory memory;
	struct error err;

	if (entry)
		return entry->states ? entry : NULL;
	if (reader_memory(ledger->study->reader, id, &memory, &err) < 0) {
		lab_fail(ledger->study->lab, &err);
		return NULL;
	}
	entry = MAP_GET(&ledger->entries, id, struct ledger_entry);
	entry->size = memory.size;
	return starts_unwritten(&memory) ? start_following(ledger, entry, BYTE_UNWRITTEN) : NULL;
}

struct ledger_entry *ledger_reopen(struct ledger *ledger, uint64_t id)
{
	struct ledger_entry *entry = ledger_find(ledger, id);

	if (entry)
		return entry;
	entry = MAP_FIND(&ledger->entries, id);
	return entry ? start_following(ledger, entry, BYTE_WRITTEN) : NULL;
}

static bool are_written(const uint8_t *states, uint64_t size)
{
	return states[0] == BYTE_WRITTEN && memcmp(states, states + 1, size - 1) == 0;
}

bool ledger_is_open(struct ledger *ledger, const struct access *access)
{
	const struct ledger_entry *entry = ledger_find(ledger, access->memory);

	return entry && !are_written(entry->states + access->region.offset, access->region.width);
}

void ledger_tidy(struct ledger *ledger, struct ledger_entry *entry)
{
	if (!are_written(entry->states, entry->size))
		return;
	ledger->bytes_followed -= entry->size;
	free(entry->states);
	entry->states = NULL;
}

void ledger_free(struct ledger *ledger)
{
	for (struct ledger_entry *entry = map_first(&ledger->entries); entry;
	     entry = map_next(entry))
		free(entry->states);
	map_free(&ledger->entries);
	map_free(&ledger->runs);
	reads_free(&ledger->reads);
	arena_free(&ledger->arena);
}

static uint64_t row_start(const struct region *region, uint64_t row)
{
	return region->offset + row / region->height * region->slice_pitch +
	       row % region->height * region->row_pitch;
}

/* A region of an entry's states or sound bits, packed. */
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

static void see_omission(struct ledger *ledger, const struct ledger_entry *entry,
			 const uint8_t *states, const struct region *region)
{
	uint64_t size = region_bytes(region);
	const uint8_t *first = memchr(states, BYTE_UNWRITTEN, size);
	struct omission omission = {entry->author, .size = size};

	if (!first || !entry->author || ledger->omission_count == MOST_OMISSIONS ||
	    author_meant_it(entry->author, states, size))
		return;
	omission.first = region->offset + (uint64_t)(first - states);
	for (uint64_t at = 0; at < size; at++)
		omission.unwritten += states[at] == BYTE_UNWRITTEN;
	*APPEND(&ledger->arena, ledger->omissions, ledger->omission_count) = omission;
}

static void see_read(struct ledger *ledger, struct ledger_entry *entry, const struct region *region,
		     const uint8_t *states)
{
	size_t omissions = ledger->omission_count;

	for (uint64_t at = 0; at < region_bytes(region); at++)
		if (states[at] >= BYTE_TAINTED &&
		    !ledger->leaks[states[at] - BYTE_TAINTED].consequence)
			ledger->leaks[states[at] - BYTE_TAINTED].consequence =
				"The host reads values that depend on them";
	see_omission(ledger, entry, states, region);
	/* Once is enough for a buffer. */
	if (ledger->omission_count > omissions)
		entry->author = NULL;
}

void ledger_follow_transfer(struct ledger *ledger, const struct command *command)
{
	SCOPED_ARENA(arena);
	const uint8_t *carried = NULL, *carried_sound = NULL;
	uint64_t carried_size = 0;

	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		struct ledger_entry *entry = carried ? ledger_reopen(ledger, access->memory)
						     : ledger_find(ledger, access->memory);
		uint64_t size = region_bytes(&access->region);

		if (!entry || size > entry->size)
			continue;
		if (access->mode != ACCESS_READ) {
			scatter(entry->states, &access->region,
				carried_size == size ? carried : NULL);
			if (carried_size == size)
				scatter(entry->sound, &access->region, carried_sound);
			ledger_tidy(ledger, entry);
		} else if (command->kind == COMMAND_COPY) {
			carried = gather(entry->states, &access->region, &arena);
			carried_sound = gather(entry->sound, &access->region, &arena);
			carried_size = size;
		} else if (command->kind == COMMAND_READ || command->kind == COMMAND_MAP) {
			see_read(ledger, entry, &access->region,
				 gather(entry->states, &access->region, &arena));
		}
	}
}

void ledger_assume_launch(struct ledger *ledger, const struct command *command)
{
	for (size_t i = 0; i < command->access_count; i++) {
		const struct access *access = &command->accesses[i];
		struct ledger_entry *entry = ledger_find(ledger, access->memory);

		for (uint64_t at = 0; entry && at < access->region.width; at++) {
			uint8_t state = entry->states[access->region.offset + at];

			if (state < BYTE_TAINTED)
				continue;

			struct leak *leak = &ledger->leaks[state - BYTE_TAINTED];
			if (!leak->consequence) {
				leak->consequence =
					"Later launches get values that depend on them; "
					"whether the host does is not known";
				leak->is_guess = true;
			}
		}
		if (entry) {
			scatter(entry->states, &access->region, NULL);
			ledger_tidy(ledger, entry);
		}
	}
}
