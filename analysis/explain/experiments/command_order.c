/*
 * Reports commands that use the same memory with nothing to order them, as analysis/order finds
 * them.
 */
#include "analysis/explain/experiments/experiments.h"

static const struct {
	const char *summary, *remedy;
} texts[] = {
	[ORDER_RACE] =
		{"Two commands use the same memory, and nothing makes one wait for the other.",
		 "Give the second command the first one's event to wait for, or finish the "
		 "first one's queue before it."},
	[ORDER_STILL_MAPPED] = {"A kernel was launched on memory that the host still had mapped.",
				"Unmap the memory before the launch."},
	[ORDER_SOURCE_CHANGED] =
		{"The host changed data that a non-blocking write had yet to send.",
		 "Make the write blocking, or wait for its event first."},
	[ORDER_NEVER_AWAITED] = {"The host never waited for a non-blocking read.",
				 "Make the read blocking, or wait for its event."},
};

static bool is_selected(const struct selection *selection,
			const struct order_participant *participant)
{
	return participant->kernel &&
	       selection_has_launch(selection, (uint64_t)participant->launch) &&
	       selection_has_kernel(selection, participant->kernel);
}

static void add_order_finding(struct explainer *explainer, const struct order_finding *order)
{
	struct arena *arena = &explainer->explanation->arena;
	const struct order_participant *launch =
		order->second.kernel ? &order->second : &order->first;
	struct finding finding = {
		CAUSE_MISSING_SYNC,
		launch->kernel ? launch->launch : -1,
		launch->kernel,
		texts[order->kind].summary,
		.remedy.text = texts[order->kind].remedy,
		.order = order,
		.launches = order->count,
	};

	string_set_add(
		&finding.evidence,
		"This follows from the recorded queues, events and waits, whatever the timing",
		arena);
	findings_merge(&explainer->explanation->findings,
		       must(arena_copy(arena, &finding, sizeof finding)), arena);
}

void try_command_order(struct explainer *explainer)
{
	struct explanation *explanation = explainer->explanation;
	const struct selection *selection = explainer->settings.selection;
	struct order_report *report = &explainer->order;
	struct error err;

	explainer_show_progress(explainer, NULL, "checking the order of commands");
	if (order_check(explainer->reader, ORDER_EVERYTHING, report, &err) < 0) {
		runner_fail(explainer->runner, &err);
		return;
	}
	for (size_t i = 0; i < report->gaps.count; i++)
		notes_add(&explanation->gaps, "the order of commands: %s", report->gaps.items[i]);
	for (size_t i = 0; i < report->certain; i++) {
		const struct order_finding *order = &report->findings[i];

		if (selection_is_everything(selection) || is_selected(selection, &order->first) ||
		    is_selected(selection, &order->second))
			add_order_finding(explainer, order);
	}
	if (report->count > report->certain)
		notes_add(&explanation->notes, "some commands may be unordered, or may be in "
					       "order; 'cldiverge show' lists them");
}
