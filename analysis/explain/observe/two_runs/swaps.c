/*
 * Executes both launches of a divergence on one device, so that only the hosts' changes set them
 * apart. If they differ there, the suspect is given all that its partner has, and then as little of
 * it as still makes the two agree.
 */
#include <math.h>

#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/subset.h"
#include "analysis/explain/observe/two_runs/paired_results.h"
#include "analysis/explain/observe/two_runs/swap.h"

/* A work-group's partial result may have a few parts, such as a sum for each channel. */
#define MAX_RESULTS_PER_GROUP 4

struct swap_search {
	const struct divergence *divergence;
	const struct host_changes_fact *listed;
	/* The difference to be explained, beside which a smaller one counts as agreement. */
	const struct difference *original;
	/* The result that the suspect is to give. */
	struct run_result goal;
	/* Of the last swap that gave the goal. */
	enum agreement agreement;
};

static enum agreement agreement_of(const struct swap_search *search, const struct run_result *first,
				   const struct run_result *second)
{
	SCOPED_ARENA(arena);

	if (!first->outputs || !second->outputs)
		return first->has_crashed && second->has_crashed ? AGREEMENT_EXACT : AGREEMENT_NONE;

	const struct difference *rest =
		results_difference(search->divergence, first, second, &arena);
	if (!rest)
		return AGREEMENT_EXACT;
	if (rest->verdict == VERDICT_CLOSE)
		return AGREEMENT_TOLERANCE;
	return difference_is_rounding_beside(rest, search->original) ? AGREEMENT_ROUNDING
								     : AGREEMENT_NONE;
}

static bool gives_goal(void *context, const bool *chosen)
{
	SCOPED_ARENA(arena);
	struct swap_search *search = context;
	const struct divergence *divergence = search->divergence;
	struct variation variation = swap_variation(divergence, search->listed->changes, chosen,
						    search->listed->change_count, &arena);
	struct run_result result = result_of_execution(divergence, divergence->suspect,
						       divergence->target, &variation, &arena);
	enum agreement agreement = agreement_of(search, &search->goal, &result);

	if (agreement != AGREEMENT_NONE)
		search->agreement = agreement;
	return agreement != AGREEMENT_NONE;
}

/* Some of the partner's choices may not suit this device, so single changes are tried too. */
static bool find_least_set(struct swap_search *search, bool *chosen, bool tries_single)
{
	const struct host_change *changes = search->listed->changes;
	size_t count = search->listed->change_count;
	bool can_swap = false;

	for (size_t i = 0; i < count; i++) {
		chosen[i] = changes[i].swap;
		can_swap |= chosen[i];
	}
	if (can_swap && gives_goal(search, chosen)) {
		subset_minimise(chosen, count, gives_goal, search);
		return true;
	}
	for (size_t single = 0; tries_single && single < count; single++) {
		if (!changes[single].swap || changes[single].kind == HOST_CARRIED)
			continue;
		for (size_t i = 0; i < count; i++)
			chosen[i] =
				i == single || (changes[i].kind == HOST_CARRIED && changes[i].swap);
		if (gives_goal(search, chosen))
			return true;
	}
	return false;
}

static void swap_changes(struct swap_search *search, bool has_run_partner, struct swaps_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct host_changes_fact *listed = search->listed;
	bool *chosen = must(arena_alloc(&arena, listed->change_count, sizeof *chosen));

	if (!find_least_set(search, chosen, !has_run_partner))
		for (size_t i = 0; i < listed->change_count; i++)
			chosen[i] = has_run_partner && !listed->changes[i].swap;
	for (size_t i = 0; i < listed->change_count; i++)
		if (chosen[i])
			*APPEND(search->divergence->arena, fact->needed, fact->needed_count) =
				listed->changes[i];
	fact->agreement = search->agreement;
	if (fact->needed_count) {
		fact->fact.answer = ANSWER_YES;
		fact->fact.reason = NULL;
	}
}

static void compare_combined(const struct result_total *a, const struct result_total *b,
			     struct swaps_fact *fact)
{
	double allowed =
		fact->fact.effect->comparison.differing_exact ? 0 : SEVERITY_SLIGHT * a->magnitude;
	double scale = (double)a->elements / (double)MAX(b->elements, 1);

	fact->is_rearranged = a->digest && a->digest == b->digest;
	fact->has_same_sum = fabs(a->sum - b->sum) <= allowed;
	fact->has_same_measure = fabs(a->sum - b->sum * scale) <= allowed ||
				 a->highest == b->highest || a->lowest == b->lowest;
}

static size_t changed_accesses(const struct command *command)
{
	size_t count = 0;

	for (size_t i = 0; i < command->access_count; i++)
		if (!content_equal(&command->accesses[i].before, &command->accesses[i].after))
			count++;
	return count;
}

static void compare_totals(const struct divergence *divergence, const struct run_result *results,
			   struct swaps_fact *fact)
{
	const struct difference *difference = fact->fact.effect;
	struct result_total totals[RUNS];

	fact->is_per_group = true;
	for (unsigned run = 0; run < RUNS; run++) {
		const struct command *command = &divergence->pairing.commands[run];

		totals[run] = result_total(divergence, &results[run], &difference->typed_arg);
		fact->is_per_group &=
			ndrange_items(command->launch.local, command->launch.dimensions) >
				MAX_RESULTS_PER_GROUP &&
			totals[run].elements / MAX_RESULTS_PER_GROUP <=
				ndrange_groups(&command->launch);
	}
	fact->has_one_output = changed_accesses(&divergence->pairing.commands[RUN_B]) == 1 &&
			       difference->typed_arg.type->kind != TYPE_STRUCT;
	compare_combined(&totals[RUN_A], &totals[RUN_B], fact);
	fact->uses_atomics =
		surely_uses(analysis_kernel_use(divergence->analyses[RUN_B]), USES_ATOMICS);
}

static bool depends_on_device(const struct swap_search *search, const struct run_result *recorded)
{
	SCOPED_ARENA(arena);
	const struct divergence *divergence = search->divergence;
	const struct target *target = divergence->targets[recorded->run];

	if (!target || target == divergence->target || difference_is_slight(search->original))
		return false;

	struct run_result there =
		result_of_execution(divergence, divergence->suspect, target, NULL, &arena);
	return agreement_of(search, recorded, &there) != AGREEMENT_NONE;
}

static bool repeats(const struct swap_search *search, const struct run_result *result)
{
	SCOPED_ARENA(arena);
	struct run_result again = result_of_execution(search->divergence, result->run,
						      search->divergence->target, NULL, &arena);

	return !again.outputs || agreement_of(search, result, &again) != AGREEMENT_NONE;
}

static void execute_and_swap(const struct divergence *divergence, struct swaps_fact *fact)
{
	SCOPED_ARENA(arena);
	struct swap_search search = {divergence,
				     known_host_changes(divergence->facts, PAIR_GIVEN, 0),
				     .original = divergence->difference};
	unsigned own = divergence->suspect, partner = other_run(own);
	struct run_result recorded[RUNS], results[RUNS];

	fact->fact.reason = divergence->reason;
	if (!divergence->target)
		return;
	fact->device = device_title(&divergence->target->device);
	for (unsigned run = 0; run < RUNS; run++) {
		recorded[run] = result_of_recording(divergence, run, &arena);
		results[run] =
			result_of_execution(divergence, run, divergence->target, NULL, &arena);
		if (results[run].reason)
			fact->fact.reason = must(
				arena_printf(divergence->arena, "%s's launch on %s: %s",
					     run_letter(run), fact->device, results[run].reason));
	}
	if (results[RUN_A].outputs && results[RUN_B].outputs)
		fact->fact.effect = results_difference(divergence, &results[RUN_A], &results[RUN_B],
						       divergence->arena);
	if (search.original && search.original->unmeasured)
		search.original = recorded[RUN_A].outputs && recorded[RUN_B].outputs
					  ? results_difference(divergence, &recorded[RUN_A],
							       &recorded[RUN_B], &arena)
					  : fact->fact.effect;
	for (unsigned run = 0; run < RUNS; run++)
		fact->reproduces[run] =
			agreement_of(&search, &recorded[run], &results[run]) != AGREEMENT_NONE;
	fact->depends_on_device = depends_on_device(&search, &recorded[partner]);
	if (agreement_of(&search, &results[RUN_A], &results[RUN_B]) != AGREEMENT_NONE) {
		fact->fact.answer = ANSWER_NO;
		fact->fact.reason = NULL;
		return;
	}

	bool has_run_partner = results[partner].outputs;
	search.goal = has_run_partner ? results[partner] : recorded[partner];
	if (!search.goal.outputs || (!results[own].outputs && !results[own].has_crashed))
		return;
	fact->is_noisy = has_run_partner && !repeats(&search, &results[partner]);
	if (fact->is_noisy)
		return;
	swap_changes(&search, has_run_partner, fact);
	if (!has_run_partner)
		fact->reproduces[partner] = IS_YES(fact);
	if (fact->fact.effect)
		compare_totals(divergence, results, fact);
}

void observe_swaps(const struct divergence *divergence, struct swaps_fact *fact)
{
	struct fact blank = fact->fact;

	execute_and_swap(divergence, fact);
	if (!divergence->target ||
	    explainer_can_continue(divergence->analyses[divergence->suspect]->explainer))
		return;
	*fact = (struct swaps_fact){blank, .is_interrupted = true};
	fact->fact.reason = "no time";
}
