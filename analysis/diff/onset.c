/* Tells from a launch's inputs whether a difference in its results is its own. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/diff/diff_private.h"
#include "analysis/diff/recall.h"
#include "analysis/order/conduct.h"
#include "lib/base/opencl.h"

/* An error that grows this much in one launch is more than its inputs pass on. */
#define AMPLIFICATION 100
/* An argument whose error shrinks this much held something that the launch had no use for. */
#define REPLACEMENT 1000

const char *const onset_names[ONSETS] = {
	NULL,	     "born",	  "amplified", "inherited", "uploaded", "arguments",
	"unmatched", "reordered", "rerouted",  "unknown",   "variable",
};

static bool is_alias(const struct pair *pair, const struct slot *slot)
{
	for (const struct slot *earlier = pair->slots; earlier < slot; earlier++)
		if (!earlier->is_repeated && earlier->access == slot->access &&
		    earlier->sides[0].offset == slot->sides[0].offset &&
		    earlier->sides[0].size == slot->sides[0].size &&
		    earlier->sides[1].access.memory == slot->sides[1].access.memory &&
		    earlier->sides[1].offset == slot->sides[1].offset)
			return true;
	return false;
}

static bool input_may_differ(const struct pair *pair, const struct slot *slot)
{
	const struct stretch *a = &slot->sides[0], *b = &slot->sides[1];

	return !slot->is_repeated && common_size(slot->sides) &&
	       !(a->offset == b->offset && content_equal(&a->access.before, &b->access.before)) &&
	       !is_alias(pair, slot);
}

/* The host writes to some memory without a command; a launch that leaves it alone reads it. */
static void blame_host(const struct slot *slot, struct discrepancy *input)
{
	const struct stretch *first = &slot->sides[0];

	for (size_t i = 0; i < input->trail_count; i++)
		if (input->trails[i].onset == ONSET_UNKNOWN && !slot_is_changed(slot) &&
		    timeline_store(first->timeline, first->access.memory)->is_host_visible)
			input->trails[i].onset = ONSET_UPLOADED;
}

static int examine(const struct pair *pair, const struct slot *slot, struct discrepancy *input)
{
	*input = (struct discrepancy){0};
	if (pair_subject(pair, slot, &input->difference.subject) < 0 ||
	    find_discrepancy(pair->diff, slot->sides, &(struct tolerance){0}, input, pair->arena,
			     pair->err) < 0)
		return -1;
	blame_host(slot, input);
	return 0;
}

static bool is_overwritten(const struct slot *slot, const struct discrepancy *input,
			   const struct judgement *results)
{
	struct gravity before = gravity_of_comparison(&input->difference.comparison),
		       after = gravity_of(results);

	return slot_is_changed(slot) && !results->differences->unmeasured && is_slight(after) &&
	       (before.breaks_down || before.weight > REPLACEMENT * after.weight) &&
	       !is_slight(before);
}

static bool was_same(const struct slot *slot, const struct sample *sample)
{
	uint64_t values[2] = {0};

	for (int side = 0; side < 2; side++) {
		const struct stretch *stretch = &slot->sides[side];

		if (!recall_bytes(stretch->timeline, &stretch->access.before,
				  stretch->offset + sample->offset, &values[side],
				  sample->leaf->size))
			return false;
	}
	return values[0] == values[1];
}

/* Whether only other threads' parts of the memory differed, and not what now does. */
static bool is_others_business(const struct slot *slot, const struct discrepancy *input,
			       const struct judgement *results)
{
	for (size_t i = 0; i < input->trail_count; i++)
		if (input->trails[i].onset != ONSET_REORDERED)
			return false;
	for (size_t i = 0; i < results->count; i++) {
		const struct difference *result = &results->differences[i];

		if (result->subject.argument == slot->argument && result->comparison.differing)
			return was_same(slot, &result->comparison.first) &&
			       was_same(slot, &result->comparison.worst);
	}
	return false;
}

/* Returns 1 if the kernel on that side cannot look at the slot's memory, or 0, or -1. */
static int is_pure_output(const struct pair *pair, const struct slot *slot, int side)
{
	const struct command *command = &pair->commands[side];
	const struct signature *signature =
		types_signature(pair->diff->timelines[side]->types, command, pair->err);
	const struct argument *own =
		&command->arguments[side ? pair->arguments[slot->argument] : slot->argument];

	if (!signature)
		return -1;
	for (size_t i = 0; i < command->argument_count; i++)
		if (argument_is_in(&command->arguments[i], own->access) &&
		    command->arguments[i].offset == own->offset &&
		    !signature->parameters[i].never_read &&
		    pair->kernels[side]->parameters[i].access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
			return 0;
	return 1;
}

/* Returns 1, 0 or -1. A digest takes in what was left alone too, so there all memory counts. */
static int is_no_input(const struct pair *pair, const struct slot *slot,
		       const struct judgement *results)
{
	for (size_t i = 0; i < results->count; i++)
		if (results->differences[i].unmeasured)
			return 0;

	int pure = slot->argument < 0 ? 0 : is_pure_output(pair, slot, 0);
	return pure > 0 ? is_pure_output(pair, slot, 1) : pure;
}

static int by_relevance(const void *left, const void *right)
{
	const struct discrepancy *a = left, *b = right;
	int order = a->is_overwritten - b->is_overwritten;

	order = order ? order : difference_order(&a->difference, &b->difference);
	return order ? order
		     : (a->difference.subject.argument > b->difference.subject.argument ? 1 : -1);
}

static int gather_inputs(const struct pair *pair, struct diff_launch *launch)
{
	launch->inputs = NULL;
	launch->input_count = 0;
	for (size_t i = 0; i < pair->slot_count; i++) {
		struct slot *slot = &pair->slots[i];
		struct discrepancy input;

		if (!input_may_differ(pair, slot))
			continue;

		int ignored = is_no_input(pair, slot, &launch->result.judgement);
		if (ignored < 0 || (!ignored && examine(pair, slot, &input) < 0))
			return -1;
		if (ignored)
			continue;
		/* Of those with garbage, one that the launch only looks at is the more suspect. */
		if (input.unwritten_bytes &&
		    (launch->unwritten_argument < 0 || !slot_is_changed(slot)))
			launch->unwritten_argument = slot->argument;
		/* Without source, the garbage in an output is more likely overwritten than read. */
		if (input.unwritten_bytes &&
		    (!slot_is_changed(slot) || input.difference.subject.origin == FROM_SOURCE))
			slot->garbage_element_size = input.difference.subject.type->size;
		if (!discrepancy_exists(&input) ||
		    is_others_business(slot, &input, &launch->result.judgement))
			continue;
		input.is_overwritten = is_overwritten(slot, &input, &launch->result.judgement);
		*APPEND(pair->arena, launch->inputs, launch->input_count) = input;
	}
	if (launch->input_count)
		qsort(launch->inputs, launch->input_count, sizeof *launch->inputs, by_relevance);
	return 0;
}

static bool is_amplified(const struct difference *input, const struct judgement *results)
{
	const struct comparison *found = &input->comparison;
	struct gravity before = gravity_of_comparison(found), after = gravity_of(results);

	if (input->unmeasured || before.breaks_down || found->lost_nan || found->lost_inf)
		return false;
	return !is_slight(after) &&
	       (after.breaks_down || after.weight > AMPLIFICATION * before.weight);
}

static bool has_other_values(const struct changes *changes)
{
	for (size_t i = 0; i < changes->count; i++)
		if (changes->items[i].kind == CHANGE_VALUE)
			return true;
	return false;
}

static bool has_altered_input(const struct changes *changes)
{
	for (size_t i = 0; i < changes->count; i++)
		if (changes->items[i].alters_input)
			return true;
	return false;
}

/* With the same inputs and values, what else the captures show can set the results apart. */
static int look_beyond_inputs(const struct pair *pair, struct diff_launch *launch)
{
	int has_source = find_variable_source(pair, &launch->variable);

	if (has_source > 0)
		launch->onset = ONSET_VARIABLE;
	for (size_t i = pair->commands[0].argument_count; i-- > 0;)
		if (changes_argument(&pair->commands[0], i) &&
		    alias_of(&pair->commands[0], i) != i) {
			launch->aliases[0] = alias_of(&pair->commands[0], i);
			launch->aliases[1] = i;
		}
	return MIN(has_source, 0);
}

int find_onset(const struct pair *pair, struct diff_launch *launch)
{
	launch->changes = (struct changes){0};
	if (gather_inputs(pair, launch) < 0 || pair_changes(pair, &launch->changes) < 0)
		return -1;

	/* An input that seems overwritten is still the cause if nothing else differs. */
	struct discrepancy *worst = launch->inputs;
	if (launch->input_count && !launch->changes.count)
		worst->is_overwritten = false;

	bool has_input = launch->input_count && !worst->is_overwritten;
	bool is_altered = has_altered_input(&launch->changes);
	if (has_input && !is_altered &&
	    (worst->trails->onset == ONSET_REORDERED ||
	     !is_amplified(&worst->difference, &launch->result.judgement)))
		launch->onset = worst->trails->onset;
	else if (is_altered || has_other_values(&launch->changes))
		launch->onset = ONSET_ARGUMENTS;
	else
		launch->onset = has_input ? ONSET_AMPLIFIED : ONSET_BORN;
	launch->root = launch->onset == ONSET_INHERITED ? trail_root(pair->diff, worst->trails)
							: pair->steps[0];
	return launch->onset == ONSET_BORN ? look_beyond_inputs(pair, launch) : 0;
}

int inputs_differ(const struct pair *pair)
{
	for (size_t i = 0; i < pair->slot_count; i++) {
		const struct slot *slot = &pair->slots[i];
		struct discrepancy input = {0};
		int ignored = input_may_differ(pair, slot)
				      ? is_no_input(pair, slot, &(struct judgement){0})
				      : 1;

		if (ignored < 0 || (!ignored && examine(pair, slot, &input) < 0))
			return -1;
		if (discrepancy_exists(&input) || input.unwritten_bytes)
			return 1;
	}
	return 0;
}

int note_idle_uploads(const struct pair *pair)
{
	struct diff *diff = pair->diff;

	for (size_t i = 0; i < pair->slot_count; i++) {
		const struct slot *slot = &pair->slots[i];
		uint32_t store =
			timeline_store(diff->timelines[0], slot->sides[0].access.memory)->index;
		struct discrepancy input;

		if (diff->searched_stores[store] || slot_is_changed(slot) || slot->argument < 0 ||
		    !input_may_differ(pair, slot))
			continue;
		diff->searched_stores[store] = true;
		if (examine(pair, slot, &input) < 0)
			return -1;
		if (discrepancy_exists(&input) && input.trails->onset == ONSET_UPLOADED)
			notes_add(&diff->outcome.notes,
				  "the host gave %s other data in argument %" PRId64
				  ", with no effect on that launch",
				  pair->kernels[0]->name, slot->argument);
	}
	return 0;
}
