#include "analysis/order/access_history.h"

#include <stdlib.h>
#include <utlist.h>

#include "analysis/order/intervals.h"
#include "lib/util/hash.h"

/*
 * How many accesses are kept, in one cell and in all. make_room() leaves at most half of
 * MAX_ACCESSES.
 */
#define MAX_ACCESSES_PER_CELL 4096
#define MAX_ACCESSES 262144
#define INITIAL_STEPS 20000000
#define STEPS_PER_ACCESS 64
/* A scan of a frontier stops after this many stamps that are not ordered. */
#define FRONTIER_DEPTH 8

struct entry {
	struct entry *prev, *next;
	struct stamped_access stamped;
};

/*
 * The accesses to one range by one chain. Each comes after the previous one, so a search from the
 * newest can stop at the first that is ordered.
 */
struct cell {
	struct interval interval;
	/* The oldest first; never empty. */
	struct entry *entries;
	size_t count;
	/* The last access that was forgotten for lack of room. */
	struct stamp forgotten;
};

/* The reads of one memory object, or its writes. */
struct access_set {
	struct interval *cells;
	/*
	 * Every access in the set has one of these stamps, or comes before one. So a command that
	 * comes after them all needs no search.
	 */
	struct stamp *frontier;
	size_t frontier_count, frontier_room;
};

struct memory_history {
	uint64_t memory;
	struct access_set reads, writes;
	UT_hash_handle hh;
};

struct access_history {
	struct memory_history *memories;
	bool several_threads;
	pair_visitor *visit;
	void *context;
	size_t count;
	uint64_t steps_left, first_incomplete;
	/*
	 * A sweep forgets every access up to this time, whether or not the host has seen it
	 * complete.
	 */
	uint32_t horizon;
	/* The access that is being added, and the arguments of access_history_add(). */
	struct stamped_access stamped;
	struct vclock *const *past;
	const struct vclock *seen;
	bool failed;
};

struct stamped_access stamped_access_of(const struct ordered_command *ordered, size_t position)
{
	const struct streamed_command *command = ordered->command;

	return (struct stamped_access){
		.command = command->id,
		.thread = command->thread,
		.kernel = command->kernel,
		.launch = command->launch,
		.after_launch = ordered->after_launch,
		.kind = command->kind,
		.position = (uint32_t)position,
		.may_complete_late = ordered->may_complete_late,
		.access = command->accesses[position],
		.stamp = ordered->stamp,
	};
}

struct access_history *access_history_open(bool several_threads, pair_visitor *visit, void *context)
{
	struct access_history *history = must(malloc(sizeof *history));

	*history = (struct access_history){NULL, several_threads, visit, context,
					   .steps_left = INITIAL_STEPS};
	return history;
}

static void mark_incomplete(struct access_history *history)
{
	if (!history->first_incomplete)
		history->first_incomplete = history->stamped.command;
}

static void forget_oldest(struct access_history *history, struct cell *cell)
{
	struct entry *entry = cell->entries;

	DL_DELETE(cell->entries, entry);
	free(entry);
	cell->count--;
	history->count--;
}

/* Forgets the accesses that the host has seen complete, and those behind the horizon. */
static enum interval_action sweep_cell(void *context, struct interval *interval)
{
	struct access_history *history = context;
	struct cell *cell = (struct cell *)interval;

	while (cell->entries) {
		struct stamp stamp = cell->entries->stamped.stamp;
		bool seen = vclock_has(history->seen, stamp);

		if (!seen && stamp.time > history->horizon)
			return INTERVAL_KEEP;
		if (!seen)
			cell->forgotten = stamp;
		if (cell->count == 1 && (!seen || history->several_threads))
			mark_incomplete(history);
		forget_oldest(history, cell);
	}
	return INTERVAL_FREE;
}

static void sweep(struct access_history *history)
{
	struct memory_history *object, *next;

	HASH_ITER(hh, history->memories, object, next) {
		intervals_search(&object->reads.cells, 0, UINT64_MAX, sweep_cell, history);
		intervals_search(&object->writes.cells, 0, UINT64_MAX, sweep_cell, history);
		if (object->reads.cells || object->writes.cells)
			continue;
		HASH_DEL(history->memories, object);
		free(object->reads.frontier);
		free(object->writes.frontier);
		free(object);
	}
}

static void make_room(struct access_history *history)
{
	uint32_t now = history->stamped.stamp.time;

	for (sweep(history); history->count > MAX_ACCESSES / 2; sweep(history))
		history->horizon += (now - history->horizon) / 2 + 1;
	history->horizon = MIN(history->horizon, now - 1);
}

void access_history_close(struct access_history *history)
{
	history->horizon = UINT32_MAX;
	history->seen = NULL;
	sweep(history);
	free(history);
}

static bool is_proven_earlier(const struct access_history *history, struct stamp stamp)
{
	return vclock_has(history->past[PAST_PROVEN], stamp);
}

/*
 * Whether the cell can be forgotten: any later command that is unordered with it would be unordered
 * with the new access too.
 */
static bool is_superseded(const struct access_history *history, const struct cell *cell)
{
	const struct streamed_access *access = &history->stamped.access;
	const struct stamped_access *newest = &cell->entries->prev->stamped;

	if (!vclock_has(history->seen, newest->stamp))
		return false;
	/* With one thread, every later command comes after what the host has seen complete. */
	if (!history->several_threads && !newest->may_complete_late)
		return true;
	return access->writes && is_proven_earlier(history, newest->stamp) &&
	       access->region.offset <= cell->interval.start &&
	       access->region.offset + access->region.width >= cell->interval.end;
}

/* Goes from the newest entry to the oldest. In a list of utlist, the head's `prev` is the tail. */
static enum pair_result visit_entries(struct access_history *history, struct cell *cell)
{
	for (struct entry *entry = cell->entries->prev;; entry = entry->prev) {
		if (!history->steps_left)
			return PAIR_OVER_BUDGET;
		history->steps_left--;
		if (is_proven_earlier(history, entry->stamped.stamp))
			return PAIR_HARMLESS;

		enum pair_result result = history->visit(
			history->context, &entry->stamped, &history->stamped,
			vclock_has(history->past[PAST_POSSIBLE], entry->stamped.stamp));
		if (result != PAIR_HARMLESS)
			return result;
		if (entry == cell->entries)
			break;
	}
	if (cell->forgotten.time && !is_proven_earlier(history, cell->forgotten))
		mark_incomplete(history);
	return PAIR_HARMLESS;
}

static enum interval_action search_cell(void *context, struct interval *interval)
{
	struct access_history *history = context;
	struct cell *cell = (struct cell *)interval;
	enum pair_result result = visit_entries(history, cell);

	history->failed |= result == PAIR_FAILED;
	if (result == PAIR_OVER_BUDGET)
		mark_incomplete(history);
	if (result == PAIR_FAILED || result == PAIR_OVER_BUDGET)
		return INTERVAL_STOP;
	if (!is_superseded(history, cell))
		return INTERVAL_KEEP;
	while (cell->entries)
		forget_oldest(history, cell);
	return INTERVAL_FREE;
}

/*
 * Adds the new access to the frontier, in place of those stamps from index `from` on that it comes
 * after.
 */
static void advance_frontier(const struct access_history *history, struct access_set *set,
			     size_t from)
{
	size_t count = from;

	for (size_t i = from; i < set->frontier_count; i++)
		if (!is_proven_earlier(history, set->frontier[i]))
			set->frontier[count++] = set->frontier[i];
	if (count == set->frontier_room) {
		set->frontier_room = 2 * count + 1;
		set->frontier = must(
			reallocarray(set->frontier, set->frontier_room, sizeof *set->frontier));
	}
	set->frontier[count] = history->stamped.stamp;
	set->frontier_count = count + 1;
}

/*
 * Whether the new access comes after all in the set. If the access `joins` the set, or would
 * replace many stamps, the frontier is advanced too.
 */
static bool is_after_frontier(const struct access_history *history, struct access_set *set,
			      bool joins)
{
	size_t from = set->frontier_count, unordered = 0;

	while (from && unordered < FRONTIER_DEPTH) {
		from--;
		if (!is_proven_earlier(history, set->frontier[from]))
			unordered++;
	}
	if (joins || set->frontier_count - from - unordered > FRONTIER_DEPTH)
		advance_frontier(history, set, from);
	return !unordered;
}

static void search_set(struct access_history *history, struct access_set *set)
{
	const struct region *region = &history->stamped.access.region;

	if (!history->failed)
		intervals_search(&set->cells, region->offset, region_end(region), search_cell,
				 history);
}

static void insert_access(struct access_history *history, struct access_set *set)
{
	const struct stamped_access *stamped = &history->stamped;
	struct interval key = {.start = stamped->access.region.offset,
			       .end = region_end(&stamped->access.region),
			       .tag = stamped->stamp.chain};
	struct cell *cell = (struct cell *)intervals_find(set->cells, &key);
	struct entry *entry = must(malloc(sizeof *entry));

	if (!cell) {
		cell = must(malloc(sizeof *cell));
		*cell = (struct cell){.interval = key};
		intervals_add(&set->cells, &cell->interval);
	}
	while (cell->entries && vclock_has(history->seen, cell->entries->stamped.stamp))
		forget_oldest(history, cell);
	if (cell->entries && cell->count == MAX_ACCESSES_PER_CELL) {
		cell->forgotten = cell->entries->stamped.stamp;
		forget_oldest(history, cell);
	}
	entry->stamped = *stamped;
	DL_APPEND(cell->entries, entry);
	cell->count++;
	history->count++;
}

static void add_access(struct access_history *history)
{
	const struct streamed_access *access = &history->stamped.access;
	struct memory_history *object;

	if (history->count >= MAX_ACCESSES)
		make_room(history);
	HASH_FIND(hh, history->memories, &access->memory, sizeof access->memory, object);
	if (!object) {
		object = must(calloc(1, sizeof *object));
		object->memory = access->memory;
		HASH_ADD(hh, history->memories, memory, sizeof object->memory, object);
	}
	history->steps_left += STEPS_PER_ACCESS;
	if (!is_after_frontier(history, &object->writes, access->writes))
		search_set(history, &object->writes);
	if (!is_after_frontier(history, &object->reads, !access->writes) && access->writes)
		search_set(history, &object->reads);
	insert_access(history, access->writes ? &object->writes : &object->reads);
}

int access_history_add(struct access_history *history, const struct ordered_command *ordered,
		       const struct vclock *seen)
{
	history->past = ordered->past;
	history->seen = seen;
	for (size_t i = 0; i < ordered->command->access_count && !history->failed; i++) {
		history->stamped = stamped_access_of(ordered, i);
		add_access(history);
	}
	return history->failed ? -1 : 0;
}

uint64_t access_history_first_incomplete(const struct access_history *history)
{
	return history->first_incomplete;
}
