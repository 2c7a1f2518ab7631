/* What an expression computes, and from which operands. */
#pragma once

#include "lib/clc/math_function.h"
#include "lib/clc/source/syntax.h"

#define MAX_FORMULA_OPERANDS 4

enum formula_kind {
	/* No operation of its own: a variable, a call of the program's function, a choice. */
	FORMULA_NONE,
	/* A floating-point sum or difference, with the products that could be fused into it. */
	FORMULA_SUM,
	/* A function of math_function.h, which includes products and quotients. */
	FORMULA_FUNCTION,
	FORMULA_INTEGER,
	FORMULA_COMPARISON,
	/* From floating point to an integer. */
	FORMULA_CONVERSION,
	/* A value from memory that is not private, or from another work-item. */
	FORMULA_READ,
	FORMULA_IMAGE,
	/* A work-item function, such as get_global_id(). */
	FORMULA_WORK_ITEM,
	/* Any other function that the program does not define. */
	FORMULA_BUILTIN,
};

/* One side of a sum. */
struct term {
	bool is_negated;
	/* NULL, or the product that the term is. A product takes two of the formula's operands. */
	const struct syntax_node *product;
};

struct formula {
	enum formula_kind kind;
	/* The function's name, or the operator as it is written. */
	struct token name;
	/* The expression has the form x += y, and x is its first operand. */
	bool is_update;
	const struct math_function *function;
	enum approximation approximation;
	struct term terms[2];
	const struct syntax_node *operands[MAX_FORMULA_OPERANDS];
	size_t operand_count;
};

struct formula formula_of(const struct syntax *syntax, const struct syntax_node *node);
/* A name for reports, such as "sin", "/" or "a+b*c". */
const char *formula_name(const struct formula *formula, struct arena *arena);

/* The operator without the '=' of an update. */
static inline struct token formula_operator(const struct formula *formula)
{
	return (struct token){formula->name.kind, formula->name.text,
			      formula->name.length - (formula->is_update ? 1 : 0)};
}

static inline bool formula_is_fusable(const struct formula *formula)
{
	return formula->terms[0].product || formula->terms[1].product;
}

static inline bool node_is_real(const struct syntax_node *node)
{
	return node->leaf && node->leaf->kind == TYPE_FLOAT;
}

/* The expression without parentheses, and without conversions that change no number. */
const struct syntax_node *node_unwrapped(const struct syntax_node *node);
/* Whether the node is an implicit conversion, or the load of an lvalue. */
bool node_is_implicit(const struct syntax_node *node);
/*
 * The operator of a unary or binary expression, or the name of a call. Of any other node, a token
 * of length 0.
 */
struct token node_token(const struct syntax *syntax, const struct syntax_node *node);
/* Whether the node is an lvalue in memory that is not private. */
bool node_is_shared_lvalue(const struct syntax_node *node);
/* Whether evaluating the node a second time would change nothing. */
bool node_is_pure(const struct syntax *syntax, const struct syntax_node *node);
/* For a number or a vector: the name of its type, such as "float4". */
const char *node_type_name(const struct syntax_node *node, struct arena *arena);
/* The node's text, on one line. */
const char *node_text(const struct syntax *syntax, const struct syntax_node *node,
		      struct arena *arena);

/* Whether a built-in function waits for other work-items or takes values from them. */
bool name_is_collective(struct token name);
