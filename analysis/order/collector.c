#include "analysis/order/collector.h"

#include "lib/util/hash.h"

/* Certain faults decide the status, so as many again are kept for them alone. */
#define MAX_FAULTS 1000u
/* Where a further case could turn out certain, it is worth looking at more. */
#define CASES_EXAMINED 100
#define DOUBTFUL_CASES_EXAMINED 1000

/* A fault is known by its kind and, on each side, by a kernel's access or a kind of command. */
struct fault_key {
	uint64_t kind, participants[2];
};

struct fault {
	struct fault_key key;
	/* Until it has a case, its count is 0. */
	struct order_finding finding;
	uint64_t last_counted;
	UT_hash_handle hh;
};

void collector_begin(struct collector *findings, struct reader *reader, int64_t launch,
		     struct order_report *report, struct error *err)
{
	*findings = (struct collector){reader, conflict_checker_open(reader, err), launch,
				       .report = report, .err = err};
}

static uint64_t last_command(const struct order_finding *finding)
{
	return MAX(finding->first.command, finding->second.command);
}

static int certain_first(const struct fault *left, const struct fault *right)
{
	const struct order_finding *a = &left->finding, *b = &right->finding;

	if (!a->doubt != !b->doubt)
		return a->doubt ? 1 : -1;
	return (last_command(a) > last_command(b)) - (last_command(a) < last_command(b));
}

void collector_end(struct collector *findings)
{
	struct order_report *report = findings->report;

	HASH_SORT(findings->faults, certain_first);
	report->findings = must(arena_alloc(&report->arena, HASH_COUNT(findings->faults),
					    sizeof *report->findings));
	for (const struct fault *fault = findings->faults; fault; fault = fault->hh.next) {
		report->findings[report->count++] = fault->finding;
		report->certain += !fault->finding.doubt;
	}
	HASH_CLEAR(hh, findings->faults);
	conflict_checker_close(findings->checker);
}

static int hash_participant(struct collector *findings, const struct stamped_access *stamped,
			    uint64_t *hash)
{
	*hash = stamped ? stamped->kind : 0;
	if (!stamped || stamped->kind != COMMAND_LAUNCH)
		return 0;

	const struct kernel *kernel =
		reader_kernel(findings->reader, stamped->kernel, findings->err);
	if (!kernel)
		return -1;
	*hash = checksum_add(stamped->position, kernel->name, strlen(kernel->name));
	return 0;
}

/* Two uses that may make a finding; `second` is NULL where that takes only one. */
struct candidate {
	enum order_kind kind;
	const struct stamped_access *first, *second;
	struct fault_key key;
	/* NULL while there is no case of the fault. */
	struct fault *fault;
};

/* Returns 1, or 0 if it is not asked for, or -1. */
static int find_fault(struct collector *findings, struct candidate *candidate)
{
	uint64_t a, b;

	if (findings->launch != ORDER_EVERYTHING && findings->launch != candidate->first->launch &&
	    (!candidate->second || findings->launch != candidate->second->launch))
		return 0;
	if (hash_participant(findings, candidate->first, &a) < 0 ||
	    hash_participant(findings, candidate->second, &b) < 0)
		return -1;
	candidate->key = (struct fault_key){candidate->kind, {MIN(a, b), MAX(a, b)}};
	HASH_FIND(hh, findings->faults, &candidate->key, sizeof candidate->key, candidate->fault);
	return 1;
}

static void count(const struct candidate *candidate)
{
	uint64_t command = (candidate->second ? candidate->second : candidate->first)->command;

	candidate->fault->finding.count += candidate->fault->last_counted != command;
	candidate->fault->last_counted = command;
}

static int describe_case(struct collector *findings, const struct candidate *candidate,
			 struct conflict conflict)
{
	struct order_finding *finding = &candidate->fault->finding;
	struct arena *arena = &findings->report->arena;
	struct memory memory;

	if (reader_memory(findings->reader, candidate->first->access.memory, &memory,
			  findings->err) < 0)
		return -1;
	*finding = (struct order_finding){
		.kind = candidate->kind,
		.doubt = conflict.doubt,
		.second = {.launch = -1, .arg = -1, .after_launch = -1},
		.memory = memory.id,
		.offset = conflict.offset,
		.memory_kind = memory.kind,
	};
	if (conflict_describe(findings->checker, candidate->first, conflict.offset, &finding->first,
			      arena) < 0)
		return -1;
	return candidate->second ? conflict_describe(findings->checker, candidate->second,
						     conflict.offset, &finding->second, arena)
				 : 0;
}

/* A certain case takes the place of any that were only possible. */
static int add_case(struct collector *findings, struct candidate *candidate,
		    struct conflict conflict)
{
	bool is_new = !candidate->fault;

	if (is_new &&
	    HASH_COUNT(findings->faults) >= (conflict.doubt ? MAX_FAULTS : 2 * MAX_FAULTS)) {
		findings->overflowed = true;
		return 0;
	}
	if (is_new) {
		candidate->fault =
			must(arena_alloc(&findings->report->arena, 1, sizeof *candidate->fault));
		candidate->fault->key = candidate->key;
		HASH_ADD(hh, findings->faults, key, sizeof candidate->key, candidate->fault);
	}
	if (is_new || (candidate->fault->finding.doubt && !conflict.doubt)) {
		candidate->fault->last_counted = 0;
		if (describe_case(findings, candidate, conflict) < 0)
			return -1;
	}
	if (!conflict.doubt == !candidate->fault->finding.doubt)
		count(candidate);
	return 0;
}

static enum pair_result add_conflict(struct collector *findings, struct candidate *candidate,
				     struct conflict conflict)
{
	switch (conflict.kind) {
	case CONFLICT_FAILED:
		return PAIR_FAILED;
	case CONFLICT_OVER_BUDGET:
		return PAIR_OVER_BUDGET;
	case CONFLICT_DISJOINT:
		findings->disjoint++;
		return PAIR_HARMLESS;
	case CONFLICT_NONE:
		return PAIR_HARMLESS;
	case CONFLICT_FOUND:
		break;
	}
	return add_case(findings, candidate, conflict) < 0 ? PAIR_FAILED : PAIR_CONFLICTS;
}

/* Why two uses with no proven order may yet have one. */
static enum order_doubt doubt_about_order(const struct collector *findings,
					  const struct stamped_access *earlier,
					  const struct stamped_access *later, bool possibly_ordered)
{
	if (possibly_ordered)
		return earlier->may_complete_late && earlier->thread == later->thread
			       ? DOUBT_BLOCKING_WRITE
			       : DOUBT_THREADS;
	return findings->unseen_wait &&
			       MAX(earlier->command, later->command) >= findings->unseen_wait
		       ? DOUBT_UNSEEN_WAIT
		       : DOUBT_NONE;
}

/* Whether a fault has been shown so often that further cases are counted unexamined. */
static bool is_established(const struct candidate *candidate, bool possibly_ordered)
{
	const struct fault *fault = candidate->fault;

	return fault && fault->finding.count >= (possibly_ordered || !fault->finding.doubt
							 ? CASES_EXAMINED
							 : DOUBTFUL_CASES_EXAMINED);
}

enum pair_result collector_add_race(void *context, struct stamped_access *earlier,
				    struct stamped_access *later, bool possibly_ordered)
{
	struct collector *findings = context;
	struct candidate candidate = {.kind = ORDER_RACE, .first = earlier, .second = later};
	enum order_doubt order_doubt =
		doubt_about_order(findings, earlier, later, possibly_ordered);
	int wanted = find_fault(findings, &candidate);

	if (wanted <= 0)
		return wanted ? PAIR_FAILED : PAIR_HARMLESS;
	if (is_established(&candidate, order_doubt)) {
		if (!order_doubt || candidate.fault->finding.doubt)
			count(&candidate);
		return PAIR_CONFLICTS;
	}

	struct conflict conflict = conflict_check(findings->checker, earlier, later);
	if (order_doubt && conflict.kind == CONFLICT_DISJOINT)
		return PAIR_HARMLESS;
	conflict.doubt = order_doubt ? order_doubt : conflict.doubt;
	return add_conflict(findings, &candidate, conflict);
}

enum pair_result collector_add_mapped(struct collector *findings, struct stamped_access *map,
				      struct stamped_access *launch)
{
	struct candidate candidate = {.kind = ORDER_STILL_MAPPED, .first = map, .second = launch};
	int wanted = find_fault(findings, &candidate);

	if (wanted <= 0)
		return wanted ? PAIR_FAILED : PAIR_HARMLESS;
	if (!is_established(&candidate, false))
		return add_conflict(findings, &candidate,
				    conflict_check_mapped(findings->checker, map, launch));
	count(&candidate);
	return PAIR_CONFLICTS;
}

int collector_add_single(struct collector *findings, enum order_kind kind,
			 const struct stamped_access *stamped)
{
	struct candidate candidate = {.kind = kind, .first = stamped};
	struct conflict conflict = {CONFLICT_FOUND, DOUBT_NONE, stamped->access.region.offset};
	int wanted = find_fault(findings, &candidate);

	if (kind == ORDER_NEVER_AWAITED && findings->unseen_wait)
		conflict.doubt = DOUBT_UNSEEN_WAIT;
	return wanted <= 0 ? wanted : add_case(findings, &candidate, conflict);
}
