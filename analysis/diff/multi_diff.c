#include "analysis/diff/multi_diff.h"

/* Runs the diffs that do not involve the first capture to their end. */
static int compare_others(struct multi_diff *multi, struct diff_settings settings,
			  struct error *err)
{
	for (size_t first = 1; first < multi->count; first++)
		for (size_t second = first + 1; second < multi->count; second++) {
			settings.numbering = multi_diff_pair(multi, 0, first);

			struct diff *diff = diff_open(multi->timelines[first],
						      multi->timelines[second], settings);
			const struct diff_launch *launch;
			int more;

			multi->diffs[first * multi->count + second] = diff;
			while ((more = diff_next(diff, &launch, err)) > 0)
				continue;
			if (more < 0)
				return -1;
		}
	return 0;
}

int multi_diff_open(struct multi_diff *multi, char *const *paths, size_t count,
		    struct diff_settings settings, struct error *err)
{
	struct arena *arena = &multi->arena;

	assert(count >= 2);
	*multi = (struct multi_diff){.count = count};
	multi->timelines = must(arena_alloc(arena, count, sizeof(struct timeline *)));
	multi->diffs = must(arena_alloc(arena, count * count, sizeof(struct diff *)));
	multi->groups = must(arena_alloc(arena, count, sizeof(size_t)));
	multi->launch.against = must(arena_alloc(arena, count, sizeof(struct diff_launch *)));
	multi->launch.groups = must(arena_alloc(arena, count, sizeof(size_t)));
	for (size_t i = 0; i < count; i++) {
		multi->timelines[i] = timeline_open(paths[i], settings.list_kernels, err);
		if (!multi->timelines[i])
			return -1;
	}
	for (size_t i = 1; i < count; i++)
		multi->diffs[i] = diff_open(multi->timelines[0], multi->timelines[i], settings);
	return compare_others(multi, settings, err);
}

void multi_diff_close(struct multi_diff *multi)
{
	for (size_t i = 0; i < multi->count * multi->count; i++)
		diff_close(multi->diffs[i]);
	for (size_t i = 0; i < multi->count; i++)
		timeline_close(multi->timelines[i]);
	arena_free(&multi->arena);
}

typedef bool agreement(const struct multi_diff *multi, size_t first, size_t second);

static bool agree_in_launch(const struct multi_diff *multi, size_t first, size_t second)
{
	const struct diff_launch *const *against = multi->launch.against;
	const struct diff *diff = multi_diff_pair(multi, first, second);

	if (!first)
		return against[second]->result.verdict <= VERDICT_CLOSE;
	/* Among several equal launches, the diff of these two captures may have matched others. */
	if (against[first]->result.verdict == VERDICT_IDENTICAL &&
	    against[second]->result.verdict == VERDICT_IDENTICAL)
		return true;
	return diff_verdict(diff, against[first]->partner) <= VERDICT_CLOSE;
}

static bool agree_in_all(const struct multi_diff *multi, size_t first, size_t second)
{
	return diff_conclusion(multi_diff_pair(multi, first, second)) <= VERDICT_CLOSE;
}

/* Agreement within a tolerance is not transitive, so a capture must agree with all of a group. */
static size_t find_group(const struct multi_diff *multi, const size_t *groups, size_t capture,
			 agreement *agree)
{
	for (size_t group = 0; group < capture; group++) {
		bool fits = groups[group] == group;

		for (size_t member = group; fits && member < capture; member++)
			fits = groups[member] != group || agree(multi, member, capture);
		if (fits)
			return group;
	}
	return capture;
}

int multi_diff_next(struct multi_diff *multi, const struct multi_diff_launch **launch,
		    struct error *err)
{
	struct multi_diff_launch *next = &multi->launch;
	int more = 0;

	*launch = next;
	for (size_t i = 1; i < multi->count; i++) {
		more = diff_next(multi->diffs[i], &next->against[i], err);
		if (more < 0)
			return -1;
	}
	if (!more) {
		for (size_t i = 1; i < multi->count; i++)
			multi->groups[i] = find_group(multi, multi->groups, i, agree_in_all);
		return 0;
	}
	next->worst = 1;
	for (size_t i = 1; i < multi->count; i++) {
		enum verdict verdict = next->against[i]->result.verdict;

		if (verdict_rank(verdict) >
		    verdict_rank(next->against[next->worst]->result.verdict))
			next->worst = i;
		next->groups[i] = verdict > VERDICT_DIVERGED
					  ? MULTI_DIFF_NO_GROUP
					  : find_group(multi, next->groups, i, agree_in_launch);
	}
	multi->counts.launches++;
	multi->counts.of[next->against[next->worst]->result.verdict]++;
	return 1;
}

enum verdict multi_diff_conclusion(const struct multi_diff *multi)
{
	enum verdict worst = VERDICT_IDENTICAL;

	for (size_t i = 0; i < multi->count * multi->count; i++)
		if (multi->diffs[i] &&
		    verdict_rank(diff_conclusion(multi->diffs[i])) > verdict_rank(worst))
			worst = diff_conclusion(multi->diffs[i]);
	return worst;
}

static uint64_t relevance(const struct diff *diff)
{
	uint32_t first = diff_outcome(diff)->highlights[HIGHLIGHT_FIRST].step;

	return (uint64_t)verdict_rank(diff_conclusion(diff)) << 32 |
	       (first ? UINT32_MAX - first : 0);
}

size_t multi_diff_most_relevant(const struct multi_diff *multi)
{
	size_t best = 1;

	for (size_t i = 2; i < multi->count; i++)
		if (relevance(multi->diffs[i]) > relevance(multi->diffs[best]))
			best = i;
	return best;
}
