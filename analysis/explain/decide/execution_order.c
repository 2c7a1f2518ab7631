/*
 * Runs the work-items in reverse order. That reliably shows a dependence on their order, which
 * repeating shows only by luck. With atomics that is a freedom of the device; without, a race.
 */
#include "analysis/explain/decide/oclgrind_faults.h"

/* One other order is a small sample of what all orders can do. */
#define MARGIN 100

static bool can_cause_symptom(const struct decision *decision,
			      const struct device_order_fact *order,
			      const struct difference *effect)
{
	if (!has_gross_symptom(decision))
		return true;
	return !order->misses_difference &&
	       difference_error(decision->sides->fact.effect) <= MARGIN * difference_error(effect);
}

static bool are_sides_permuted(struct decision *decision)
{
	return difference_is_beyond_rounding(decision->sides->fact.effect) &&
	       IS_YES(ask_permuted_sides(decision, 0));
}

/*
 * Other ids change nothing where work-items reach a counter in the order in which they finish some
 * work, or take turns in a loop. The places of the values are then the only sign.
 */
static void conclude_from_places(struct decision *decision)
{
	struct finding *finding = conclude(decision, CAUSE_EXECUTION_ORDER, GRADE_POSSIBLE,
					   &ask_permuted_sides(decision, 0)->fact);

	finding->form = ORDER_MOVES_VALUES;
	finding->is_line_guessed = true;
}

static void conclude_atomics(struct decision *decision, const struct device_order_fact *order,
			     const struct repeatability_fact *repeats, bool is_checked)
{
	const struct difference *effect = order->fact.effect;
	enum grade grade = IS_YES(order) ? GRADE_PROVEN : GRADE_LIKELY;

	if (repeats->fact.effect &&
	    (!effect || difference_error(repeats->fact.effect) > difference_error(effect)))
		effect = repeats->fact.effect;
	/* Unless Oclgrind has checked the launch, a fault may make the result vary so much. */
	if (!is_checked && repeats->fact.effect && difference_is_beyond_rounding(effect))
		grade = GRADE_POSSIBLE;
	if (!surely_uses(ask_kernel_use(decision, 0), USES_ATOMICS))
		grade = GRADE_POSSIBLE;
	if (!can_cause_symptom(decision, order, effect))
		grade = GRADE_LATENT;
	if (grade == GRADE_LATENT && are_sides_permuted(decision)) {
		conclude_from_places(decision);
		return;
	}

	const struct atomic_line_fact *atomic = ask_atomic_line(decision, effect->typed_arg.access);
	struct finding *finding = conclude(decision, CAUSE_EXECUTION_ORDER, grade, &atomic->fact);
	finding->is_line_guessed = atomic->is_guessed && IS_YES(atomic);
	if (IS_YES(order))
		cite(decision, finding, &order->fact);
	if (IS_YES(repeats))
		cite(decision, finding, &repeats->fact);
	if (are_sides_permuted(decision))
		finding->form = ORDER_MOVES_VALUES;
	if (!finding->difference) {
		finding->difference = effect;
		finding->sides[REFERENCE] = "one order";
		finding->sides[OTHER] = "another";
	}
}

/* A result that varies anyway changes with another order too, whatever the cause. */
static void conclude_unlocated_race(struct decision *decision,
				    const struct device_order_fact *order,
				    const struct repeatability_fact *repeats)
{
	struct finding *finding =
		conclude(decision, CAUSE_DATA_RACE,
			 repeats->fact.effect ? GRADE_POSSIBLE : GRADE_LIKELY, &order->fact);

	finding->form = RACE_UNLOCATED;
	if (IS_YES(repeats))
		cite(decision, finding, &repeats->fact);
}

/* Has Oclgrind run the work-groups that the order affects. Returns whether it finds the fault. */
static bool finds_fault_there(struct decision *decision)
{
	const struct oclgrind_fact *closer = ask_oclgrind(decision, SCOPE_ORDER);

	if (IS_YES(closer))
		follow_up_races(decision, closer);
	if (reported_uninit(&closer->result) && !reported_disorder(&closer->result))
		follow_up_uninit_variables(decision, closer);
	return decision_found(decision, CAUSE(DATA_RACE) | CAUSE(UNINITIALIZED_MEMORY),
			      GRADE_LIKELY);
}

void decide_execution_order(struct decision *decision)
{
	if (!decision->sides->has_source)
		return;

	const struct oclgrind_result *sample = &ask_oclgrind_sample(decision)->result;
	bool is_checked = oclgrind_is_whole(sample) && sample->checks_races;
	bool has_atomics = may_use(ask_kernel_use(decision, 0), USES_ATOMICS);
	if (!has_atomics &&
	    (is_checked || decision_found(decision, CAUSE(DATA_RACE), GRADE_LATENT)))
		return;

	/* No order of atomics is an excuse for a crash. */
	if (has_atomics && decision->sides->crash)
		return;

	const struct repeatability_fact *repeats = ask_repeatability(decision, 0);
	const struct device_order_fact *order = ask_device_order(decision, ORDER_STRICT);
	/* A miscompiled kernel can depend on the order where its source does not. */
	if (difference_is_beyond_rounding(order->fact.effect) && !has_atomics)
		order = ask_device_order(decision, ORDER_UNOPTIMISED);

	bool is_gross = difference_is_beyond_rounding(order->fact.effect);
	if (is_gross && !oclgrind_is_whole(sample) && finds_fault_there(decision))
		return;
	if (has_atomics && (order->fact.effect || repeats->fact.effect))
		conclude_atomics(decision, order, repeats, is_checked);
	else if (has_atomics && are_sides_permuted(decision))
		conclude_from_places(decision);
	else if (is_gross)
		conclude_unlocated_race(decision, order, repeats);
}
