/* Scores the evidence that two steps, one of each side, do the same work. */
#include "analysis/diff/matcher.h"

/* Data flow outweighs equal data, which may be chance. The program outweighs both. */
enum {
	POINTS_CODE = 16,
	POINTS_OPTIONS = 16,
	POINTS_NUMBER = 12,
	POINTS_TURN = 12,
	POINTS_SCALARS = 8,
	POINTS_PRODUCER = 6,
	POINTS_ORDER = 5,
	POINTS_CONTENT = 4,
	POINTS_RANGE = 2,
	POINTS_HINT = 1,
	POINTS_OTHER_PRODUCER = -3,
	POINTS_OTHER_SHAPE = -16,
};

/* Step `a` of `own` against step `b` of `other`. */
struct scoring {
	const struct matcher *matcher;
	const struct align_side *own, *other;
	uint32_t own_step, other_step;
	const struct timeline_step *a, *b;
	int points;
	/*
	 * How many uses have a producer on both sides, have evidence for the match, and have
	 * evidence against it.
	 */
	uint32_t inputs, agreeing, doubtful;
	bool sizes_agree, objects_agree;
};

static void award(struct scoring *scoring, bool condition, int points)
{
	if (condition)
		scoring->points += points;
}

static bool producers_agree(const struct scoring *scoring, const struct step_use *a,
			    const struct step_use *b)
{
	const struct timeline_step *first = &scoring->own->timeline->steps[a->producer];
	const struct timeline_step *second = &scoring->other->timeline->steps[b->producer];

	if (!a->producer || !b->producer)
		return false;
	/* Two uploads of equal data are interchangeable, however they were matched. */
	return scoring->own->partners[a->producer] == b->producer ||
	       (first->role == ROLE_UPLOAD && second->role == ROLE_UPLOAD && first->result &&
		first->result == second->result);
}

static void score_use(struct scoring *scoring, const struct step_use *a, const struct step_use *b)
{
	enum step_role role = scoring->a->role;
	/* Nothing has written this memory yet, so its content means little. */
	bool is_fresh = role != ROLE_UPLOAD && !a->producer && !b->producer &&
			!scoring->matcher->lacks_transfers;
	bool same_content = scoring->a->result && scoring->b->result && a->content == b->content;
	bool same_producer = producers_agree(scoring, a, b);
	bool same_object = scoring->own->object_partners[a->object] == b->object &&
			   scoring->other->object_partners[b->object] == a->object;

	scoring->sizes_agree &= a->size == b->size;
	scoring->objects_agree |= same_object;
	award(scoring, same_object, POINTS_HINT);
	award(scoring, same_producer, POINTS_PRODUCER);
	/* A read's data is what will be compared, so it must not decide the match. */
	if (same_content)
		scoring->points += is_fresh || role == ROLE_READ ? POINTS_HINT : POINTS_CONTENT;
	if (is_fresh)
		return;
	if (a->producer && b->producer)
		scoring->inputs++;
	if (same_producer || same_content)
		scoring->agreeing++;
	if (!same_producer && (!same_content || role == ROLE_READ))
		scoring->doubtful++;
	if (!same_producer && !same_content &&
	    (scoring->own->partners[a->producer] || scoring->other->partners[b->producer]))
		scoring->points += POINTS_OTHER_PRODUCER;
}

/* Whether the last match of the step's thread was in the counterpart's thread. */
static bool follows_thread(const struct align_side *own, const struct timeline_step *step,
			   const struct align_side *other, const struct timeline_step *counterpart)
{
	return other->timeline->steps[own->cursors[step->thread]].thread == counterpart->thread;
}

/* Returns whether both steps have the same rank. */
static bool score_order(struct scoring *scoring)
{
	const struct align_side *own = scoring->own, *other = scoring->other;
	struct peer_stats first = own->peer_stats[scoring->own_step],
			  second = other->peer_stats[scoring->other_step];
	bool has_threads = own->timeline->thread_count > 1 || other->timeline->thread_count > 1;
	/* If both sides have the same inputs equally often, a different order does not matter. */
	bool order_decides = !first.same_count_by_inputs || !second.same_count_by_inputs;
	uint32_t rank = own->ranks[scoring->own_step];

	if (follows_thread(own, scoring->a, other, scoring->b) &&
	    follows_thread(other, scoring->b, own, scoring->a))
		scoring->points += POINTS_HINT;
	/*
	 * When threads work on their own parts of one buffer, the data flow between them is chance,
	 * and the shape is better evidence.
	 */
	if (scoring->a->scalars != scoring->b->scalars || scoring->a->range != scoring->b->range)
		award(scoring, first.same_count_by_shape || second.same_count_by_shape,
		      POINTS_OTHER_SHAPE);
	else if (has_threads && order_decides && first.turn && first.turn == second.turn)
		scoring->points += POINTS_TURN;
	if (!rank || rank != other->ranks[scoring->other_step])
		return false;
	if (scoring->matcher->has_replay)
		scoring->points += POINTS_NUMBER;
	else if (order_decides && !has_threads)
		scoring->points += POINTS_ORDER;
	else
		scoring->points += POINTS_HINT;
	return true;
}

/*
 * Libraries pick a kernel to suit the device. Kernels with different names match only if most of
 * their inputs correspond.
 */
static bool may_be_renamed(const struct scoring *scoring)
{
	return scoring->a->use_count == scoring->b->use_count && scoring->sizes_agree &&
	       scoring->agreeing && 2 * scoring->agreeing > scoring->inputs;
}

struct match_score score_match(const struct matcher *matcher, int side, uint32_t step,
			       uint32_t other)
{
	const struct align_side *own = &matcher->sides[side], *other_side = &matcher->sides[!side];
	const struct timeline_step *a = &own->timeline->steps[step],
				   *b = &other_side->timeline->steps[other];
	const struct step_class *first = &own->timeline->step_classes[a->step_class];
	const struct step_class *second = &other_side->timeline->step_classes[b->step_class];
	struct scoring scoring = {matcher, own, other_side, step, other, a, b, .sizes_agree = true};

	if (family_of(own, step) != family_of(other_side, other))
		return (struct match_score){0};
	for (uint32_t i = 0; i < MIN(a->use_count, b->use_count); i++)
		score_use(&scoring, step_uses(own->timeline, a) + i,
			  step_uses(other_side->timeline, b) + i);

	bool same_rank = score_order(&scoring);
	bool same_code = first->code == second->code,
	     same_options = first->options == second->options;
	bool same_shape = a->scalars == b->scalars && a->range == b->range && scoring.sizes_agree &&
			  a->use_count == b->use_count;
	award(&scoring, same_code, POINTS_CODE);
	award(&scoring, same_options, POINTS_OPTIONS);
	award(&scoring, a->scalars == b->scalars, POINTS_SCALARS);
	award(&scoring, a->range == b->range, POINTS_RANGE);
	award(&scoring, scoring.sizes_agree, POINTS_RANGE);
	award(&scoring, a->role == ROLE_LAUNCH && a->result == b->result, POINTS_HINT);
	if (family_of(own, step) == FAMILY_RENAMED)
		return (struct match_score){scoring.points, may_be_renamed(&scoring), false};

	bool same_program =
		(same_code && same_options) || own->class_partners[a->step_class] == b->step_class;
	return (struct match_score){
		.points = scoring.points,
		.is_plausible =
			scoring.agreeing || scoring.objects_agree || same_rank || same_shape,
		.is_perfect = same_program && same_shape && !scoring.doubtful &&
			      (matcher->lacks_transfers ? same_rank : scoring.agreeing > 0),
	};
}
