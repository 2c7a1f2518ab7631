#include "analysis/diff/process_pairing.h"

#include <stdlib.h>

#include "analysis/diff/process_tasks.h"
#include "lib/base/number.h"

/* Only the smallest hashes of a set are kept. Two such samples overlap about as the sets do. */
#define SAMPLE_SIZE 256u

struct hashes {
	uint64_t *items;
	size_t count;
};

/* What a process was asked to do. It is empty if the capture cannot be read. */
struct process_profile {
	int64_t rank;
	/* The command line without the program's folder, which differs between two builds. */
	const char *command;
	struct hashes kernels, inputs;
	/* The sum of the hashes of all launches and reads, with their results. Not for pairing. */
	uint64_t results;
};

/* What speaks for pairing two processes, in order of priority. */
enum criterion {
	/* They have the same MPI rank, or are the only processes that launch kernels. */
	CRITERION_ROLE,
	CRITERION_COMMAND,
	CRITERION_COMMON_WORK,
	CRITERION_NEAR_NUMBER,
	CRITERIA,
};

struct process_candidate {
	size_t first, second;
	/* Higher is better. */
	double criteria[CRITERIA];
};

static struct hashes sample_of(struct hashes all, struct arena *arena)
{
	struct hashes sample = {
		must(arena_alloc(arena, MIN(all.count, SAMPLE_SIZE) + 1, sizeof *all.items)), 0};

	if (all.count)
		qsort(all.items, all.count, sizeof *all.items, compare_uint64);
	for (size_t i = 0; i < all.count && sample.count < SAMPLE_SIZE; i++)
		if (!i || all.items[i] != all.items[i - 1])
			sample.items[sample.count++] = all.items[i];
	return sample;
}

/* The Jaccard index of two sorted sets: 0 for nothing in common, 1 for equal sets. */
static double overlap(struct hashes a, struct hashes b)
{
	size_t shared = 0;

	for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
		uint64_t left = a.items[i], right = b.items[j];

		if (left == right)
			shared++;
		if (left <= right)
			i++;
		if (right <= left)
			j++;
	}
	return shared ? (double)shared / (double)(a.count + b.count - shared) : 0;
}

static void profile_work(struct process_profile *profile, const struct timeline *timeline,
			 struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct hashes kernels = {0}, inputs = {0};

	for (uint32_t i = 1; i <= timeline->step_count; i++) {
		const struct timeline_step *step = &timeline->steps[i];
		const char *name = step_name(timeline, i);
		uint64_t kernel = checksum_add(0, name, strlen(name));

		if (step->role == ROLE_LAUNCH || step->role == ROLE_READ)
			profile->results += hash_mix(hash_mix(kernel, step->scalars), step->result);
		if (step->role == ROLE_UPLOAD)
			*APPEND(&scratch, inputs.items, inputs.count) = step->result;
		if (step->role != ROLE_LAUNCH)
			continue;

		uint64_t code = hash_mix(timeline->step_classes[step->step_class].code,
					 timeline->step_classes[step->step_class].options);
		*APPEND(&scratch, kernels.items, kernels.count) = kernel;
		*APPEND(&scratch, inputs.items, inputs.count) = hash_mix(kernel, code);
		*APPEND(&scratch, inputs.items, inputs.count) =
			hash_mix(hash_mix(kernel, step->scalars), step->range);
		/* A replay's capture has no uploads, but the inputs show their data. */
		for (uint32_t at = 0; at < step->use_count; at++) {
			const struct step_use *use = &step_uses(timeline, step)[at];

			if (!use->producer || timeline->steps[use->producer].role == ROLE_UPLOAD)
				*APPEND(&scratch, inputs.items, inputs.count) =
					hash_mix(kernel, use->content);
		}
	}
	*APPEND(&scratch, inputs.items, inputs.count) = hash_mix(0, timeline->launch_count);
	profile->kernels = sample_of(kernels, arena);
	profile->inputs = sample_of(inputs, arena);
}

static const char *without_folder(const char *command_line)
{
	const char *slash = memrchr(command_line, '/', strcspn(command_line, " "));

	return slash ? slash + 1 : command_line;
}

static struct process_profile *profiles_of(const struct recording *recording,
					   struct process_tasks *tasks, int side,
					   struct arena *arena)
{
	struct process_profile *profiles =
		must(arena_alloc(arena, recording->count, sizeof *profiles));

	for (size_t i = 0; i < recording->count; i++) {
		struct error ignored;
		struct timeline *timeline = timeline_open(recording->paths[i], NULL, &ignored);
		const struct run *run = timeline ? reader_run(timeline->reader) : NULL;

		profiles[i].rank = run ? run->rank : -1;
		if (run && run->command_line)
			profiles[i].command =
				must(arena_strdup(arena, without_folder(run->command_line)));
		if (timeline)
			profile_work(&profiles[i], timeline, arena);
		/* MPI ranks are not a pool: each must do the same work in both runs. */
		if (timeline && tasks && profiles[i].rank < 0)
			process_tasks_add(tasks, side, i, timeline);
		timeline_close(timeline);
	}
	return profiles;
}

static size_t count_launchers(const struct process_profile *profiles, size_t count)
{
	size_t launchers = 0;

	for (size_t i = 0; i < count; i++)
		if (profiles[i].kernels.count)
			launchers++;
	return launchers;
}

/*
 * Returns false if the two cannot be the same process. `are_sole` says that each recording has only
 * one process that launches kernels.
 */
static bool score_candidate(struct process_candidate *candidate, const struct process_profile *a,
			    const struct process_profile *b, bool are_sole)
{
	bool has_same_command = a->command && b->command && strcmp(a->command, b->command) == 0;
	bool both_launch = a->kernels.count && b->kernels.count;
	double kernels = overlap(a->kernels, b->kernels);

	candidate->criteria[CRITERION_ROLE] = 0;
	if (a->rank >= 0 && a->rank == b->rank)
		candidate->criteria[CRITERION_ROLE]++;
	if (are_sole && both_launch)
		candidate->criteria[CRITERION_ROLE]++;
	candidate->criteria[CRITERION_COMMAND] = has_same_command;
	candidate->criteria[CRITERION_COMMON_WORK] = kernels + overlap(a->inputs, b->inputs);
	candidate->criteria[CRITERION_NEAR_NUMBER] =
		-(double)(MAX(candidate->first, candidate->second) -
			  MIN(candidate->first, candidate->second));
	if (are_sole && both_launch)
		return true;
	if (a->rank >= 0 && b->rank >= 0 && a->rank != b->rank)
		return false;
	return has_same_command || kernels > 0 || (!a->kernels.count && !b->kernels.count);
}

static int best_first(const void *left, const void *right)
{
	const struct process_candidate *a = left, *b = right;

	for (size_t i = 0; i < CRITERIA; i++)
		if (a->criteria[i] != b->criteria[i])
			return a->criteria[i] > b->criteria[i] ? -1 : 1;
	return a->first + a->second < b->first + b->second ? -1 : 1;
}

/*
 * If the runs have the same results overall, unpairs the partners whose own results differ. Returns
 * whether there were any.
 */
static bool unpair_redistributed(const struct process_profile *a, size_t a_count,
				 const struct process_profile *b, size_t b_count,
				 struct partner *partners)
{
	uint64_t balance = 0;
	bool is_redistributed = false;

	for (size_t i = 0; i < a_count; i++)
		balance += a[i].results;
	for (size_t i = 0; i < b_count; i++)
		balance -= b[i].results;
	if (balance != 0)
		return false;
	/* MPI ranks are not a pool: each must do the same work in both runs. */
	for (size_t i = 0; i < a_count; i++)
		if (partners[i].index != NO_PARTNER && a[i].rank < 0 &&
		    a[i].results != b[partners[i].index].results) {
			partners[i].index = NO_PARTNER;
			is_redistributed = true;
		}
	return is_redistributed;
}

struct partner *pair_processes(const struct recording *first, const struct recording *second,
			       struct work_division *division, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct partner *partners = must(arena_alloc(arena, first->count, sizeof *partners));

	/* The zeroed entry already pairs the only two captures. */
	if (first->count == 1 && second->count == 1)
		return partners;

	struct process_tasks tasks = {0};
	const struct process_profile *a = profiles_of(first, division ? &tasks : NULL, 0, &scratch);
	const struct process_profile *b =
		profiles_of(second, division ? &tasks : NULL, 1, &scratch);
	bool are_sole =
		count_launchers(a, first->count) == 1 && count_launchers(b, second->count) == 1;
	bool *is_taken = must(arena_alloc(&scratch, second->count, sizeof *is_taken));
	struct process_candidate *candidates = NULL;
	size_t count = 0;

	for (size_t i = 0; i < first->count; i++) {
		partners[i].index = NO_PARTNER;
		for (size_t j = 0; j < second->count; j++) {
			struct process_candidate candidate = {.first = i, .second = j};

			if (score_candidate(&candidate, &a[i], &b[j], are_sole))
				*APPEND(&scratch, candidates, count) = candidate;
		}
	}
	if (count)
		qsort(candidates, count, sizeof *candidates, best_first);
	for (size_t i = 0; i < count; i++) {
		const struct process_candidate *candidate = &candidates[i];

		if (partners[candidate->first].index == NO_PARTNER &&
		    !is_taken[candidate->second]) {
			partners[candidate->first].index = candidate->second;
			is_taken[candidate->second] = true;
		}
	}
	if (division && unpair_redistributed(a, first->count, b, second->count, partners))
		division->is_redistributed = true;
	else if (division)
		process_tasks_mark_moved(&tasks, partners, first->count, &division->unshared_tasks);
	process_tasks_free(&tasks);
	return partners;
}
