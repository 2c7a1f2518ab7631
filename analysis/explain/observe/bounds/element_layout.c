/*
 * Tests whether the host laid an argument's elements out otherwise than the kernel reads them. For
 * each layout that the host may have meant, the data are converted to the kernel's, and the launch
 * is executed with those. A guess holds
 *
 * - if the result then matches a file of --expect, and not because data were lost; or
 * - if the data look like the host's layout, or at least the buffer is too small without it, and
 *   the launch uses just as many elements as the host's layout has.
 *
 * A buffer that is merely too short or too long has no such count, or has data that say otherwise.
 */
#include "analysis/explain/observe/bounds/guard_zones.h"
#include "analysis/explain/observe/bounds/relaid_launch.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/instrument/code.h"
#include "lib/clc/types/value.h"

/* The first or last eighth of the elements counts as near their start or end. */
#define MARGIN_PART 8

/* With `with_others`, the host is taken to have made the same mistake wherever it can have. */
static enum answer strays_with(const struct launch_analysis *analysis,
			       const struct relaid_argument *relaid, uint64_t size,
			       bool with_others)
{
	SCOPED_ARENA(arena);
	struct relaid_launch launch = relaid_launch_new(analysis, &arena);

	if (with_others && !relaid_launch_follow(&launch, relaid))
		return ANSWER_NOT_MEASURED;
	relaid_launch_set(&launch, relaid, size);
	return guard_zones_test(analysis, launch.variation, launch.arguments[relaid->index].access);
}

static bool is_integer_argument(const struct launch_analysis *analysis, uint64_t number)
{
	const struct command *command = &analysis->launch->command;

	for (size_t i = 0; i < command->argument_count; i++) {
		struct bytes value = command->arguments[i].value;

		if (argument_is_value(analysis, i) && (value.size == 4 || value.size == 8) &&
		    load_word(value.data, value.size) == number)
			return true;
	}
	return false;
}

/* A launch that works on one slice of a buffer may end at the right place by chance. */
static bool uses_start(const struct launch_analysis *analysis, const struct relaid_argument *relaid)
{
	SCOPED_ARENA(arena);
	const struct setup *setup = &analysis->check_side.setup;
	struct relaid_launch launch = relaid_launch_new(analysis, &arena);
	size_t access = launch.arguments[relaid->index].access;
	uint64_t start = (relaid->count / MARGIN_PART + 1) * relaid->guess.device->size;
	const struct byte_source *plain =
		analysis_execute(analysis, setup, &launch.variation, &arena).outputs;
	uint8_t *cleared = must(arena_copy(&arena, relaid->data.data, relaid->data.size));

	if (!plain)
		return false;
	start = MIN(start, relaid->data.size);
	if (memcmp(plain[access].data, cleared, start) != 0)
		return true;
	memset(cleared, 0, start);
	launch.inputs[access] = (struct bytes){cleared, relaid->data.size};

	const struct byte_source *changed =
		analysis_execute(analysis, setup, &launch.variation, &arena).outputs;
	for (size_t i = 0; changed && i < analysis->launch->command.access_count; i++)
		if (i != access && !content_equal(&plain[i].content, &changed[i].content))
			return true;
	return false;
}

/*
 * Whether the launch uses as many elements as the guess has. A kernel that gathers, or skips a
 * border, need not touch the last one, so it is enough to come near a count that an argument
 * states.
 */
static bool count_fits(const struct launch_analysis *analysis, const struct relaid_argument *relaid,
		       bool with_others)
{
	uint64_t count = relaid->count, element = relaid->guess.device->size;
	uint64_t margin = is_integer_argument(analysis, count) ? count / MARGIN_PART : 0;

	return count > 1 &&
	       strays_with(analysis, relaid, count * element, with_others) == ANSWER_NO &&
	       strays_with(analysis, relaid, (count - margin - 1) * element, with_others) ==
		       ANSWER_YES &&
	       (element > relaid->guess.host->size || uses_start(analysis, relaid));
}

/* Whether a buffer has room for the kernel's elements, but data only for as many of the host's. */
static bool ends_in_zeros(const struct relaid_argument *relaid)
{
	const uint8_t *bytes = relaid->data.data;
	uint64_t end = relaid->data.size, host_size = relaid->guess.host->size,
		 device_size = relaid->guess.device->size;

	if (device_size <= host_size || end % device_size || !end)
		return false;
	/* Padding with zeros is common, and almost any bits make sense as bytes or halves. */
	if (relaid->guess.host_number && relaid->guess.host_number->size < sizeof(float))
		return false;

	uint64_t last = (end / device_size - 1) * host_size;
	while (end > last && !bytes[end - 1])
		end--;
	return end > last && end <= last + host_size;
}

/* The line is that of the argument's first use. */
static void name_argument(const struct launch_analysis *analysis, size_t index,
			  struct element_layout_fact *fact)
{
	const char *name = analysis->signature->parameters[index].name;
	const struct code *code = source_check_code(analysis);

	fact->fact.answer = ANSWER_YES;
	fact->argument = *name ? analysis_printf(analysis, "argument %zu (%s)", index, name)
			       : analysis_printf(analysis, "argument %zu", index);
	fact->is_by_value = argument_is_value(analysis, index);
	for (size_t i = 0; code && i < code_syntax(code)->node_count && !fact->fact.location.line;
	     i++) {
		const struct syntax_node *node = code_syntax(code)->nodes[i];

		if (node->kind == CXCursor_DeclRefExpr &&
		    index < code_syntax(code)->kernel->parameter_count &&
		    node->declaration == code_syntax(code)->kernel->parameters[index].value)
			fact->fact.location =
				code_location(code, node->begin, analysis->result_arena);
	}
}

static void describe(const struct launch_analysis *analysis, const struct relaid_argument *relaid,
		     struct element_layout_fact *fact)
{
	const struct layout_guess *guess = &relaid->guess;
	const struct type *device = guess->device;

	name_argument(analysis, relaid->index, fact);
	fact->size = relaid->data.size;
	fact->type = analysis_printf(analysis, "%s", device->name);
	fact->device_size = device->size;
	fact->layout = guess->layout;
	fact->host_size = guess->host->size;
	fact->count = relaid->count;
	if (guess->host_number) {
		fact->device_number = guess->device_number->name;
		fact->host_number = guess->host_number->name;
	}
	for (size_t i = 0; device->kind == TYPE_STRUCT && i < device->count && !fact->member; i++) {
		fact->device_offset = device->members[i].offset;
		fact->host_offset = guess->host->members[i].offset;
		if (fact->device_offset != fact->host_offset)
			fact->member = analysis_printf(analysis, "%s", device->members[i].name);
	}
}

/* Whether the sizes and the data speak for a guess enough to be worth executions. */
static bool is_suggested(const struct launch_analysis *analysis, struct relaid_argument *relaid,
			 struct element_layout_fact *fact)
{
	const struct layout_guess *guess = &relaid->guess;
	uint64_t size = relaid->data.size;
	bool is_too_small = guess->device->size > guess->host->size;

	if (ends_in_zeros(relaid)) {
		relaid->count = size / guess->device->size;
		fact->data_agree =
			layout_fits_data(guess, relaid->data.data, relaid->count) == ANSWER_YES;
		return fact->data_agree;
	}
	if (size % guess->host->size || guess->device->size == guess->host->size ||
	    (is_too_small && fact->fact.question.variant != LAYOUT_BEYOND_BUFFERS))
		return false;

	enum answer fits = layout_fits_data(guess, relaid->data.data, relaid->count);
	fact->data_agree = fits == ANSWER_YES;
	if (fits != ANSWER_NOT_MEASURED)
		return fact->data_agree;
	/* Half or a quarter of the right size is as likely a wrong count as a wrong type. */
	return is_too_small && guess->layout != HOST_OTHER_NUMBERS &&
	       (size % guess->device->size ||
		!is_integer_argument(analysis, size / guess->device->size));
}

static enum agreement agreement_with_file(const struct launch_analysis *analysis,
					  const struct relaid_argument *relaid, bool with_others)
{
	SCOPED_ARENA(arena);
	const struct byte_source *wanted = analysis->sides[REFERENCE].outputs;
	size_t compared = analysis->difference->typed_arg.access;
	struct relaid_launch launch = relaid_launch_new(analysis, &arena);

	if (with_others && !relaid_launch_follow(&launch, relaid))
		return AGREEMENT_NONE;
	relaid_launch_set(&launch, relaid, relaid_whole_size(analysis, relaid));
	/* The file has the size and the type that the argument was recorded with. */
	launch.inputs[compared] = (struct bytes){0};
	launch.arguments[analysis->difference->typed_arg.argument] =
		analysis->launch->command.arguments[analysis->difference->typed_arg.argument];

	struct execution result = analysis_execute(analysis, &analysis->sides[OTHER].setup,
						   &launch.variation, &arena);
	if (!result.outputs)
		return AGREEMENT_NONE;

	struct byte_source *outputs = must(arena_copy(
		&arena, wanted, analysis->launch->command.access_count * sizeof *outputs));
	outputs[compared] = result.outputs[compared];
	return analysis_agreement(analysis, wanted, outputs);
}

/* A conversion that destroys values may give the file merely by hiding them from another fault. */
static bool may_match_by_loss(const struct launch_analysis *analysis,
			      const struct relaid_argument *relaid, bool with_others)
{
	SCOPED_ARENA(arena);
	uint8_t *converted = must(arena_alloc(&arena, relaid->count, relaid->guess.device->size));
	struct relaid_argument zeros = *relaid;

	zeros.data.data = must(arena_alloc(&arena, relaid->data.size, 1));
	return !layout_convert(&relaid->guess, relaid->data.data, converted, relaid->count) ||
	       agreement_with_file(analysis, &zeros, with_others) != AGREEMENT_NONE;
}

static bool matches_file(const struct launch_analysis *analysis,
			 const struct relaid_argument *relaid, struct element_layout_fact *fact)
{
	if (!analysis_has_expected_file(analysis) || !relaid->count ||
	    !difference_is_beyond_rounding(analysis->difference) ||
	    (int64_t)relaid->index == analysis->difference->typed_arg.argument)
		return false;

	enum answer fits = layout_fits_data(&relaid->guess, relaid->data.data, relaid->count);
	if (fits == ANSWER_NO)
		return false;
	fact->agreement = agreement_with_file(analysis, relaid, false);

	bool with_others = fact->agreement == AGREEMENT_NONE;
	if (with_others)
		fact->agreement = agreement_with_file(analysis, relaid, true);
	if (fact->agreement != AGREEMENT_NONE && fits != ANSWER_YES &&
	    may_match_by_loss(analysis, relaid, with_others))
		fact->agreement = AGREEMENT_NONE;
	return fact->agreement != AGREEMENT_NONE;
}

/* Some drivers accept a struct of any size. Types from the source are then withheld as doubtful. */
static bool find_wrong_size(const struct launch_analysis *analysis,
			    struct element_layout_fact *fact)
{
	const struct command *command = &analysis->launch->command;
	const struct code *code = analysis->signature->reason ? source_check_code(analysis) : NULL;

	if (!code || !code_is_fully_parsed(code) ||
	    code_syntax(code)->kernel->parameter_count != command->argument_count ||
	    analysis->check_side.setup.target !=
		    explainer_recorded_target(analysis->explainer, analysis->launch->recorded))
		return false;
	for (size_t i = 0; i < command->argument_count; i++) {
		const struct syntax_node *parameter = &code_syntax(code)->kernel->parameters[i];
		uint64_t given = command->arguments[i].value.size;

		if (!argument_is_value(analysis, i) || parameter->is_pointer || !parameter->size ||
		    parameter->size == given)
			continue;
		name_argument(analysis, i, fact);

		struct token name = peek_nonblank(syntax_scan(code_syntax(code), parameter->value,
							      code_syntax(code)->text.size));
		fact->argument = analysis_printf(analysis, "argument %zu (%.*s)", i,
						 (int)name.length, name.text);
		fact->size = fact->host_size = given;
		fact->device_size = parameter->size;
		fact->count = 1;
		return true;
	}
	return false;
}

void observe_element_layout(const struct launch_analysis *analysis,
			    struct element_layout_fact *fact)
{
	fact->fact.answer = ANSWER_NO;
	if (find_wrong_size(analysis, fact))
		return;
	for (size_t i = 0; i < analysis->launch->command.argument_count; i++) {
		struct layout_guesses guesses = argument_layout_guesses(analysis, i);

		for (size_t j = 0; j < guesses.count; j++) {
			struct relaid_argument relaid =
				relaid_argument_as(analysis, i, &guesses.items[j]);
			bool is_buffer = !argument_is_value(analysis, i);

			fact->data_agree = false;

			bool is_likely = is_buffer && is_suggested(analysis, &relaid, fact);
			if (matches_file(analysis, &relaid, fact) ||
			    (is_likely && (count_fits(analysis, &relaid, false) ||
					   count_fits(analysis, &relaid, true)))) {
				describe(analysis, &relaid, fact);
				return;
			}
		}
	}
}
