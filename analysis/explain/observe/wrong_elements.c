/* Describes which elements differ and how, which often tells a kernel's author what is amiss. */
#include <float.h>

#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "lib/clc/types/value.h"

/* A float is wrong if its error is at least this part of the largest. The rest may be rounding. */
#define WRONG_SHARE 1e-3
/* A value is far off by this part of the peak, which is five steps of an 8-bit filter weight. */
#define FAR_SHARE 0.02
/* Two factors or offsets are the same if they differ by at most this part. */
#define PATTERN_TOLERANCE 1e-3

struct error_survey {
	const struct comparison *comparison;
	const uint8_t *sides[SIDE_COUNT], *before;
	struct wrong_elements_fact *fact;
	uint64_t wrong_values, first_offset;
	bool is_refuted[ERROR_PATTERNS];
};

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
	return b ? greatest_common_divisor(b, a % b) : a;
}

static bool is_near(double a, double b)
{
	return fabs(a - b) <= PATTERN_TOLERANCE * fabs(b);
}

static bool is_wrong(const struct error_survey *survey, const struct type *leaf, double right,
		     double found)
{
	if (right == found || (isnan(right) && isnan(found)))
		return false;
	if (leaf->kind != TYPE_FLOAT || !isfinite(right) || !isfinite(found))
		return true;
	return fabs(right - found) >= WRONG_SHARE * survey->comparison->max_abs &&
	       fabs(right - found) > SEVERITY_TINY(FLT_EPSILON) * fabs(right);
}

static void count_element(struct wrong_elements_fact *fact, uint64_t index)
{
	if (fact->wrong && index == fact->last)
		return;
	if (fact->wrong)
		fact->stride = greatest_common_divisor(fact->stride, index - fact->last);
	else
		fact->first = index;
	fact->last = index;
	fact->wrong++;
}

static void visit_value(struct error_survey *survey, const struct type *leaf, uint64_t offset)
{
	double *first = survey->fact->values;
	uint64_t bits = value_load(leaf, survey->sides[OTHER] + offset);
	double right = value_number(leaf, value_load(leaf, survey->sides[REFERENCE] + offset)),
	       found = value_number(leaf, bits);

	survey->fact->values_seen++;
	if (!is_wrong(survey, leaf, right, found))
		return;
	if (fabs(right - found) >= FAR_SHARE * survey->comparison->peak)
		survey->fact->far_values++;
	if (!survey->wrong_values++) {
		first[REFERENCE] = right;
		first[OTHER] = found;
		survey->first_offset = offset;
	}
	count_element(survey->fact, offset / survey->comparison->type->size);
	survey->is_refuted[ERROR_UNCHANGED] |=
		!survey->before || bits != value_load(leaf, survey->before + offset);
	survey->is_refuted[ERROR_ZERO] |= found != 0;
	/* All factors near 1 are near each other, so the relative errors must agree too. */
	double factor = first[OTHER] / first[REFERENCE];
	survey->is_refuted[ERROR_FACTOR] |=
		!is_near(found / right, factor) || !is_near(found / right - 1, factor - 1);
	survey->is_refuted[ERROR_OFFSET] |=
		!is_near(found - right, first[OTHER] - first[REFERENCE]);
}

static void visit_run(void *context, const struct value_run *run)
{
	for (uint64_t i = 0; i < run->count; i++)
		visit_value(context, run->leaf, run->offset + i * run->leaf->size);
}

static void name_pattern(const struct error_survey *survey, struct wrong_elements_fact *fact)
{
	const double *values = fact->values;

	if (!survey->is_refuted[ERROR_UNCHANGED]) {
		fact->pattern = ERROR_UNCHANGED;
	} else if (!survey->is_refuted[ERROR_ZERO]) {
		fact->pattern = ERROR_ZERO;
	} else if (survey->wrong_values > 2 && !survey->is_refuted[ERROR_OFFSET]) {
		fact->pattern = ERROR_OFFSET;
		fact->amount = values[OTHER] - values[REFERENCE];
	} else if (survey->wrong_values > 2 && !survey->is_refuted[ERROR_FACTOR]) {
		fact->pattern = ERROR_FACTOR;
		fact->amount = values[OTHER] / values[REFERENCE];
	}
}

void observe_wrong_elements(const struct launch_analysis *analysis,
			    struct wrong_elements_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct difference *difference = analysis->difference;
	struct error ignored;

	if (!difference || difference->unmeasured || difference->text)
		return;

	const struct typed_arg *argument = &difference->typed_arg;
	const struct type *type = difference->comparison.type;
	const uint8_t *before = analysis->launch->inputs[argument->access].data;
	struct error_survey survey = {&difference->comparison, .fact = fact,
				      .before = before ? before + argument->offset : NULL};

	for (size_t i = 0; i < SIDE_COUNT; i++) {
		uint8_t *bytes = must(arena_alloc(&arena, argument->size, 1));

		if (byte_source_read(&analysis->sides[i].outputs[argument->access],
				     argument->offset, bytes, argument->size, &ignored) < 0)
			return;
		survey.sides[i] = bytes;
	}
	fact->elements = argument->size / type->size;
	type_walk(type, 0, fact->elements * type->size, visit_run, &survey);
	fact->fact.answer = yes_or_no(fact->wrong);
	if (!fact->wrong)
		return;
	fact->argument = analysis_argument_text(analysis, argument->access);
	name_pattern(&survey, fact);

	uint64_t from = argument->offset + survey.first_offset;
	fact->fact.location = oclgrind_locate_access(analysis, argument->access, REPORT_BAD_WRITE,
						     from, from + 1);
}
