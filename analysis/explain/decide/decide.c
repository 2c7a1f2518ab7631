/* Takes the rules in turn, and keeps track of what they ask for and conclude. */
#include "analysis/explain/decide/decide.h"

#include "lib/util/util.h"

#define AS_INFO(NAME, name, text, ...) [CAUSE_##NAME] = {text, decide_##name, __VA_ARGS__},
const struct cause_info cause_infos[CAUSES] = {CAUSE_TABLE(AS_INFO)};

static bool is_essential(struct question question)
{
	return question.kind && question_infos[question.kind].cost != COST_OPTIONAL;
}

bool decision_is_open(const struct decision *decision)
{
	return is_essential(decision->wanted);
}

static void keep_cheaper(struct question *best, struct question question)
{
	if (question.kind &&
	    (!best->kind || question_infos[question.kind].cost < question_infos[best->kind].cost))
		*best = question;
}

const struct fact *ask(struct decision *decision, enum question_kind kind, uint64_t variant)
{
	struct question question = question_of(kind, decision->pair, variant);
	const struct fact *fact = facts_find(decision->facts, question);

	/* What a rule asks next may depend on an answer that it lacks, so only the first counts. */
	if (!fact->owner && !is_essential(decision->rule_wants))
		keep_cheaper(&decision->rule_wants, question);
	fact_list_add(&decision->asked, fact, decision->arena);
	if (fact->answer == ANSWER_NOT_MEASURED && fact->reason)
		add_gap(decision, fact);
	return fact;
}

struct finding *conclude(struct decision *decision, enum cause cause, enum grade grade,
			 const struct fact *basis)
{
	const struct sides_fact *sides = decision->sides;
	struct finding *finding = must(arena_alloc(decision->arena, 1, sizeof *finding));

	*finding = (struct finding){
		cause,
		grade,
		.launch = decision->facts->launch,
		.kernel = decision->facts->kernel,
		.launches = 1,
		.facts = decision->facts,
		.pair = decision->pair,
		.sides_agree = !IS_YES(sides),
		.sides = {sides->names[REFERENCE], sides->names[OTHER]},
		.subsumes = grade == GRADE_LATENT ? NO_CAUSE : ANY_CAUSE,
	};
	if (grade != GRADE_LATENT) {
		finding->difference = sides->fact.effect;
		finding->has_crashed = sides->crash;
	}
	if (basis) {
		finding->location = basis->location;
		cite(decision, finding, basis);
	}
	findings_append(&decision->findings, finding, decision->arena);
	return finding;
}

void cite(struct decision *decision, struct finding *finding, const struct fact *fact)
{
	fact_list_add(&finding->evidence, fact, decision->arena);
}

void cite_ruled_out(struct decision *decision, struct finding *finding)
{
	for (size_t i = 0; i < decision->asked.count; i++)
		if (decision->asked.items[i]->answer == ANSWER_NO)
			cite(decision, finding, decision->asked.items[i]);
}

void add_doubt(struct decision *decision, const struct fact *fact)
{
	fact_list_add(&decision->doubts, fact, decision->arena);
}

void add_gap(struct decision *decision, const struct fact *fact)
{
	fact_list_add(&decision->gaps, fact, decision->arena);
}

const struct finding *decision_found(const struct decision *decision, uint32_t causes,
				     enum grade weakest)
{
	for (size_t i = 0; i < decision->findings.count; i++) {
		const struct finding *finding = decision->findings.items[i];

		if (causes & cause_bit(finding->cause) && finding->grade <= weakest)
			return finding;
	}
	return NULL;
}

bool decision_blames_program(const struct decision *decision)
{
	for (size_t i = 0; i < decision->findings.count; i++)
		if (cause_infos[decision->findings.items[i]->cause].blame == BLAME_PROGRAM)
			return true;
	return false;
}

static unsigned needs_met(const struct decision *decision)
{
	if (decision_is_about_run(decision))
		return NEEDS_RUN;
	if (decision->sides->are_two_runs)
		return NEEDS_TWO_RUNS;
	return IS_YES(decision->sides) ? NEEDS_LAUNCH | NEEDS_DIFFERENCE : NEEDS_LAUNCH;
}

/* Returns what the rule wants. */
static struct question run_rule(struct decision *decision, enum cause cause)
{
	size_t known = decision->findings.count;
	/* The findings of the run are about different launches, so none subsumes another. */
	uint32_t subsumes = decision_is_about_run(decision)
				    ? NO_CAUSE
				    : cause_infos[cause].subsumes & causes_after(cause);

	decision->rule_wants = (struct question){0};
	cause_infos[cause].rule(decision);
	for (size_t i = known; i < decision->findings.count; i++) {
		struct finding *finding = decision->findings.items[i];

		if (finding->pair == decision->pair)
			finding->subsumes &= subsumes;
		/* A guess does not end the search for a better answer. */
		if (finding->grade <= GRADE_LIKELY)
			decision->settled |= finding->subsumes;
		else if (finding->grade == GRADE_POSSIBLE)
			decision->settled |= finding->subsumes & CAUSE(UNEXPLAINED);
	}
	if (is_essential(decision->rule_wants))
		decision->settled |= subsumes;
	return decision->rule_wants;
}

/* Returns the cheapest question that a rule wants. */
static struct question run_rules(struct decision *decision, enum side_pair pair, uint32_t causes)
{
	struct question wanted = {0};

	decision->pair = pair;
	decision->settled = ~causes;
	decision->rule_wants = (struct question){0};
	decision->sides = decision_is_about_run(decision) ? known_sides(decision->facts, pair, 0)
							  : ask_sides(decision, 0);
	if (!decision_is_about_run(decision) && decision->sides->fact.answer == ANSWER_NOT_MEASURED)
		return decision->rule_wants;
	for (enum cause cause = 0; decision->sides->seeks_only_faults && cause < CAUSES; cause++)
		if (cause_infos[cause].blame != BLAME_PROGRAM)
			decision->settled |= cause_bit(cause);
	for (enum cause cause = 0; cause < CAUSES; cause++)
		if (!(decision->settled & cause_bit(cause)) &&
		    cause_infos[cause].needs & needs_met(decision))
			keep_cheaper(&wanted, run_rule(decision, cause));
	return wanted;
}

void decide_on_pair(struct decision *decision, enum side_pair pair, uint32_t causes)
{
	struct decision outer = *decision;

	if (is_essential(outer.rule_wants))
		return;
	keep_cheaper(&outer.rule_wants, run_rules(decision, pair, causes));
	decision->pair = outer.pair;
	decision->sides = outer.sides;
	decision->settled = outer.settled | causes;
	decision->rule_wants = outer.rule_wants;
}

/* Of two findings that would each account for one difference alone, only the better stays. */
static bool is_outweighed(const struct findings *findings, const struct finding *finding)
{
	for (size_t i = 0; finding->grade == GRADE_POSSIBLE && i < findings->count; i++) {
		const struct finding *rival = findings->items[i];

		if (rival->subsumes & cause_bit(finding->cause) && rival != finding &&
		    rival->pair == finding->pair && rival->cause != finding->cause)
			return true;
		if (rival->grade <= GRADE_LIKELY && finding->subsumes & cause_bit(rival->cause))
			return true;
	}
	return false;
}

struct decision decide(const struct facts *facts, struct arena *arena)
{
	struct decision decision = {.facts = facts, .arena = arena};
	struct findings kept = {0};

	decision.wanted = run_rules(&decision, PAIR_GIVEN, ANY_CAUSE);
	/* A difference is reported even if the time ran out before any rule could conclude. */
	if (decision_is_open(&decision) && IS_YES(decision.sides) &&
	    !decision_found(&decision, ANY_CAUSE, GRADE_POSSIBLE)) {
		struct finding *finding = conclude(&decision, CAUSE_UNEXPLAINED, GRADE_POSSIBLE,
						   &decision.sides->fact);

		cite_ruled_out(&decision, finding);
	}
	for (size_t i = 0; i < decision.findings.count; i++) {
		struct finding *finding = decision.findings.items[i];

		finding->is_unfinished = decision_is_open(&decision);
		if (!is_outweighed(&decision.findings, finding))
			findings_merge(&kept, finding, arena);
	}
	decision.findings = kept;
	withdraw_macro_doubt(&decision);
	findings_sort(&decision.findings);
	return decision;
}
