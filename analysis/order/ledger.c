#include "analysis/order/ledger.h"

#include <stdlib.h>
#include <utlist.h>

#include "analysis/order/ranges.h"
#include "lib/util/hash.h"

/* How many uses are kept, in one cell and in all. A sweep leaves at most half of the latter. */
#define USES_PER_CELL 4096
#define MOST_USES 262144
#define STEPS_AT_FIRST 20000000
#define STEPS_PER_USE 64
/* How far a look at a frontier goes on among stamps that are not ordered. */
#define FRONTIER_DEPTH 8

struct entry {
	struct entry *prev, *next;
	struct use use;
};

/*
 * The uses of one range by one chain. Each comes after the one before, so a search can stop at the
 * first that is ordered.
 */
struct cell {
	struct range range;
	/* The oldest first; never empty. */
	struct entry *entries;
	size_t count;
	/* The last use that was forgotten for lack of room. */
	struct stamp forgotten;
};

/* The reads of one memory object, or its writes. */
struct column {
	struct range *cells;
	/* Each use is one of these, or comes before one. So ordered code needs no search. */
	struct stamp *frontier;
	size_t frontier_count, frontier_room;
};

struct account {
	uint64_t memory;
	struct column reads, writes;
	UT_hash_handle hh;
};

struct ledger {
	struct account *accounts;
	bool several_threads;
	clash_visitor *visit;
	void *context;
	size_t count;
	uint64_t steps_left, first_cut;
	/* A sweep forgets all up to this time, seen complete or not. */
	uint32_t horizon;
	/* Of the use that is being added. */
	struct use use;
	struct clock *const *past;
	const struct clock *seen;
	bool failed;
};

struct use use_of(const struct placed_command *placed, size_t position)
{
	const struct streamed_command *command = placed->command;

	return (struct use){
		.command = command->id,
		.thread = command->thread,
		.kernel = command->kernel,
		.launch = command->launch,
		.after_launch = placed->after_launch,
		.kind = command->kind,
		.position = (uint32_t)position,
		.may_be_late = placed->may_be_late,
		.access = command->accesses[position],
		.stamp = placed->stamp,
	};
}

struct ledger *ledger_open(bool several_threads, clash_visitor *visit, void *context)
{
	struct ledger *ledger = must(malloc(sizeof *ledger));

	*ledger = (struct ledger){NULL, several_threads, visit, context,
				  .steps_left = STEPS_AT_FIRST};
	return ledger;
}

static void cut(struct ledger *ledger)
{
	if (!ledger->first_cut)
		ledger->first_cut = ledger->use.command;
}

static void forget_oldest(struct ledger *ledger, struct cell *cell)
{
	struct entry *entry = cell->entries;

	DL_DELETE(cell->entries, entry);
	free(entry);
	cell->count--;
	ledger->count--;
}

static enum range_fate sweep_cell(void *context, struct range *range)
{
	struct ledger *ledger = context;
	struct cell *cell = (struct cell *)range;

	while (cell->entries) {
		struct stamp stamp = cell->entries->use.stamp;
		bool seen = clock_has(ledger->seen, stamp);

		if (!seen && stamp.time > ledger->horizon)
			return RANGE_KEPT;
		if (!seen)
			cell->forgotten = stamp;
		if (cell->count == 1 && (!seen || ledger->several_threads))
			cut(ledger);
		forget_oldest(ledger, cell);
	}
	return RANGE_FREED;
}

static void sweep(struct ledger *ledger)
{
	struct account *account, *next;

	HASH_ITER(hh, ledger->accounts, account, next) {
		ranges_search(&account->reads.cells, 0, UINT64_MAX, sweep_cell, ledger);
		ranges_search(&account->writes.cells, 0, UINT64_MAX, sweep_cell, ledger);
		if (account->reads.cells || account->writes.cells)
			continue;
		HASH_DEL(ledger->accounts, account);
		free(account->reads.frontier);
		free(account->writes.frontier);
		free(account);
	}
}

static void make_room(struct ledger *ledger)
{
	uint32_t now = ledger->use.stamp.time;

	for (sweep(ledger); ledger->count > MOST_USES / 2; sweep(ledger))
		ledger->horizon += (now - ledger->horizon) / 2 + 1;
	ledger->horizon = MIN(ledger->horizon, now - 1);
}

void ledger_close(struct ledger *ledger)
{
	ledger->horizon = UINT32_MAX;
	ledger->seen = NULL;
	sweep(ledger);
	free(ledger);
}

static bool is_proven(const struct ledger *ledger, struct stamp stamp)
{
	return clock_has(ledger->past[VIEW_PROVEN], stamp);
}

/* Whether no later command can clash with the cell, but as it would with the new use. */
static bool is_spent(const struct ledger *ledger, const struct cell *cell)
{
	const struct streamed_access *access = &ledger->use.access;
	struct stamp newest = cell->entries->prev->use.stamp;

	return clock_has(ledger->seen, newest) &&
	       ((!ledger->several_threads && !cell->entries->prev->use.may_be_late) ||
		(access->writes && is_proven(ledger, newest) &&
		 access->region.offset <= cell->range.start &&
		 access->region.offset + access->region.width >= cell->range.end));
}

static enum clash_answer visit_entries(struct ledger *ledger, struct cell *cell)
{
	for (struct entry *entry = cell->entries->prev;; entry = entry->prev) {
		if (!ledger->steps_left)
			return CLASH_NO_TIME;
		ledger->steps_left--;
		if (is_proven(ledger, entry->use.stamp))
			return CLASH_HARMLESS;

		enum clash_answer answer =
			ledger->visit(ledger->context, &entry->use, &ledger->use,
				      clock_has(ledger->past[VIEW_POSSIBLE], entry->use.stamp));
		if (answer != CLASH_HARMLESS)
			return answer;
		if (entry == cell->entries)
			break;
	}
	if (cell->forgotten.time && !is_proven(ledger, cell->forgotten))
		cut(ledger);
	return CLASH_HARMLESS;
}

static enum range_fate search_cell(void *context, struct range *range)
{
	struct ledger *ledger = context;
	struct cell *cell = (struct cell *)range;
	enum clash_answer answer = visit_entries(ledger, cell);

	ledger->failed |= answer == CLASH_FAILED;
	if (answer == CLASH_NO_TIME)
		cut(ledger);
	if (answer == CLASH_FAILED || answer == CLASH_NO_TIME)
		return RANGE_LAST;
	if (!is_spent(ledger, cell))
		return RANGE_KEPT;
	while (cell->entries)
		forget_oldest(ledger, cell);
	return RANGE_FREED;
}

/* The new use takes the place of those stamps, from `from` on, that it comes after. */
static void advance_frontier(const struct ledger *ledger, struct column *column, size_t from)
{
	size_t count = from;

	for (size_t i = from; i < column->frontier_count; i++)
		if (!is_proven(ledger, column->frontier[i]))
			column->frontier[count++] = column->frontier[i];
	if (count == column->frontier_room) {
		column->frontier_room = 2 * count + 1;
		column->frontier = must(reallocarray(column->frontier, column->frontier_room,
						     sizeof *column->frontier));
	}
	column->frontier[count] = ledger->use.stamp;
	column->frontier_count = count + 1;
}

/* Whether the new use comes after the whole column, which it may be about to join. */
static bool pass_frontier(const struct ledger *ledger, struct column *column, bool joins)
{
	size_t from = column->frontier_count, unordered = 0;

	while (from && unordered < FRONTIER_DEPTH)
		unordered += !is_proven(ledger, column->frontier[--from]);
	if (joins || column->frontier_count - from - unordered > FRONTIER_DEPTH)
		advance_frontier(ledger, column, from);
	return !unordered;
}

static void search(struct ledger *ledger, struct column *column)
{
	const struct region *region = &ledger->use.access.region;

	if (!ledger->failed)
		ranges_search(&column->cells, region->offset, region_end(region), search_cell,
			      ledger);
}

static void enter(struct ledger *ledger, struct column *column)
{
	const struct use *use = &ledger->use;
	struct range key = {.start = use->access.region.offset,
			    .end = region_end(&use->access.region),
			    .tag = use->stamp.chain};
	struct cell *cell = (struct cell *)ranges_find(column->cells, &key);
	struct entry *entry = must(malloc(sizeof *entry));

	if (!cell) {
		cell = must(malloc(sizeof *cell));
		*cell = (struct cell){.range = key};
		ranges_add(&column->cells, &cell->range);
	}
	while (cell->entries && clock_has(ledger->seen, cell->entries->use.stamp))
		forget_oldest(ledger, cell);
	if (cell->entries && cell->count == USES_PER_CELL) {
		cell->forgotten = cell->entries->use.stamp;
		forget_oldest(ledger, cell);
	}
	entry->use = *use;
	DL_APPEND(cell->entries, entry);
	cell->count++;
	ledger->count++;
}

static void add_use(struct ledger *ledger)
{
	const struct streamed_access *access = &ledger->use.access;
	struct account *account;

	if (ledger->count >= MOST_USES)
		make_room(ledger);
	HASH_FIND(hh, ledger->accounts, &access->memory, sizeof access->memory, account);
	if (!account) {
		account = must(calloc(1, sizeof *account));
		account->memory = access->memory;
		HASH_ADD(hh, ledger->accounts, memory, sizeof account->memory, account);
	}
	ledger->steps_left += STEPS_PER_USE;
	if (!pass_frontier(ledger, &account->writes, access->writes))
		search(ledger, &account->writes);
	if (!pass_frontier(ledger, &account->reads, !access->writes) && access->writes)
		search(ledger, &account->reads);
	enter(ledger, access->writes ? &account->writes : &account->reads);
}

int ledger_add(struct ledger *ledger, const struct placed_command *placed, const struct clock *seen)
{
	ledger->past = placed->past;
	ledger->seen = seen;
	for (size_t i = 0; i < placed->command->access_count && !ledger->failed; i++) {
		ledger->use = use_of(placed, i);
		add_use(ledger);
	}
	return ledger->failed ? -1 : 0;
}

uint64_t ledger_first_cut(const struct ledger *ledger)
{
	return ledger->first_cut;
}
