#include "analysis/explain/schedule/two_runs.h"

#include "analysis/explain/decide/decide.h"
#include "analysis/explain/observe/observe.h"
#include "lib/program/quirks.h"

/* How much of the remaining time a step may take. Most end far sooner. */
#define SWAPS_SHARE 0.4
#define PART_SHARE 0.6

static uint64_t time_share(const struct two_runs *runs, double share)
{
	uint64_t now = clock_ns();

	if (now >= runs->deadline_ns)
		runs->explanation->is_out_of_time = true;
	return now < runs->deadline_ns ? (uint64_t)(share * (double)(runs->deadline_ns - now)) : 0;
}

/* A real device is preferred to the simulator, which is slow. */
static const struct target *first_real_target(const struct catalog *catalog)
{
	for (size_t i = 0; i < catalog->count; i++)
		if (!device_is_from(&catalog->targets[i].device, PLATFORM_OCLGRIND))
			return &catalog->targets[i];
	return catalog->count ? catalog->targets : NULL;
}

static int find_targets(struct two_runs *runs, struct error *err)
{
	struct explanation *explanation = runs->explanation;
	const struct side *given = runs->settings.side;
	struct catalog selectable;

	if (catalogs_load(&selectable, &runs->catalog, given->icd, &explanation->arena, err) < 0)
		return -1;

	const struct target *chosen = given->device ? catalog_find(&selectable, given->device, err)
						    : first_real_target(&selectable);
	if (given->device && !chosen)
		return -1;
	runs->stand_in = chosen ? find_same_target(&runs->catalog, chosen) : NULL;
	for (unsigned run = 0; run < RUNS; run++) {
		struct explained_run *own = &explanation->runs[run];

		own->reader = runs->timelines[run]->reader;
		if (timeline_device(runs->timelines[run], &own->device, err) < 0)
			return -1;

		const struct target *target =
			own->device ? catalog_recorded(&runs->catalog, own->device) : NULL;
		own->is_device_here = target;
		if (target && !given->device && !given->icd)
			runs->stand_in = target;
	}
	explanation->recorded = explanation->runs[RUN_A].device;
	explanation->other = explanation->runs[RUN_B].device;
	explanation->has_recorded_device = explanation->runs[RUN_A].is_device_here;
	if (!runs->stand_in) {
		notes_add(&explanation->gaps, "any experiment: this machine has no OpenCL device");
		explanation->has_uncompared = true;
	}
	return 0;
}

/* With a NULL target, the other side is the recording device. */
static struct explained_part *add_part(struct two_runs *runs, unsigned run,
				       const struct target *target)
{
	struct arena *arena = &runs->explanation->arena;
	struct explained_part *part = must(arena_alloc(arena, 1, sizeof *part));

	*part = (struct explained_part){
		run,
		.side = {.keeps_injected = true, .timeout_ns = runs->settings.side->timeout_ns},
		.settings = runs->settings,
		.next = runs->parts,
	};
	if (target)
		part->side.device = must(arena_printf(arena, "%zu", target->index));
	part->settings.side = &part->side;
	part->settings.selection = &part->selection;
	part->settings.catalog = &runs->catalog;
	runs->parts = part;
	return part;
}

/* Only a damaged capture is an error. A part that cannot begin, as without launches, is a gap. */
static int run_part(struct two_runs *runs, struct explained_part *part, double share,
		    struct error *err)
{
	struct explanation *own = &part->explanation;

	part->settings.budget_ns = time_share(runs, share);
	if (!part->settings.budget_ns)
		return 0;

	int status = explain(runs->timelines[part->run]->reader, &part->settings, own, err);
	struct runner *runner = own->explainer->runner;
	if (runner)
		runner_stop_workers(runner);
	if (status == 0 || (runner && runner_error(runner)))
		return status;
	notes_add(&runs->explanation->gaps, "experiments on %s: %s", run_letter(part->run),
		  err->text);
	runs->explanation->has_uncompared = true;
	return 0;
}

static int explain_alone(struct two_runs *runs, unsigned run, struct error *err)
{
	bool is_here = runs->explanation->runs[run].is_device_here;

	if (!runs->stand_in)
		return 0;

	struct explained_part *part = add_part(runs, run, is_here ? NULL : runs->stand_in);
	part->settings.seeks_only_faults = !is_here;
	part->selection = *runs->settings.selection;
	if (run == RUN_B && runs->divergences.partners.range_count)
		part->selection = runs->divergences.partners;
	return run_part(runs, part, PART_SHARE, err);
}

static struct explainer *swapper_of(struct two_runs *runs, unsigned run, struct error *err)
{
	if (runs->swappers[run])
		return runs->swappers[run]->explanation.explainer;

	struct explained_part *part = runs->swappers[run] = add_part(runs, run, runs->stand_in);
	part->settings.budget_ns = time_share(runs, 1);
	if (explanation_open(runs->timelines[run]->reader, &part->settings, &part->explanation,
			     err) < 0)
		return NULL;
	return part->explanation.explainer;
}

static void measure(struct divergence *divergence, struct facts *facts, struct question question)
{
	struct fact *fact = fact_new(question, divergence->arena);

	if (question.kind == QUESTION_SIDES)
		observe_recorded_sides(divergence, (struct sides_fact *)fact);
	else if (question.kind == QUESTION_HOST_CHANGES)
		observe_host_changes(divergence, (struct host_changes_fact *)fact);
	else
		observe_swaps(divergence, (struct swaps_fact *)fact);
	facts_add(facts, fact, divergence->arena);
}

static void decide_divergence(struct two_runs *runs, struct divergence *divergence)
{
	struct explanation *explanation = runs->explanation;
	struct facts *facts = must(arena_alloc(divergence->arena, 1, sizeof *facts));
	struct decision decision;

	*facts = (struct facts){divergence->launch, .kernel = divergence->kernel};
	divergence->facts = facts;
	while ((decision = decide(facts, divergence->arena)).wanted.kind)
		measure(divergence, facts, decision.wanted);
	*APPEND(divergence->arena, explanation->fact_sets, explanation->fact_set_count) = facts;
	for (size_t i = 0; i < decision.gaps.count; i++)
		fact_list_add(&explanation->unchecked, decision.gaps.items[i], divergence->arena);
	if (!decision.findings.count)
		return;
	divergence->finding = decision.findings.items[0];
	divergence->finding->launches = divergence->launches;
}

/* The swaps are made on the suspect's device if possible, and otherwise on its partner's. */
static const struct target *choose_target(const struct two_runs *runs,
					  struct divergence *divergence)
{
	for (unsigned run = 0; run < RUNS; run++)
		divergence->targets[run] =
			catalog_recorded(&runs->catalog, divergence->devices[run]);
	if (divergence->targets[divergence->suspect])
		return divergence->targets[divergence->suspect];
	if (divergence->targets[other_run(divergence->suspect)])
		return divergence->targets[other_run(divergence->suspect)];
	return runs->stand_in;
}

static int examine_divergence(struct two_runs *runs, struct divergence *divergence,
			      uint64_t deadline_ns, struct error *err)
{
	const struct target *target = divergence->read ? NULL : choose_target(runs, divergence);
	struct launch_analysis analyses[RUNS];
	unsigned opened = 0;
	int status = 0;

	runs->settings.progress(divergence->kernel, 0, 0);
	for (; target && opened < RUNS && !divergence->reason; opened++) {
		struct explainer *explainer = swapper_of(runs, opened, err);

		if (!explainer) {
			status = -1;
			break;
		}
		runner_set_deadline(explainer->runner, deadline_ns);
		divergence->reason = analysis_open(&analyses[opened], explainer,
						   &divergence->pairing.commands[opened]);
		if (!divergence->reason)
			divergence->analyses[opened] = &analyses[opened];
	}
	if (divergence->analyses[RUN_A] && divergence->analyses[RUN_B])
		divergence->target = target;
	if (status == 0)
		decide_divergence(runs, divergence);
	for (unsigned run = 0; run < opened; run++) {
		if (runner_error(analyses[run].runner))
			status = fail(err, "%s", runner_error(analyses[run].runner));
		analysis_close(&analyses[run]);
		divergence->analyses[run] = NULL;
	}
	runs->explanation->is_out_of_time |= clock_ns() > deadline_ns;
	return status;
}

/* The compiler flags that only one run has at the divergence; NULL if there are none. */
static const char *own_flags(const struct divergence *divergence, unsigned run)
{
	const struct host_changes_fact *listed =
		known_host_changes(divergence->facts, PAIR_GIVEN, 0);

	for (size_t i = 0; i < listed->change_count; i++)
		if (listed->changes[i].kind == HOST_FLAGS)
			return listed->changes[i].texts[run];
	return NULL;
}

static bool is_same_side(const struct explained_part *a, const struct explained_part *b)
{
	SCOPED_ARENA(arena);

	return a->run == b->run && strcmp(a->side.device, b->side.device) == 0 &&
	       strcmp(must(flags_join(&a->side.added, &arena)),
		      must(flags_join(&b->side.added, &arena))) == 0 &&
	       strcmp(must(flags_join(&a->side.dropped, &arena)),
		      must(flags_join(&b->side.dropped, &arena))) == 0;
}

/* Launches with the same other side share a part, unless that part has been run already. */
static void plan_across(struct two_runs *runs, const struct divergence *divergence, unsigned run)
{
	struct arena *arena = divergence->arena;
	const struct target *target = divergence->targets[other_run(run)];
	struct explained_part *part = add_part(runs, run, target ? target : runs->stand_in);
	uint64_t number = (uint64_t)divergence->pairing.commands[run].launch.number;

	part->is_across = true;
	must_succeed(flags_parse(&part->side.dropped, own_flags(divergence, run), arena) &&
		     flags_parse(&part->side.added, own_flags(divergence, other_run(run)), arena));
	for (struct explained_part *known = part->next; known; known = known->next)
		if (known->is_across && !known->explanation.explainer &&
		    is_same_side(known, part)) {
			runs->parts = part->next;
			part = known;
			break;
		}
	*APPEND(arena, part->selection.ranges, part->selection.range_count) =
		(struct launch_range){number, number};
}

/*
 * The launch that is explained across is the one whose result the other device has not given yet.
 * If neither device is here, either recording may be the one that the stand-in contradicts.
 */
static void choose_across(struct two_runs *runs, const struct divergence *divergence)
{
	const struct swaps_fact *swaps = known_swaps(divergence->facts, PAIR_GIVEN, 0);
	unsigned own = divergence->suspect, partner = other_run(own);
	bool is_innocent = !IS_YES(swaps) && !divergence->finding;

	for (size_t i = 0; i < swaps->needed_count; i++)
		is_innocent |= swaps->needed[i].kind == HOST_FLAGS && !divergence->finding;
	if (!divergence->target || divergence_has_other_layout(divergence) ||
	    (!is_innocent && !swaps->depends_on_device))
		return;
	if (divergence->targets[own] || divergence->targets[partner]) {
		plan_across(runs, divergence,
			    divergence->targets[own] && !swaps->depends_on_device ? partner : own);
		return;
	}
	for (unsigned run = 0; run < RUNS; run++)
		if (!swaps->reproduces[run])
			plan_across(runs, divergence, run);
}

static int examine_divergences(struct two_runs *runs, bool are_gross, struct error *err)
{
	uint64_t deadline_ns = clock_ns() + time_share(runs, SWAPS_SHARE);
	const struct explained_part *done = runs->parts;

	for (size_t i = 0; i < runs->divergences.count; i++) {
		struct divergence *divergence = runs->divergences.items[i];

		if (divergence_is_gross(divergence) != are_gross)
			continue;
		if (clock_ns() > deadline_ns) {
			runs->explanation->is_out_of_time = true;
			break;
		}
		if (examine_divergence(runs, divergence, deadline_ns, err) < 0)
			return -1;
		choose_across(runs, divergence);
	}
	for (unsigned run = 0; run < RUNS; run++)
		if (runs->swappers[run])
			runner_stop_workers(runs->swappers[run]->explanation.explainer->runner);
	for (struct explained_part *part = runs->parts; part != done; part = part->next)
		if (part->is_across && run_part(runs, part, PART_SHARE, err) < 0)
			return -1;
	return 0;
}

int two_runs_explain(struct two_runs *runs, char *const paths[RUNS], struct diff_settings settings,
		     struct error *err)
{
	runs->deadline_ns = clock_ns() + runs->settings.budget_ns;
	for (unsigned run = 0; run < RUNS; run++) {
		runs->timelines[run] = timeline_open(paths[run], settings.list_kernels, err);
		if (!runs->timelines[run])
			return -1;
	}
	if (find_targets(runs, err) < 0)
		return -1;
	forget_flag_variables();
	runs->diff = diff_open(runs->timelines[RUN_A], runs->timelines[RUN_B], settings);
	if (divergences_find(&runs->divergences, runs->diff, settings.selection, runs->explanation,
			     err) < 0 ||
	    examine_divergences(runs, true, err) < 0 || explain_alone(runs, RUN_B, err) < 0 ||
	    explain_alone(runs, RUN_A, err) < 0 || examine_divergences(runs, false, err) < 0)
		return -1;
	two_runs_merge(runs);
	return 0;
}

void two_runs_close(struct two_runs *runs)
{
	for (struct explained_part *part = runs->parts; part; part = part->next)
		explanation_free(&part->explanation);
	if (runs->diff)
		diff_close(runs->diff);
	for (unsigned run = 0; run < RUNS; run++)
		if (runs->timelines[run])
			timeline_close(runs->timelines[run]);
}
