/* Evaluates each kind of formula exactly, and recognises operands that leave a result undefined. */
#include "analysis/instrument/numeric/exact.h"

#include "analysis/instrument/numeric/error_bounds.h"
#include "lib/clc/types/value.h"

bool is_denormal(const struct type *leaf, double number)
{
	return leaf->kind == TYPE_FLOAT && number != 0 &&
	       fabs(number) < ldexp(1, float_least_exponent(leaf));
}

void exact_set(mpfr_ptr number, const struct type *leaf, uint64_t bits)
{
	if (leaf->kind == TYPE_FLOAT)
		mpfr_set_d(number, value_number(leaf, bits), MPFR_RNDN);
	else if (leaf->kind == TYPE_SIGNED)
		mpfr_set_sj(number, value_signed(leaf, bits), MPFR_RNDN);
	else
		mpfr_set_uj(number, bits, MPFR_RNDN);
}

double exact_rounded(mpfr_srcptr number, const struct type *leaf)
{
	uint64_t bits;

	if (leaf->size == 4)
		return mpfr_get_flt(number, MPFR_RNDN);
	value_from_number(leaf, mpfr_get_d(number, MPFR_RNDN), &bits);
	return value_number(leaf, bits);
}

static void flush_denormal(mpfr_ptr number, const struct type *leaf, unsigned manner)
{
	if (manner & FLUSH && is_denormal(leaf, mpfr_get_d(number, MPFR_RNDA)))
		mpfr_mul_ui(number, number, 0, MPFR_RNDN);
}

static void load_lane(mpfr_ptr number, const struct operand *operand, unsigned lane,
		      unsigned manner)
{
	exact_set(number, operand->leaf, operand->bits[operand->lanes > 1 ? lane : 0]);
	flush_denormal(number, operand->leaf, manner);
}

static void load_operand(mpfr_ptr number, const struct computation *computation, size_t index,
			 unsigned manner)
{
	load_lane(number, &computation->operands[index], computation->lane, manner);
}

static void exact_sum(const struct computation *computation, unsigned manner, mpfr_ptr result)
{
	const struct formula *formula = &computation->formula;
	EXACT(term);
	EXACT(factor);

	mpfr_set_zero(result, -1);
	for (size_t i = 0, next = 0; i < COUNT_OF(formula->terms); i++) {
		load_operand(term, computation, next++, manner);
		if (formula->terms[i].product || (formula->function && i == 0)) {
			load_operand(factor, computation, next++, manner);
			mpfr_mul(term, term, factor, MPFR_RNDN);
		} else if (manner & USE_EARLIER_FACTORS && computation->has_earlier_factors[i]) {
			mpfr_set_d(term, computation->earlier_factors[i][0], MPFR_RNDN);
			mpfr_mul_d(term, term, computation->earlier_factors[i][1], MPFR_RNDN);
		}
		if (manner & (i ? ROUND_SECOND : ROUND_FIRST)) {
			mpfr_set_d(term, exact_rounded(term, computation->leaf), MPFR_RNDN);
			flush_denormal(term, computation->leaf, manner);
		}
		if (formula->terms[i].is_negated)
			mpfr_sub(result, result, term, MPFR_RNDN);
		else
			mpfr_add(result, result, term, MPFR_RNDN);
	}
}

static void exact_cross_product(const struct computation *computation, unsigned manner,
				mpfr_ptr result)
{
	unsigned next = (computation->lane + 1) % 3, last = (computation->lane + 2) % 3;
	EXACT(a);
	EXACT(b);

	load_lane(a, &computation->operands[0], last, manner);
	load_lane(b, &computation->operands[1], next, manner);
	mpfr_mul(result, a, b, MPFR_RNDN);
	load_lane(a, &computation->operands[0], next, manner);
	load_lane(b, &computation->operands[1], last, manner);
	mpfr_fms(result, a, b, result, MPFR_RNDN);
	if (computation->lane == 3)
		mpfr_set_zero(result, 1);
}

/* dot(), length(), distance() and normalize(), which all begin with a sum of products. */
static void exact_geometric(const struct computation *computation, unsigned manner, mpfr_ptr result)
{
	enum geometry geometry = computation->formula.function->geometry;
	const struct operand *first = computation->operands;
	const struct operand *last = &first[computation->formula.operand_count - 1];
	EXACT(a);
	EXACT(b);

	mpfr_set_zero(result, 1);
	for (unsigned lane = 0; lane < first->lanes; lane++) {
		load_lane(a, first, lane, manner);
		load_lane(b, last, lane, manner);
		if (geometry == GEOMETRY_DISTANCE)
			mpfr_sub(a, a, b, MPFR_RNDN);
		mpfr_fma(result, a, geometry == GEOMETRY_DISTANCE ? a : b, result, MPFR_RNDN);
	}
	if (geometry != GEOMETRY_DOT)
		mpfr_sqrt(result, result, MPFR_RNDN);
	if (geometry == GEOMETRY_NORMALIZE && !mpfr_zero_p(result)) {
		load_operand(a, computation, 0, manner);
		mpfr_div(result, a, result, MPFR_RNDN);
	}
}

static size_t arity_of(const struct math_function *function)
{
	if (function->ternary)
		return 3;
	return function->binary ? 2 : 1;
}

static enum exactness exact_function(const struct computation *computation, unsigned manner,
				     mpfr_ptr result)
{
	const struct math_function *function = computation->formula.function;
	size_t arity = arity_of(function);
	EXACT(x);
	EXACT(y);
	EXACT(z);
	mpfr_ptr operands[] = {x, y, z};

	if (computation->formula.operand_count < arity)
		return EXACT_UNKNOWN;
	for (size_t i = 0; i < arity; i++) {
		load_operand(operands[i], computation, i, manner);
		if (function->needs_finite && !mpfr_number_p(operands[i]))
			return EXACT_UNDEFINED;
	}
	if (math_function_is(function, "mad"))
		exact_sum(computation, manner, result);
	else if (function->geometry == GEOMETRY_CROSS)
		exact_cross_product(computation, manner, result);
	else if (function->geometry)
		exact_geometric(computation, manner, result);
	else if (function->ternary)
		function->ternary(result, x, y, z, MPFR_RNDN);
	else if (function->binary)
		function->binary(result, x, y, MPFR_RNDN);
	else
		function->unary(result, x, MPFR_RNDN);

	bool is_out_of_domain = function->needs_finite || math_function_is(function, "powr");
	return is_out_of_domain && mpfr_nan_p(result) ? EXACT_UNDEFINED : EXACT_KNOWN;
}

/*
 * Returns whether a whole number is in an integer type's range. If not, NaN becomes 0, and with
 * `saturates` any other number is clamped.
 */
static bool fit_to_type(mpfr_ptr number, const struct type *leaf, bool saturates)
{
	bool is_signed = leaf->kind == TYPE_SIGNED;
	EXACT(limit);

	exact_set(limit, leaf, is_signed ? value_sign_bit(leaf) : 0);
	if (mpfr_greaterequal_p(number, limit)) {
		exact_set(limit, leaf, is_signed ? value_mask(leaf) >> 1 : value_mask(leaf));
		if (mpfr_lessequal_p(number, limit))
			return true;
	}
	if (mpfr_nan_p(number))
		mpfr_set_zero(number, 1);
	else if (saturates)
		mpfr_set(number, limit, MPFR_RNDN);
	return false;
}

static mpfr_rnd_t conversion_rounding(struct token name)
{
	if (token_contains(name, "_rte"))
		return MPFR_RNDN;
	if (token_contains(name, "_rtp"))
		return MPFR_RNDU;
	return token_contains(name, "_rtn") ? MPFR_RNDD : MPFR_RNDZ;
}

static enum exactness exact_conversion(const struct computation *computation, unsigned manner,
				       mpfr_ptr result)
{
	struct token name = computation->formula.name;
	bool saturates = token_contains(name, "_sat");

	load_operand(result, computation, 0, manner);
	mpfr_rint(result, result, conversion_rounding(name));
	return fit_to_type(result, computation->leaf, saturates) || saturates ? EXACT_KNOWN
									      : EXACT_UNDEFINED;
}

static void exact_comparison(const struct computation *computation, unsigned manner,
			     mpfr_ptr result)
{
	struct token word = computation->formula.name;
	EXACT(x);
	EXACT(y);

	load_operand(x, computation, 0, manner);
	load_operand(y, computation, 1, manner);

	bool holds = (token_is_among(word, "< <=") && mpfr_less_p(x, y)) ||
		     (token_is_among(word, "> >=") && mpfr_greater_p(x, y)) ||
		     (token_is_among(word, "== <= >=") && mpfr_equal_p(x, y)) ||
		     (token_is(word, "!=") && !mpfr_equal_p(x, y));
	long truth = computation->lanes > 1 ? -1 : 1;
	mpfr_set_si(result, holds ? truth : 0, MPFR_RNDN);
}

/* An operand as 64 bits, with its sign extended. */
static uint64_t sign_extended(const struct computation *computation, size_t index)
{
	const struct type *leaf = computation->operands[index].leaf;
	uint64_t bits = operand_bits(computation, index);

	return leaf->kind == TYPE_SIGNED ? (uint64_t)value_signed(leaf, bits) : bits;
}

/* The result modulo 2^64, for any operator but a division. */
static uint64_t wrapped(const struct computation *computation, struct token word)
{
	uint64_t x = sign_extended(computation, 0), y = sign_extended(computation, 1);
	const struct type *leaf = computation->leaf;
	unsigned shift = (unsigned)y % (computation->lanes > 1 ? leaf->bits : MAX(leaf->bits, 32));

	switch (*word.text) {
	case '+':
		return x + y;
	case '-':
		return x - y;
	case '&':
		return x & y;
	case '|':
		return x | y;
	case '^':
		return x ^ y;
	case '<':
		return x << shift;
	case '>':
		return leaf->kind == TYPE_SIGNED ? (uint64_t)((int64_t)x >> shift) : x >> shift;
	default:
		return x * y + (token_is(word, "mad24") ? sign_extended(computation, 2) : 0);
	}
}

static bool fits_24_bits(const struct computation *computation, size_t index)
{
	uint64_t bias = computation->leaf->kind == TYPE_SIGNED ? 1 << 23 : 0;

	return sign_extended(computation, index) + bias < 1 << 24;
}

static enum exactness exact_integer(const struct computation *computation, mpfr_ptr result)
{
	struct token word = formula_operator(&computation->formula);
	const struct type *leaf = computation->leaf;
	EXACT(y);

	load_operand(result, computation, 0, 0);
	load_operand(y, computation, 1, 0);
	if (token_is_among(word, "/ %")) {
		if (computation->operands[0].leaf != computation->operands[1].leaf)
			return EXACT_UNKNOWN;
		if (token_is(word, "/"))
			mpfr_div(result, result, y, MPFR_RNDN);
		else
			mpfr_fmod(result, result, y, MPFR_RNDN);
		mpfr_trunc(result, result);
		return fit_to_type(result, leaf, false) ? EXACT_KNOWN : EXACT_UNDEFINED;
	}
	if (token_is_among(word, "mul24 mad24") &&
	    !(fits_24_bits(computation, 0) && fits_24_bits(computation, 1)))
		return EXACT_UNDEFINED;
	/* Signed overflow is undefined. But `int *= uint` is computed as unsigned, and wraps. */
	if (leaf->kind == TYPE_SIGNED && leaf->size >= 4 && computation->operands[1].leaf == leaf &&
	    token_is_among(word, "+ - *")) {
		if (token_is(word, "+"))
			mpfr_add(result, result, y, MPFR_RNDN);
		else if (token_is(word, "-"))
			mpfr_sub(result, result, y, MPFR_RNDN);
		else
			mpfr_mul(result, result, y, MPFR_RNDN);
		return fit_to_type(result, leaf, false) ? EXACT_KNOWN : EXACT_UNDEFINED;
	}
	exact_set(result, leaf, wrapped(computation, word) & value_mask(leaf));
	return EXACT_KNOWN;
}

/* `float += double` rounds twice, which is not modelled. */
static bool mixes_precisions(const struct computation *computation)
{
	return computation->formula.is_update && computation->operands[1].leaf != computation->leaf;
}

enum exactness exact_result(const struct computation *computation, unsigned manner, mpfr_ptr result)
{
	if (!computation->is_complete)
		return EXACT_UNKNOWN;
	switch (computation->formula.kind) {
	case FORMULA_SUM:
		if (mixes_precisions(computation))
			return EXACT_UNKNOWN;
		exact_sum(computation, manner, result);
		return EXACT_KNOWN;
	case FORMULA_FUNCTION:
		return mixes_precisions(computation) ? EXACT_UNKNOWN
						     : exact_function(computation, manner, result);
	case FORMULA_INTEGER:
		return computation->leaf->kind == TYPE_FLOAT ? EXACT_UNKNOWN
							     : exact_integer(computation, result);
	case FORMULA_COMPARISON:
		exact_comparison(computation, manner, result);
		return EXACT_KNOWN;
	case FORMULA_CONVERSION:
		return exact_conversion(computation, manner, result);
	default:
		return EXACT_UNKNOWN;
	}
}
