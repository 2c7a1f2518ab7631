/*
 * A result is first compared with the exact one, fused and unfused, within the function's bound. If
 * that fails, each remaining freedom of the compiler is tried: flushing, fusing across statements,
 * regrouping. Only a result that none of these accounts for is CONFORMANCE_OUTSIDE, since that is
 * an accusation against the compiler.
 */
#include "analysis/instrument/numeric/conformance.h"

#include "lib/clc/types/value.h"
#include "lib/util/util.h"

#define ROUND_BOTH (ROUND_FIRST | ROUND_SECOND)

struct result_check {
	const struct computation *computation;
	const struct fp_rules *rules;
	uint64_t bits;
	struct error_bound bound;
};

static bool is_real(const struct computation *computation)
{
	return computation->leaf->kind == TYPE_FLOAT;
}

static bool is_fusable(const struct computation *computation)
{
	return formula_is_fusable(&computation->formula) ||
	       math_function_is(computation->formula.function, "mad");
}

/*
 * The result's distance from `exact`, absolute or in ULP. An infinite result counts as the first
 * number that is too large for the type.
 */
static double error_of(const struct result_check *check, mpfr_srcptr exact, bool in_ulp)
{
	const struct type *leaf = check->computation->leaf;
	EXACT(error);

	exact_set(error, leaf, check->bits);
	if (!is_real(check->computation)) {
		mpfr_sub(error, error, exact, MPFR_RNDN);
		return fabs(mpfr_get_d(error, MPFR_RNDN));
	}

	double value = value_number(leaf, check->bits), nearest = exact_rounded(exact, leaf);
	int least = float_least_exponent(leaf);
	if (!isfinite(nearest) && (value == nearest || (isnan(value) && isnan(nearest))))
		return 0;
	if (isnan(value) || !mpfr_number_p(exact))
		return INFINITY;
	if (isinf(value))
		mpfr_set_si_2exp(error, value < 0 ? -1 : 1, 2 - least, MPFR_RNDN);
	mpfr_sub(error, error, exact, MPFR_RNDN);
	if (in_ulp) {
		long exponent = mpfr_zero_p(exact) ? least : MAX(mpfr_get_exp(exact) - 1, least);

		mpfr_mul_2si(error, error, float_precision(leaf) - 1 - exponent, MPFR_RNDN);
	}
	return fabs(mpfr_get_d(error, MPFR_RNDN));
}

static bool is_nearest(const struct result_check *check, mpfr_srcptr exact)
{
	const struct type *leaf = check->computation->leaf;

	return error_of(check, exact, true) == 0 ||
	       (is_real(check->computation) &&
		value_number(leaf, check->bits) == exact_rounded(exact, leaf));
}

/* Whether the result is within the bound when the operation is evaluated in this manner. */
static bool fits(const struct result_check *check, unsigned manner)
{
	const struct type *leaf = check->computation->leaf;
	struct error_bound bound = check->bound;
	EXACT(exact);

	if (exact_result(check->computation, manner, exact) != EXACT_KNOWN)
		return false;
	if (manner & FLUSH && is_denormal(leaf, mpfr_get_d(exact, MPFR_RNDA)) &&
	    value_number(leaf, check->bits) == 0)
		return true;
	return is_nearest(check, exact) ||
	       (bound.kind >= BOUND_ULP &&
		error_of(check, exact, bound.kind == BOUND_ULP) <= bound.amount);
}

static bool fits_fused_or_not(const struct result_check *check, unsigned manner)
{
	for (unsigned rounded = 0; rounded <= ROUND_BOTH; rounded++)
		if (fits(check, manner | rounded))
			return true;
	return false;
}

static struct function_call call_of(const struct computation *computation)
{
	const struct formula *formula = &computation->formula;
	struct function_call call = {formula->function, formula->approximation, computation->leaf,
				     .lanes = computation->operands->lanes, .y = 1};

	for (size_t i = 0; i < formula->operand_count; i++) {
		const struct operand *operand = &computation->operands[i];

		if (i == 0)
			call.x = value_number(operand->leaf, operand_bits(computation, i));
		if (i == 1)
			call.y = value_number(operand->leaf, operand_bits(computation, i));
		for (unsigned lane = 0; lane < operand->lanes; lane++)
			call.largest = fmax(call.largest,
					    fabs(value_number(operand->leaf, operand->bits[lane])));
	}
	return call;
}

static enum operation_class class_by_formula(const struct computation *computation,
					     const struct fp_rules *rules)
{
	const struct formula *formula = &computation->formula;

	if (is_fusable(computation))
		return OPERATION_CONTRACTION;
	if (formula->kind == FORMULA_IMAGE ||
	    (formula->function && math_function_is_loose(formula->function)))
		return OPERATION_ACCURACY;
	if (formula->kind == FORMULA_READ)
		return OPERATION_READ;
	if (formula->kind == FORMULA_WORK_ITEM)
		return OPERATION_GEOMETRY;
	return is_real(computation) && rules->is_relaxed ? OPERATION_REGROUPED : OPERATION_EXACT;
}

static const char *manner_of(const struct result_check *check, mpfr_srcptr exact)
{
	const struct computation *computation = check->computation;
	const struct term *terms = computation->formula.terms;

	if (!is_real(computation))
		return NULL;
	if (mpfr_zero_p(exact) && !value_magnitude(computation->leaf, check->bits) &&
	    !mpfr_signbit(exact) != !check->bits)
		return "a zero of the other sign";
	if (!is_fusable(computation) || !conformance_allows_difference(computation))
		return is_nearest(check, exact) ? "correctly rounded" : NULL;
	if (fits(check, ROUND_BOTH))
		return "not fused";
	if (!terms[0].product || !terms[1].product)
		return "fused";
	if (fits(check, ROUND_SECOND))
		return "fused with a*b";
	return fits(check, ROUND_FIRST) ? "fused with c*d" : "fused";
}

static bool involves_infinity(const struct result_check *check, mpfr_srcptr exact)
{
	const struct computation *computation = check->computation;
	bool involves = is_real(computation) && !isfinite(exact_rounded(exact, computation->leaf));

	for (size_t i = 0; i < computation->formula.operand_count; i++)
		involves |= !isfinite(
			value_number(computation->operands[i].leaf, operand_bits(computation, i)));
	return involves;
}

static bool involves_denormal(const struct result_check *check)
{
	const struct computation *computation = check->computation;
	bool involves = false;

	for (size_t i = 0; i < computation->formula.operand_count; i++) {
		const struct operand *operand = &computation->operands[i];

		for (unsigned lane = 0; lane < operand->lanes; lane++)
			involves |= is_denormal(operand->leaf,
						value_number(operand->leaf, operand->bits[lane]));
	}
	return involves;
}

/* For a result beyond the plain bound: looks for a freedom that accounts for it. */
static void classify_out_of_bound(const struct result_check *check, mpfr_srcptr exact,
				  struct operation_result *result, enum operation_class *class)
{
	const struct computation *computation = check->computation;
	const struct fp_rules *rules = check->rules;
	const struct type *leaf = computation->operands->leaf;
	bool is_floating = leaf->kind == TYPE_FLOAT;
	bool may_flush =
		fp_rules_allow_flushing(rules, leaf) ||
		(is_real(computation) && fp_rules_allow_flushing(rules, computation->leaf));

	if (is_floating && fits_fused_or_not(check, FLUSH)) {
		*class = OPERATION_DENORMAL;
		result->manner = "denormal flushed to zero";
		if (may_flush) {
			result->conformance = CONFORMANCE_WITHIN;
			result->bound = "flushing to zero";
		}
	} else if ((may_flush || computation->formula.approximation) && involves_denormal(check)) {
		/* A device may flush some of the operands and keep others. */
		*class = OPERATION_DENORMAL;
	} else if (fits_fused_or_not(check, USE_EARLIER_FACTORS)) {
		*class = OPERATION_CONTRACTION;
		result->manner = "fused with a product of an earlier statement";
	} else if (is_floating && involves_infinity(check, exact)) {
		/* OpenCL's results for infinities and NaN are not always those of MPFR. */
		if (rules->is_finite_only)
			*class = OPERATION_UNDEFINED;
	} else if (is_floating && rules->is_relaxed) {
		if (*class == OPERATION_CONTRACTION)
			*class = OPERATION_REGROUPED;
		result->bound = "any error, since operations may be regrouped";
	} else if (check->bound.kind && !(is_fusable(computation) && rules->allows_mad) &&
		   !(is_floating && (leaf->size == 2 || rules->is_embedded) &&
		     check->bound.kind == BOUND_CORRECT_ROUNDING)) {
		/* Halves may be kept as floats, and an embedded device may round towards zero. */
		result->conformance = CONFORMANCE_OUTSIDE;
	}
}

struct operation_result conformance_check(const struct computation *computation, uint64_t bits,
					  const struct fp_rules *rules, enum operation_class *class,
					  struct arena *arena)
{
	struct result_check check = {computation, rules, bits, {BOUND_CORRECT_ROUNDING, 0}};
	struct operation_result result = {.value = {computation->leaf, bits}};
	EXACT(exact);
	enum exactness exactness = exact_result(computation, 0, exact);

	*class = exactness == EXACT_UNDEFINED ? OPERATION_UNDEFINED
					      : class_by_formula(computation, rules);
	if (exactness != EXACT_KNOWN)
		return result;
	if (computation->formula.function) {
		struct function_call call = call_of(computation);

		check.bound = error_bound_for(&call, rules);
	}
	result.error_ulp = error_of(&check, exact, true);
	if (!is_real(computation))
		result.bound = "the exact result";
	else if (is_fusable(computation) && check.bound.kind)
		result.bound = "fusing or not";
	else
		result.bound = error_bound_text(check.bound, arena);
	if (fits_fused_or_not(&check, 0)) {
		result.manner = manner_of(&check, exact);
		result.conformance = CONFORMANCE_WITHIN;
	} else {
		classify_out_of_bound(&check, exact, &result, class);
	}
	if (!check.bound.kind)
		result.conformance = CONFORMANCE_WITHIN;
	return result;
}

const char *conformance_exact_text(const struct computation *computation, struct arena *arena)
{
	const struct type *leaf = computation->leaf;
	char text[64];
	EXACT(exact);

	if (exact_result(computation, 0, exact) != EXACT_KNOWN)
		return NULL;
	if (!is_real(computation) && mpfr_zero_p(exact))
		return "0";
	/* Four more digits than are needed to tell the type's numbers apart. */
	mpfr_snprintf(text, sizeof text, "%.*Rg",
		      is_real(computation) ? float_precision(leaf) * 3 / 10 + 6 : 20, exact);
	return must(arena_strdup(arena, text));
}

bool conformance_allows_difference(const struct computation *computation)
{
	EXACT(exact);

	if (!is_fusable(computation))
		return class_by_formula(computation, &(struct fp_rules){0}) == OPERATION_ACCURACY ||
		       exact_result(computation, 0, exact) == EXACT_UNDEFINED;
	if (exact_result(computation, ROUND_BOTH, exact) != EXACT_KNOWN)
		return true;

	double unfused = exact_rounded(exact, computation->leaf);
	for (unsigned manner = 0; manner < ROUND_BOTH; manner++) {
		exact_result(computation, manner, exact);
		if (exact_rounded(exact, computation->leaf) != unfused)
			return true;
	}
	return false;
}
