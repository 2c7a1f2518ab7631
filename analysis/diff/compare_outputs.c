/* Judges what two launches wrote. What neither of them changed is not their doing. */
#include "analysis/diff/read_cache.h"
#include "analysis/diff/uninit.h"

/* How many steps after a launch are searched for the read of its results. */
#define STEPS_TO_READ 64

/* Keeps, of one slot, the values that either side changed. */
struct output_filter {
	struct difference_filter filter;
	const struct launch_pair *pair;
	struct access_range sides[2];
	struct byte_source other;
	/* The launches have other global sizes, as when each rounds up to its work-group size. */
	bool has_other_range;
	struct uninit_cursor cursors[2];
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
	struct uninit_flow *flow;
	bool passes_uninit;
};

struct partner_outputs {
	struct side_locator locator;
	const struct launch_pair *pair;
	/* By slot; those that were compared. */
	struct output_filter **filters;
};

static bool has_changed(const struct access_range *range, uint64_t offset, uint64_t size)
{
	return read_cache_bytes_differ(range->timeline, &range->access.before, &range->access.after,
				       range->offset + offset, size);
}

static bool is_pointer_pair(const struct output_filter *own, uint64_t offset)
{
	const struct content *const contents[2] = {&own->sides[0].access.after,
						   &own->sides[1].access.after};
	uint64_t words[2];

	return own->sides[0].timeline->allocation_count &&
	       read_words(own->sides, contents, offset, words) &&
	       pointers_agree(own->pair->diff, own->pair->steps, words);
}

static bool was_same_chunk(const struct access_range sides[2], uint64_t offset)
{
	return digest_equal(read_cache_digest(sides[0].timeline, &sides[0].access.before,
					      sides[0].offset + offset),
			    read_cache_digest(sides[1].timeline, &sides[1].access.before,
					      sides[1].offset + offset));
}

/* The next plain range that the host reads of a launch's memory, unless that is changed first. */
static struct region next_read(const struct access_range *range)
{
	struct timeline *timeline = range->timeline;
	uint32_t object = timeline_object(timeline, range->access.memory)->index;
	uint32_t last = MIN(timeline->step_count, range->step + STEPS_TO_READ);

	for (uint32_t index = range->step + 1; index <= last; index++) {
		const struct timeline_step *step = &timeline->steps[index];

		for (uint32_t i = 0; i < step->use_count; i++) {
			const struct step_use *use = &step_uses(timeline, step)[i];

			if (use->object != object ||
			    (step->role == ROLE_LAUNCH && !use->is_changed))
				continue;
			if (step->role != ROLE_READ || step->is_write_map)
				return (struct region){0};

			struct region read = read_cache_access(timeline, index, 0).region;
			return region_bytes(&read) == read.width ? read : (struct region){0};
		}
	}
	return (struct region){0};
}

static bool is_read_by_both(const struct output_filter *own, uint64_t offset)
{
	for (int side = 0; side < 2; side++) {
		const struct access_range *range = &own->sides[side];
		uint64_t at = range->access.region.offset + range->offset + offset;

		if (at - own->reads[side].offset >= own->reads[side].width)
			return false;
	}
	return true;
}

static bool output_counts(struct difference_filter *filter, uint64_t offset, uint64_t size)
{
	struct output_filter *own = (struct output_filter *)filter;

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
	    uninit_flow_explains(own->flow, offset, size, is_read_by_both(own, offset))) {
		own->passes_uninit = true;
		return false;
	}
	for (int side = 0; own->has_other_range && side < 2; side++)
		if (own->ends[side] && !has_changed(&own->sides[side], offset, size) &&
		    !is_read_by_both(own, offset) &&
		    uninit_cursor_test(&own->cursors[side], offset, size)) {
			own->excess_bytes += size;
			return false;
		}
	own->differing_bytes += offset < MIN(own->ends[0], own->ends[1]) ? size : 0;
	return true;
}

static bool output_may_differ(const struct range_pair *ranges)
{
	const struct access_range *a = &ranges->sides[0], *b = &ranges->sides[1];

	return range_pair_is_changed(ranges) &&
	       !(a->offset == b->offset && content_equal(&a->access.after, &b->access.after));
}

static bool access_may_differ(struct side_locator *locator, uint64_t access)
{
	const struct launch_pair *pair = ((struct partner_outputs *)locator)->pair;

	for (size_t i = 0; i < pair->range_pair_count; i++)
		if (pair->range_pairs[i].access == access &&
		    output_may_differ(&pair->range_pairs[i]))
			return true;
	return false;
}

/* Narrows both sides to the subject. False if the second has none of it. */
static bool narrow_to_argument(struct access_range sides[2], const struct typed_arg *typed_arg)
{
	uint64_t skip = typed_arg->offset - sides[0].offset;

	if (typed_arg->offset < sides[0].offset || skip >= common_size(sides))
		return false;
	for (int side = 0; side < 2; side++) {
		sides[side].offset += skip;
		sides[side].size -= skip;
	}
	if (typed_arg->size < sides[0].size)
		sides[1].size = MIN(sides[1].size, sides[0].size = typed_arg->size);
	return true;
}

static struct output_filter *new_filter(const struct launch_pair *pair,
					const struct access_range sides[2], const struct type *type)
{
	const struct launch *a = &pair->commands[0].launch, *b = &pair->commands[1].launch;
	struct output_filter *own = must(arena_alloc(pair->arena, 1, sizeof *own));

	*own = (struct output_filter){
		{output_counts},
		pair,
		{sides[0], sides[1]},
		{sides[1].access.after, NULL, sides[1].timeline->reader},
		.has_other_range = memcmp(a->global, b->global, sizeof a->global) != 0,
	};

	bool has_other_shape = own->has_other_range || sides[0].size != sides[1].size ||
			       memcmp(a->local, b->local, sizeof a->local) != 0;
	own->flow = uninit_flow_into(pair, own->sides, type->size);
	for (int side = 0; (has_other_shape || own->flow) && side < 2; side++)
		own->reads[side] = next_read(&own->sides[side]);
	for (int side = 0; has_other_shape && side < 2; side++) {
		const struct access_range *range = &own->sides[side];

		own->cursors[side] =
			(struct uninit_cursor){range, .content = &range->access.before};
		own->ends[side] =
			read_cache_change_end(range->timeline, &range->access.before,
					      &range->access.after, range->offset, range->size);
	}
	return own;
}

static int locate_partner_output(struct side_locator *locator, struct typed_arg *typed_arg,
				 struct compared_side *other, struct difference_filter **filter,
				 struct error *err)
{
	struct partner_outputs *own = (struct partner_outputs *)locator;

	(void)err;
	for (size_t i = 0; i < own->pair->range_pair_count; i++) {
		struct range_pair ranges = own->pair->range_pairs[i];

		if (ranges.argument != typed_arg->argument || ranges.access != typed_arg->access)
			continue;
		if (!output_may_differ(&ranges) || !narrow_to_argument(ranges.sides, typed_arg))
			return 0;
		if (launch_pair_reconcile(own->pair, typed_arg) < 0)
			return -1;
		own->filters[i] = new_filter(own->pair, ranges.sides, typed_arg->type);
		typed_arg->size = common_size(ranges.sides);
		*other = (struct compared_side){&own->filters[i]->other, ranges.sides[1].offset};
		*filter = &own->filters[i]->filter;
		return 1;
	}
	return 0;
}

static const struct output_filter *filter_of(const struct partner_outputs *locator,
					     const struct typed_arg *typed_arg)
{
	const struct range_pair *range_pairs = locator->pair->range_pairs;
	size_t i = 0;

	while (range_pairs[i].argument != typed_arg->argument ||
	       range_pairs[i].access != typed_arg->access)
		i++;
	return locator->filters[i];
}

/*
 * Partial sums for another number of work-groups, or rows of another pitch: the sides wrote to
 * other lengths, and little of what both wrote is alike.
 */
static bool has_other_layout(const struct output_filter *filter,
			     const struct difference *difference)
{
	uint64_t size = difference->typed_arg.type->size;
	uint64_t shorter = MIN(filter->ends[0], filter->ends[1]),
		 longer = MAX(filter->ends[0], filter->ends[1]);

	return shorter && (longer - 1) / size > (shorter - 1) / size &&
	       (difference->unmeasured ||
		(2 * filter->differing_bytes > shorter &&
		 !severity_is_slight(comparison_severity(&difference->comparison))));
}

static void settle_verdict(const struct partner_outputs *locator, struct output_result *outputs)
{
	struct judgement *judgement = &outputs->judgement;
	bool is_certain = false;

	judgement->verdict = VERDICT_IDENTICAL;
	for (size_t i = 0; i < judgement->count; i++) {
		struct difference *difference = &judgement->differences[i];
		const struct output_filter *filter = filter_of(locator, &difference->typed_arg);

		if (difference->verdict == VERDICT_DIVERGED &&
		    has_other_layout(filter, difference)) {
			difference->verdict = VERDICT_SKIPPED;
			outputs->has_other_layout = true;
			judgement->reason =
				"its results have another length and layout in the two runs";
		}
		if (difference->verdict == VERDICT_DIVERGED)
			is_certain |= !difference->unmeasured ||
				      (filter->has_new_difference &&
				       !locator->pair->diff->timelines[0]->allocation_count);
		if (verdict_rank(difference->verdict) > verdict_rank(judgement->verdict))
			judgement->verdict = difference->verdict;
	}
	outputs->may_be_only_uninit = judgement->verdict == VERDICT_DIVERGED && !is_certain;
	judgement_sort(judgement);
}

static bool wrote_beyond_the_other(const struct output_filter *filter)
{
	return filter && (filter->excess_bytes ||
			  MAX(filter->ends[0], filter->ends[1]) > common_size(filter->sides));
}

int compare_outputs(const struct launch_pair *pair, struct output_result *outputs)
{
	struct diff *diff = pair->diff;
	struct partner_outputs locator = {{access_may_differ, locate_partner_output},
					  pair,
					  must(arena_alloc(pair->arena, pair->range_pair_count,
							   sizeof(struct output_filter *)))};

	*outputs = (struct output_result){0};
	if (launch_compare_with_locator(diff->settings.compare_options, diff->timelines[0]->types,
					&pair->commands[0], &locator.locator, &outputs->judgement,
					pair->arena, pair->err) < 0)
		return -1;
	settle_verdict(&locator, outputs);
	for (size_t i = 0; i < pair->range_pair_count; i++) {
		outputs->has_excess |= wrote_beyond_the_other(locator.filters[i]);
		outputs->passes_uninit |= locator.filters[i] && locator.filters[i]->passes_uninit;
	}
	return 0;
}
