#include "analysis/diff/align.h"

#include <assert.h>

#include "analysis/diff/matcher.h"

/* A step that lost its best candidate to a rival may find a partner in a later pass. */
#define MAX_PASSES 4

struct family {
	uint32_t index;
	/* By side: how many steps the family has, and how many have been given a rank. */
	uint32_t counts[2], ranked[2];
};

/* The families by name. */
struct family_table {
	struct map by_name;
	uint32_t count;
};

/* Zeroed, with indices up to and including `last`. */
static uint32_t *new_table(struct arena *arena, uint32_t last)
{
	return must(arena_alloc(arena, (size_t)last + 1, sizeof(uint32_t)));
}

/* The partners, which outlive the matcher, are allocated in `arena`. */
static void init_side(struct matcher *matcher, int side, const struct timeline *timeline,
		      struct arena *arena)
{
	struct arena *scratch = &matcher->arena;
	struct align_side *own = &matcher->sides[side];
	uint32_t *latest = new_table(scratch, timeline->thread_count);

	*own = (struct align_side){
		.timeline = timeline,
		.partners = new_table(arena, timeline->step_count),
		.object_partners = new_table(arena, timeline->object_count),
		.families = new_table(scratch, timeline->class_count),
		.class_partners = new_table(scratch, timeline->class_count),
		.cursors = new_table(scratch, timeline->thread_count),
		.successors = new_table(scratch, timeline->step_count),
		.ranks = new_table(scratch, timeline->step_count),
		.peer_stats = must(arena_alloc(scratch, (size_t)timeline->step_count + 1,
					       sizeof(struct peer_stats))),
	};
	/* Step 1 ends up as the successor of step 0, where a thread without a match starts. */
	for (uint32_t step = timeline->step_count; step; step--) {
		own->successors[step] = latest[timeline->steps[step].thread];
		own->successors[0] = latest[timeline->steps[step].thread] = step;
	}
	matcher->lacks_transfers |= !timeline->has_transfers;
	matcher->has_replay |= reader_run(timeline->reader)->origin == RUN_ORIGIN_REPLAY;
}

/* Returns the family of each step class. */
static struct family **count_families(struct matcher *matcher, int side, struct family_table *table)
{
	const struct timeline *timeline = matcher->sides[side].timeline;
	struct family **families =
		must(arena_alloc(&matcher->arena, timeline->class_count, sizeof(struct family *)));

	for (uint32_t i = 0; i < timeline->class_count; i++) {
		const char *name = timeline->step_classes[i].name;

		families[i] = map_get(&table->by_name, name, strlen(name), sizeof(struct family));
		if (!families[i]->index)
			families[i]->index = ++table->count;
	}
	for (uint32_t step = 1; step <= timeline->step_count; step++)
		families[timeline->steps[step].step_class]->counts[side]++;
	return families;
}

static void rank_steps(struct matcher *matcher, int side, struct family **families)
{
	struct align_side *own = &matcher->sides[side];

	for (uint32_t index = 1; index <= own->timeline->step_count; index++) {
		const struct timeline_step *step = &own->timeline->steps[index];
		struct family *family = families[step->step_class];
		bool is_launch = step->role == ROLE_LAUNCH;

		own->families[step->step_class] =
			is_launch && !family->counts[!side] ? FAMILY_RENAMED : family->index;
		if (matcher->lacks_transfers && is_launch)
			own->ranks[index] = (uint32_t)step->number + 1;
		else if (family->counts[0] == family->counts[1])
			own->ranks[index] = ++family->ranked[side];
	}
}

static void sort_into_families(struct matcher *matcher)
{
	struct family_table table = {0};
	struct family **first = count_families(matcher, 0, &table);
	struct family **second = count_families(matcher, 1, &table);

	rank_steps(matcher, 0, first);
	rank_steps(matcher, 1, second);
	map_free(&table.by_name);
}

static void record_match(struct matcher *matcher, int side, uint32_t index, uint32_t partner)
{
	struct align_side *own = &matcher->sides[side];
	const struct timeline *other_timeline = matcher->sides[!side].timeline;
	const struct timeline_step *step = &own->timeline->steps[index],
				   *other = &other_timeline->steps[partner];

	assert(!own->partners[index] || own->partners[index] == partner);
	own->partners[index] = own->cursors[step->thread] = partner;
	own->class_partners[step->step_class] = other->step_class;
	for (uint32_t i = 0; i < MIN(step->use_count, other->use_count); i++)
		own->object_partners[step_uses(own->timeline, step)[i].object] =
			step_uses(other_timeline, other)[i].object;
}

/* The candidate with the most points, or 0 if none is plausible. The first wins a tie. */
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

	/* As long as both runs issue the same steps in the same order, no index is needed. */
	if (next && !other->partners[next] && score_match(matcher, 0, step, next).is_perfect)
		return next;

	uint32_t best = best_partner(matcher, 0, step, &points);
	if (!best)
		return 0;

	uint32_t rival = best_partner(matcher, 1, best, &rival_points);
	return rival && rival_points > points ? 0 : best;
}

/* Returns whether any new match was made. */
static bool match_pass(struct matcher *matcher)
{
	struct align_side *own = &matcher->sides[0];
	bool has_matched = false;

	for (int side = 0; side < 2; side++)
		memset(matcher->sides[side].cursors, 0,
		       (matcher->sides[side].timeline->thread_count + 1) * sizeof(uint32_t));
	for (uint32_t step = 1; step <= own->timeline->step_count; step++) {
		uint32_t partner = own->partners[step];

		/* Transfers have no partners if one capture lacks them. */
		if (!partner &&
		    (own->timeline->steps[step].role == ROLE_LAUNCH || !matcher->lacks_transfers)) {
			partner = choose_partner(matcher, step);
			has_matched |= partner != 0;
		}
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
	for (int pass = 0; pass < MAX_PASSES; pass++)
		if (!match_pass(&matcher))
			break;
	arena_free(&matcher.arena);
	return (struct alignment){
		{matcher.sides[0].partners, matcher.sides[1].partners},
		{matcher.sides[0].object_partners, matcher.sides[1].object_partners},
	};
}
