#include "analysis/order/mappings.h"

#include <stdlib.h>

#include "analysis/order/ranges.h"
#include "lib/util/hash.h"

#define STEPS_AT_FIRST 1000000
#define STEPS_PER_COMMAND 64

struct mapping {
	struct range range;
	struct use map;
};

struct mapped_memory {
	uint64_t id;
	struct range *mappings;
	UT_hash_handle hh;
};

/* A search among the mappings of one memory object. */
struct search {
	struct mappings *mappings;
	const struct placed_command *placed;
	struct use use;
	/* For an unmap: the mapping that it ends. */
	const struct mapping *ended;
	bool failed;
};

static bool is_out_of_time(struct search *search)
{
	struct mappings *mappings = search->mappings;

	return ++mappings->steps >
	       STEPS_AT_FIRST + (uint64_t)search->use.stamp.time * STEPS_PER_COMMAND;
}

static enum range_fate give_up(struct search *search)
{
	if (!search->mappings->first_cut)
		search->mappings->first_cut = search->use.command;
	return RANGE_LAST;
}

static enum range_fate check_launch(void *context, struct range *range)
{
	struct search *search = context;
	struct use *map = &((struct mapping *)range)->map;

	if (is_out_of_time(search))
		return give_up(search);
	/* A launch that may come before the map races with it, which the ledger finds. */
	if ((!map->access.writes && !search->use.access.writes) ||
	    !clock_has(search->placed->past[VIEW_POSSIBLE], map->stamp))
		return RANGE_KEPT;

	enum clash_answer answer =
		findings_add_mapped(search->mappings->findings, map, &search->use);
	search->failed = answer == CLASH_FAILED;
	if (answer == CLASH_NO_TIME)
		return give_up(search);
	return answer == CLASH_HARMLESS ? RANGE_KEPT : RANGE_LAST;
}

/* An unmap has the region of its map. Of several such, it takes one that is alike in mode. */
static enum range_fate find_ended(void *context, struct range *range)
{
	struct search *search = context;
	const struct mapping *mapping = (struct mapping *)range;
	const struct streamed_access *map = &mapping->map.access, *unmap = &search->use.access;

	if (is_out_of_time(search))
		return give_up(search);
	if (memcmp(&map->region, &unmap->region, sizeof map->region) != 0)
		return RANGE_KEPT;
	search->ended = mapping;
	return map->writes == unmap->writes ? RANGE_LAST : RANGE_KEPT;
}

static enum range_fate end_mapping(void *context, struct range *range)
{
	struct search *search = context;

	if (!search->ended)
		return RANGE_LAST;
	if (range != &search->ended->range)
		return RANGE_KEPT;
	search->ended = NULL;
	return RANGE_FREED;
}

static enum range_fate end_any_mapping(void *context, struct range *range)
{
	(void)context;
	(void)range;
	return RANGE_FREED;
}

static void free_memory(struct mapped_memory *memory)
{
	ranges_search(&memory->mappings, 0, UINT64_MAX, end_any_mapping, NULL);
	free(memory);
}

static void add_map(struct mappings *mappings, struct mapped_memory *memory, const struct use *map)
{
	const struct region *region = &map->access.region;
	struct mapping *mapping = must(malloc(sizeof *mapping));

	if (!memory) {
		memory = must(calloc(1, sizeof *memory));
		memory->id = map->access.memory;
		HASH_ADD(hh, mappings->memories, id, sizeof memory->id, memory);
	}
	*mapping = (struct mapping){
		{.start = region->offset, .end = region_end(region), .tag = map->command}, *map};
	ranges_add(&memory->mappings, &mapping->range);
}

static void add_unmap(struct mapped_memory *memory, struct search *search)
{
	uint64_t start = search->use.access.region.offset;

	ranges_search(&memory->mappings, start, start + 1, find_ended, search);

	bool found = search->ended != NULL;
	ranges_search(&memory->mappings, start, start + 1, end_mapping, search);
	/* Where it is not clear which mappings are left, no launch is accused. */
	if (!found || !memory->mappings) {
		HASH_DEL(search->mappings->memories, memory);
		free_memory(memory);
	}
}

int mappings_add(struct mappings *mappings, const struct placed_command *placed)
{
	const struct streamed_command *command = placed->command;

	if (!mappings->memories && command->kind != COMMAND_MAP)
		return 0;
	for (size_t i = 0; i < command->access_count; i++) {
		struct search search = {.mappings = mappings, placed, use_of(placed, i)};
		const struct streamed_access *access = &command->accesses[i];
		struct mapped_memory *memory;

		HASH_FIND(hh, mappings->memories, &access->memory, sizeof access->memory, memory);
		if (command->kind == COMMAND_MAP)
			add_map(mappings, memory, &search.use);
		else if (memory && command->kind == COMMAND_UNMAP)
			add_unmap(memory, &search);
		else if (memory && command->kind == COMMAND_LAUNCH)
			ranges_search(&memory->mappings, access->region.offset,
				      region_end(&access->region), check_launch, &search);
		if (search.failed)
			return -1;
	}
	return 0;
}

void mappings_free(struct mappings *mappings)
{
	struct mapped_memory *memory = mappings->memories;

	HASH_CLEAR(hh, mappings->memories);
	for (struct mapped_memory *next; memory; memory = next) {
		next = memory->hh.next;
		free_memory(memory);
	}
}
