/* Judges what two launches wrote. What neither of them changed is not their doing. */
#include "analysis/diff/garbage.h"
#include "analysis/diff/recall.h"

/* How many steps after a launch are searched for the read of its results. */
#define STEPS_TO_READ 64

/* Keeps, of one slot, the values that either side changed. */
struct output_sieve {
	struct sieve sieve;
	const struct pair *pair;
	struct stretch sides[2];
	struct byte_source other;
	/* The launches have other global sizes, as when each rounds up to its work-group size. */
	bool has_other_range;
	struct prober probers[2];
	/* How far each side wrote, if there is a reason for that to differ; else 0. */
	uint64_t ends[2];
	/* With such a reason, or a flow: what the host of each side goes on to read of the memory.
	 */
	struct region reads[2];
	/* Bytes that count, where both sides wrote; and that were left to one side's padding. */
	uint64_t differing_bytes, excess_bytes;
	/* Something counted that had been the same before. */
	bool has_new_difference;
	/* NULL unless the inputs are known to have garbage; whether a value came from that. */
	struct garbage_flow *flow;
	bool passes_garbage;
};

struct output_opponent {
	struct opponent opponent;
	const struct pair *pair;
	/* By slot; those that were compared. */
	struct output_sieve **sieves;
};

static bool has_changed(const struct stretch *stretch, uint64_t offset, uint64_t size)
{
	return recall_changed(stretch->timeline, &stretch->access.before, &stretch->access.after,
			      stretch->offset + offset, size);
}

static bool is_pointer_pair(const struct output_sieve *own, uint64_t offset)
{
	const struct content *const contents[2] = {&own->sides[0].access.after,
						   &own->sides[1].access.after};
	uint64_t words[2];

	return own->sides[0].timeline->allocation_count &&
	       read_words(own->sides, contents, offset, words) &&
	       pointers_agree(own->pair->diff, own->pair->steps, words);
}

static bool was_same_chunk(const struct stretch sides[2], uint64_t offset)
{
	return digest_equal(
		recall_digest(sides[0].timeline, &sides[0].access.before, sides[0].offset + offset),
		recall_digest(sides[1].timeline, &sides[1].access.before,
			      sides[1].offset + offset));
}

/* The next plain range that the host reads of a launch's memory, unless that is changed first. */
static struct region next_read(const struct stretch *stretch)
{
	struct timeline *timeline = stretch->timeline;
	uint32_t store = timeline_store(timeline, stretch->access.memory)->index;
	uint32_t last = MIN(timeline->step_count, stretch->step + STEPS_TO_READ);

	for (uint32_t index = stretch->step + 1; index <= last; index++) {
		const struct step *step = &timeline->steps[index];

		for (uint32_t i = 0; i < step->use_count; i++) {
			const struct use *use = &step_uses(timeline, step)[i];

			if (use->store != store || (step->role == ROLE_LAUNCH && !use->is_changed))
				continue;
			if (step->role != ROLE_READ || step->is_incidental)
				return (struct region){0};

			struct region read = recall_access(timeline, index, 0).region;
			return region_bytes(&read) == read.width ? read : (struct region){0};
		}
	}
	return (struct region){0};
}

static bool is_read_by_both(const struct output_sieve *own, uint64_t offset)
{
	for (int side = 0; side < 2; side++) {
		const struct stretch *stretch = &own->sides[side];
		uint64_t at = stretch->access.region.offset + stretch->offset + offset;

		if (at - own->reads[side].offset >= own->reads[side].width)
			return false;
	}
	return true;
}

static bool output_counts(struct sieve *sieve, uint64_t offset, uint64_t size)
{
	struct output_sieve *own = (struct output_sieve *)sieve;

	if (!has_changed(&own->sides[0], offset, size) &&
	    !has_changed(&own->sides[1], offset, size))
		return false;
	if (size > sizeof(uint64_t)) {
		own->has_new_difference |= was_same_chunk(own->sides, offset);
		return true;
	}
	if (is_pointer_pair(own, offset))
		return false;
	if (own->flow &&
	    garbage_flow_explains(own->flow, offset, size, is_read_by_both(own, offset))) {
		own->passes_garbage = true;
		return false;
	}
	for (int side = 0; own->has_other_range && side < 2; side++)
		if (own->ends[side] && !has_changed(&own->sides[side], offset, size) &&
		    !is_read_by_both(own, offset) &&
		    is_unwritten(&own->probers[side], offset, size)) {
			own->excess_bytes += size;
			return false;
		}
	own->differing_bytes += offset < MIN(own->ends[0], own->ends[1]) ? size : 0;
	return true;
}

static bool slot_may_differ(const struct slot *slot)
{
	const struct stretch *a = &slot->sides[0], *b = &slot->sides[1];

	return slot_is_changed(slot) &&
	       !(a->offset == b->offset && content_equal(&a->access.after, &b->access.after));
}

static bool access_may_differ(struct opponent *opponent, uint64_t access)
{
	const struct pair *pair = ((struct output_opponent *)opponent)->pair;

	for (size_t i = 0; i < pair->slot_count; i++)
		if (pair->slots[i].access == access && slot_may_differ(&pair->slots[i]))
			return true;
	return false;
}

/* Narrows both sides to the subject. False if the second has none of it. */
static bool narrow(struct stretch sides[2], const struct subject *subject)
{
	uint64_t skip = subject->offset - sides[0].offset;

	if (subject->offset < sides[0].offset || skip >= common_size(sides))
		return false;
	for (int side = 0; side < 2; side++) {
		sides[side].offset += skip;
		sides[side].size -= skip;
	}
	if (subject->size < sides[0].size)
		sides[1].size = MIN(sides[1].size, sides[0].size = subject->size);
	return true;
}

static struct output_sieve *new_sieve(const struct pair *pair, const struct stretch sides[2],
				      const struct type *type)
{
	const struct launch *a = &pair->commands[0].launch, *b = &pair->commands[1].launch;
	struct output_sieve *own = must(arena_alloc(pair->arena, 1, sizeof *own));

	*own = (struct output_sieve){
		{output_counts},
		pair,
		{sides[0], sides[1]},
		{sides[1].access.after, NULL, sides[1].timeline->reader},
		.has_other_range = memcmp(a->global, b->global, sizeof a->global) != 0,
	};

	bool has_other_shape = own->has_other_range || sides[0].size != sides[1].size ||
			       memcmp(a->local, b->local, sizeof a->local) != 0;
	own->flow = garbage_flow_into(pair, own->sides, type->size);
	for (int side = 0; (has_other_shape || own->flow) && side < 2; side++)
		own->reads[side] = next_read(&own->sides[side]);
	for (int side = 0; has_other_shape && side < 2; side++) {
		const struct stretch *stretch = &own->sides[side];

		own->probers[side] = (struct prober){stretch, .content = &stretch->access.before};
		own->ends[side] =
			recall_change_end(stretch->timeline, &stretch->access.before,
					  &stretch->access.after, stretch->offset, stretch->size);
	}
	return own;
}

static int locate(struct opponent *opponent, struct subject *subject, struct compared_side *other,
		  struct sieve **sieve, struct error *err)
{
	struct output_opponent *own = (struct output_opponent *)opponent;

	(void)err;
	for (size_t i = 0; i < own->pair->slot_count; i++) {
		struct slot slot = own->pair->slots[i];

		if (slot.argument != subject->argument || slot.access != subject->access)
			continue;
		if (!slot_may_differ(&slot) || !narrow(slot.sides, subject))
			return 0;
		if (pair_reconcile(own->pair, subject) < 0)
			return -1;
		own->sieves[i] = new_sieve(own->pair, slot.sides, subject->type);
		subject->size = common_size(slot.sides);
		*other = (struct compared_side){&own->sieves[i]->other, slot.sides[1].offset};
		*sieve = &own->sieves[i]->sieve;
		return 1;
	}
	return 0;
}

static const struct output_sieve *sieve_of(const struct output_opponent *opponent,
					   const struct subject *subject)
{
	const struct slot *slots = opponent->pair->slots;
	size_t i = 0;

	while (slots[i].argument != subject->argument || slots[i].access != subject->access)
		i++;
	return opponent->sieves[i];
}

/*
 * Partial sums for another number of work-groups, or rows of another pitch: the sides wrote to
 * other lengths, and little of what both wrote is alike.
 */
static bool has_other_layout(const struct output_sieve *sieve, const struct difference *difference)
{
	uint64_t size = difference->subject.type->size;
	uint64_t shorter = MIN(sieve->ends[0], sieve->ends[1]),
		 longer = MAX(sieve->ends[0], sieve->ends[1]);

	return shorter && (longer - 1) / size > (shorter - 1) / size &&
	       (difference->unmeasured ||
		(2 * sieve->differing_bytes > shorter &&
		 !is_slight(gravity_of_comparison(&difference->comparison))));
}

static void review(const struct output_opponent *opponent, struct outputs *outputs)
{
	struct judgement *judgement = &outputs->judgement;
	bool is_certain = false;

	judgement->verdict = VERDICT_IDENTICAL;
	for (size_t i = 0; i < judgement->count; i++) {
		struct difference *difference = &judgement->differences[i];
		const struct output_sieve *sieve = sieve_of(opponent, &difference->subject);

		if (difference->verdict == VERDICT_DIVERGED &&
		    has_other_layout(sieve, difference)) {
			difference->verdict = VERDICT_SKIPPED;
			outputs->has_other_layout = true;
			judgement->reason =
				"its results have another length and layout in the two runs";
		}
		if (difference->verdict == VERDICT_DIVERGED)
			is_certain |= !difference->unmeasured ||
				      (sieve->has_new_difference &&
				       !opponent->pair->diff->timelines[0]->allocation_count);
		if (verdict_rank(difference->verdict) > verdict_rank(judgement->verdict))
			judgement->verdict = difference->verdict;
	}
	outputs->may_be_garbage = judgement->verdict == VERDICT_DIVERGED && !is_certain;
	judgement_sort(judgement);
}

static bool wrote_beyond_the_other(const struct output_sieve *sieve)
{
	return sieve && (sieve->excess_bytes ||
			 MAX(sieve->ends[0], sieve->ends[1]) > common_size(sieve->sides));
}

int judge_outputs(const struct pair *pair, struct outputs *outputs)
{
	struct diff *diff = pair->diff;
	struct output_opponent opponent = {
		{access_may_differ, locate},
		pair,
		must(arena_alloc(pair->arena, pair->slot_count, sizeof(struct output_sieve *)))};

	*outputs = (struct outputs){0};
	if (judge_against(diff->settings.judge, diff->timelines[0]->types, &pair->commands[0],
			  &opponent.opponent, &outputs->judgement, pair->arena, pair->err) < 0)
		return -1;
	review(&opponent, outputs);
	for (size_t i = 0; i < pair->slot_count; i++) {
		outputs->has_excess |= wrote_beyond_the_other(opponent.sieves[i]);
		outputs->passes_garbage |= opponent.sieves[i] && opponent.sieves[i]->passes_garbage;
	}
	return 0;
}
