/*
 * Compares what two launches wrote. lib/compare does the typed comparison. This file tells it where
 * the partner's bytes are, and filters out the values that are not results: those that neither
 * launch changed, pointers, values from uninitialised inputs, and the excess of a larger global
 * size.
 */
#include <assert.h>

#include "analysis/diff/read_cache.h"
#include "analysis/diff/uninit.h"

/* How many steps after a launch are searched for the read of its results. */
#define STEPS_TO_READ 64

/* Decides which differing values of one range pair count. */
struct output_filter {
	struct difference_filter filter;
	const struct launch_pair *pair;
	struct access_range sides[2];
	struct byte_source other;
	/* The global sizes differ, as when each is rounded up to its work-group size. */
	bool has_other_range;
	struct uninit_cursor cursors[2];
	/* By side: the end of the changed bytes. 0 unless the launches' sizes differ. */
	uint64_t ends[2];
	/* By side: the host's next read of this memory. Set with `ends` or with `flow`. */
	struct region reads[2];
	/* Bytes that count as differing, within the part that both sides wrote. */
	uint64_t differing_bytes;
	/* Bytes that one side wrote and the other left uninitialised. */
	uint64_t excess_bytes;
	/* A chunk differs by digest that was the same on both sides before the launch. */
	bool has_new_difference;
	/* NULL unless some input is known to have uninitialised bytes. */
	struct uninit_flow *flow;
	/* Some value was left out because it comes from those bytes. */
	bool passes_uninit;
};

struct partner_outputs {
	struct side_locator locator;
	const struct launch_pair *pair;
	/* By range pair; NULL for those that were not compared. */
	struct output_filter **filters;
};

static bool has_changed(const struct access_range *range, uint64_t offset, uint64_t size)
{
	return read_cache_bytes_differ(range->timeline, &range->access.before, &range->access.after,
				       range->offset + offset, size);
}

static bool is_pointer_pair(const struct output_filter *self, uint64_t offset)
{
	const struct content *const contents[2] = {&self->sides[0].access.after,
						   &self->sides[1].access.after};
	uint64_t words[2];

	return self->sides[0].timeline->allocation_count &&
	       read_words(self->sides, contents, offset, words) &&
	       pointers_agree(self->pair->diff, self->pair->steps, words);
}

static bool was_same_chunk(const struct access_range sides[2], uint64_t offset)
{
	return digest_equal(read_cache_digest(sides[0].timeline, &sides[0].access.before,
					      sides[0].offset + offset),
			    read_cache_digest(sides[1].timeline, &sides[1].access.before,
					      sides[1].offset + offset));
}

/*
 * The contiguous range that the host next reads of a launch's memory. It is empty if something else
 * touches the memory first, other than a launch that leaves it unchanged.
 */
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

static bool is_read_by_both(const struct output_filter *self, uint64_t offset)
{
	for (int side = 0; side < 2; side++) {
		const struct access_range *range = &self->sides[side];
		uint64_t at = range->access.region.offset + range->offset + offset;

		if (at - self->reads[side].offset >= self->reads[side].width)
			return false;
	}
	return true;
}

static bool output_counts(struct difference_filter *filter, uint64_t offset, uint64_t size)
{
	struct output_filter *self = (struct output_filter *)filter;

	if (!has_changed(&self->sides[0], offset, size) &&
	    !has_changed(&self->sides[1], offset, size))
		return false;
	/* More than one value is a chunk of a light capture, of which only the digest is known. */
	if (size > sizeof(uint64_t)) {
		self->has_new_difference |= was_same_chunk(self->sides, offset);
		return true;
	}
	if (is_pointer_pair(self, offset))
		return false;
	if (self->flow &&
	    uninit_flow_explains(self->flow, offset, size, is_read_by_both(self, offset))) {
		self->passes_uninit = true;
		return false;
	}
	for (int side = 0; self->has_other_range && side < 2; side++)
		if (self->ends[side] && !has_changed(&self->sides[side], offset, size) &&
		    !is_read_by_both(self, offset) &&
		    uninit_cursor_test(&self->cursors[side], offset, size)) {
			self->excess_bytes += size;
			return false;
		}
	if (offset < MIN(self->ends[0], self->ends[1]))
		self->differing_bytes += size;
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

/* Narrows both ranges to the argument's bytes. False if the second side has none of them. */
static bool narrow_to_argument(struct access_range sides[2], const struct typed_arg *typed_arg)
{
	uint64_t skip = typed_arg->offset - sides[0].offset;

	if (typed_arg->offset < sides[0].offset || skip >= common_size(sides))
		return false;
	for (int side = 0; side < 2; side++) {
		sides[side].offset += skip;
		sides[side].size -= skip;
	}
	if (typed_arg->size < sides[0].size) {
		sides[0].size = typed_arg->size;
		sides[1].size = MIN(sides[1].size, typed_arg->size);
	}
	return true;
}

static struct output_filter *new_filter(const struct launch_pair *pair,
					const struct access_range sides[2], const struct type *type)
{
	const struct launch *a = &pair->commands[0].launch, *b = &pair->commands[1].launch;
	struct output_filter *self = must(arena_alloc(pair->arena, 1, sizeof *self));

	*self = (struct output_filter){
		{output_counts},
		pair,
		{sides[0], sides[1]},
		{sides[1].access.after, NULL, sides[1].timeline->reader},
		.has_other_range = memcmp(a->global, b->global, sizeof a->global) != 0,
	};

	bool has_other_shape = self->has_other_range || sides[0].size != sides[1].size ||
			       memcmp(a->local, b->local, sizeof a->local) != 0;
	self->flow = uninit_flow_into(pair, self->sides, type->size);
	if (!has_other_shape && !self->flow)
		return self;
	for (int side = 0; side < 2; side++)
		self->reads[side] = next_read(&self->sides[side]);
	if (!has_other_shape)
		return self;
	for (int side = 0; side < 2; side++) {
		const struct access_range *range = &self->sides[side];

		self->cursors[side] =
			(struct uninit_cursor){range, .content = &range->access.before};
		self->ends[side] =
			read_cache_change_end(range->timeline, &range->access.before,
					      &range->access.after, range->offset, range->size);
	}
	return self;
}

static int locate_partner_output(struct side_locator *locator, struct typed_arg *typed_arg,
				 struct compared_side *other, struct difference_filter **filter,
				 struct error *err)
{
	struct partner_outputs *self = (struct partner_outputs *)locator;

	(void)err;
	for (size_t i = 0; i < self->pair->range_pair_count; i++) {
		struct range_pair ranges = self->pair->range_pairs[i];

		if (ranges.argument != typed_arg->argument || ranges.access != typed_arg->access)
			continue;
		if (!output_may_differ(&ranges) || !narrow_to_argument(ranges.sides, typed_arg))
			return 0;
		if (launch_pair_reconcile(self->pair, typed_arg) < 0)
			return -1;
		self->filters[i] = new_filter(self->pair, ranges.sides, typed_arg->type);
		typed_arg->size = common_size(ranges.sides);
		*other = (struct compared_side){&self->filters[i]->other, ranges.sides[1].offset};
		*filter = &self->filters[i]->filter;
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
	assert(i < locator->pair->range_pair_count && locator->filters[i]);
	return locator->filters[i];
}

/*
 * Whether the sides wrote different lengths, and most of what both wrote differs more than
 * slightly. Partial sums for a different number of work-groups, or rows of a different pitch, look
 * like that.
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

/* Skips the arguments with a different layout, and recomputes the launch's verdict. */
static void recompute_verdict(const struct partner_outputs *locator, struct output_result *outputs)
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
	recompute_verdict(&locator, outputs);
	for (size_t i = 0; i < pair->range_pair_count; i++) {
		outputs->has_excess |= wrote_beyond_the_other(locator.filters[i]);
		outputs->passes_uninit |= locator.filters[i] && locator.filters[i]->passes_uninit;
	}
	return 0;
}
