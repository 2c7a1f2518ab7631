#include "replay/sequence/result/growth.h"

#include <assert.h>

static void keep_worse(struct launch_error *kept, const struct launch_error *other)
{
	if (difference_stats_exceed(&other->error, &kept->error))
		*kept = *other;
}

static void keep_first(struct launch_error *kept, const struct launch_error *other, bool applies)
{
	if (applies && !kept->kernel)
		*kept = *other;
}

static void extend_segment(struct growth_segment *segment, const struct growth_segment *next)
{
	if (!segment->compared && !segment->not_compared)
		segment->first = next->first;
	segment->last = next->last;
	segment->compared += next->compared;
	segment->not_compared += next->not_compared;
	segment->resets += next->resets;
	keep_worse(&segment->worst, &next->worst);
}

static void add_resets(struct growth *growth, const struct launch_result *result)
{
	for (size_t i = 0; i < result->reset_count; i++) {
		const struct drift_reset *reset = &result->resets[i];

		growth->reset_counts[reset->cause]++;
		if (reset->follows_read)
			growth->resets_after_read++;
		if (growth->resets_kept < GROWTH_RESETS)
			growth->resets[growth->resets_kept++] = *reset;
	}
}

void growth_add(struct growth *growth, const struct launch_result *result)
{
	uint64_t number = (uint64_t)result->command.launch.number;
	struct launch_error here = {result->kernel->name, number,
				    difference_stats_of_worst(&result->judgement)};
	bool is_compared = result->verdict < VERDICT_FAILED || here.error.differs;
	/* A capture that is still being written can have more launches than expected. */
	uint64_t expected = MAX(growth->expected, 1), segments = MIN(expected, GROWTH_SEGMENTS);
	size_t index = MIN(growth->seen * segments / expected, segments - 1);
	struct growth_segment single = {
		.first = number, .last = number, .resets = result->reset_count, .worst = here};

	if (is_compared)
		single.compared = 1;
	else
		single.not_compared = 1;
	growth->seen++;
	growth->segment_count = index + 1;
	extend_segment(&growth->segments[index], &single);
	add_resets(growth, result);
	keep_first(&growth->first_difference, &here, here.error.differs);
	keep_first(&growth->first_diverged, &here, result->verdict == VERDICT_DIVERGED);
	keep_first(&growth->first_nan, &here, here.error.new_nan);
	keep_first(&growth->first_inf, &here, here.error.new_inf);
	keep_worse(&growth->worst, &here);
	if (is_compared)
		growth->last = here;
}

struct growth_segment growth_merged_segment(const struct growth *growth, size_t index, size_t parts)
{
	size_t count = growth->segment_count;
	struct growth_segment part = {0};

	assert(index < parts);
	for (size_t i = index * count / parts; i < (index + 1) * count / parts; i++)
		extend_segment(&part, &growth->segments[i]);
	return part;
}
