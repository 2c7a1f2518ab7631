/* How much speaks for two steps being the same work. */
#include "analysis/diff/matcher.h"

/* Data flow outweighs equal data, which may be chance; and the program outweighs both. */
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

struct couple {
	const struct matcher *matcher;
	const struct flank *own, *other;
	uint32_t own_step, other_step;
	const struct step *a, *b;
	int points;
	/* Of the uses: those with data on both sides; with evidence for; with any against. */
	uint32_t inputs, agreeing, doubtful;
	bool sizes_agree, stores_agree;
};

static bool producers_agree(const struct couple *couple, const struct use *a, const struct use *b)
{
	const struct step *first = &couple->own->timeline->steps[a->producer];
	const struct step *second = &couple->other->timeline->steps[b->producer];

	if (!a->producer || !b->producer)
		return false;
	/* Uploads of equal data are matched in any order. */
	return couple->own->partners[a->producer] == b->producer ||
	       (first->role == ROLE_UPLOAD && second->role == ROLE_UPLOAD && first->result &&
		first->result == second->result);
}

static void weigh_use(struct couple *couple, const struct use *a, const struct use *b)
{
	enum role role = couple->a->role;
	bool is_fresh = role != ROLE_UPLOAD && !a->producer && !b->producer &&
			!couple->matcher->lacks_transfers;
	bool same_content = couple->a->result && couple->b->result && a->content == b->content;
	bool same_producer = producers_agree(couple, a, b);
	bool same_store = couple->own->store_partners[a->store] == b->store &&
			  couple->other->store_partners[b->store] == a->store;

	couple->sizes_agree &= a->size == b->size;
	couple->stores_agree |= same_store;
	couple->points += same_store * POINTS_HINT + same_producer * POINTS_PRODUCER;
	/* What a read gives is what is to be compared, so it must not decide. */
	if (same_content)
		couple->points += is_fresh || role == ROLE_READ ? POINTS_HINT : POINTS_CONTENT;
	if (is_fresh)
		return;
	couple->inputs += a->producer && b->producer;
	couple->agreeing += same_producer || same_content;
	couple->doubtful += !same_producer && (!same_content || role == ROLE_READ);
	if (!same_producer && !same_content &&
	    (couple->own->partners[a->producer] || couple->other->partners[b->producer]))
		couple->points += POINTS_OTHER_PRODUCER;
}

static bool follows_thread(const struct flank *own, const struct step *step,
			   const struct flank *other, const struct step *counterpart)
{
	return other->timeline->steps[own->cursors[step->thread]].thread == counterpart->thread;
}

/* Returns whether both have the same place in their family. */
static bool weigh_order(struct couple *couple)
{
	const struct flank *own = couple->own, *other = couple->other;
	struct census first = own->censuses[couple->own_step],
		      second = other->censuses[couple->other_step];
	bool has_threads = own->timeline->thread_count > 1 || other->timeline->thread_count > 1;
	/* Where the same inputs occur on both sides, another order is no difference. */
	bool order_decides = !first.has_even_inputs || !second.has_even_inputs;
	uint32_t rank = own->ranks[couple->own_step];

	if (follows_thread(own, couple->a, other, couple->b) &&
	    follows_thread(other, couple->b, own, couple->a))
		couple->points += POINTS_HINT;
	/* Threads that work on their own parts of one buffer leave a data flow that is chance. */
	if (couple->a->scalars != couple->b->scalars || couple->a->range != couple->b->range)
		couple->points +=
			first.has_even_shape || second.has_even_shape ? POINTS_OTHER_SHAPE : 0;
	else if (has_threads && order_decides && first.turn && first.turn == second.turn)
		couple->points += POINTS_TURN;
	if (!rank || rank != other->ranks[couple->other_step])
		return false;
	couple->points += couple->matcher->has_replay	  ? POINTS_NUMBER
			  : order_decides && !has_threads ? POINTS_ORDER
							  : POINTS_HINT;
	return true;
}

/* Libraries pick a kernel to suit the device. It must then be given the same data. */
static bool may_be_renamed(const struct couple *couple)
{
	return couple->a->use_count == couple->b->use_count && couple->sizes_agree &&
	       couple->agreeing && 2 * couple->agreeing > couple->inputs;
}

struct likeness likeness(const struct matcher *matcher, int side, uint32_t step, uint32_t other)
{
	const struct flank *own = &matcher->flanks[side], *far = &matcher->flanks[!side];
	const struct step *a = &own->timeline->steps[step], *b = &far->timeline->steps[other];
	const struct variant *first = &own->timeline->variants[a->variant];
	const struct variant *second = &far->timeline->variants[b->variant];
	struct couple couple = {matcher, own, far, step, other, a, b, .sizes_agree = true};

	if (family_of(own, step) != family_of(far, other))
		return (struct likeness){0};
	for (uint32_t i = 0; i < MIN(a->use_count, b->use_count); i++)
		weigh_use(&couple, step_uses(own->timeline, a) + i,
			  step_uses(far->timeline, b) + i);

	bool same_rank = weigh_order(&couple);
	bool same_code = first->code == second->code,
	     same_options = first->options == second->options;
	bool same_shape = a->scalars == b->scalars && a->range == b->range && couple.sizes_agree &&
			  a->use_count == b->use_count;
	couple.points += same_code * POINTS_CODE + same_options * POINTS_OPTIONS +
			 (a->scalars == b->scalars) * POINTS_SCALARS +
			 (a->range == b->range) * POINTS_RANGE + couple.sizes_agree * POINTS_RANGE +
			 (a->role == ROLE_LAUNCH && a->result == b->result) * POINTS_HINT;
	if (family_of(own, step) == FAMILY_RENAMED)
		return (struct likeness){couple.points, may_be_renamed(&couple), false};

	bool same_program =
		(same_code && same_options) || own->variant_partners[a->variant] == b->variant;
	return (struct likeness){
		couple.points,
		couple.agreeing || couple.stores_agree || same_rank || same_shape,
		same_program && same_shape && !couple.doubtful &&
			(matcher->lacks_transfers ? same_rank : couple.agreeing > 0),
	};
}
