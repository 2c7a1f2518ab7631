/*
 * Compares the inputs of a launch whose results differ, and names the origin of the difference.
 *
 * A capture shows what a kernel changed, not what it read. So every argument counts as an input
 * unless the kernel provably only writes it, or its old difference was plainly overwritten.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/diff/diff_private.h"
#include "analysis/diff/read_cache.h"
#include "analysis/order/access_kind.h"
#include "lib/driver/driver.h"

/* A launch whose error is this many times that of its inputs has not merely passed it on. */
#define AMPLIFICATION 100
/* If the error in an argument shrinks by this factor, the launch overwrote it without using it. */
#define REPLACEMENT 1000

const char *const diff_origin_names[DIFF_ORIGINS] = {
	NULL,	     "born",	  "amplified", "inherited", "uploaded", "arguments",
	"unmatched", "reordered", "rerouted",  "unknown",   "variable",
};

/* Whether an earlier argument is the very same memory, on both sides. */
static bool is_alias(const struct launch_pair *pair, const struct range_pair *ranges)
{
	for (const struct range_pair *earlier = pair->range_pairs; earlier < ranges; earlier++)
		if (!earlier->is_repeated && earlier->access == ranges->access &&
		    earlier->sides[0].offset == ranges->sides[0].offset &&
		    earlier->sides[0].size == ranges->sides[0].size &&
		    earlier->sides[1].access.memory == ranges->sides[1].access.memory &&
		    earlier->sides[1].offset == ranges->sides[1].offset)
			return true;
	return false;
}

static bool input_may_differ(const struct launch_pair *pair, const struct range_pair *ranges)
{
	const struct access_range *a = &ranges->sides[0], *b = &ranges->sides[1];

	return !ranges->is_repeated && common_size(ranges->sides) &&
	       !(a->offset == b->offset && content_equal(&a->access.before, &b->access.before)) &&
	       !is_alias(pair, ranges);
}

/*
 * If no command wrote an input that the host can write directly, and the launch only reads it, the
 * host is taken to have written it.
 */
static void attribute_to_host(const struct range_pair *ranges, struct traced_difference *input)
{
	const struct access_range *first = &ranges->sides[0];

	for (size_t i = 0; i < input->lineage_count; i++)
		if (input->lineages[i].origin == ORIGIN_UNKNOWN && !range_pair_is_changed(ranges) &&
		    timeline_object(first->timeline, first->access.memory)->is_host_visible)
			input->lineages[i].origin = ORIGIN_UPLOADED;
}

static int compare_input(const struct launch_pair *pair, const struct range_pair *ranges,
			 struct traced_difference *input)
{
	*input = (struct traced_difference){0};
	if (launch_pair_describe(pair, ranges, &input->difference.typed_arg) < 0 ||
	    compare_and_trace(pair->diff, ranges->sides, &(struct tolerance){0}, input, pair->arena,
			      pair->err) < 0)
		return -1;
	attribute_to_host(ranges, input);
	return 0;
}

static bool is_overwritten(const struct range_pair *ranges, const struct traced_difference *input,
			   const struct judgement *results)
{
	struct severity before = comparison_severity(&input->difference.comparison),
			after = judgement_severity(results);

	return range_pair_is_changed(ranges) && !results->differences->unmeasured &&
	       severity_is_slight(after) &&
	       (before.has_new_nonfinite || before.error > REPLACEMENT * after.error) &&
	       !severity_is_slight(before);
}

/* Whether the value was equal on both sides before the launch. */
static bool was_same(const struct range_pair *ranges, const struct sample *sample)
{
	uint64_t values[2] = {0};

	for (int side = 0; side < 2; side++) {
		const struct access_range *range = &ranges->sides[side];

		if (!read_cache_bytes(range->timeline, &range->access.before,
				      range->offset + sample->offset, &values[side],
				      sample->leaf->size))
			return false;
	}
	return values[0] == values[1];
}

/* Whether the input differed only in other threads' parts, and not where the results differ. */
static bool is_other_threads_part(const struct range_pair *ranges,
				  const struct traced_difference *input,
				  const struct judgement *results)
{
	for (size_t i = 0; i < input->lineage_count; i++)
		if (input->lineages[i].origin != ORIGIN_REORDERED)
			return false;
	for (size_t i = 0; i < results->count; i++) {
		const struct difference *result = &results->differences[i];

		if (result->typed_arg.argument == ranges->argument && result->comparison.differing)
			return was_same(ranges, &result->comparison.first) &&
			       was_same(ranges, &result->comparison.worst);
	}
	return false;
}

/* Whether that side's kernel cannot read the memory through any argument: 1, 0 or -1. */
static int is_pure_output(const struct launch_pair *pair, const struct range_pair *ranges, int side)
{
	const struct command *command = &pair->commands[side];
	const struct signature *signature =
		types_signature(pair->diff->timelines[side]->types, command, pair->err);
	const struct argument *own =
		&command->arguments[side ? pair->arguments[ranges->argument] : ranges->argument];

	if (!signature)
		return -1;
	for (size_t i = 0; i < command->argument_count; i++)
		if (argument_is_in_access(&command->arguments[i], own->access) &&
		    command->arguments[i].offset == own->offset &&
		    !signature->parameters[i].never_read &&
		    pair->kernels[side]->parameters[i].access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
			return 0;
	return 1;
}

/* Whether the old content cannot have affected the results: 1, 0 or -1. */
static int is_not_an_input(const struct launch_pair *pair, const struct range_pair *ranges,
			   const struct judgement *results)
{
	/* A digest also covers the bytes that the launch left alone, so the old content counts. */
	for (size_t i = 0; i < results->count; i++)
		if (results->differences[i].unmeasured)
			return 0;
	if (ranges->argument < 0)
		return 0;

	int pure = is_pure_output(pair, ranges, 0);
	return pure > 0 ? is_pure_output(pair, ranges, 1) : pure;
}

static int by_relevance(const void *left, const void *right)
{
	const struct traced_difference *a = left, *b = right;

	if (a->is_overwritten != b->is_overwritten)
		return a->is_overwritten ? 1 : -1;

	int order = difference_order(&a->difference, &b->difference);
	if (order)
		return order;
	return a->difference.typed_arg.argument > b->difference.typed_arg.argument ? 1 : -1;
}

/* Leaves `input` empty if the memory is equal, or cannot have affected the results. */
static int compare_if_input(const struct launch_pair *pair, const struct range_pair *ranges,
			    const struct judgement *results, struct traced_difference *input)
{
	*input = (struct traced_difference){0};
	if (!input_may_differ(pair, ranges))
		return 0;

	int is_ignored = is_not_an_input(pair, ranges, results);
	if (is_ignored < 0)
		return -1;
	return is_ignored ? 0 : compare_input(pair, ranges, input);
}

static int gather_inputs(const struct launch_pair *pair, struct diff_launch *launch)
{
	launch->inputs = NULL;
	launch->input_count = 0;
	for (size_t i = 0; i < pair->range_pair_count; i++) {
		struct range_pair *ranges = &pair->range_pairs[i];
		struct traced_difference input;

		if (compare_if_input(pair, ranges, &launch->result.judgement, &input) < 0)
			return -1;
		/* Uninitialised bytes are more suspect in an argument that is only read. */
		if (input.uninit_bytes &&
		    (launch->uninit_argument < 0 || !range_pair_is_changed(ranges)))
			launch->uninit_argument = ranges->argument;
		/* Without the source, those in an output were more likely overwritten than read. */
		if (input.uninit_bytes && (!range_pair_is_changed(ranges) ||
					   input.difference.typed_arg.origin == FROM_SOURCE))
			ranges->uninit_element_size = input.difference.typed_arg.type->size;
		if (!traced_difference_exists(&input) ||
		    is_other_threads_part(ranges, &input, &launch->result.judgement))
			continue;
		input.is_overwritten = is_overwritten(ranges, &input, &launch->result.judgement);
		*APPEND(pair->arena, launch->inputs, launch->input_count) = input;
	}
	if (launch->input_count)
		qsort(launch->inputs, launch->input_count, sizeof *launch->inputs, by_relevance);
	return 0;
}

static bool is_amplified(const struct difference *input, const struct judgement *results)
{
	const struct comparison *found = &input->comparison;
	struct severity before = comparison_severity(found), after = judgement_severity(results);

	if (input->unmeasured || before.has_new_nonfinite || found->lost_nan || found->lost_inf)
		return false;
	return !severity_is_slight(after) &&
	       (after.has_new_nonfinite || after.error > AMPLIFICATION * before.error);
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

/* For equal inputs: looks for a program-scope variable, and for arguments that share memory. */
static int find_hidden_inputs(const struct launch_pair *pair, struct diff_launch *launch)
{
	int has_source = find_variable_source(pair, &launch->variable);

	if (has_source < 0)
		return -1;
	if (has_source)
		launch->origin = ORIGIN_VARIABLE;
	for (size_t i = pair->commands[0].argument_count; i-- > 0;)
		if (launch_changes_argument(&pair->commands[0], i) &&
		    argument_alias(&pair->commands[0], i) != i) {
			launch->aliases[0] = argument_alias(&pair->commands[0], i);
			launch->aliases[1] = i;
		}
	return 0;
}

int find_origin(const struct launch_pair *pair, struct diff_launch *launch)
{
	launch->changes = (struct changes){0};
	if (gather_inputs(pair, launch) < 0 || launch_pair_changes(pair, &launch->changes) < 0)
		return -1;

	/* An input that seems overwritten is still the cause if nothing else differs. */
	struct traced_difference *worst = launch->inputs;
	if (launch->input_count && !launch->changes.count)
		worst->is_overwritten = false;

	bool has_input = launch->input_count && !worst->is_overwritten;
	bool is_altered = has_altered_input(&launch->changes);
	if (has_input && !is_altered &&
	    (worst->lineages->origin == ORIGIN_REORDERED ||
	     !is_amplified(&worst->difference, &launch->result.judgement)))
		launch->origin = worst->lineages->origin;
	else if (is_altered || has_other_values(&launch->changes))
		launch->origin = ORIGIN_ARGUMENTS;
	else
		launch->origin = has_input ? ORIGIN_AMPLIFIED : ORIGIN_BORN;
	launch->root = launch->origin == ORIGIN_INHERITED
			       ? lineage_root(pair->diff, worst->lineages)
			       : pair->steps[0];
	return launch->origin == ORIGIN_BORN ? find_hidden_inputs(pair, launch) : 0;
}

int inputs_differ(const struct launch_pair *pair)
{
	for (size_t i = 0; i < pair->range_pair_count; i++) {
		const struct range_pair *ranges = &pair->range_pairs[i];
		struct traced_difference input;

		if (compare_if_input(pair, ranges, &(struct judgement){0}, &input) < 0)
			return -1;
		if (traced_difference_exists(&input) || input.uninit_bytes)
			return 1;
	}
	return 0;
}

int note_uploads_without_effect(const struct launch_pair *pair)
{
	struct diff *diff = pair->diff;

	for (size_t i = 0; i < pair->range_pair_count; i++) {
		const struct range_pair *ranges = &pair->range_pairs[i];
		uint32_t object =
			timeline_object(diff->timelines[0], ranges->sides[0].access.memory)->index;
		struct traced_difference input;

		if (diff->searched_objects[object] || range_pair_is_changed(ranges) ||
		    ranges->argument < 0 || !input_may_differ(pair, ranges))
			continue;
		diff->searched_objects[object] = true;
		if (compare_input(pair, ranges, &input) < 0)
			return -1;
		if (traced_difference_exists(&input) && input.lineages->origin == ORIGIN_UPLOADED)
			notes_add(&diff->outcome.notes,
				  "the host gave %s other data in argument %" PRId64
				  ", with no effect on that launch",
				  pair->kernels[0]->name, ranges->argument);
	}
	return 0;
}
