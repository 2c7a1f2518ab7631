#include "analysis/order/collector.h"

#include <stdlib.h>

#include "lib/util/util.h"

/* Certain faults decide the exit status, so there is room for as many more of those. */
#define MAX_FAULTS 1000u
/*
 * How many cases of one fault have their bytes compared; more while a further case could make the
 * fault certain.
 */
#define CASES_EXAMINED 100
#define DOUBTFUL_CASES_EXAMINED 1000

/*
 * A fault is identified by its kind and by its two participants, each of which is one access of a
 * kernel or a kind of command.
 */
struct fault_key {
	uint64_t kind, participants[2];
};

struct fault {
	struct order_finding finding;
	/* The last command that was counted as a case. */
	uint64_t last_counted;
	/* How many other faults were found before this one. */
	size_t index;
};

void collector_begin(struct collector *collector, struct reader *reader, int64_t launch,
		     struct order_report *report, struct error *err)
{
	*collector = (struct collector){reader, conflict_checker_open(reader, err), launch,
					.report = report, .err = err};
}

static uint64_t last_command(const struct order_finding *finding)
{
	return MAX(finding->first.command, finding->second.command);
}

static int certain_first(const void *left, const void *right)
{
	const struct fault *a = left, *b = right;
	uint64_t last_of_a = last_command(&a->finding), last_of_b = last_command(&b->finding);

	if (!a->finding.doubt != !b->finding.doubt)
		return a->finding.doubt ? 1 : -1;
	if (last_of_a != last_of_b)
		return last_of_a < last_of_b ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

void collector_end(struct collector *collector)
{
	struct order_report *report = collector->report;
	struct fault *sorted =
		must(arena_alloc(&collector->faults.arena, collector->fault_count, sizeof *sorted));

	for (const struct fault *fault = map_first(&collector->faults); fault;
	     fault = map_next(fault))
		sorted[fault->index] = *fault;
	qsort(sorted, collector->fault_count, sizeof *sorted, certain_first);
	report->count = collector->fault_count;
	report->findings =
		must(arena_alloc(&report->arena, report->count, sizeof *report->findings));
	for (size_t i = 0; i < report->count; i++) {
		report->findings[i] = sorted[i].finding;
		if (!sorted[i].finding.doubt)
			report->certain++;
	}
	map_free(&collector->faults);
	conflict_checker_close(collector->checker);
}

static int hash_participant(struct collector *collector, const struct stamped_access *stamped,
			    uint64_t *hash)
{
	*hash = stamped ? stamped->kind : 0;
	if (!stamped || stamped->kind != COMMAND_LAUNCH)
		return 0;

	const struct kernel *kernel =
		reader_kernel(collector->reader, stamped->kernel, collector->err);
	if (!kernel)
		return -1;
	*hash = checksum_add(stamped->position, kernel->name, strlen(kernel->name));
	return 0;
}

/* Two accesses that may make a finding. `second` is NULL for a fault of one command. */
struct candidate {
	enum order_kind kind;
	const struct stamped_access *first, *second;
	struct fault_key key;
	/* NULL while there is no case of the fault. */
	struct fault *fault;
};

/*
 * Sets the candidate's key and fault. Returns 1; or 0 if the caller of order_check() wants another
 * launch; or -1.
 */
static int find_fault(struct collector *collector, struct candidate *candidate)
{
	uint64_t a, b;

	if (collector->launch != ORDER_EVERYTHING &&
	    collector->launch != candidate->first->launch &&
	    (!candidate->second || collector->launch != candidate->second->launch))
		return 0;
	if (hash_participant(collector, candidate->first, &a) < 0 ||
	    hash_participant(collector, candidate->second, &b) < 0)
		return -1;
	candidate->key = (struct fault_key){candidate->kind, {MIN(a, b), MAX(a, b)}};
	candidate->fault = MAP_FIND(&collector->faults, candidate->key);
	return 1;
}

static void count_case(const struct candidate *candidate)
{
	uint64_t command = (candidate->second ? candidate->second : candidate->first)->command;

	if (candidate->fault->last_counted != command)
		candidate->fault->finding.count++;
	candidate->fault->last_counted = command;
}

static int describe_case(struct collector *collector, const struct candidate *candidate,
			 struct conflict conflict)
{
	struct order_finding *finding = &candidate->fault->finding;
	struct arena *arena = &collector->report->arena;
	struct memory memory;

	if (reader_memory(collector->reader, candidate->first->access.memory, &memory,
			  collector->err) < 0)
		return -1;
	*finding = (struct order_finding){
		.kind = candidate->kind,
		.doubt = conflict.doubt,
		.second = {.launch = -1, .arg = -1, .after_launch = -1},
		.memory = memory.id,
		.offset = conflict.offset,
		.memory_kind = memory.kind,
	};
	if (conflict_describe(collector->checker, candidate->first, conflict.offset,
			      &finding->first, arena) < 0)
		return -1;
	if (!candidate->second)
		return 0;
	return conflict_describe(collector->checker, candidate->second, conflict.offset,
				 &finding->second, arena);
}

/* A certain case replaces any cases that were only possible, and the count starts again. */
static int add_case(struct collector *collector, struct candidate *candidate,
		    struct conflict conflict)
{
	bool is_new = !candidate->fault;

	if (is_new && collector->fault_count >= (conflict.doubt ? MAX_FAULTS : 2 * MAX_FAULTS)) {
		collector->overflowed = true;
		return 0;
	}
	if (is_new) {
		candidate->fault = MAP_GET(&collector->faults, candidate->key, struct fault);
		candidate->fault->index = collector->fault_count++;
	}
	if (is_new || (candidate->fault->finding.doubt && !conflict.doubt)) {
		candidate->fault->last_counted = 0;
		if (describe_case(collector, candidate, conflict) < 0)
			return -1;
	}
	if (!conflict.doubt == !candidate->fault->finding.doubt)
		count_case(candidate);
	return 0;
}

static enum pair_result add_conflict(struct collector *collector, struct candidate *candidate,
				     struct conflict conflict)
{
	switch (conflict.kind) {
	case CONFLICT_FAILED:
		return PAIR_FAILED;
	case CONFLICT_OVER_BUDGET:
		return PAIR_OVER_BUDGET;
	case CONFLICT_DISJOINT:
		collector->disjoint++;
		return PAIR_HARMLESS;
	case CONFLICT_NONE:
		return PAIR_HARMLESS;
	case CONFLICT_FOUND:
		break;
	}
	return add_case(collector, candidate, conflict) < 0 ? PAIR_FAILED : PAIR_CONFLICTS;
}

/* Why two accesses with no proven order may be ordered after all. */
static enum order_doubt doubt_about_order(const struct collector *collector,
					  const struct stamped_access *earlier,
					  const struct stamped_access *later, bool possibly_ordered)
{
	if (possibly_ordered && earlier->may_complete_late && earlier->thread == later->thread)
		return DOUBT_BLOCKING_WRITE;
	if (possibly_ordered)
		return DOUBT_THREADS;
	if (collector->unseen_wait &&
	    MAX(earlier->command, later->command) >= collector->unseen_wait)
		return DOUBT_UNSEEN_WAIT;
	return DOUBT_NONE;
}

/* Whether a fault has so many cases that further ones are counted without comparing their bytes. */
static bool is_established(const struct candidate *candidate, bool is_doubtful)
{
	const struct fault *fault = candidate->fault;

	if (!fault)
		return false;

	bool may_become_certain = fault->finding.doubt && !is_doubtful;
	return fault->finding.count >=
	       (may_become_certain ? DOUBTFUL_CASES_EXAMINED : CASES_EXAMINED);
}

enum pair_result collector_add_race(void *context, struct stamped_access *earlier,
				    struct stamped_access *later, bool possibly_ordered)
{
	struct collector *collector = context;
	struct candidate candidate = {.kind = ORDER_RACE, .first = earlier, .second = later};
	enum order_doubt order_doubt =
		doubt_about_order(collector, earlier, later, possibly_ordered);
	int wanted = find_fault(collector, &candidate);

	if (wanted <= 0)
		return wanted ? PAIR_FAILED : PAIR_HARMLESS;
	if (is_established(&candidate, order_doubt)) {
		if (!order_doubt || candidate.fault->finding.doubt)
			count_case(&candidate);
		return PAIR_CONFLICTS;
	}

	struct conflict conflict = conflict_check(collector->checker, earlier, later);
	if (order_doubt && conflict.kind == CONFLICT_DISJOINT)
		return PAIR_HARMLESS;
	if (order_doubt)
		conflict.doubt = order_doubt;
	return add_conflict(collector, &candidate, conflict);
}

enum pair_result collector_add_mapped(struct collector *collector, struct stamped_access *map,
				      struct stamped_access *launch)
{
	struct candidate candidate = {.kind = ORDER_STILL_MAPPED, .first = map, .second = launch};
	int wanted = find_fault(collector, &candidate);

	if (wanted <= 0)
		return wanted ? PAIR_FAILED : PAIR_HARMLESS;
	if (!is_established(&candidate, false))
		return add_conflict(collector, &candidate,
				    conflict_check_mapped(collector->checker, map, launch));
	count_case(&candidate);
	return PAIR_CONFLICTS;
}

int collector_add_single(struct collector *collector, enum order_kind kind,
			 const struct stamped_access *stamped)
{
	struct candidate candidate = {.kind = kind, .first = stamped};
	struct conflict conflict = {CONFLICT_FOUND, DOUBT_NONE, stamped->access.region.offset};
	int wanted = find_fault(collector, &candidate);

	if (kind == ORDER_NEVER_AWAITED && collector->unseen_wait)
		conflict.doubt = DOUBT_UNSEEN_WAIT;
	return wanted <= 0 ? wanted : add_case(collector, &candidate, conflict);
}
