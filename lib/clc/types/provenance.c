/*
 * A data-flow analysis over libclang's tree. Each expression has a set of kinds: those in which its
 * bits were computed. Arithmetic and conversions give the kind of their own type. Copies pass the
 * set on. So do as_float() and its kin, unions, casts of pointers, and operations that only choose
 * among floats or change their sign, such as fmin() and negation. The set of a pointer is that of
 * the memory behind it, and all parts of a variable share one set.
 *
 * The calls of a function are not told apart, and the functions are visited until no set grows. A
 * set can thus have kinds that never occur at run time, which errs on the side of a strict
 * comparison.
 */
#include "lib/clc/types/provenance.h"

#include "lib/clc/lexer.h"
#include "lib/clc/types/layout.h"
#include "lib/clc/types/number_kinds.h"
#include "lib/util/util.h"

/* A function counts as the variable that holds its result. */
struct tracked_variable {
	/*
	 * The kinds from the last assignment that is sure to have run, and the kinds from all
	 * others.
	 */
	unsigned latest, possible;
	/* Of a parameter: the kinds that calls pass to it. */
	unsigned passed;
	bool is_passed;
	/* Of a function: it has a goto, so that no assignment is sure to have run. */
	bool has_goto;
	/* The nesting depth of the block that declares the variable; 0 at program scope. */
	unsigned depth;
};

struct flow {
	struct provenance *provenance;
	/* The functions found so far, callers first; and the function that is being visited. */
	CXCursor *functions, function;
	size_t function_count;
	struct map found;
	unsigned depth;
	bool has_grown;
};

struct operand {
	CXType type;
	unsigned kinds;
	/* The variable in which an lvalue lies, or into which a pointer points; else zeroed. */
	CXCursor root;
	/* The operand has not been loaded, and so can be assigned to. */
	bool is_lvalue;
	/* The operand is a lane, a member or an item, loaded or not. */
	bool is_part;
	/*
	 * The operand is an integer constant that stands for bits of a float; see is_float_mask().
	 */
	bool is_mask;
};

struct operands {
	struct flow *flow;
	size_t count;
	CXCursor last_cursor;
	struct operand first, last;
	/* The first operand that is a pointer or an array, if `has_pointer`. */
	struct operand pointer;
	bool has_pointer;
	/* The kinds of a value that is put together from the operands. */
	unsigned joined;
};

static struct operand evaluate(struct flow *flow, CXCursor cursor, CXCursor parent);

static bool is_indirect(CXType type)
{
	return type.kind == CXType_Pointer || is_array_type(type);
}

static CXType innermost(CXType type)
{
	while (is_indirect(type))
		type = clang.getCanonicalType(type.kind == CXType_Pointer
						      ? clang.getPointeeType(type)
						      : clang.getElementType(type));
	return type;
}

static unsigned declared_kinds(CXType type)
{
	return layout_kinds(innermost(type));
}

/* Whether any part of such a value may hold what was put into any other. */
static bool is_uniform(CXType type)
{
	return is_one_kind(declared_kinds(type)) ||
	       clang.getTypeDeclaration(innermost(type)).kind == CXCursor_UnionDecl;
}

static struct tracked_variable *variable_of(const struct flow *flow, CXCursor declaration)
{
	unsigned key = clang.hashCursor(declaration);

	return MAP_GET(&flow->provenance->variables, key, struct tracked_variable);
}

static void add_function(struct flow *flow, CXCursor function)
{
	if (MAP_MARK(&flow->found, function.data[0]))
		*APPEND(&flow->found.arena, flow->functions, flow->function_count) = function;
}

static void add_kinds(struct flow *flow, unsigned *kinds, unsigned more)
{
	flow->has_grown |= (more & ~*kinds) != 0;
	*kinds |= more;
}

/* What a part that holds `kinds` adds to the set of the whole. */
static unsigned kinds_in_whole(CXType whole, CXType part, unsigned kinds)
{
	if (is_uniform(whole))
		return kinds;
	return kinds & ~(declared_kinds(part) | KIND_COPIED) ? KIND_DISGUISED : 0;
}

/* The set of a whole, given what its parts have added. */
static unsigned kinds_of_whole(CXType whole, unsigned added)
{
	return is_uniform(whole) ? added : declared_kinds(whole) | (added & KIND_DISGUISED);
}

static void store_into(struct flow *flow, struct operand lvalue, unsigned kinds)
{
	if (lvalue.root.kind)
		add_kinds(flow, &variable_of(flow, lvalue.root)->possible,
			  kinds_in_whole(canonical_type_of(lvalue.root), lvalue.type, kinds));
}

/* What is stored through a copy of a pointer ends up where the original points. */
static void add_alias(struct flow *flow, CXCursor copy, struct operand original)
{
	if (copy.kind && original.type.kind == CXType_Pointer)
		store_into(flow, original, variable_of(flow, copy)->possible);
}

static void note_store(struct flow *flow, CXCursor store, unsigned kinds)
{
	unsigned key = clang.hashCursor(store);

	*MAP_GET(&flow->provenance->stores, key, unsigned) |= kinds;
}

static struct operand read_variable(struct flow *flow, CXCursor declaration, CXType type)
{
	const struct tracked_variable *variable = variable_of(flow, declaration);
	unsigned kinds = kinds_of_whole(type, variable->latest | variable->possible);

	if (!variable->depth)
		kinds |= declared_kinds(type);
	return (struct operand){type, kinds, declaration, .is_lvalue = true};
}

static struct operand part_of(struct operand whole, CXType type)
{
	unsigned kinds = is_uniform(whole.type) && type.kind != CXType_Pointer
				 ? whole.kinds
				 : declared_kinds(type) | (whole.kinds & KIND_DISGUISED);

	return (struct operand){type, kinds, whole.root, whole.is_lvalue || is_indirect(whole.type),
				.is_part = true};
}

static struct operand item_of(struct operand pointer, CXType type)
{
	return (struct operand){type, pointer.kinds, pointer.root, .is_lvalue = true,
				.is_part = true};
}

/* A change of kind computes new bits, but leaves a zero as it is. */
static unsigned kinds_after_conversion(struct operand value, CXType type)
{
	unsigned own = declared_kinds(type);

	return !value.kinds || declared_kinds(value.type) == own ? value.kinds : own;
}

static enum CXChildVisitResult add_operand(CXCursor cursor, CXCursor parent, void *context)
{
	struct operands *operands = context;
	struct operand value = evaluate(operands->flow, cursor, parent);

	if (!clang.isExpression(cursor.kind) && parent.kind != CXCursor_StmtExpr)
		return CXChildVisit_Continue;
	if (!operands->count++)
		operands->first = value;
	operands->last = value;
	operands->last_cursor = cursor;
	if (!operands->has_pointer && is_indirect(value.type)) {
		operands->pointer = value;
		operands->has_pointer = true;
	}
	if (parent.kind == CXCursor_InitListExpr ||
	    (parent.kind == CXCursor_ConditionalOperator && operands->count > 1)) {
		CXType whole = canonical_type_of(parent);

		/*
		 * libclang shows an initializer list as written, without its implicit conversions.
		 */
		operands->joined |= is_one_kind(declared_kinds(whole))
					    ? kinds_after_conversion(value, whole)
					    : kinds_in_whole(whole, value.type, value.kinds);
	}
	return CXChildVisit_Continue;
}

/* How many of its first arguments a built-in function may return, with at most another sign. */
static int arguments_passed_on(struct token name, CXType result)
{
	if (token_contains(name, "select") || token_contains(name, "shuffle") ||
	    token_contains(name, "broadcast"))
		return 2;
	if (!(declared_kinds(result) & KINDS_REAL))
		return 0;
	if (token_is_among(name, "fmin fmax min max minmag maxmag clamp"))
		return 3;
	if (token_is_among(name, "fabs copysign") || token_begins_with(name, "convert_") ||
	    token_begins_with(name, "atom"))
		return 1;
	if (token_contains(name, "group_") &&
	    (token_contains(name, "_min") || token_contains(name, "_max") ||
	     token_contains(name, "rotate")))
		return 1;
	return 0;
}

/* The index of the argument that a built-in function stores unchanged, or -1. */
static int stored_argument(struct token name)
{
	if (token_begins_with(name, "vstore"))
		return 0;
	if (!token_begins_with(name, "atom"))
		return -1;
	if (token_contains(name, "cmpxchg") || token_contains(name, "compare_exchange"))
		return 2;
	if (token_contains(name, "xchg") || token_contains(name, "exchange") ||
	    token_contains(name, "store") || token_contains(name, "_min") ||
	    token_contains(name, "_max"))
		return 1;
	return -1;
}

static struct operand call_builtin(struct flow *flow, CXCursor call,
				   const struct operand *arguments, int count,
				   struct operand result)
{
	SCOPED_ARENA(arena);
	struct token name = token_of(cursor_name(call, &arena));
	bool is_atomic = token_begins_with(name, "atom");
	int stored = stored_argument(name);

	if (stored >= 0 && stored < count) {
		struct operand target = arguments[is_atomic ? 0 : count - 1];
		unsigned kinds = kinds_after_conversion(arguments[stored], target.type);

		note_store(flow, call, kinds);
		store_into(flow, target, kinds);
	} else if (count > 1 && (token_begins_with(name, "async_") ||
				 token_is_among(name, "__builtin_memcpy __builtin_memmove"))) {
		note_store(flow, call, arguments[1].kinds);
		store_into(flow, arguments[0], arguments[1].kinds);
	} else {
		/* Any other function may store through its pointers, as sincos() does. */
		for (int i = 0; i < count; i++)
			if (arguments[i].type.kind == CXType_Pointer &&
			    !clang.isConstQualifiedType(clang.getPointeeType(arguments[i].type)))
				store_into(flow, arguments[i], declared_kinds(arguments[i].type));
	}
	if (token_begins_with(name, "vload") && count == 2)
		result.kinds = kinds_after_conversion(arguments[1], result.type);
	else if (token_is(name, "read_imagef"))
		result.kinds |= KIND_COPIED;
	for (int i = 0; i < MIN(count, arguments_passed_on(name, result.type)); i++)
		result.kinds |= kinds_after_conversion(arguments[i], result.type);
	return result;
}

static struct operand evaluate_call(struct flow *flow, CXCursor cursor, struct operand result)
{
	SCOPED_ARENA(arena);
	CXCursor callee = clang.getCursorDefinition(clang.getCursorReferenced(cursor));
	int count = MAX(clang.Cursor_getNumArguments(cursor), 0);
	struct operand *arguments = must(arena_alloc(&arena, (size_t)count, sizeof *arguments));

	for (int i = 0; i < count; i++)
		arguments[i] =
			evaluate(flow, clang.Cursor_getArgument(cursor, (unsigned)i), cursor);
	if (callee.kind != CXCursor_FunctionDecl)
		return call_builtin(flow, cursor, arguments, count, result);
	add_function(flow, callee);
	for (int i = 0; i < MIN(count, clang.Cursor_getNumArguments(callee)); i++) {
		CXCursor parameter = clang.Cursor_getArgument(callee, (unsigned)i);
		struct tracked_variable *variable = variable_of(flow, parameter);

		variable->is_passed = true;
		add_kinds(flow, &variable->passed, arguments[i].kinds);
		add_alias(flow, parameter, arguments[i]);
	}
	result.kinds = variable_of(flow, callee)->possible;
	return result;
}

/* Casts, and what libclang leaves unexposed: loads, conversions, lanes and as_float(). */
static struct operand evaluate_conversion(struct flow *flow, CXCursor cursor,
					  const struct operands *operands, struct operand result)
{
	struct operand operand = operands->last;
	unsigned from = declared_kinds(operand.type);

	/* A designated initializer. */
	if (result.type.kind == CXType_Void && cursor.kind == CXCursor_UnexposedExpr)
		return operand;
	if (result.type.kind == CXType_Pointer) {
		/* A pointer to bytes or to void says nothing about what it points to. */
		if (is_indirect(operand.type) && (from > KIND_INT8 || from == result.kinds))
			result.kinds = operand.kinds;
		else if (is_one_kind(result.kinds) && result.kinds & KINDS_REAL)
			result.kinds |= KIND_COPIED;
		result.root = operand.root;
	} else if (cursor.kind == CXCursor_UnexposedExpr &&
		   !cursors_start_together(cursor, operands->last_cursor)) {
		/* Only as_float() and its kin begin before their operand. */
		flow->provenance->reads_integers |=
			operand.is_part && from & KINDS_REAL && result.kinds & KINDS_INTEGER;
		result.kinds = operand.kinds;
	} else if (cursor_picks_lanes(cursor, operands->last_cursor)) {
		return part_of(operand, result.type);
	} else if (!is_indirect(operand.type)) {
		result.kinds = kinds_after_conversion(operand, result.type);
		result.is_part = operand.is_part;
		result.is_mask = operand.is_mask;
	}
	return result;
}

/* Among the operators that yield no pointer, only assignments take an lvalue without loading it. */
static struct operand evaluate_operator(struct flow *flow, CXCursor cursor, CXCursor parent,
					const struct operands *operands, struct operand result)
{
	struct operand left = operands->first;

	if (cursor.kind == CXCursor_UnaryOperator && left.type.kind == CXType_Pointer &&
	    !left.is_lvalue)
		return result.kinds == declared_kinds(left.type) ? item_of(left, result.type)
								 : result;
	if (result.type.kind == CXType_Pointer &&
	    !(cursor.kind == CXCursor_BinaryOperator && left.is_lvalue)) {
		struct operand origin = operands->has_pointer ? operands->pointer : left;

		return (struct operand){result.type, origin.kinds, .root = origin.root};
	}
	if (result.kinds & KINDS_REAL && (left.kinds | operands->last.kinds) & KINDS_INTEGER)
		/* `v += (float4)(d, 0)` leaves an index in the fourth lane as it is. */
		result.kinds |= KIND_COPIED;
	if (!left.is_lvalue) {
		/* Arithmetic would have converted both operands, so this is a comma. */
		if (result.kinds & KINDS_REAL &&
		    declared_kinds(left.type) != declared_kinds(result.type))
			result.kinds = operands->last.kinds;
		/* Negation leaves all bits but the sign as they are. */
		else if (result.kinds & KINDS_REAL && cursor.kind == CXCursor_UnaryOperator)
			result.kinds |= left.kinds;
		/* `as_uint(x) & 0x7fffffff` is still a float. */
		else if (operands->last.is_mask && result.kinds & KINDS_INTEGER &&
			 left.kinds & KINDS_REAL)
			result.kinds = left.kinds;
		return result;
	}
	if (cursor.kind == CXCursor_BinaryOperator)
		result.kinds = operands->last.kinds;
	note_store(flow, cursor, result.kinds);
	add_alias(flow, left.root, operands->last);

	/*
	 * An assignment that is a statement of the variable's own block is sure to run, so it
	 * replaces the earlier ones.
	 */
	struct tracked_variable *variable = left.root.kind ? variable_of(flow, left.root) : NULL;
	if (variable && !left.is_part && parent.kind == CXCursor_CompoundStmt &&
	    variable->depth == flow->depth && !variable_of(flow, flow->function)->has_goto)
		variable->latest = result.kinds;
	else
		store_into(flow, left, result.kinds);
	return result;
}

static void evaluate_declaration(struct flow *flow, CXCursor cursor,
				 const struct operands *operands)
{
	struct tracked_variable *variable = variable_of(flow, cursor);
	CXType type = canonical_type_of(cursor);

	variable->depth = MAX(flow->depth, 1);
	if (cursor.kind == CXCursor_ParmDecl) {
		unsigned own = declared_kinds(type);
		bool is_float_array = is_indirect(type) && is_one_kind(own) && own & KINDS_REAL;

		variable->latest = variable->is_passed ? variable->passed
						       : own | (is_float_array ? KIND_COPIED : 0);
	} else if (operands->count && is_indirect(operands->last.type) == is_indirect(type)) {
		/* The only other operand that a declaration can have is the length of an array. */
		variable->latest = operands->last.kinds;
		add_alias(flow, cursor, operands->last);
	}
}

/*
 * Whether the bits are the sign bit of a float or a double, all bits but that, an infinity, the
 * usual NaN or the largest finite float.
 */
static bool is_float_mask(uint64_t bits)
{
	static const uint64_t masks[] = {
		0x80000000,	    0x7fffffff,		0x7f800000,	    0xff800000,
		0x7fc00000,	    0x7f7fffff,		0xff7fffff,	    0x8000000000000000,
		0x7fffffffffffffff, 0x7ff0000000000000, 0xfff0000000000000, 0x7ff8000000000000,
	};

	for (size_t i = 0; i < COUNT_OF(masks); i++)
		if (bits == masks[i])
			return true;
	return false;
}

/* Zero and the masks mean the same as integers and as floats, and so have no kind. */
static struct operand integer_literal(CXCursor literal, struct operand result)
{
	CXEvalResult evaluated = clang.Cursor_Evaluate(literal);

	if (!evaluated)
		return result;

	uint64_t bits = (uint64_t)clang.EvalResult_getAsLongLong(evaluated);
	clang.EvalResult_dispose(evaluated);
	result.is_mask = is_float_mask(bits);
	if (!bits || result.is_mask)
		result.kinds = 0;
	return result;
}

static struct operand evaluate(struct flow *flow, CXCursor cursor, CXCursor parent)
{
	CXType type = canonical_type_of(cursor);
	struct operand result = {
		type, .kinds = clang.isExpression(cursor.kind) ? declared_kinds(type) : 0};
	struct operands operands = {.flow = flow};

	if (cursor.kind == CXCursor_CallExpr)
		return evaluate_call(flow, cursor, result);
	if (cursor.kind == CXCursor_CompoundStmt)
		flow->depth++;
	clang.visitChildren(cursor, add_operand, &operands);
	if (cursor.kind == CXCursor_CompoundStmt)
		flow->depth--;

	if (cursor.kind == CXCursor_DeclRefExpr) {
		CXCursor declaration = clang.getCursorReferenced(cursor);

		if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl)
			return read_variable(flow, declaration, type);
	} else if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl) {
		evaluate_declaration(flow, cursor, &operands);
	} else if (cursor.kind == CXCursor_IntegerLiteral) {
		return integer_literal(cursor, result);
	} else if (cursor.kind == CXCursor_GotoStmt) {
		struct tracked_variable *function = variable_of(flow, flow->function);

		flow->has_grown |= !function->has_goto;
		function->has_goto = true;
	}
	if (!operands.count)
		return result;
	if (cursor.kind == CXCursor_UnexposedExpr || cursor_is_cast(cursor))
		return evaluate_conversion(flow, cursor, &operands, result);
	if (cursor_is_operator(cursor))
		return evaluate_operator(flow, cursor, parent, &operands, result);
	switch (cursor.kind) {
	case CXCursor_ParenExpr:
	case CXCursor_CompoundLiteralExpr:
	case CXCursor_CompoundStmt:
	case CXCursor_StmtExpr:
		return operands.last;
	case CXCursor_MemberRefExpr:
		return part_of(operands.first, type);
	case CXCursor_ArraySubscriptExpr:
		return operands.has_pointer ? item_of(operands.pointer, type)
					    : part_of(operands.first, type);
	case CXCursor_ConditionalOperator:
	case CXCursor_InitListExpr:
		return (struct operand){type, kinds_of_whole(type, operands.joined),
					.root = operands.pointer.root};
	case CXCursor_ReturnStmt:
		add_kinds(flow, &variable_of(flow, flow->function)->possible, operands.last.kinds);
		return result;
	default:
		return result;
	}
}

void provenance_find(struct provenance *provenance, const CXCursor *kernels, size_t count)
{
	struct flow flow = {.provenance = provenance};

	*provenance = (struct provenance){0};
	for (size_t i = 0; i < count; i++)
		add_function(&flow, kernels[i]);
	do {
		flow.has_grown = false;
		for (size_t i = 0; i < flow.function_count; i++) {
			flow.function = flow.functions[i];
			evaluate(&flow, flow.function, flow.function);
		}
	} while (flow.has_grown);
	map_free(&flow.found);
}

void provenance_free(struct provenance *provenance)
{
	map_free(&provenance->variables);
	map_free(&provenance->stores);
}

unsigned provenance_of_store(const struct provenance *provenance, CXCursor store, CXType lvalue)
{
	unsigned key = clang.hashCursor(store);
	const unsigned *kinds = MAP_FIND(&provenance->stores, key);

	return kinds ? *kinds : layout_kinds(lvalue);
}
