/*
 * Each checked operation is a function of scalars named a, b and c, whose result has the type R. An
 * operation on vectors calls it for each lane.
 */
#include "analysis/instrument/checked/operations.h"

/* Pieces of OpenCL C. */
struct behaviour {
	/* Statements to run first. */
	const char *preparation;
	/* The condition under which the check passes, and the result then. */
	const char *passes, *result;
	/* The results of a failure, by mode. `observed` is NULL if it is `result`. */
	const char *observed, *mended, *poisoned;
};

static bool is_signed(const struct type *type)
{
	return type->kind == TYPE_SIGNED;
}

/*
 * Most GPUs saturate, while x86 gives the lowest integer or wraps. The test for NaN looks at the
 * bits, since the program may be built with -cl-finite-math-only.
 */
static struct behaviour conversion(struct checker *checker,
				   const struct checked_operation *operation)
{
	const struct type *from = operation->check.operand_types[0],
			  *to = operation->check.result_type;
	const char *suffix = operation->name, *rounding = "trunc";
	unsigned bits = is_signed(to) ? to->bits - 1 : to->bits;
	const char *limit = checker_printf(checker, "0x1p%uf", bits);

	if (strcmp(suffix, "_rte") == 0)
		rounding = "rint";
	else if (strcmp(suffix, "_rtp") == 0)
		rounding = "ceil";
	else if (strcmp(suffix, "_rtn") == 0)
		rounding = "floor";
	return (struct behaviour){
		checker_printf(checker, "%s whole = %s(a); int is_finite = %s;", from->name,
			       rounding,
			       from->size == 4 ? "as_uint(a) << 1 < 0xff000000u"
					       : "as_ulong(a) << 1 < 0xffeUL << 52"),
		checker_printf(checker, "is_finite && whole >= %s%s && whole < %s",
			       is_signed(to) ? "-" : "0 * ", limit, limit),
		checker_printf(checker, "convert_%s%s(a)", to->name, suffix),
		.mended = checker_printf(checker, "convert_%s_sat%s(a)", to->name, suffix),
		.poisoned = is_signed(to) && to->size >= 4
				    ? checker_printf(checker, "1UL << %u", bits)
				    : "convert_long_sat(whole)",
	};
}

/*
 * A negative number may pass through an unsigned type, as in `int left = get_global_id(0) - 1`, and
 * loses nothing on its way back. Comparing (R)a with an unsigned `a` extends its sign again.
 */
static struct behaviour narrowing(struct checker *checker,
				  const struct checked_operation *operation)
{
	return (struct behaviour){
		.preparation = "",
		.passes = "(R)a == a",
		.result = "a",
		.mended = checker_printf(checker, "convert_%s_sat(a)",
					 operation->check.result_type->name),
		.poisoned = "a ^ 1",
	};
}

static struct behaviour overflow(struct checker *checker, const struct checked_operation *operation)
{
	const struct type *type = operation->check.result_type;
	const char *name = operation->name;
	struct behaviour behaviour = {
		checker_printf(checker, "ulong exact = (ulong)a %s (ulong)b;", name),
		"(R)exact == exact", "exact",
		.mended = checker_printf(checker, "convert_%s_sat((%s)exact)", type->name,
					 is_signed(type) || *name == '-' ? "long" : "ulong"),
		.poisoned = "exact ^ 1UL << (sizeof(R) * 8 - 2)"};

	if (type->size < 8)
		return behaviour;
	if (*name == '*') {
		behaviour.passes = "mul_hi(a, b) == (long)exact >> 63";
		behaviour.mended = "(a < 0) == (b < 0) ? LONG_MAX : LONG_MIN";
	} else {
		behaviour.mended = *name == '+' ? "add_sat(a, b)" : "sub_sat(a, b)";
		behaviour.passes = checker_printf(checker, "%s == exact", behaviour.mended);
	}
	return behaviour;
}

static struct behaviour division(struct checker *checker, const struct checked_operation *operation)
{
	return (struct behaviour){
		"",
		is_signed(operation->check.result_type)
			? "b != 0 && (b != -1 || a != (R)(1UL << (sizeof(R) * 8 - 1)))"
			: "b != 0",
		checker_printf(checker, "a %s b", operation->name),
		"0",
		"0",
		"-1"};
}

/*
 * All devices mask the count, so the only other result worth trying is that of shifting all bits
 * out. A rotation by 0 is right with either.
 */
static struct behaviour shift(struct checker *checker, const struct checked_operation *operation)
{
	bool keeps_sign = *operation->name == '>' && is_signed(operation->check.result_type);
	const char *shifted_out = keeps_sign ? "a < 0 ? -1 : 0" : "0";

	return (struct behaviour){checker_printf(checker,
						 "R masked = a %s (b & (sizeof(R) * 8 - 1));",
						 operation->name),
				  "(ulong)b < sizeof(R) * 8",
				  "masked",
				  NULL,
				  shifted_out,
				  shifted_out};
}

/* Some devices multiply in full, and others take the lowest 24 bits of each factor. */
static struct behaviour product24(const struct checked_operation *operation)
{
	bool adds = operation->check.operand_types[2];

	return (struct behaviour){"R x = (R)((uint)a << 8) >> 8, y = (R)((uint)b << 8) >> 8;",
				  "x == a && y == b", adds ? "mad24(a, b, c)" : "mul24(a, b)",
				  .mended = adds ? "(uint)a * b + c" : "(uint)a * b",
				  .poisoned = adds ? "(uint)x * y + c" : "(uint)x * y"};
}

static struct behaviour limits(const struct checked_operation *operation)
{
	if (strcmp(operation->name, "clamp") == 0)
		return (struct behaviour){"",	"!(b > c)",	  "clamp(a, b, c)",
					  NULL, "clamp(a, c, b)", "max(min(a, c), b)"};
	return (struct behaviour){"",
				  "!(a >= b)",
				  "smoothstep(a, b, c)",
				  NULL,
				  "a == b ? step(a, c) : 1 - smoothstep(b, a, c)",
				  "step(a, c)"};
}

static struct behaviour behaviour_of(struct checker *checker,
				     const struct checked_operation *operation)
{
	switch (operation->check.kind) {
	case CHECK_CONVERSION:
		return conversion(checker, operation);
	case CHECK_NARROWING:
		return narrowing(checker, operation);
	case CHECK_DIVISION:
		return division(checker, operation);
	case CHECK_SHIFT:
		return shift(checker, operation);
	case CHECK_MUL24:
		return product24(operation);
	case CHECK_LIMITS:
		return limits(operation);
	default:
		return overflow(checker, operation);
	}
}

static size_t count_operands(const struct check *check)
{
	size_t count = 0;

	while (count < COUNT_OF(check->operand_types) && check->operand_types[count])
		count++;
	return count;
}

static const char *type_text(const struct checker *checker, const struct type *lane, unsigned lanes)
{
	return lanes > 1 ? checker_printf(checker, "%s%u", lane->name, lanes) : lane->name;
}

/* A name that differs if anything in the function does. An operator is written in hexadecimal. */
static const char *function_name(const struct checker *checker,
				 const struct checked_operation *operation)
{
	const struct check *check = &operation->check;
	const char *name = checker_printf(checker, "cld_%d_%s_", check->kind,
					  type_text(checker, check->result_type, operation->lanes));

	for (const char *at = operation->name; *at; at++)
		name = checker_printf(checker, "%s%x", name, *at);
	for (size_t i = 0; i < count_operands(check); i++)
		name = checker_printf(
			checker, "%s_%s", name,
			type_text(checker, check->operand_types[i], operation->operand_lanes[i]));
	return name;
}

static void put_heading(struct checker *checker, const struct checked_operation *operation)
{
	const struct check *check = &operation->check;
	FILE *out = checker->functions.out;

	/* Intel's compiler for AVX-512 passes a 3-vector wrongly unless the function is inlined. */
	fprintf(out, "%s%s %s(cld_state *s, uint k", operation->lanes == 3 ? "" : NOINLINE,
		type_text(checker, check->result_type, operation->lanes),
		function_name(checker, operation));
	for (size_t i = 0; i < count_operands(check); i++)
		fprintf(out, ", %s %c",
			type_text(checker, check->operand_types[i], operation->operand_lanes[i]),
			"abc"[i]);
	fputs(") {\n", out);
}

static void put_bits(FILE *out, const struct type *type, char operand)
{
	if (!type)
		fputs("0, ", out);
	else if (type->kind == TYPE_FLOAT)
		fprintf(out, "as_%s(%c), ", type->size == 4 ? "uint" : "ulong", operand);
	else
		fprintf(out, "%c, ", operand);
}

static void define_scalar(struct checker *checker, const struct checked_operation *operation)
{
	struct behaviour behaviour = behaviour_of(checker, operation);
	FILE *out = checker->functions.out;

	put_heading(checker, operation);
	fprintf(out, "  typedef %s R;\n  %s\n  if (%s) return %s;\n  uint mode = cld_hit(s, k, ",
		operation->check.result_type->name, behaviour.preparation, behaviour.passes,
		behaviour.result);
	for (size_t i = 0; i < COUNT_OF(operation->check.operand_types); i++)
		put_bits(out, operation->check.operand_types[i], "abc"[i]);
	fprintf(out,
		"0);\n  return mode == CLD_OBSERVE ? (R)(%s) : mode == CLD_MEND ? (R)(%s) : "
		"(R)(%s);\n}\n",
		behaviour.observed ? behaviour.observed : behaviour.result, behaviour.mended,
		behaviour.poisoned);
}

/* Returns the function's name. */
static const char *define(struct checker *checker, const struct checked_operation *operation)
{
	const char *name = function_name(checker, operation);
	FILE *out = checker->functions.out;

	if (!instrumenter_must_define(&checker->instrumenter, name))
		return name;
	if (operation->lanes == 1) {
		define_scalar(checker, operation);
		return name;
	}

	const char *scalar = define(
		checker,
		&(struct checked_operation){operation->check, operation->name, 1, {1, 1, 1}});
	put_heading(checker, operation);
	fprintf(out, "  return (%s)(",
		type_text(checker, operation->check.result_type, operation->lanes));
	for (unsigned lane = 0; lane < operation->lanes; lane++) {
		fprintf(out, "%s%s(s, k", lane ? ", " : "", scalar);
		for (size_t i = 0; i < count_operands(&operation->check); i++)
			fprintf(out, ", %c%s", "abc"[i],
				instrumenter_lane(&checker->instrumenter, lane,
						  operation->operand_lanes[i]));
		fputs(")", out);
	}
	fputs(");\n}\n", out);
	return name;
}

const char *checked_operation_call(struct checker *checker,
				   const struct checked_operation *operation)
{
	struct check check = operation->check;

	check.object = -1;
	return checker_printf(checker, "%s(cld_s, %zu, ", define(checker, operation),
			      checker_add(checker, check));
}
