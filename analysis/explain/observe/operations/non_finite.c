/* Counts the NaNs and infinities that a launch adds, finds their operation, and guards it. */
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/observe.h"
#include "lib/compare/typed_arg.h"

/* These let a compiler drop a test for NaN, or use a function outside its accurate range. */
#define NAN_BLIND_FLAGS "-cl-fast-relaxed-math -cl-unsafe-math-optimizations -cl-finite-math-only"

struct added_values {
	struct census census;
	/* The first argument that has any. */
	size_t argument;
};

/* An argument that cannot be read or typed counts as finite. */
static struct census count_argument(const struct launch_analysis *analysis,
				    const struct byte_source *outputs, size_t index,
				    bool skips_fourth_lanes)
{
	SCOPED_ARENA(arena);
	const struct command *command = &analysis->launch->command;
	const struct argument *argument = &command->arguments[index];
	const struct byte_source *output = &outputs[argument->access];
	const uint8_t *before = analysis->launch->inputs[argument->access].data;
	struct typed_arg typed_arg;
	struct error ignored;

	if (content_equal(&output->content, &command->accesses[argument->access].before) ||
	    typed_arg_init(analysis->explainer->settings.compare_options,
			   runner_types(analysis->runner), command, index, &typed_arg, &arena,
			   &ignored) < 0 ||
	    !type_has_floats(typed_arg.type))
		return (struct census){0};

	uint64_t size = argument_own_size(command, argument);
	uint8_t *after = must(arena_alloc(&arena, size, 1));
	if (byte_source_read(output, argument->offset, after, size, &ignored) < 0)
		return (struct census){0};
	return census_take(&(struct census_window){typed_arg.type, 0, size, after,
						   before + argument->offset,
						   typed_arg.takes_integers, skips_fourth_lanes});
}

/*
 * `outputs` may be NULL. Once other lanes are known to have such values, fourth lanes are left out,
 * so that an unused lane cannot lead the search astray.
 */
static struct added_values count_added(const struct launch_analysis *analysis,
				       const struct byte_source *outputs)
{
	const struct command *command = &analysis->launch->command;
	const struct non_finite_output_fact *known =
		known_non_finite_output(analysis->facts, analysis->pair, 0);
	bool skips_fourth_lanes = IS_YES(known) && !known->is_in_fourth_lanes;
	struct added_values added = {0};

	for (size_t i = 0; outputs && i < command->argument_count; i++) {
		if (!census_count(added.census))
			added.argument = i;
		if (command->arguments[i].memory)
			census_add(&added.census,
				   count_argument(analysis, outputs, i, skips_fourth_lanes));
	}
	return added;
}

static struct census count_for_search(const void *analysis, const struct byte_source *outputs)
{
	return count_added(analysis, outputs).census;
}

static const char *argument_name(const struct launch_analysis *analysis, const char *name,
				 size_t index)
{
	return *name ? analysis_printf(analysis, "%s", name)
		     : analysis_printf(analysis, "argument %zu", index);
}

/* What the scan of the run knows of this launch, or NULL. */
static const struct non_finite_source *source_of(const struct launch_analysis *analysis)
{
	const struct non_finite_source *source = analysis->explainer->suspected_source;
	uint64_t number = (uint64_t)analysis->launch->command.launch.number;

	return source && source->argument.launch == number ? source : NULL;
}

static void add_blow_up(const struct launch_analysis *analysis, struct non_finite_output_fact *fact)
{
	const struct blow_up *blow_up = analysis->explainer->values.blow_up;

	if (!blow_up || (int64_t)blow_up->argument.launch > analysis->launch->command.launch.number)
		return;
	fact->growing_argument =
		argument_name(analysis, blow_up->argument.name, blow_up->argument.index);
	fact->growing_kernel = analysis_printf(analysis, "%s", blow_up->argument.kernel);
	fact->growth_start = blow_up->argument.launch;
	fact->usual_peak = blow_up->usual_peak;
	fact->top_peak = blow_up->top_peak;
}

static bool differs_in_finiteness(const struct difference *difference)
{
	return difference && (difference->comparison.new_nan || difference->comparison.new_inf ||
			      difference->comparison.lost_nan || difference->comparison.lost_inf);
}

void observe_non_finite_output(const struct launch_analysis *analysis,
			       struct non_finite_output_fact *fact)
{
	const struct non_finite_source *source = source_of(analysis);

	fact->is_one_sided = differs_in_finiteness(analysis->difference);
	fact->fact.answer = ANSWER_NO;
	if (!source && !fact->is_one_sided)
		return;

	struct added_values recorded = count_added(analysis, analysis->launch->outputs);
	struct added_values other = count_added(analysis, analysis->sides[OTHER].outputs);
	fact->is_recorded = source || census_count(recorded.census) > census_count(other.census);

	struct added_values added = fact->is_recorded ? recorded : other;
	if (!census_count(added.census))
		return;
	fact->fact.answer = ANSWER_YES;
	fact->is_in_fourth_lanes = added.census.in_fourth_lanes == census_count(added.census);
	fact->nans = added.census.nans;
	fact->infinities = added.census.infinities;
	fact->argument = argument_name(
		analysis, analysis->signature->parameters[added.argument].name, added.argument);
	if (!source)
		return;
	fact->reaches_host = source->reaches_host;
	fact->is_certain = source->is_certain;
	fact->read = source->read;
	add_blow_up(analysis, fact);
}

static bool is_recorded(const struct launch_analysis *analysis)
{
	return known_non_finite_output(analysis->facts, analysis->pair, 0)->is_recorded;
}

/* The side that has the values; for a recording whose device is absent, the nearest to it. */
static const struct setup *setup_with_values(const struct launch_analysis *analysis)
{
	return is_recorded(analysis) ? &analysis->check_side.setup : &analysis->sides[OTHER].setup;
}

static void find_origins(const struct launch_analysis *analysis,
			 struct non_finite_operation_fact *fact)
{
	const struct non_finite_source *source = source_of(analysis);

	for (size_t i = 0; source && i < source->writer_count; i++) {
		const char *name = analysis->signature->parameters[i].name;
		const struct last_writer *writer = &source->writers[i];

		if (analysis->launch->command.arguments[i].memory &&
		    operation_reads_parameter(fact->code, fact->found, name))
			*APPEND(analysis->result_arena, fact->origins, fact->origin_count) =
				(struct operand_origin){
					argument_name(analysis, name, i), writer->command,
					arena_strdup(analysis->result_arena, writer->kernel),
					writer->launch};
	}
}

static void keep_operation(const struct launch_analysis *analysis,
			   struct non_finite_operation_fact *fact)
{
	struct traced_operation operation = fact->found->traced;
	bool is_reference = is_recorded(analysis) && fact->is_own_device &&
			    !analysis_has_expected_file(analysis);

	operation.sides[is_reference ? REFERENCE : OTHER].value = fact->found->result;
	fact->operation = must(arena_copy(analysis->result_arena, &operation, sizeof operation));
	fact->fact.location = operation.location;
	fact->kind = fact->found->kind;
	find_origins(analysis, fact);
}

void observe_non_finite_operation(const struct launch_analysis *analysis,
				  struct non_finite_operation_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct non_finite_output_fact *output =
		known_non_finite_output(analysis->facts, analysis->pair, 0);
	const struct setup *setup = setup_with_values(analysis);
	struct execution plain = analysis_execute(analysis, setup, NULL, &arena);
	const char *reason = NULL;

	fact->device = device_title(&setup->target->device);
	fact->is_own_device =
		!output->is_recorded ||
		explainer_recorded_target(analysis->explainer, analysis->launch->recorded);
	fact->is_reproduced = census_count(count_added(analysis, plain.outputs).census) > 0;
	fact->code = analysis_code(analysis, setup, &reason);
	if (fact->code && fact->is_reproduced) {
		struct operation_search search = find_first_operation(
			fact->code, (struct output_counter){count_for_search, analysis},
			plain.duration_ns, analysis->result_arena);

		reason = search.reason;
		fact->found = search.operation;
		if (!reason)
			fact->fact.answer = yes_or_no(fact->found);
	}
	if (reason)
		fact->fact.reason = analysis_printf(analysis, "%s", reason);
	if (fact->found)
		keep_operation(analysis, fact);
	else if (fact->code && fact->fact.answer == ANSWER_NOT_MEASURED)
		fact->fact.location = guess_first_operation(
			fact->code, (struct census){output->nans, .infinities = output->infinities},
			analysis->result_arena);
}

void observe_strict_arithmetic(const struct launch_analysis *analysis,
			       struct strict_arithmetic_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct setup *setup = setup_with_values(analysis);
	struct flags flags = analysis_flags(analysis, setup), blind = {0};

	for (size_t i = 0; i < flags.count; i++)
		if (has_word(NAN_BLIND_FLAGS, flags.items[i].text)) {
			must_succeed(flags_append(&blind, flags.items[i], &arena));
			string_set_add(&fact->flags, flags.items[i].text, analysis->result_arena);
		}
	if (!blind.count)
		return;

	struct variation strict = {.dropped_flags = must(flags_join(&blind, &arena))};
	const struct byte_source *outputs =
		analysis_execute(analysis, setup, &strict, &arena).outputs;
	if (!outputs)
		return;
	fact->fact.answer = yes_or_no(!census_count(count_added(analysis, outputs).census));
	if (IS_YES(fact))
		fact->remedy = remedy_from_variation(analysis, setup, &strict);
}

void observe_guarded_operation(const struct launch_analysis *analysis,
			       struct guarded_operation_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct non_finite_operation_fact *operation =
		known_non_finite_operation(analysis->facts, analysis->pair, 0);
	const struct setup *setup = setup_with_values(analysis);
	struct guard guard =
		guard_operation(operation->code, operation->found, analysis->result_arena);
	struct variation guarded = {.texts = guard.texts};

	fact->kind = guard.kind;
	if (!guard.texts.count)
		return;

	const struct byte_source *outputs =
		analysis_execute(analysis, setup, &guarded, &arena).outputs;
	if (!outputs)
		return;

	/* The launch may also store markers, or pass on values of its inputs. */
	fact->remaining = census_count(count_added(analysis, outputs).census);
	fact->fact.answer = yes_or_no(fact->remaining <= operation->found->unrelated_count);
	if (IS_YES(fact))
		fact->remedy = remedy_from_variation(analysis, setup, &guarded);
}
