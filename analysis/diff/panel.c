#include "analysis/diff/panel.h"

static int compare_others(struct panel *panel, struct diff_settings settings, struct error *err)
{
	for (size_t first = 1; first < panel->count; first++)
		for (size_t second = first + 1; second < panel->count; second++) {
			settings.numbering = panel_diff(panel, 0, first);

			struct diff *diff = diff_open(panel->timelines[first],
						      panel->timelines[second], settings);
			const struct diff_launch *launch;
			int more;

			panel->diffs[first * panel->count + second] = diff;
			while ((more = diff_next(diff, &launch, err)) > 0)
				continue;
			if (more < 0)
				return -1;
		}
	return 0;
}

int panel_open(struct panel *panel, char *const *paths, size_t count, struct diff_settings settings,
	       struct error *err)
{
	struct arena *arena = &panel->arena;

	*panel = (struct panel){.count = count};
	panel->timelines = must(arena_alloc(arena, count, sizeof(struct timeline *)));
	panel->diffs = must(arena_alloc(arena, count * count, sizeof(struct diff *)));
	panel->groups = must(arena_alloc(arena, count, sizeof(size_t)));
	panel->launch.against = must(arena_alloc(arena, count, sizeof(struct diff_launch *)));
	panel->launch.groups = must(arena_alloc(arena, count, sizeof(size_t)));
	for (size_t i = 0; i < count; i++)
		if (!(panel->timelines[i] = timeline_open(paths[i], err)))
			return -1;
	for (size_t i = 1; i < count; i++)
		panel->diffs[i] = diff_open(panel->timelines[0], panel->timelines[i], settings);
	return compare_others(panel, settings, err);
}

void panel_close(struct panel *panel)
{
	for (size_t i = 0; i < panel->count * panel->count; i++)
		diff_close(panel->diffs[i]);
	for (size_t i = 0; i < panel->count; i++)
		timeline_close(panel->timelines[i]);
	arena_free(&panel->arena);
}

typedef bool agreement(const struct panel *panel, size_t first, size_t second);

static bool agree_in_launch(const struct panel *panel, size_t first, size_t second)
{
	const struct diff_launch *const *against = panel->launch.against;
	const struct diff *diff = panel_diff(panel, first, second);

	if (!first)
		return against[second]->result.verdict <= VERDICT_CLOSE;
	/* Of several launches that are all alike, the two may have been paired with others. */
	if (against[first]->result.verdict == VERDICT_IDENTICAL &&
	    against[second]->result.verdict == VERDICT_IDENTICAL)
		return true;
	return diff_verdict(diff, against[first]->partner) <= VERDICT_CLOSE;
}

static bool agree_in_all(const struct panel *panel, size_t first, size_t second)
{
	return diff_conclusion(panel_diff(panel, first, second)) <= VERDICT_CLOSE;
}

/* Agreement within a tolerance is not transitive, so a capture must agree with all of a group. */
static size_t find_group(const struct panel *panel, const size_t *groups, size_t capture,
			 agreement *agree)
{
	for (size_t group = 0; group < capture; group++) {
		bool fits = groups[group] == group;

		for (size_t member = group; fits && member < capture; member++)
			fits = groups[member] != group || agree(panel, member, capture);
		if (fits)
			return group;
	}
	return capture;
}

int panel_next(struct panel *panel, const struct panel_launch **launch, struct error *err)
{
	struct panel_launch *own = &panel->launch;
	int more = 0;

	*launch = own;
	for (size_t i = 1; i < panel->count; i++)
		if ((more = diff_next(panel->diffs[i], &own->against[i], err)) < 0)
			return -1;
	for (size_t i = 1; !more && i < panel->count; i++)
		panel->groups[i] = find_group(panel, panel->groups, i, agree_in_all);
	if (!more)
		return 0;
	own->worst = 1;
	for (size_t i = 1; i < panel->count; i++) {
		enum verdict verdict = own->against[i]->result.verdict;

		if (verdict_rank(verdict) > verdict_rank(own->against[own->worst]->result.verdict))
			own->worst = i;
		own->groups[i] = verdict > VERDICT_DIVERGED
					 ? PANEL_NO_GROUP
					 : find_group(panel, own->groups, i, agree_in_launch);
	}
	panel->counts.launches++;
	panel->counts.of[own->against[own->worst]->result.verdict]++;
	return 1;
}

enum verdict panel_conclusion(const struct panel *panel)
{
	enum verdict worst = VERDICT_IDENTICAL;

	for (size_t i = 0; i < panel->count * panel->count; i++)
		if (panel->diffs[i] &&
		    verdict_rank(diff_conclusion(panel->diffs[i])) > verdict_rank(worst))
			worst = diff_conclusion(panel->diffs[i]);
	return worst;
}

static uint64_t urgency(const struct diff *diff)
{
	uint32_t first = diff_outcome(diff)->highlights[HIGHLIGHT_FIRST].step;

	return (uint64_t)verdict_rank(diff_conclusion(diff)) << 32 |
	       (first ? UINT32_MAX - first : 0);
}

size_t panel_most_telling(const struct panel *panel)
{
	size_t best = 1;

	for (size_t i = 2; i < panel->count; i++)
		if (urgency(panel->diffs[i]) > urgency(panel->diffs[best]))
			best = i;
	return best;
}
