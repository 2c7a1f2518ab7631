#include "analysis/order/mappings.h"

#include <stdlib.h>

#include "analysis/order/intervals.h"
#include "lib/util/hash.h"

#define INITIAL_STEPS 1000000
#define STEPS_PER_COMMAND 64

struct mapping {
	struct interval interval;
	struct stamped_access map;
};

struct mapped_memory {
	uint64_t id;
	struct interval *mappings;
	UT_hash_handle hh;
};

/* A search among the mappings of one memory object. */
struct search {
	struct mappings *mappings;
	const struct ordered_command *ordered;
	struct stamped_access stamped;
	/* For an unmap: the mapping that it ends. */
	const struct mapping *ended;
	bool failed;
};

static bool step_exceeds_budget(struct search *search)
{
	struct mappings *mappings = search->mappings;

	mappings->steps++;
	return mappings->steps >
	       INITIAL_STEPS + (uint64_t)search->stamped.stamp.time * STEPS_PER_COMMAND;
}

static enum interval_action give_up(struct search *search)
{
	if (!search->mappings->first_incomplete)
		search->mappings->first_incomplete = search->stamped.command;
	return INTERVAL_STOP;
}

static enum interval_action check_launch(void *context, struct interval *interval)
{
	struct search *search = context;
	struct stamped_access *map = &((struct mapping *)interval)->map;

	if (step_exceeds_budget(search))
		return give_up(search);
	/* A launch that may come before the map races with it, which the access history finds. */
	if ((!map->access.writes && !search->stamped.access.writes) ||
	    !vclock_has(search->ordered->past[PAST_POSSIBLE], map->stamp))
		return INTERVAL_KEEP;

	enum pair_result result =
		collector_add_mapped(search->mappings->collector, map, &search->stamped);
	search->failed = result == PAIR_FAILED;
	if (result == PAIR_OVER_BUDGET)
		return give_up(search);
	return result == PAIR_HARMLESS ? INTERVAL_KEEP : INTERVAL_STOP;
}

/*
 * An unmap has the region of its map. Of several such maps, one that writes if the unmap does is
 * preferred.
 */
static enum interval_action find_ended(void *context, struct interval *interval)
{
	struct search *search = context;
	const struct mapping *mapping = (struct mapping *)interval;
	const struct streamed_access *map = &mapping->map.access, *unmap = &search->stamped.access;

	if (step_exceeds_budget(search))
		return give_up(search);
	if (memcmp(&map->region, &unmap->region, sizeof map->region) != 0)
		return INTERVAL_KEEP;
	search->ended = mapping;
	return map->writes == unmap->writes ? INTERVAL_STOP : INTERVAL_KEEP;
}

static enum interval_action end_mapping(void *context, struct interval *interval)
{
	struct search *search = context;

	if (!search->ended)
		return INTERVAL_STOP;
	if (interval != &search->ended->interval)
		return INTERVAL_KEEP;
	search->ended = NULL;
	return INTERVAL_FREE;
}

static enum interval_action end_any_mapping(void *context, struct interval *interval)
{
	(void)context;
	(void)interval;
	return INTERVAL_FREE;
}

static void free_memory(struct mapped_memory *memory)
{
	intervals_search(&memory->mappings, 0, UINT64_MAX, end_any_mapping, NULL);
	free(memory);
}

static void add_map(struct mappings *mappings, struct mapped_memory *memory,
		    const struct stamped_access *map)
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
	intervals_add(&memory->mappings, &mapping->interval);
}

static void add_unmap(struct mapped_memory *memory, struct search *search)
{
	uint64_t start = search->stamped.access.region.offset;

	intervals_search(&memory->mappings, start, start + 1, find_ended, search);

	bool found = search->ended != NULL;
	intervals_search(&memory->mappings, start, start + 1, end_mapping, search);
	/*
	 * If no mapping fits the unmap, it is not clear which are left. All are dropped, so that no
	 * launch is accused.
	 */
	if (!found || !memory->mappings) {
		HASH_DEL(search->mappings->memories, memory);
		free_memory(memory);
	}
}

int mappings_add(struct mappings *mappings, const struct ordered_command *ordered)
{
	const struct streamed_command *command = ordered->command;

	if (!mappings->memories && command->kind != COMMAND_MAP)
		return 0;
	for (size_t i = 0; i < command->access_count; i++) {
		struct search search = {
			.mappings = mappings, ordered, stamped_access_of(ordered, i)};
		const struct streamed_access *access = &command->accesses[i];
		struct mapped_memory *memory;

		HASH_FIND(hh, mappings->memories, &access->memory, sizeof access->memory, memory);
		if (command->kind == COMMAND_MAP)
			add_map(mappings, memory, &search.stamped);
		else if (memory && command->kind == COMMAND_UNMAP)
			add_unmap(memory, &search);
		else if (memory && command->kind == COMMAND_LAUNCH)
			intervals_search(&memory->mappings, access->region.offset,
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
