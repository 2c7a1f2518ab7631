/* One pass over the values of the differing argument, which sums up each side's errors. */
#include "analysis/instrument/wide/distance.h"

#include "lib/clc/types/value.h"

/* A side is called nearer if its rms error is below this fraction of the other's. */
#define CLEARLY_NEARER 0.9
/*
 * The reference matches the result in double if its error is at most this fraction of the other
 * side's. That leaves ample room for the rounding of double itself.
 */
#define NEGLIGIBLE 0x1p-16

struct walk {
	const struct difference *difference;
	void (*visit)(struct walk *walk, const struct type *leaf, uint64_t offset);
	const struct wide_result *wides[2];

	const uint8_t *const *sides;
	struct precision *precision;
	long double squares[SIDE_COUNT];
	double gap;
};

static void visit_run(void *context, const struct value_run *run)
{
	struct walk *walk = context;

	if (run->leaf->kind == TYPE_BYTE || run->leaf->kind == TYPE_POINTER)
		return;
	for (uint64_t i = 0, at = run->offset;
	     i < run->count && at + run->leaf->size <= walk->difference->typed_arg.size;
	     i++, at += run->leaf->size)
		walk->visit(walk, run->leaf, at);
}

static void walk_values(struct walk *walk)
{
	type_walk(walk->difference->comparison.type, 0, walk->difference->typed_arg.size, visit_run,
		  walk);
}

static double number_at(const struct type *leaf, const uint8_t *at)
{
	return value_number(leaf, value_load(leaf, at));
}

/* The double in the shadow if it is valid there; otherwise the value that was stored. */
static double wide_number(const struct difference *difference, const struct wide_result *wide,
			  const struct type *leaf, uint64_t offset)
{
	double stored = number_at(leaf, wide->bytes + offset);

	if (!wide->shadow || leaf->kind != TYPE_FLOAT || leaf->size != sizeof(float))
		return stored;

	double number = wide->shadow[(difference->typed_arg.offset + offset) / sizeof(float)];
	return (float)number == stored ? number : stored;
}

static bool are_equal(double a, double b)
{
	return a == b || (isnan(a) && isnan(b));
}

static double error_of(double value, double rounded, double wide)
{
	if (isfinite(value) && isfinite(rounded))
		return fabs(value - wide);
	return are_equal(value, rounded) ? 0 : INFINITY;
}

static void measure_value(struct walk *walk, const struct type *leaf, uint64_t offset)
{
	struct precision *precision = walk->precision;
	double rounded = number_at(leaf, walk->wides[0]->bytes + offset);
	double wide = wide_number(walk->difference, walk->wides[0], leaf, offset),
	       errors[SIDE_COUNT];
	bool is_off[SIDE_COUNT];

	precision->values++;
	if (isfinite(rounded))
		precision->peak = fmax(precision->peak, fabs(wide));
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		struct distance *distance = &precision->sides[side];
		double value = number_at(leaf, walk->sides[side] + offset);
		double error = error_of(value, rounded, wide);

		errors[side] = error;
		is_off[side] = !are_equal(value, rounded);
		if (is_off[side])
			distance->off++;
		if (isinf(error)) {
			distance->not_finite++;
			continue;
		}
		walk->squares[side] += (long double)error * error;
		if (error > distance->max_abs) {
			distance->max_abs = error;
			distance->worst = offset / walk->difference->comparison.type->size;
		}
	}
	if (errors[REFERENCE] != errors[OTHER])
		precision->sides[errors[OTHER] < errors[REFERENCE] ? OTHER : REFERENCE].nearer++;
	if (is_off[REFERENCE] &&
	    !(errors[REFERENCE] <= NEGLIGIBLE * errors[OTHER] && isfinite(errors[OTHER])))
		precision->matches_reference = false;
}

/*
 * The largest values dominate the rms error, so the count of nearer values must agree with it.
 * Between two nearly perfect results, the rms error is mostly that of the final rounding, which
 * neither can avoid; the count of values that are off then decides.
 */
static bool is_clearly_nearer(const struct distance *side, const struct distance *other)
{
	if (side->nearer <= other->nearer || side->not_finite > other->not_finite)
		return false;
	return side->not_finite < other->not_finite || side->rms < CLEARLY_NEARER * other->rms ||
	       (side->rms <= other->rms && 2 * side->off <= other->off);
}

void distances_measure(struct precision *precision, const struct difference *difference,
		       const struct wide_result *wide, const uint8_t *const sides[SIDE_COUNT])
{
	struct walk walk = {difference, measure_value, {wide}, sides, .precision = precision};
	struct distance *distances = precision->sides;

	precision->matches_reference = true;
	walk_values(&walk);
	for (size_t side = 0; side < SIDE_COUNT; side++)
		distances[side].rms = (double)sqrtl(walk.squares[side] / MAX(precision->values, 1));
	precision->nearer = -1;
	if (is_clearly_nearer(&distances[REFERENCE], &distances[OTHER]))
		precision->nearer = REFERENCE;
	else if (is_clearly_nearer(&distances[OTHER], &distances[REFERENCE]))
		precision->nearer = OTHER;
}

static void compare_value(struct walk *walk, const struct type *leaf, uint64_t offset)
{
	double a = wide_number(walk->difference, walk->wides[0], leaf, offset),
	       b = wide_number(walk->difference, walk->wides[1], leaf, offset);

	walk->gap = fmax(walk->gap, error_of(a, b, b));
}

double wide_results_gap(const struct difference *difference, const struct wide_result *a,
			const struct wide_result *b)
{
	struct walk walk = {difference, compare_value, .wides = {a, b}};

	walk_values(&walk);
	return walk.gap;
}
