/*
 * Steps are matched in the first capture's order, so that each match is evidence for the steps that
 * use its data. Two steps match if neither has a better partner in sight; that keeps an extra
 * launch from taking the partner of a real one.
 */
#include "analysis/diff/align.h"

#include "analysis/diff/matcher.h"

/* A step that had to give way may find a partner in a later pass. */
#define MAX_PASSES 4

struct family {
	uint32_t index, counts[2], ranked[2];
	UT_hash_handle hh;
};

static uint32_t *new_table(struct arena *arena, uint32_t last)
{
	return must(arena_alloc(arena, (size_t)last + 1, sizeof(uint32_t)));
}

/* `arena` gets what outlives the matcher. */
static void init_side(struct matcher *matcher, int side, const struct timeline *timeline,
		      struct arena *arena)
{
	struct arena *own = &matcher->arena;
	struct align_side *half = &matcher->sides[side];
	uint32_t *latest = new_table(own, timeline->thread_count);

	*half = (struct align_side){
		.timeline = timeline,
		.partners = new_table(arena, timeline->step_count),
		.object_partners = new_table(arena, timeline->object_count),
		.families = new_table(own, timeline->class_count),
		.class_partners = new_table(own, timeline->class_count),
		.cursors = new_table(own, timeline->thread_count),
		.successors = new_table(own, timeline->step_count),
		.ranks = new_table(own, timeline->step_count),
		.peer_stats = must(arena_alloc(own, (size_t)timeline->step_count + 1,
					       sizeof(struct peer_stats))),
	};
	/* So the first step is also the successor of none. */
	for (uint32_t step = timeline->step_count; step; step--) {
		half->successors[step] = latest[timeline->steps[step].thread];
		half->successors[0] = latest[timeline->steps[step].thread] = step;
	}
	matcher->lacks_transfers |= !timeline->has_transfers;
	matcher->has_replay |= reader_run(timeline->reader)->origin == RUN_ORIGIN_REPLAY;
}

/* Returns each variant's family. */
static struct family **count_families(struct matcher *matcher, int side, struct family **by_name)
{
	const struct timeline *timeline = matcher->sides[side].timeline;
	struct family **families =
		must(arena_alloc(&matcher->arena, timeline->class_count, sizeof(struct family *)));

	for (uint32_t i = 0; i < timeline->class_count; i++) {
		const char *name = timeline->step_classes[i].name;

		HASH_FIND_STR(*by_name, name, families[i]);
		if (families[i])
			continue;
		families[i] = must(arena_alloc(&matcher->arena, 1, sizeof(struct family)));
		families[i]->index = HASH_COUNT(*by_name) + 1;
		HASH_ADD_KEYPTR(hh, *by_name, name, strlen(name), families[i]);
	}
	for (uint32_t step = 1; step <= timeline->step_count; step++)
		families[timeline->steps[step].step_class]->counts[side]++;
	return families;
}

static void rank_steps(struct matcher *matcher, int side, struct family **families)
{
	struct align_side *half = &matcher->sides[side];

	for (uint32_t index = 1; index <= half->timeline->step_count; index++) {
		const struct timeline_step *step = &half->timeline->steps[index];
		struct family *family = families[step->step_class];
		bool is_launch = step->role == ROLE_LAUNCH;

		half->families[step->step_class] =
			is_launch && !family->counts[!side] ? FAMILY_RENAMED : family->index;
		if (matcher->lacks_transfers && is_launch)
			half->ranks[index] = (uint32_t)step->number + 1;
		else if (family->counts[0] == family->counts[1])
			half->ranks[index] = ++family->ranked[side];
	}
}

static void sort_into_families(struct matcher *matcher)
{
	struct family *by_name = NULL;
	struct family **first = count_families(matcher, 0, &by_name);
	struct family **second = count_families(matcher, 1, &by_name);

	rank_steps(matcher, 0, first);
	rank_steps(matcher, 1, second);
	HASH_CLEAR(hh, by_name);
}

static void record_match(struct matcher *matcher, int side, uint32_t index, uint32_t partner)
{
	struct align_side *half = &matcher->sides[side];
	const struct timeline *other_timeline = matcher->sides[!side].timeline;
	const struct timeline_step *step = &half->timeline->steps[index],
				   *other = &other_timeline->steps[partner];

	half->partners[index] = half->cursors[step->thread] = partner;
	half->class_partners[step->step_class] = other->step_class;
	for (uint32_t i = 0; i < MIN(step->use_count, other->use_count); i++)
		half->object_partners[step_uses(half->timeline, step)[i].object] =
			step_uses(other_timeline, other)[i].object;
}

/* Returns 0 if none is plausible. Of equals, the first candidate wins. */
static uint32_t best_partner(struct matcher *matcher, int side, uint32_t step, int *points)
{
	uint32_t candidates[MAX_CANDIDATES], best = 0;
	size_t count = find_candidates(matcher, side, step, candidates);

	for (size_t i = 0; i < count; i++) {
		struct match_score found = score_match(matcher, side, step, candidates[i]);

		if (found.is_plausible && (!best || found.points > *points)) {
			best = candidates[i];
			*points = found.points;
		}
	}
	return best;
}

static uint32_t choose_partner(struct matcher *matcher, uint32_t step)
{
	const struct align_side *own = &matcher->sides[0], *other = &matcher->sides[1];
	uint32_t next = other->successors[own->cursors[own->timeline->steps[step].thread]];
	int points = 0, rival_points = 0;

	/* Runs that keep in step need no index. */
	if (next && !other->partners[next] && score_match(matcher, 0, step, next).is_perfect)
		return next;

	uint32_t best = best_partner(matcher, 0, step, &points);
	return best && best_partner(matcher, 1, best, &rival_points) && rival_points > points
		       ? 0
		       : best;
}

static bool match_pass(struct matcher *matcher)
{
	struct align_side *own = &matcher->sides[0];
	bool has_matched = false;

	for (int side = 0; side < 2; side++)
		memset(matcher->sides[side].cursors, 0,
		       (matcher->sides[side].timeline->thread_count + 1) * sizeof(uint32_t));
	for (uint32_t step = 1; step <= own->timeline->step_count; step++) {
		uint32_t partner = own->partners[step];

		/* A capture without transfers has no partner for any. */
		if (!partner &&
		    (own->timeline->steps[step].role == ROLE_LAUNCH || !matcher->lacks_transfers))
			has_matched |= (partner = choose_partner(matcher, step)) != 0;
		if (partner) {
			record_match(matcher, 0, step, partner);
			record_match(matcher, 1, partner, step);
		}
	}
	return has_matched;
}

struct alignment align_steps(struct timeline *const timelines[2], struct arena *arena)
{
	struct matcher matcher = {0};

	init_side(&matcher, 0, timelines[0], arena);
	init_side(&matcher, 1, timelines[1], arena);
	sort_into_families(&matcher);
	for (int pass = 0; pass < MAX_PASSES && match_pass(&matcher);)
		pass++;
	arena_free(&matcher.arena);
	return (struct alignment){
		{matcher.sides[0].partners, matcher.sides[1].partners},
		{matcher.sides[0].object_partners, matcher.sides[1].object_partners},
	};
}
