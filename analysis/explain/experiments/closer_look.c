#include "analysis/explain/experiments/closer_look.h"

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/simulation.h"

static bool shows_in(struct inquiry *inquiry, struct symptom symptom, const uint64_t from[3],
		     const uint64_t counts[3])
{
	SCOPED_ARENA(arena);
	/* Work-groups that wait for absent ones never end. */
	struct variation window = {.limit_ns = lab_time_left(inquiry->lab) / 8};

	schedule_window(&window, &inquiry->simulation->whole, from, counts, &arena);
	return symptom.shows(inquiry, symptom.context, window);
}

/* By halving. Returns false if the group that is left does not show the symptom by itself. */
static bool find_group(struct inquiry *inquiry, struct symptom symptom, bool wants_last,
		       uint64_t from[3])
{
	uint64_t counts[3];

	for (size_t d = 0; d < COUNT_OF(counts); d++)
		counts[d] = range_groups_along(&inquiry->simulation->whole, d);
	if (!shows_in(inquiry, symptom, from, counts))
		return false;
	for (size_t d = COUNT_OF(counts); d--;)
		while (counts[d] > 1) {
			uint64_t lower = counts[d] / 2, upper = counts[d] - lower, start = from[d];

			from[d] = wants_last ? start + lower : start;
			counts[d] = wants_last ? upper : lower;
			if (shows_in(inquiry, symptom, from, counts))
				continue;
			from[d] = wants_last ? start : start + lower;
			counts[d] = wants_last ? lower : upper;
		}
	return shows_in(inquiry, symptom, from, counts);
}

bool look_closer(struct inquiry *inquiry, struct symptom symptom)
{
	const struct simulation *sample = inquiry_simulation(inquiry);
	struct focus *focus = must(arena_alloc(&inquiry->scratch, 1, sizeof *focus));

	if (sample->obstacle || simulation_is_whole(sample) ||
	    !find_group(inquiry, symptom, false, focus->first))
		return false;
	if (!find_group(inquiry, symptom, true, focus->last))
		memcpy(focus->last, focus->first, sizeof focus->last);

	struct simulation closer = simulate_around(inquiry, focus);
	if (closer.reports.count)
		inquiry->simulation = must(arena_copy(&inquiry->scratch, &closer, sizeof closer));
	else if (!closer.obstacle)
		exclude(inquiry, "Oclgrind finds no fault in the work-groups where it shows");
	return closer.reports.count;
}

struct effect {
	const struct setup *setup;
	/* NULL for a crash. */
	const struct difference *difference;
};

static bool has_effect(struct inquiry *inquiry, const void *context, struct variation window)
{
	SCOPED_ARENA(arena);
	const struct effect *effect = context;
	struct lab_result result = inquiry_run(inquiry, effect->setup, &window, &arena);

	if (!effect->difference || !result.outputs)
		return !effect->difference && result.kind == OUTCOME_CRASHED;

	const struct subject *subject = &effect->difference->subject;
	const struct sample *worst = &effect->difference->comparison.worst;
	const uint8_t *before = inquiry->specimen.inputs[subject->access].data,
		      *after = result.outputs[subject->access].data;
	uint64_t at = subject->offset + worst->offset;
	return memcmp(before + at, after + at, worst->leaf->size) != 0;
}

static bool look_closer_on(struct inquiry *inquiry, const struct setup *setup,
			   const struct difference *difference)
{
	return look_closer(inquiry,
			   (struct symptom){has_effect, &(struct effect){setup, difference}});
}

bool look_closer_at(struct inquiry *inquiry, const struct difference *difference)
{
	if (!difference || difference->unmeasured || !difference->comparison.worst.leaf)
		return false;

	/* One side may store what is there already. */
	size_t known = inquiry->excluded.count;
	return look_closer_on(inquiry, &inquiry->home.setup, difference) ||
	       (inquiry->excluded.count == known &&
		look_closer_on(inquiry, &inquiry->parties[OTHER].setup, difference));
}

void try_closer_look(struct inquiry *inquiry)
{
	const struct party *other = &inquiry->parties[OTHER];
	const struct difference *difference =
		difference_is_large(inquiry->difference) ? inquiry->difference : inquiry->noise;

	if (other->outputs ? look_closer_at(inquiry, difference)
			   : look_closer_on(inquiry, &other->setup, NULL))
		follow_reports(inquiry);
}

void follow_reports(struct inquiry *inquiry)
{
	try_image_writes(inquiry);
	try_bounds(inquiry);
	try_races(inquiry);
	if (!inquiry->is_settled)
		try_unset_variables(inquiry);
}
