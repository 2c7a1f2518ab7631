#include "replay/sequence/chain/growth.h"

static void keep_worse(struct milestone *kept, const struct milestone *other)
{
	if (magnitude_exceeds(&other->error, &kept->error))
		*kept = *other;
}

static void keep_first(struct milestone *kept, const struct milestone *other, bool applies)
{
	if (applies && !kept->kernel)
		*kept = *other;
}

static void join(struct stretch *stretch, const struct stretch *next)
{
	if (!stretch->judged && !stretch->unjudged)
		stretch->first = next->first;
	stretch->last = next->last;
	stretch->judged += next->judged;
	stretch->unjudged += next->unjudged;
	stretch->resets += next->resets;
	keep_worse(&stretch->worst, &next->worst);
}

static void add_resets(struct growth *growth, const struct launch_result *result)
{
	for (size_t i = 0; i < result->reset_count; i++) {
		const struct reset *reset = &result->resets[i];

		growth->reset_counts[reset->cause]++;
		growth->resets_after_read += reset->follows_read;
		if (growth->resets_kept < GROWTH_RESETS)
			growth->resets[growth->resets_kept++] = *reset;
	}
}

void growth_add(struct growth *growth, const struct launch_result *result)
{
	uint64_t number = (uint64_t)result->command.launch.number;
	struct milestone here = {result->kernel->name, number,
				 magnitude_of_worst(&result->judgement)};
	bool is_judged = result->verdict < VERDICT_FAILED || here.error.differs;
	/* A capture that is still being written can outgrow the count. */
	uint64_t expected = MAX(growth->expected, 1), stretches = MIN(expected, GROWTH_STRETCHES);
	size_t index = MIN(growth->seen * stretches / expected, stretches - 1);

	growth->seen++;
	growth->stretch_count = index + 1;
	join(&growth->stretches[index],
	     &(struct stretch){number, number, is_judged, !is_judged, result->reset_count, here});
	add_resets(growth, result);
	keep_first(&growth->first_difference, &here, here.error.differs);
	keep_first(&growth->first_diverged, &here, result->verdict == VERDICT_DIVERGED);
	keep_first(&growth->first_nan, &here, here.error.new_nan);
	keep_first(&growth->first_inf, &here, here.error.new_inf);
	keep_worse(&growth->worst, &here);
	if (is_judged)
		growth->last = here;
}

struct stretch growth_part(const struct growth *growth, size_t index, size_t parts)
{
	size_t count = growth->stretch_count;
	struct stretch part = {0};

	for (size_t i = index * count / parts; i < (index + 1) * count / parts; i++)
		join(&part, &growth->stretches[i]);
	return part;
}
