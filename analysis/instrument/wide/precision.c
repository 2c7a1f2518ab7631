#include "analysis/instrument/wide/precision.h"

#include <float.h>
#include <math.h>

#include "analysis/instrument/wide/distance.h"
#include "analysis/instrument/wide/widen.h"
#include "lib/base/must.h"
#include "lib/clc/types/pixel.h"

/* One distance is nothing beside another if it is at most this part of it. */
#define SLIGHT (1.0 / 16)
/* In parts of the peak: what contracting or vectorising in another way does to a result. */
#define ROUNDING_LEVEL (16 * FLT_EPSILON)
/* Of the time that is left, no run may take more. */
#define SHARE_OF_TIME 3

struct experiment {
	const struct dispute *dispute;
	const struct difference *difference;
	const uint8_t *sides[2];
	const char *obstacle;
	/* The obstacle may be one of that device alone. */
	bool may_work_elsewhere;
	struct arena arena;
};

static bool code_has_doubles(const struct code *code)
{
	return code && code->setup->target->device.double_fp_config;
}

static bool decline(struct experiment *experiment, const char *obstacle)
{
	experiment->obstacle = must(obstacle);
	return false;
}

static bool run_widened(struct experiment *experiment, const struct code *code, enum width width,
			struct lab_result *result)
{
	struct arena *arena = &experiment->arena;
	struct code_trial trial = widen(code, width, arena);

	trial.limit_ns = lab_time_left(code->lab) / SHARE_OF_TIME;
	*result = code_run(code, &trial, arena);
	return !result->failure ||
	       decline(experiment, arena_printf(arena, "the rewritten kernel did not run: %s",
						result->failure));
}

static bool is_at_rounding_level(const struct comparison *c)
{
	return !(c->new_nan || c->new_inf) && comparison_weight(c) <= ROUNDING_LEVEL;
}

/* With float for the wide type, the rewriting must change nothing. */
static bool passes_control(struct experiment *experiment, const struct code *code)
{
	struct lab_result plain = code_run_plain(code, &experiment->arena), control;

	if (plain.failure)
		return decline(experiment, plain.failure);
	if (!run_widened(experiment, code, WIDTH_FLOAT, &control))
		return false;

	struct judgement judgement = lab_judge(code->lab, code->specimen, plain.outputs,
					       control.outputs, &experiment->arena);
	return judgement.verdict == VERDICT_IDENTICAL ||
	       (judgement.count && is_at_rounding_level(&judgement.differences->comparison)) ||
	       decline(experiment, "the rewriting changes the result even when it keeps float");
}

static bool compute(struct experiment *experiment, const struct code *code, enum width width,
		    struct wide_result *wide)
{
	struct lab_result result;

	if (!run_widened(experiment, code, width, &result))
		return false;

	const double *shadow = code_buffer(code, &result);
	*wide = (struct wide_result){
		dispute_bytes(experiment->dispute, 1, result.outputs, &experiment->arena),
		shadow_of(code, shadow, experiment->difference->subject.access)};
	if (!wide->bytes)
		return decline(experiment, "its outputs cannot be read");
	return !shadow_has_leaked(shadow) ||
	       decline(experiment, "it stores floats elsewhere than in its writable arguments");
}

static bool is_suited(struct experiment *experiment, const struct code *code)
{
	return !(experiment->obstacle = widen_hazard(code, &experiment->arena));
}

static bool has_same_words(const struct syntax *a, const struct syntax *b)
{
	struct scanner first = scanner_of_file(a->text), second = scanner_of_file(b->text);
	struct token x, y;

	do {
		x = scan_word(&first);
		y = scan_word(&second);
	} while (x.kind && tokens_are_equal(x, y));
	return !x.kind && !y.kind;
}

/* Each device has its own way between floats and the channels of such an image. */
static bool converts_pixels(const struct code *code)
{
	SCOPED_ARENA(arena);
	const struct command *command = &code->specimen->command;
	struct reader *reader = types_reader(lab_types(code->lab));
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
 * One side's run in double stands for both only if no more than the rounding of float is between
 * them. Anything else would still be in it, and favour that side.
 */
static bool holds_for_both(struct experiment *experiment, const struct code *code,
			   const struct wide_result *wide, const struct precision *precision)
{
	const struct code *const *codes = experiment->dispute->codes;
	const struct code *second = codes[code == codes[0]];
	const struct comparison *comparison = &experiment->difference->comparison;
	const struct type *leaf = comparison->first.leaf;
	const struct distance *sides = precision->sides;
	struct wide_result own;

	if (leaf->kind == TYPE_FLOAT && leaf->size == sizeof(double) &&
	    sides[code != codes[0]].max_abs < SLIGHT * comparison->max_abs)
		return decline(experiment, "what differs is computed in double already");
	if (!code_has_doubles(second))
		return !converts_pixels(code) ||
		       decline(experiment, "each device has its own way to convert pixels");
	if (is_at_rounding_level(comparison) && !converts_pixels(code) &&
	    has_same_words(&code->syntax, &second->syntax))
		return true;
	if (!is_suited(experiment, second) || !compute(experiment, second, WIDTH_DOUBLE, &own))
		return false;

	double gap = wide_results_gap(experiment->difference, wide, &own);
	return gap <= SLIGHT * fmax(comparison->max_abs,
				    fmin(sides[0].max_abs, sides[1].max_abs)) ||
	       decline(experiment,
		       arena_printf(&experiment->arena,
				    "the sides differ in double too, by up to %.3g", gap));
}

static bool measure_with(struct experiment *experiment, const struct code *code, enum width width,
			 struct wide_result *wide, struct precision *precision)
{
	if (!compute(experiment, code, width, wide))
		return false;
	*precision = (struct precision){.device = &code->setup->target->device,
					.has_wide_literals = width == WIDTH_DOUBLE_WITH_LITERALS};
	distances_measure(precision, experiment->difference, wide, experiment->sides);

	const struct comparison *c = &experiment->difference->comparison;
	precision->are_both_far = !(c->new_nan || c->new_inf || c->lost_nan || c->lost_inf) &&
				  c->max_abs < SLIGHT * fmin(precision->sides[0].max_abs,
							     precision->sides[1].max_abs);
	return true;
}

/* Whoever made the file in double will have written 0.1 where the kernel has 0.1f. */
static void try_literals(struct experiment *experiment, const struct code *code,
			 struct precision *precision)
{
	struct wide_result wide;
	struct precision other;

	if (precision->is_reference || !widen_changes_literals(code) ||
	    !measure_with(experiment, code, WIDTH_DOUBLE_WITH_LITERALS, &wide, &other) ||
	    !other.is_reference)
		return;
	other.is_due_to_literals = precision->nearer == 1;
	*precision = other;
}

static bool measure(struct experiment *experiment, const struct code *code,
		    struct precision *precision)
{
	const struct dispute *dispute = experiment->dispute;
	struct wide_result wide;

	experiment->may_work_elsewhere = false;
	if (experiment->difference->comparison.first.leaf->kind == TYPE_BYTE)
		return decline(experiment, "the type of what differs is not known");
	if (!is_suited(experiment, code))
		return false;
	for (size_t side = 0; side < 2; side++)
		if (!(experiment->sides[side] = dispute_bytes(dispute, side, dispute->outputs[side],
							      &experiment->arena)))
			return decline(experiment, "the outputs cannot be read");
	if (!passes_control(experiment, code) ||
	    !measure_with(experiment, code, WIDTH_DOUBLE, &wide, precision)) {
		experiment->may_work_elsewhere = true;
		return false;
	}
	if (experiment->difference->expected)
		try_literals(experiment, code, precision);
	return (experiment->difference->expected && precision->is_reference) ||
	       holds_for_both(experiment, code, &wide, precision);
}

const struct precision *precision_measure(const struct dispute *dispute,
					  const struct code *stand_in, struct arena *arena)
{
	struct experiment experiment = {dispute, dispute->difference,
					.obstacle = "no device here has doubles",
					.may_work_elsewhere = true};
	const struct code *codes[] = {dispute->codes[0], dispute->codes[1], stand_in};
	struct precision precision;
	bool is_measured = false;

	if (!widen_applies(dispute_code(dispute)) || !dispute->difference->comparison.first.leaf)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(codes) && experiment.may_work_elsewhere; i++)
		is_measured =
			code_has_doubles(codes[i]) && measure(&experiment, codes[i], &precision);
	if (!is_measured)
		precision = (struct precision){
			.obstacle = must(arena_strdup(arena, experiment.obstacle))};
	arena_free(&experiment.arena);
	return must(arena_copy(arena, &precision, sizeof precision));
}
