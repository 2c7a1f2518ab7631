/*
 * Executes the widened kernel and measures both sides against it. The result is given only if two
 * checks pass: a control that keeps float must reproduce the kernel's own result, and one side's
 * execution in double must be valid for both sides.
 */
#include "analysis/instrument/wide/precision.h"

#include <float.h>
#include <math.h>

#include "analysis/instrument/wide/distance.h"
#include "analysis/instrument/wide/widen.h"
#include "lib/clc/types/pixel.h"
#include "lib/compare/severity.h"
#include "lib/util/util.h"

/* One distance is negligible beside another if it is at most this fraction of it. */
#define NEGLIGIBLE_FRACTION (1.0 / 16)
/* One execution may take the remaining time divided by this. */
#define SHARE_OF_TIME 3

struct measurement {
	const struct result_pair *pair;
	const struct difference *difference;
	const uint8_t *sides[SIDE_COUNT];
	const char *reason;
	/* The failure may be particular to the device that was tried. */
	bool may_work_elsewhere;
	struct arena arena;
};

static bool code_has_doubles(const struct code *code)
{
	return code && code->setup->target->device.double_fp_config;
}

static bool fail_with(struct measurement *measurement, const char *reason)
{
	measurement->reason = must(reason);
	return false;
}

static bool execute_widened(struct measurement *measurement, const struct code *code,
			    enum width width, struct execution *result)
{
	struct arena *arena = &measurement->arena;
	struct instrumented_kernel instrumented = widen(code, width, arena);

	instrumented.limit_ns = runner_time_left(code->runner) / SHARE_OF_TIME;
	*result = code_execute(code, &instrumented, arena);
	return !result->reason ||
	       fail_with(measurement, arena_printf(arena, "the rewritten kernel did not run: %s",
						   result->reason));
}

static bool is_tiny(const struct comparison *c)
{
	return !(c->new_nan || c->new_inf) && comparison_error(c) <= SEVERITY_TINY(FLT_EPSILON);
}

/* With float as the wide type, the rewriting must change nothing beyond rounding. */
static bool passes_control(struct measurement *measurement, const struct code *code)
{
	struct execution plain = code_execute_plain(code, &measurement->arena), control;

	if (plain.reason)
		return fail_with(measurement, plain.reason);
	if (!execute_widened(measurement, code, WIDTH_FLOAT, &control))
		return false;

	struct judgement judgement = runner_compare(code->runner, code->launch, plain.outputs,
						    control.outputs, &measurement->arena);
	return judgement.verdict == VERDICT_IDENTICAL ||
	       (judgement.count && is_tiny(&judgement.differences->comparison)) ||
	       fail_with(measurement, "the rewriting changes the result even when it keeps float");
}

static bool compute_wide(struct measurement *measurement, const struct code *code, enum width width,
			 struct wide_result *wide)
{
	struct execution result;

	if (!execute_widened(measurement, code, width, &result))
		return false;

	const double *shadow = code_buffer(code, &result);
	*wide = (struct wide_result){
		result_pair_bytes(measurement->pair, OTHER, result.outputs, &measurement->arena),
		shadow_of(code, shadow, measurement->difference->typed_arg.access)};
	if (!wide->bytes)
		return fail_with(measurement, "its outputs cannot be read");
	return !shadow_has_missed_store(shadow) ||
	       fail_with(measurement, "it stores floats elsewhere than in its writable arguments");
}

static bool can_widen(struct measurement *measurement, const struct code *code)
{
	measurement->reason = widen_hazard(code, &measurement->arena);
	return !measurement->reason;
}

static bool has_same_tokens(const struct syntax *a, const struct syntax *b)
{
	return scanners_have_same_tokens(scanner_of_file(a->text), scanner_of_file(b->text));
}

/* Whether an image has normalised or half channels, which each device converts in its own way. */
static bool converts_pixels(const struct code *code)
{
	SCOPED_ARENA(arena);
	const struct command *command = &code->launch->command;
	struct reader *reader = types_reader(runner_types(code->runner));
	struct memory memory;
	struct error err;

	for (size_t i = 0; i < command->argument_count; i++) {
		if (command->arguments[i].kind != ARG_IMAGE)
			continue;
		if (reader_memory(reader, command->arguments[i].memory, &memory, &err) < 0)
			return true;

		const struct type *pixel = type_of_pixel(&memory.image, &arena);
		const struct type *channel = pixel ? pixel->members->type : NULL;
		if (!channel || channel->normalized ||
		    (channel->kind == TYPE_FLOAT && channel->size < sizeof(float)))
			return true;
	}
	return false;
}

/*
 * One side's result in double is valid for both only if nothing but float rounding separates them.
 * Any other cause would remain in that result, and favour that side.
 */
static bool holds_for_both(struct measurement *measurement, const struct code *code,
			   const struct wide_result *wide, const struct precision *precision)
{
	const struct code *const *codes = measurement->pair->codes;
	size_t own_side = code == codes[REFERENCE] ? REFERENCE : OTHER;
	const struct code *second = codes[opposite_side(own_side)];
	const struct comparison *comparison = &measurement->difference->comparison;
	const struct type *leaf = comparison->first.leaf;
	const struct distance *sides = precision->sides;
	struct wide_result own;

	if (leaf->kind == TYPE_FLOAT && leaf->size == sizeof(double) &&
	    sides[own_side].max_abs < NEGLIGIBLE_FRACTION * comparison->max_abs)
		return fail_with(measurement, "what differs is computed in double already");
	if (!code_has_doubles(second))
		return !converts_pixels(code) ||
		       fail_with(measurement, "each device has its own way to convert pixels");
	if (is_tiny(comparison) && !converts_pixels(code) &&
	    has_same_tokens(&code->syntax, &second->syntax))
		return true;
	if (!can_widen(measurement, second) ||
	    !compute_wide(measurement, second, WIDTH_DOUBLE, &own))
		return false;

	double gap = wide_results_gap(measurement->difference, wide, &own);
	return gap <= NEGLIGIBLE_FRACTION * fmax(comparison->max_abs, fmin(sides[REFERENCE].max_abs,
									   sides[OTHER].max_abs)) ||
	       fail_with(measurement,
			 arena_printf(&measurement->arena,
				      "the sides differ in double too, by up to %.3g", gap));
}

static bool measure_with(struct measurement *measurement, const struct code *code, enum width width,
			 struct wide_result *wide, struct precision *precision)
{
	if (!compute_wide(measurement, code, width, wide))
		return false;
	*precision = (struct precision){.device = &code->setup->target->device,
					.has_wide_literals = width == WIDTH_DOUBLE_WITH_LITERALS};
	distances_measure(precision, measurement->difference, wide, measurement->sides);

	const struct comparison *c = &measurement->difference->comparison;
	precision->are_both_distant =
		!(c->new_nan || c->new_inf || c->lost_nan || c->lost_inf) &&
		c->max_abs < NEGLIGIBLE_FRACTION * fmin(precision->sides[REFERENCE].max_abs,
							precision->sides[OTHER].max_abs);
	return true;
}

/* A program that made the file in double probably has 0.1 where the kernel has 0.1f. */
static void try_literals(struct measurement *measurement, const struct code *code,
			 struct precision *precision)
{
	struct wide_result wide;
	struct precision other;

	if (precision->matches_reference || !widen_changes_literals(code) ||
	    !measure_with(measurement, code, WIDTH_DOUBLE_WITH_LITERALS, &wide, &other) ||
	    !other.matches_reference)
		return;
	other.is_due_to_literals = precision->nearer == OTHER;
	*precision = other;
}

static bool measure(struct measurement *measurement, const struct code *code,
		    struct precision *precision)
{
	const struct result_pair *pair = measurement->pair;
	struct wide_result wide;

	measurement->may_work_elsewhere = false;
	if (measurement->difference->comparison.first.leaf->kind == TYPE_BYTE)
		return fail_with(measurement, "the type of what differs is not known");
	if (!can_widen(measurement, code))
		return false;
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		measurement->sides[side] =
			result_pair_bytes(pair, side, pair->outputs[side], &measurement->arena);
		if (!measurement->sides[side])
			return fail_with(measurement, "the outputs cannot be read");
	}
	if (!passes_control(measurement, code) ||
	    !measure_with(measurement, code, WIDTH_DOUBLE, &wide, precision)) {
		measurement->may_work_elsewhere = true;
		return false;
	}
	if (measurement->difference->expected)
		try_literals(measurement, code, precision);
	return (measurement->difference->expected && precision->matches_reference) ||
	       holds_for_both(measurement, code, &wide, precision);
}

const struct precision *precision_measure(const struct result_pair *pair,
					  const struct code *fallback, struct arena *arena)
{
	struct measurement measurement = {pair, pair->difference,
					  .reason = "no device here has doubles",
					  .may_work_elsewhere = true};
	const struct code *codes[] = {pair->codes[REFERENCE], pair->codes[OTHER], fallback};
	struct precision precision;
	bool is_measured = false;

	if (!widen_applies(result_pair_code(pair)) || !pair->difference->comparison.first.leaf)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(codes) && measurement.may_work_elsewhere; i++)
		is_measured =
			code_has_doubles(codes[i]) && measure(&measurement, codes[i], &precision);
	if (!is_measured)
		precision =
			(struct precision){.reason = must(arena_strdup(arena, measurement.reason))};
	arena_free(&measurement.arena);
	return must(arena_copy(arena, &precision, sizeof precision));
}
