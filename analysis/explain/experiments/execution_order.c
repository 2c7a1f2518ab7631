/* Runs the work-items in another order, which shows for certain what repeating shows by luck. */
#include "analysis/explain/experiments/closer_look.h"
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/levers.h"
#include "analysis/explain/simulation.h"
#include "analysis/explain/source.h"

/* One other order is a small sample of what all orders can do. */
#define MARGIN 100

static bool accounts_for_difference(const struct inquiry *inquiry, const struct difference *effect)
{
	return !difference_is_large(inquiry->difference) ||
	       difference_size(inquiry->difference) <= MARGIN * difference_size(effect);
}

/* The atomic operation on the memory that differs; else any, which may hand out places in it. */
static struct place find_atomic(struct inquiry *inquiry, const struct difference *effect)
{
	size_t count = inquiry->specimen.command.access_count;

	for (size_t i = 0; i < count; i++) {
		struct place place = simulate_atomic(inquiry, (effect->subject.access + i) % count);

		if (place.line)
			return place;
	}
	/* It may be on local memory. */
	return source_find_call(inquiry, "atom", NULL);
}

static void describe(struct inquiry *inquiry, struct finding *finding,
		     const struct reordering *reordering)
{
	if (reordering->difference)
		testify_reordering(inquiry, finding, reordering);
	if (inquiry->noise)
		testify(inquiry, finding, "The result changes from run to run on one device");
}

static void blame_atomics(struct inquiry *inquiry, const struct reordering *reordering,
			  const struct difference *effect, bool is_checked)
{
	struct finding *finding =
		(accounts_for_difference(inquiry, effect) ? conclude : conclude_latent)(
			inquiry, CAUSE_EXECUTION_ORDER,
			"The result depends on the order in which work-items reach an atomic "
			"operation, and no device promises one.");

	/* Unless Oclgrind has checked the launch, a fault can be what makes a result vary that
	 * much. */
	finding->is_guess = !is_checked && inquiry->noise && difference_is_large(effect);
	describe(inquiry, finding, reordering);
	finding->place = find_atomic(inquiry, effect);
	if (!finding->difference) {
		finding->difference = effect;
		finding->sides[REFERENCE] = "one order";
		finding->sides[OTHER] = "another";
	}
	finding->remedy.text =
		effect->comparison.differing_floats && !difference_is_large(effect)
			? "Compare with a tolerance; or add up in a fixed order, or in integers."
			: "Sort the results before comparing them, or give each work-item a fixed "
			  "place.";
}

static void blame_race(struct inquiry *inquiry, const struct reordering *reordering)
{
	struct finding *finding = conclude(
		inquiry, CAUSE_DATA_RACE,
		"The result depends on the order of the work-items, though none uses an atomic "
		"operation.");

	/* A result that varies anyway changes with another order too, whatever the cause. */
	finding->is_guess = inquiry->noise;
	describe(inquiry, finding, reordering);
	finding->remedy.text =
		"Look for memory that one work-item writes and another uses, with no "
		"barrier between.";
}

/*
 * With relaxed flags, a work-item's place in a vector loop can decide how it rounds. And a
 * miscompiled kernel can depend on the order where its source does not.
 */
static struct reordering reorder_fairly(struct inquiry *inquiry, bool has_atomics)
{
	struct variation strict = {.dropped_flags = relaxing_text(inquiry, &inquiry->home.setup)};
	struct reordering reordering = reorder_at_home(inquiry, strict);

	strict.added_flags = UNOPTIMISED;
	return difference_is_large(reordering.difference) && !has_atomics
		       ? reorder_at_home(inquiry, strict)
		       : reordering;
}

void try_execution_order(struct inquiry *inquiry)
{
	const struct simulation *simulation = inquiry_simulation(inquiry);
	bool has_atomics = kernel_may_call(inquiry, "atom_") || kernel_may_call(inquiry, "atomic_");
	bool is_checked = !simulation->obstacle && simulation->checks_races &&
			  simulation_is_whole(simulation);

	if (!inquiry->texts.count || (is_checked && !has_atomics))
		return;

	struct reordering reordering = reorder_fairly(inquiry, has_atomics);
	const struct difference *effect = reordering.difference;
	if (difference_is_large(effect) && look_closer_at(inquiry, effect))
		follow_reports(inquiry);
	if (inquiry->is_settled)
		return;
	if (!effect || difference_size(inquiry->noise) > difference_size(effect))
		effect = inquiry->noise;
	if (has_atomics && effect)
		blame_atomics(inquiry, &reordering, effect, is_checked);
	else if (difference_is_large(reordering.difference))
		blame_race(inquiry, &reordering);
	else if (reordering.obstacle)
		admit_gap(inquiry, "other orders of the work-items", reordering.obstacle);
	else
		exclude(inquiry, "The order of the work-items does not matter on %s",
			reordering.device);
}
