/* Measures what the decision wants, one fact at a time, as far as the time allows. */
#include "analysis/explain/schedule/examine.h"

#include "analysis/explain/observe/observe.h"

/* Time for two builds and their executions. */
#define MIN_SPARE_NS (10 * NS_PER_S)

/* Detail for one finding must not take the time that other kernels need for their causes. */
static bool has_time_to_spare(const struct explainer *explainer)
{
	return clock_ns() - explainer->began_ns < explainer->settings.budget_ns / 2 &&
	       runner_time_left(explainer->runner) >= MIN_SPARE_NS;
}

static struct question next_question(const struct facts *facts)
{
	SCOPED_ARENA(arena);

	return decide(facts, &arena).wanted;
}

/* Returns NULL if the time ran out, since a failed execution may then have passed for an answer. */
static struct fact *measure(struct explainer *explainer, const struct launch_analysis *analysis,
			    const struct facts *facts, struct question question)
{
	const struct question_info *info = &question_infos[question.kind];

	if (info->cost == COST_OPTIONAL && !has_time_to_spare(explainer))
		return fact_new(question, &explainer->explanation->arena);
	explainer_show_progress(explainer, facts->kernel, info->name);

	struct fact *fact = observe(explainer, analysis, question);
	/* A pass over the run says itself how far it got. */
	return explainer_can_continue(explainer) || info->subject == ABOUT_RUN ? fact : NULL;
}

static void add_all(struct fact_list *list, struct fact_list more, struct arena *arena)
{
	for (size_t i = 0; i < more.count; i++)
		fact_list_add(list, more.items[i], arena);
}

static struct decision examine(struct explainer *explainer, const struct launch_analysis *analysis,
			       struct facts *facts)
{
	struct explanation *explanation = explainer->explanation;
	struct arena *arena = &explanation->arena;

	for (struct question question = next_question(facts); question.kind;
	     question = next_question(facts)) {
		struct fact *fact = measure(explainer, analysis, facts, question);

		if (!fact)
			break;
		facts_add(facts, fact, arena);
	}

	struct decision decision = decide(facts, arena);
	*APPEND(arena, explanation->fact_sets, explanation->fact_set_count) = facts;
	add_all(&explanation->doubts, decision.doubts, arena);
	add_all(&explanation->unchecked, decision.gaps, arena);
	return decision;
}

struct decision examine_launch(struct launch_analysis *analysis)
{
	struct facts *facts = must(arena_alloc(analysis->result_arena, 1, sizeof *facts));

	facts->launch = analysis->launch->command.launch.number;
	facts->kernel = analysis->launch->kernel->name;
	analysis->facts = facts;
	analysis_settle_sides(analysis);
	return examine(analysis->explainer, analysis, facts);
}

struct decision examine_run(struct explainer *explainer)
{
	struct facts *facts = must(arena_alloc(&explainer->explanation->arena, 1, sizeof *facts));

	facts->launch = -1;
	explainer->run_facts = facts;
	return examine(explainer, NULL, facts);
}
