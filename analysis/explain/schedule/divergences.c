/*
 * Most launches that differ merely inherit the difference. Of those that do not, each kernel's
 * earliest is kept, and its worst if that is far worse. A sample of the host's reads then tells how
 * much of each difference reaches the host, and adds those that no pair of launches accounts for.
 */
#include "analysis/explain/schedule/divergences.h"

#include "lib/base/number.h"

#define MAX_READS 64

struct kernel_starts {
	uint64_t key;
	struct coverage coverage;
	/* Steps of A, or 0. */
	uint32_t earliest, worst;
	struct severity severity;
	uint64_t count;
};

struct search {
	struct diff *diff;
	struct timeline *first;
	struct divergences *found;
	struct explanation *explanation;
	const struct selection *selection;
	/* Of struct kernel_starts, by `key`. An application may create one kernel many times. */
	struct map kernels;
	struct diff_read *reads;
	size_t read_count;
	struct arena *arena;
	struct error *err;
};

bool divergence_is_gross(const struct divergence *divergence)
{
	if (divergence_has_other_layout(divergence) && !divergence->reach)
		return false;
	if (divergence->is_reach_known &&
	    (!divergence->reach || difference_is_slight(divergence->reach)))
		return false;
	return !difference_is_slight(divergence->difference);
}

static struct kernel_starts *starts_of(struct search *search, uint32_t step)
{
	const struct step_class *own =
		&search->first->step_classes[search->first->steps[step].step_class];
	uint64_t key =
		checksum_add(hash_mix(own->code, own->options), own->name, strlen(own->name));

	return MAP_GET(&search->kernels, key, struct kernel_starts);
}

/* How the process ended, if a run has no result for a launch at which its partner has one. */
static const char *crash_in(struct diff *diff, uint32_t step, unsigned run)
{
	uint32_t steps[RUNS] = {step, diff_partner(diff, RUN_A, step)};
	const struct timeline *own = diff_timeline(diff, (int)run),
			      *other = diff_timeline(diff, (int)other_run(run));

	if (!steps[RUN_B] || own->steps[steps[run]].result ||
	    !other->steps[steps[other_run(run)]].result)
		return NULL;
	return reader_run(own->reader)->ending;
}

static void note_start(struct search *search, const struct diff_launch *launch)
{
	struct kernel_starts *starts = starts_of(search, launch->step);
	const struct judgement *judgement = &launch->result.judgement;
	bool has_crashed = crash_in(search->diff, launch->step, RUN_A) ||
			   crash_in(search->diff, launch->step, RUN_B);

	bool has_other_layout =
		judgement->count && judgement->differences->verdict == VERDICT_SKIPPED &&
		!judgement->differences->is_inconclusive && !judgement->differences->unmeasured;

	if (has_other_layout && launch->origin != ORIGIN_INHERITED && !starts->earliest)
		starts->earliest = launch->step;
	if (!has_crashed && (launch->result.verdict != VERDICT_DIVERGED || !launch->origin))
		return;
	if (launch->origin == ORIGIN_INHERITED || launch->repeats) {
		struct kernel_starts *root = starts_of(search, launch->root);

		/* The root may be a launch that is not selected, or that diff skipped. */
		if (launch->root && !root->earliest)
			root->earliest = launch->root;
		/* Digests do not tell whether an inherited difference has grown. */
		if (!starts->earliest && judgement->count && judgement->differences->unmeasured)
			starts->earliest = launch->step;
		return;
	}

	struct severity severity = has_crashed ? (struct severity){1, .has_new_nonfinite = true}
					       : judgement_severity(judgement);
	if (!starts->earliest)
		starts->earliest = launch->step;
	if (!starts->worst || severity_is_far_worse(severity, starts->severity)) {
		starts->worst = launch->step;
		starts->severity = severity;
	}
	starts->count++;
}

static void count_launch(struct search *search, const struct diff_launch *launch)
{
	struct coverage *coverage = &starts_of(search, launch->step)->coverage;

	coverage->kernel = launch->result.kernel->name;
	coverage->launches++;
	if (launch->result.verdict >= VERDICT_FAILED) {
		coverage->skipped++;
		notes_add(&search->explanation->gaps, "%s of A: %s", coverage->kernel,
			  launch->result.reason);
		return;
	}
	coverage->compared++;
	if (launch->result.verdict == VERDICT_DIVERGED)
		coverage->differing++;
}

static void select_partner(struct search *search, uint32_t partner)
{
	struct selection *partners = &search->found->partners;
	uint64_t number = diff_timeline(search->diff, RUN_B)->steps[partner].number;

	if (partners->range_count && partners->ranges[partners->range_count - 1].last + 1 == number)
		partners->ranges[partners->range_count - 1].last = number;
	else
		*APPEND(search->arena, partners->ranges, partners->range_count) =
			(struct launch_range){number, number};
}

static struct divergence *insert(struct search *search, uint32_t step)
{
	struct divergences *found = search->found;
	struct divergence *divergence = must(arena_alloc(search->arena, 1, sizeof *divergence));
	size_t at = found->count;

	*divergence = (struct divergence){search->diff, step, .suspect = RUN_B, .launches = 1,
					  .arena = search->arena};
	*APPEND(search->arena, found->items, found->count) = divergence;
	for (; at && found->items[at - 1]->step > step; at--)
		found->items[at] = found->items[at - 1];
	found->items[at] = divergence;
	return divergence;
}

static void name_launch(struct divergence *divergence, unsigned run, uint32_t step)
{
	const struct timeline *timeline = diff_timeline(divergence->diff, (int)run);

	divergence->suspect = run;
	divergence->launch = (int64_t)timeline->steps[step].number;
	divergence->kernel = step_name(timeline, step);
}

static int find_devices(struct divergence *divergence, struct error *err)
{
	for (unsigned run = 0; run < RUNS; run++) {
		struct reader *reader = diff_timeline(divergence->diff, (int)run)->reader;
		const struct kernel *kernel =
			reader_kernel(reader, divergence->pairing.commands[run].launch.kernel, err);
		const struct build *build =
			kernel ? reader_build(reader, kernel->build, err) : NULL;

		divergence->devices[run] = build ? reader_device(reader, build->device, err) : NULL;
		if (!divergence->devices[run])
			return -1;
	}
	return 0;
}

static uint64_t count_launches(const struct timeline *timeline, uint32_t like)
{
	uint64_t count = 0;

	for (uint32_t step = 1; step <= timeline->step_count; step++)
		if (timeline->steps[step].role == ROLE_LAUNCH &&
		    strcmp(step_name(timeline, step), step_name(timeline, like)) == 0)
			count++;
	return count;
}

static int add_launch(struct search *search, uint32_t step)
{
	uint32_t steps[RUNS] = {step, diff_partner(search->diff, RUN_A, step)};

	for (size_t i = 0; i < search->found->count; i++)
		if (search->found->items[i]->step == step)
			return 0;
	if (!step || !steps[RUN_B])
		return 0;

	struct divergence *divergence = insert(search, step);
	if (diff_inspect_launch(search->diff, step, &divergence->compared, search->arena,
				search->err) < 0 ||
	    diff_pair_launch(search->diff, step, &divergence->pairing, search->arena, search->err) <
		    0)
		return -1;

	unsigned suspect = crash_in(search->diff, step, RUN_A) ? RUN_A : RUN_B;
	name_launch(divergence, suspect, steps[suspect]);
	divergence->crash = crash_in(search->diff, step, suspect);
	if (divergence->compared.result.judgement.count)
		divergence->difference = divergence->compared.result.judgement.differences;
	divergence->launches = MAX(starts_of(search, step)->count, 1);
	for (unsigned run = 0; run < RUNS; run++)
		divergence->launch_counts[run] =
			count_launches(diff_timeline(search->diff, (int)run), steps[run]);
	return find_devices(divergence, search->err);
}

/* The finding needs a launch: the one that wrote the data, or else the last that was given it. */
static void add_read(struct search *search, const struct diff_read *read)
{
	const struct lineage *lineage = read->found.lineages;
	const struct timeline *timeline = diff_timeline(search->diff, lineage->side);
	unsigned run = (unsigned)lineage->side;
	uint32_t launch = lineage->step;

	for (size_t i = 0; i < search->found->count; i++)
		if (search->found->items[i]->read &&
		    (!difference_is_slight(search->found->items[i]->difference) ||
		     difference_is_slight(&read->found.difference)))
			return;
	if (!launch || timeline->steps[launch].role != ROLE_LAUNCH) {
		run = RUN_A;
		launch = search->first->steps[read->step].linked_step;
	}
	if (!launch) {
		notes_add(&search->explanation->gaps,
			  "the hosts read different data from memory that no launch was given");
		search->explanation->has_uncompared = true;
		return;
	}

	struct divergence *divergence = insert(search, read->step);
	divergence->read = must(arena_copy(search->arena, &read->found, sizeof read->found));
	divergence->difference = &divergence->read->difference;
	name_launch(divergence, run, launch);
}

static int inspect_read(struct search *search, uint32_t step)
{
	return diff_inspect_read(search->diff, step,
				 APPEND(search->arena, search->reads, search->read_count),
				 search->arena, search->err);
}

static int sample_reads(struct search *search)
{
	uint64_t count = 0, index = 0;

	for (uint32_t step = 0; (step = diff_next_read(search->diff, step));)
		count++;
	for (uint32_t step = 0; (step = diff_next_read(search->diff, step)); index++)
		if ((index % (count / MAX_READS + 1) == 0 || index + 1 == count) &&
		    inspect_read(search, step) < 0)
			return -1;
	return 0;
}

static int add_reads(struct search *search)
{
	for (size_t i = 0; i < search->read_count; i++) {
		const struct diff_read *read = &search->reads[i];

		if (read->verdict != VERDICT_DIVERGED)
			continue;
		if (!read->root) {
			add_read(search, read);
		} else if (!starts_of(search, read->root)->earliest) {
			starts_of(search, read->root)->earliest = read->root;
			if (add_launch(search, read->root) < 0)
				return -1;
		}
	}
	return 0;
}

/* Whether every way by which the launch's results could reach the host was compared. */
static bool are_reads_known(const struct search *search, const struct divergence *divergence)
{
	const struct diff_outcome *outcome = diff_outcome(search->diff);
	const struct command *command = &divergence->pairing.commands[RUN_A];
	bool has_read = false;

	if (divergence->crash || outcome->unmatched_reads[RUN_A] || outcome->unmatched_reads[RUN_B])
		return false;
	for (size_t i = 0; i < command->access_count; i++)
		if (timeline_object(search->first, command->accesses[i].memory)->is_host_visible &&
		    !content_equal(&command->accesses[i].before, &command->accesses[i].after))
			return false;
	for (uint32_t step = divergence->step; step <= search->first->step_count; step++) {
		if (search->first->steps[step].role != ROLE_READ)
			continue;
		if (!diff_partner(search->diff, RUN_A, step) ||
		    diff_verdict(search->diff, step) == VERDICT_SKIPPED)
			return false;
		has_read = true;
	}
	return has_read;
}

static bool is_worse(const struct diff_read *read, const struct difference *known)
{
	return read->verdict == VERDICT_DIVERGED &&
	       (!known || difference_order(&read->found.difference, known) < 0);
}

/* Whether the read got its worst value from that launch, or from one like it. */
static bool is_written_by(const struct search *search, const struct diff_read *read, uint32_t step)
{
	const struct lineage *lineage = read->found.lineages;
	const struct timeline_step *steps = search->first->steps;

	return lineage->origin == ORIGIN_INHERITED &&
	       steps[lineage->step].range == steps[step].range &&
	       strcmp(step_name(search->first, lineage->step), step_name(search->first, step)) == 0;
}

/* A launch stands for the other launches of its kernel, and so for the reads that they reach. */
static int find_reach(struct search *search, struct divergence *divergence)
{
	uint32_t first_read =
		divergence->read ? 0 : diff_first_read(search->diff, divergence->step);

	if (first_read && inspect_read(search, first_read) < 0)
		return -1;
	for (size_t i = 0; i < search->read_count; i++) {
		const struct diff_read *read = &search->reads[i];
		bool is_reached = read->step == first_read ||
				  (read->root && starts_of(search, read->root) ==
							 starts_of(search, divergence->step));

		if (read->step < divergence->step && is_worse(read, divergence->earlier_read)) {
			divergence->earlier_read = &read->found.difference;
			divergence->earlier_read_after = search->first->steps[read->step].number;
		}
		if (read->step > divergence->step && is_reached &&
		    is_worse(read, divergence->reach)) {
			divergence->reach = &read->found.difference;
			divergence->is_reach_indirect =
				!is_written_by(search, read, divergence->step);
		}
	}
	/* A launch that does a part of its partner's work always differs, so the reads decide. */
	divergence->is_reach_known =
		!divergence->read &&
		(are_reads_known(search, divergence) ||
		 (!divergence->crash && search->first->has_transfers &&
		  divergence->launch_counts[RUN_A] != divergence->launch_counts[RUN_B]));
	return 0;
}

static void note_uncompared(struct search *search)
{
	const struct diff_outcome *outcome = diff_outcome(search->diff);
	struct explanation *explanation = search->explanation;
	uint64_t reads = outcome->unmatched_reads[RUN_A] + outcome->unmatched_reads[RUN_B] +
			 outcome->reads.of[VERDICT_SKIPPED];

	if (outcome->unmatched[RUN_B])
		notes_add(&explanation->gaps, "A lacks %s of B's launches",
			  number_grouped(outcome->unmatched[RUN_B]).text);
	if (reads)
		notes_add(&explanation->gaps,
			  "%s of the hosts' reads could not be compared; 'diff -v' says why",
			  number_grouped(reads).text);
	explanation->has_uncompared |= outcome->unmatched[RUN_B] || reads;
	explanation->differing_reads = outcome->reads.of[VERDICT_DIVERGED];
}

static int walk_launches(struct search *search)
{
	struct explanation *explanation = search->explanation;
	const struct diff_launch *launch;
	int more;

	while ((more = diff_next(search->diff, &launch, search->err)) > 0) {
		count_launch(search, launch);
		note_start(search, launch);
		if (launch->partner && search->selection->range_count)
			select_partner(search, launch->partner);
	}
	for (const struct kernel_starts *starts = map_first(&search->kernels); more == 0 && starts;
	     starts = map_next(starts)) {
		if (starts->coverage.launches)
			*APPEND(search->arena, explanation->kernels, explanation->kernel_count) =
				starts->coverage;
		if (add_launch(search, starts->earliest) < 0 ||
		    add_launch(search, starts->worst) < 0)
			return -1;
	}
	return more;
}

static int search_diff(struct search *search)
{
	if (walk_launches(search) < 0 || sample_reads(search) < 0 ||
	    (selection_is_everything(search->selection) && add_reads(search) < 0))
		return -1;
	for (size_t i = 0; i < search->found->count; i++)
		if (find_reach(search, search->found->items[i]) < 0)
			return -1;
	note_uncompared(search);
	return 0;
}

int divergences_find(struct divergences *divergences, struct diff *diff,
		     const struct selection *selection, struct explanation *explanation,
		     struct error *err)
{
	struct search search = {
		.diff = diff,
		.first = diff_timeline(diff, RUN_A),
		.found = divergences,
		.explanation = explanation,
		.selection = selection,
		.arena = &explanation->arena,
		.err = err,
	};
	int status = search_diff(&search);

	map_free(&search.kernels);
	return status;
}
