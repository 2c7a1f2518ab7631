/* Lists the selected commands that use the same memory unordered, as analysis/order finds them. */
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/upstream.h"

static bool is_selected(const struct selection *selection,
			const struct order_participant *participant)
{
	return participant->kernel &&
	       selection_has_launch(selection, (uint64_t)participant->launch) &&
	       selection_has_kernel(selection, participant->kernel);
}

static bool is_wanted(const struct explain_settings *settings, const struct order_finding *order)
{
	if (settings->upstream)
		return MAP_FIND(&settings->upstream->commands, order->first.command) ||
		       MAP_FIND(&settings->upstream->commands, order->second.command);
	return selection_is_everything(settings->selection) ||
	       is_selected(settings->selection, &order->first) ||
	       is_selected(settings->selection, &order->second);
}

static struct unordered_commands describe(const struct order_finding *order)
{
	const struct order_participant *launch =
		order->second.kernel ? &order->second : &order->first;

	return (struct unordered_commands){order->kind, launch->kernel ? launch->launch : -1,
					   launch->kernel, order->count, order};
}

void observe_command_order(struct explainer *explainer, struct command_order_fact *fact)
{
	struct arena *arena = &explainer->explanation->arena;
	struct order_report *report = &explainer->order;
	struct error err;

	if (order_check(explainer->reader, ORDER_EVERYTHING, report, &err) < 0) {
		runner_fail(explainer->runner, &err);
		return;
	}
	for (size_t i = 0; i < report->gaps.count; i++)
		string_set_add(&fact->unchecked, report->gaps.items[i], arena);
	for (size_t i = 0; i < report->certain; i++) {
		const struct order_finding *order = &report->findings[i];

		if (is_wanted(&explainer->settings, order))
			*APPEND(arena, fact->faults, fact->fault_count) = describe(order);
	}
	fact->doubtful_count = report->count - report->certain;
	fact->fact.answer = yes_or_no(fact->fault_count);
}
