/* Sets up the explanation of a launch's upstream commands, runs it, and merges what it finds. */
#include "analysis/explain/schedule/upstream_part.h"

#include <inttypes.h>

#include "analysis/explain/observe/upstream.h"

/* Fractions of the time that is left: for finding the commands, and then for explaining them. */
#define SEARCH_SHARE 0.2
#define PART_SHARE 0.8

struct upstream_part {
	struct upstream upstream;
	/* The kernel of the launch that is fed. */
	const char *kernel;
	struct side side;
	struct compare_options compare_options;
	struct explanation explanation;
	struct upstream_part *next;
};

static uint64_t time_share(const struct explainer *explainer, double share)
{
	return (uint64_t)(share * (double)runner_time_left(explainer->runner));
}

/* An earlier kernel may have a parameter of the same name, for which the file is not meant. */
static struct compare_options without_files(const struct compare_options *given,
					    struct arena *arena)
{
	struct compare_options options = *given;
	struct rule **end = &options.rules;

	for (const struct rule *rule = given->rules; rule; rule = rule->next)
		if (rule->kind != RULE_EXPECT) {
			*end = must(arena_copy(arena, rule, sizeof *rule));
			end = &(*end)->next;
		}
	*end = NULL;
	return options;
}

static void explain_part(struct explainer *explainer, struct upstream_part *part)
{
	struct explanation *whole = explainer->explanation;
	struct explain_settings settings = explainer->settings;
	struct error err;

	part->side = (struct side){.keeps_injected = true, .timeout_ns = settings.side->timeout_ns};
	if (!whole->has_recorded_device) {
		const struct target *stand_in =
			explainer_other_target(explainer, whole->recorded, &err);

		if (stand_in)
			part->side.device =
				must(arena_printf(&whole->arena, "%zu", stand_in->index));
	}
	part->compare_options = without_files(settings.compare_options, &whole->arena);
	settings.side = &part->side;
	settings.selection = &part->upstream.unselected;
	settings.compare_options = &part->compare_options;
	settings.catalog = &explainer->catalog;
	settings.upstream = &part->upstream;
	settings.seeks_only_faults = !whole->has_recorded_device;
	settings.budget_ns = time_share(explainer, PART_SHARE);
	if (explain(explainer->reader, &settings, &part->explanation, &err) < 0)
		notes_add(&whole->gaps, "the commands that feed launch %" PRIu64 ": %s",
			  part->upstream.launch, err.text);
	if (part->explanation.explainer->runner)
		runner_stop_workers(part->explanation.explainer->runner);
}

void upstream_part_run(struct explainer *explainer, struct kernel_state *state)
{
	struct explanation *whole = explainer->explanation;

	if (state->has_upstream_part || !state->is_unlike_file ||
	    selection_is_everything(explainer->settings.selection))
		return;

	struct upstream_part *part = must(arena_alloc(&whole->arena, 1, sizeof *part));
	uint64_t deadline_ns = clock_ns() + runner_time_left(explainer->runner);
	*part = (struct upstream_part){.kernel = state->sampled->name,
				       .next = whole->upstream_parts};
	whole->upstream_parts = part;
	state->has_upstream_part = true;

	explainer_show_progress(explainer, part->kernel, "following the inputs");
	runner_set_deadline(explainer->runner, clock_ns() + time_share(explainer, SEARCH_SHARE));
	/* In a loop, the last launch has the earlier ones upstream too. */
	upstream_find(&part->upstream, explainer, state->last_unlike_file);
	part->upstream.is_far_from_file = state->is_far_from_file;
	runner_set_deadline(explainer->runner, deadline_ns);
	if (part->upstream.is_partial)
		notes_add(&whole->gaps,
			  "the commands that feed launch %" PRIu64 ", but for the nearest",
			  part->upstream.launch);
	explain_part(explainer, part);
}

/* A fault of the host's commands may concern both a selected launch and one upstream. */
static bool is_known(const struct findings *findings, const struct finding *finding)
{
	const struct order_finding *order = finding->order;

	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *known = findings->items[i];

		if (finding->failed_call && known->failed_call == finding->failed_call)
			return true;
		if (order && known->order && known->order->first.command == order->first.command &&
		    known->order->second.command == order->second.command)
			return true;
	}
	return false;
}

static void merge_part(struct explanation *whole, const struct upstream_part *part)
{
	const struct explanation *own = &part->explanation;
	struct arena *arena = &whole->arena;

	for (size_t i = 0; i < own->findings.count; i++) {
		struct finding *finding = own->findings.items[i];

		if (!cause_is_fault(finding->cause) || is_known(&whole->findings, finding))
			continue;
		finding->fed_kernel = part->kernel;
		finding->fed_launch = part->upstream.launch;
		findings_merge(&whole->findings, finding, arena);
	}
	for (size_t i = 0; i < own->fact_set_count; i++)
		*APPEND(arena, whole->fact_sets, whole->fact_set_count) = own->fact_sets[i];
	for (size_t i = 0; i < own->doubts.count; i++)
		fact_list_add(&whole->doubts, own->doubts.items[i], arena);
	for (size_t i = 0; i < own->unchecked.count; i++)
		fact_list_add(&whole->unchecked, own->unchecked.items[i], arena);
	for (size_t i = 0; i < own->gaps.count; i++)
		notes_add(&whole->gaps, "%s", own->gaps.items[i]);
	whole->is_out_of_time |= own->is_out_of_time;
	if (part->upstream.unselected_count)
		notes_add(&whole->notes,
			  "Of the launches that feed launch %" PRIu64
			  " from outside the selection, "
			  "%" PRIu64 " of %" PRIu64 " were searched for faults",
			  part->upstream.launch, own->total.examined,
			  part->upstream.unselected_count);
}

void upstream_parts_merge(struct explanation *explanation)
{
	for (const struct upstream_part *part = explanation->upstream_parts; part;
	     part = part->next)
		merge_part(explanation, part);
}

void upstream_parts_free(struct explanation *explanation)
{
	for (struct upstream_part *part = explanation->upstream_parts; part; part = part->next) {
		explanation_free(&part->explanation);
		upstream_free(&part->upstream);
	}
}
