#include "replay/explain/trace/wide/precision.h"

#include <float.h>
#include <math.h>

#include "base/must.h"
#include "replay/explain/inquiry.h"
#include "replay/explain/trace/wide/distance.h"
#include "replay/explain/trace/wide/widen.h"

/* The sides' runs in double may differ by this part of what the sides themselves do. */
#define RESIDUE (1.0 / 16)
/* In parts of the peak: a compiler may contract or vectorise the control in another way. */
#define CONTROL_SLACK (16 * FLT_EPSILON)

struct experiment {
	const struct dispute *dispute;
	const struct subject *subject;
	const uint8_t *sides[2];
	uint64_t limit_ns;
	const char *obstacle;
	struct arena arena;
};

static bool give_up(struct experiment *experiment, const char *obstacle)
{
	experiment->obstacle = must(obstacle);
	return false;
}

static bool run_widened(struct experiment *experiment, const struct code *code, enum width width,
			struct lab_result *result)
{
	struct arena *arena = &experiment->arena;
	struct code_trial trial = widen(code, width, arena);

	trial.limit_ns = experiment->limit_ns;
	*result = code_run(code, &trial, arena);
	return !result->failure ||
	       give_up(experiment, arena_printf(arena, "the rewritten kernel did not run: %s",
						result->failure));
}

static bool are_alike(const struct code *code, const struct byte_source *a,
		      const struct byte_source *b)
{
	SCOPED_ARENA(arena);
	struct judgement judgement = lab_judge(code->lab, code->specimen, a, b, &arena);

	if (judgement.verdict != VERDICT_DIVERGED)
		return judgement.verdict <= VERDICT_CLOSE;

	const struct comparison *worst = &judgement.differences->comparison;
	return !judgement.differences->unmeasured && !worst->differing_exact &&
	       !(worst->new_nan + worst->new_inf + worst->lost_nan + worst->lost_inf) &&
	       worst->max_abs <= CONTROL_SLACK * worst->peak;
}

/* With float for the wide type, the rewriting must change nothing. */
static bool passes_control(struct experiment *experiment, const struct code *code)
{
	struct lab_result plain = code_run_plain(code, &experiment->arena), control;

	if (plain.failure)
		return give_up(experiment, plain.failure);
	if (!run_widened(experiment, code, WIDTH_FLOAT, &control))
		return false;
	experiment->limit_ns = patience_for(control.duration_ns);
	return are_alike(code, plain.outputs, control.outputs) ||
	       give_up(experiment, "the rewriting changes the result even when it keeps float");
}

static bool compute(struct experiment *experiment, const struct code *code, enum width width,
		    struct wide_result *wide)
{
	struct lab_result result;

	if (!run_widened(experiment, code, width, &result))
		return false;
	*wide = (struct wide_result){
		code, dispute_bytes(experiment->dispute, 1, result.outputs, &experiment->arena),
		code_buffer(code, &result)};
	if (!wide->bytes)
		return give_up(experiment, "its outputs cannot be read");
	return !shadow_has_leaked(wide->shadow) ||
	       give_up(experiment, "it stores floats elsewhere than in its writable arguments");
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
	} while (x.kind && x.length == y.length && memcmp(x.text, y.text, x.length) == 0);
	return !x.kind && !y.kind;
}

static bool reads_images(const struct code *code)
{
	return memmem(code->syntax.text.data, code->syntax.text.size, "read_image",
		      strlen("read_image"));
}

/*
 * One side's run in double stands for both only if no more than rounding is between them. A large
 * difference, other source or the conversion of pixels would otherwise favour that side.
 */
static bool holds_for_both(struct experiment *experiment, const struct wide_result *wide,
			   const struct code *second, const struct precision *precision)
{
	const struct difference *difference = experiment->dispute->difference;
	struct wide_result own;

	if (!second || (!difference_is_large(difference) && !reads_images(second) &&
			has_same_words(&wide->code->syntax, &second->syntax)))
		return true;
	if (!is_suited(experiment, second) || !compute(experiment, second, WIDTH_DOUBLE, &own))
		return false;

	double gap = wide_results_gap(experiment->subject, wide, &own);
	double scale = fmax(difference->comparison.max_abs,
			    fmin(precision->sides[0].max_abs, precision->sides[1].max_abs));
	return gap <= RESIDUE * scale ||
	       give_up(experiment,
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
	distances_measure(precision, experiment->subject, wide, experiment->sides);
	return true;
}

/* Whoever made the file in double will have written 0.1 where the kernel has 0.1f. */
static void try_literals(struct experiment *experiment, const struct code *code,
			 struct precision *precision)
{
	struct wide_result wide;
	struct precision other;

	if (!precision->is_reference && widen_changes_literals(code) &&
	    measure_with(experiment, code, WIDTH_DOUBLE_WITH_LITERALS, &wide, &other) &&
	    other.is_reference)
		*precision = other;
}

static bool measure(struct experiment *experiment, const struct code *code,
		    const struct code *second, struct precision *precision)
{
	const struct dispute *dispute = experiment->dispute;
	struct wide_result wide;

	for (size_t side = 0; side < 2; side++)
		if (!(experiment->sides[side] = dispute_bytes(dispute, side, dispute->outputs[side],
							      &experiment->arena)))
			return give_up(experiment, "the outputs cannot be read");
	if (!is_suited(experiment, code) || !passes_control(experiment, code) ||
	    !measure_with(experiment, code, WIDTH_DOUBLE, &wide, precision))
		return false;
	if (!dispute->difference->expected)
		return holds_for_both(experiment, &wide, second, precision);
	try_literals(experiment, code, precision);
	return true;
}

static const struct code *if_it_has_doubles(const struct code *code)
{
	return code && code->setup->target->device.double_fp_config ? code : NULL;
}

const struct precision *precision_measure(const struct dispute *dispute,
					  const struct code *stand_in, struct arena *arena)
{
	struct experiment experiment = {dispute, .subject = &dispute->difference->subject};
	const struct code *first = if_it_has_doubles(dispute->codes[0]),
			  *second = if_it_has_doubles(dispute->codes[1]);
	const struct code *code = first ? first : second ? second : stand_in;
	struct precision precision = {.obstacle = "no device here has doubles"};

	if (!widen_applies(dispute_code(dispute)))
		return NULL;
	if (code && !measure(&experiment, code, first ? second : NULL, &precision))
		precision = (struct precision){
			.obstacle = must(arena_strdup(arena, experiment.obstacle))};
	arena_free(&experiment.arena);
	return must(arena_copy(arena, &precision, sizeof precision));
}
