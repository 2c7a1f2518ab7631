/* The recording itself shows unordered commands, so no experiment is needed. */
#include "analysis/explain/decide/decide.h"

void decide_missing_sync(struct decision *decision)
{
	const struct command_order_fact *order = ask_command_order(decision, 0);

	for (size_t i = 0; i < order->fault_count; i++) {
		const struct unordered_commands *fault = &order->faults[i];
		struct finding *finding =
			conclude(decision, CAUSE_MISSING_SYNC, GRADE_PROVEN, &order->fact);

		finding->item = i;
		finding->form = fault->kind;
		finding->launch = fault->launch;
		finding->kernel = fault->kernel;
		finding->launches = fault->count;
		finding->order = fault->order;
	}
	if (order->doubtful_count)
		add_doubt(decision, &order->fact);
	if (order->unchecked.count)
		add_gap(decision, &order->fact);
}
