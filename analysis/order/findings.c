#include "analysis/order/findings.h"

#include "lib/util/hash.h"

/* Certain faults decide the status, so as many again are kept for them alone. */
#define MOST_GROUPS 1000u
/* Where a further case could turn out certain, it is worth looking at more. */
#define CASES_EXAMINED 100
#define DOUBTFUL_CASES_EXAMINED 1000

/* A fault is known by its kind and, on each side, by a kernel's access or a kind of command. */
struct group_key {
	uint64_t kind, sides[2];
};

struct group {
	struct group_key key;
	/* Until it has a case, its count is 0. */
	struct order_finding finding;
	uint64_t last_counted;
	UT_hash_handle hh;
};

void findings_begin(struct findings *findings, struct reader *reader, int64_t launch,
		    struct order_report *report, struct error *err)
{
	*findings = (struct findings){reader, arbiter_open(reader, err), launch, .report = report,
				      .err = err};
}

static uint64_t last_command(const struct order_finding *finding)
{
	return MAX(finding->first.command, finding->second.command);
}

static int certain_first(const struct group *left, const struct group *right)
{
	const struct order_finding *a = &left->finding, *b = &right->finding;

	if (!a->doubt != !b->doubt)
		return a->doubt ? 1 : -1;
	return (last_command(a) > last_command(b)) - (last_command(a) < last_command(b));
}

void findings_end(struct findings *findings)
{
	struct order_report *report = findings->report;

	HASH_SORT(findings->groups, certain_first);
	report->findings = must(arena_alloc(&report->arena, HASH_COUNT(findings->groups),
					    sizeof *report->findings));
	for (const struct group *group = findings->groups; group; group = group->hh.next) {
		report->findings[report->count++] = group->finding;
		report->certain += !group->finding.doubt;
	}
	HASH_CLEAR(hh, findings->groups);
	arbiter_close(findings->arbiter);
}

static int name_side(struct findings *findings, const struct use *use, uint64_t *side)
{
	*side = use ? use->kind : 0;
	if (!use || use->kind != COMMAND_LAUNCH)
		return 0;

	const struct kernel *kernel = reader_kernel(findings->reader, use->kernel, findings->err);
	if (!kernel)
		return -1;
	*side = checksum_add(use->position, kernel->name, strlen(kernel->name));
	return 0;
}

/* Two uses that may make a finding; `second` is NULL where that takes only one. */
struct suspect {
	enum order_kind kind;
	const struct use *first, *second;
	struct group_key key;
	/* NULL while there is no case of the fault. */
	struct group *group;
};

/* Returns 1, or 0 if it is not asked for, or -1. */
static int look_up(struct findings *findings, struct suspect *suspect)
{
	uint64_t a, b;

	if (findings->launch != ORDER_EVERYTHING && findings->launch != suspect->first->launch &&
	    (!suspect->second || findings->launch != suspect->second->launch))
		return 0;
	if (name_side(findings, suspect->first, &a) < 0 ||
	    name_side(findings, suspect->second, &b) < 0)
		return -1;
	suspect->key = (struct group_key){suspect->kind, {MIN(a, b), MAX(a, b)}};
	HASH_FIND(hh, findings->groups, &suspect->key, sizeof suspect->key, suspect->group);
	return 1;
}

static void count(const struct suspect *suspect)
{
	uint64_t command = (suspect->second ? suspect->second : suspect->first)->command;

	suspect->group->finding.count += suspect->group->last_counted != command;
	suspect->group->last_counted = command;
}

static int describe(struct findings *findings, const struct suspect *suspect,
		    struct verdict verdict)
{
	struct order_finding *finding = &suspect->group->finding;
	struct arena *arena = &findings->report->arena;
	struct memory memory;

	if (reader_memory(findings->reader, suspect->first->access.memory, &memory, findings->err) <
	    0)
		return -1;
	*finding = (struct order_finding){
		.kind = suspect->kind,
		.doubt = verdict.doubt,
		.second = {.launch = -1, .arg = -1, .after_launch = -1},
		.memory = memory.id,
		.offset = verdict.offset,
		.memory_kind = memory.kind,
	};
	if (arbiter_describe(findings->arbiter, suspect->first, verdict.offset, &finding->first,
			     arena) < 0)
		return -1;
	return suspect->second ? arbiter_describe(findings->arbiter, suspect->second,
						  verdict.offset, &finding->second, arena)
			       : 0;
}

/* A certain case takes the place of any that were only possible. */
static int convict(struct findings *findings, struct suspect *suspect, struct verdict verdict)
{
	bool is_new = !suspect->group;

	if (is_new &&
	    HASH_COUNT(findings->groups) >= (verdict.doubt ? MOST_GROUPS : 2 * MOST_GROUPS)) {
		findings->overflowed = true;
		return 0;
	}
	if (is_new) {
		suspect->group =
			must(arena_alloc(&findings->report->arena, 1, sizeof *suspect->group));
		suspect->group->key = suspect->key;
		HASH_ADD(hh, findings->groups, key, sizeof suspect->key, suspect->group);
	}
	if (is_new || (suspect->group->finding.doubt && !verdict.doubt)) {
		suspect->group->last_counted = 0;
		if (describe(findings, suspect, verdict) < 0)
			return -1;
	}
	if (!verdict.doubt == !suspect->group->finding.doubt)
		count(suspect);
	return 0;
}

static enum clash_answer answer(struct findings *findings, struct suspect *suspect,
				struct verdict verdict)
{
	switch (verdict.outcome) {
	case OUTCOME_FAILED:
		return CLASH_FAILED;
	case OUTCOME_NO_TIME:
		return CLASH_NO_TIME;
	case OUTCOME_APART:
		findings->apart++;
		return CLASH_HARMLESS;
	case OUTCOME_NONE:
		return CLASH_HARMLESS;
	case OUTCOME_CLASH:
		break;
	}
	return convict(findings, suspect, verdict) < 0 ? CLASH_FAILED : CLASH_FOUND;
}

/* Why two uses with no proven order may yet have one. */
static enum order_doubt excuse_for(const struct findings *findings, const struct use *earlier,
				   const struct use *later, bool excusable)
{
	if (excusable)
		return earlier->may_be_late && earlier->thread == later->thread
			       ? DOUBT_BLOCKING_WRITE
			       : DOUBT_THREADS;
	return findings->unseen_wait &&
			       MAX(earlier->command, later->command) >= findings->unseen_wait
		       ? DOUBT_UNSEEN_WAIT
		       : DOUBT_NONE;
}

/* Whether a fault has been shown so often that further cases are counted unexamined. */
static bool is_established(const struct suspect *suspect, bool excusable)
{
	const struct group *group = suspect->group;

	return group && group->finding.count >= (excusable || !group->finding.doubt
							 ? CASES_EXAMINED
							 : DOUBTFUL_CASES_EXAMINED);
}

enum clash_answer findings_add_race(void *context, struct use *earlier, struct use *later,
				    bool excusable)
{
	struct findings *findings = context;
	struct suspect suspect = {.kind = ORDER_RACE, .first = earlier, .second = later};
	enum order_doubt excuse = excuse_for(findings, earlier, later, excusable);
	int wanted = look_up(findings, &suspect);

	if (wanted <= 0)
		return wanted ? CLASH_FAILED : CLASH_HARMLESS;
	if (is_established(&suspect, excuse)) {
		if (!excuse || suspect.group->finding.doubt)
			count(&suspect);
		return CLASH_FOUND;
	}

	struct verdict verdict = arbiter_judge(findings->arbiter, earlier, later);
	if (excuse && verdict.outcome == OUTCOME_APART)
		return CLASH_HARMLESS;
	verdict.doubt = excuse ? excuse : verdict.doubt;
	return answer(findings, &suspect, verdict);
}

enum clash_answer findings_add_mapped(struct findings *findings, struct use *map,
				      struct use *launch)
{
	struct suspect suspect = {.kind = ORDER_STILL_MAPPED, .first = map, .second = launch};
	int wanted = look_up(findings, &suspect);

	if (wanted <= 0)
		return wanted ? CLASH_FAILED : CLASH_HARMLESS;
	if (!is_established(&suspect, false))
		return answer(findings, &suspect,
			      arbiter_judge_mapped(findings->arbiter, map, launch));
	count(&suspect);
	return CLASH_FOUND;
}

int findings_add_single(struct findings *findings, enum order_kind kind, const struct use *use)
{
	struct suspect suspect = {.kind = kind, .first = use};
	struct verdict verdict = {OUTCOME_CLASH, DOUBT_NONE, use->access.region.offset};
	int wanted = look_up(findings, &suspect);

	if (kind == ORDER_NEVER_AWAITED && findings->unseen_wait)
		verdict.doubt = DOUBT_UNSEEN_WAIT;
	return wanted <= 0 ? wanted : convict(findings, &suspect, verdict);
}
