/* What the files of the rewriting to double share. widen.h defines "wide" and "narrow". */
#pragma once

#include "analysis/instrument/instrumenter.h"
#include "analysis/instrument/wide/widen.h"

/* The prefix of a twin: the type that has doubles where the original has floats. */
#define TWIN "cld_wide_"

struct widener {
	const struct code *code;
	const struct syntax *syntax;
	enum width width;
	struct instrumenter instrumenter;
	struct splices *splices;
	struct arena *arena;
};

/* Whether an lvalue, or what a pointer points to, has floats that must stay floats. */
static inline bool node_is_narrow(const struct syntax_node *node)
{
	return node->type_flags & TYPE_FLAG_FLOATS &&
	       node->type_flags & (TYPE_FLAG_GLOBAL | TYPE_FLAG_CONSTANT);
}

static inline bool node_is_wide(const struct syntax_node *node)
{
	return node->type_flags & TYPE_FLAG_FLOATS && !node_is_narrow(node);
}

static inline struct token parameter_token(const struct syntax *syntax,
					   const struct syntax_node *parameter)
{
	return peek_nonblank(
		syntax_scan(syntax, MIN(parameter->value, parameter->end), parameter->end));
}

/* A float or a vector of them. */
static inline bool node_is_float(const struct syntax_node *node)
{
	return node->leaf && node->type_flags & TYPE_FLAG_FLOATS;
}

/* The node without its implicit conversions. */
static inline const struct syntax_node *node_unconverted(const struct syntax_node *node)
{
	while (node_is_implicit(node))
		node = node->children[0];
	return node;
}

/* "4"; "" for a scalar. */
static inline const char *lanes_suffix(unsigned lanes, struct arena *arena)
{
	return lanes > 1 ? must(arena_printf(arena, "%u", lanes)) : "";
}

/* type_names.c: changes the types in declarations and casts, and declares the twins. */
void widen_type_names(struct widener *widener);

/* widen.c: the name of the built-in function that the node calls, or a token of length 0. */
struct token builtin_of(const struct syntax *syntax, const struct syntax_node *node);
void widen_tree(struct widener *widener, const struct syntax_node *node);
void widen_children(struct widener *widener, const struct syntax_node *node);

/*
 * shadow.c: the device code for instrumenter_begin(), and the statements that give it the buffers'
 * addresses.
 */
const char *shadow_runtime(const struct code *code, struct arena *arena);
void shadow_attach(struct widener *widener);
uint64_t shadow_size(const struct code *code);

/*
 * memory_access.c. The first two return false if the node is no access to narrow memory. Otherwise
 * they rewrite the node and its children.
 */
bool widen_access(struct widener *widener, const struct syntax_node *node);
bool widen_vector_access(struct widener *widener, const struct syntax_node *call);
void widen_arguments(struct widener *widener);
/* The node without enclosing parentheses, and without any selection of vector components. */
const struct syntax_node *node_without_swizzle(const struct syntax_node *node);
/* Whether an lvalue is loaded or stored, as opposed to having its address or a member taken. */
bool node_is_accessed(const struct syntax *syntax, const struct syntax_node *lvalue);
/* The lanes that vloadN or vstoreN moves; 0 for any other name. */
unsigned vector_access_lanes(struct token name);
/* Whether a struct can be copied between its two layouts. */
bool record_is_copyable(const struct type *record);

/* compensation.c: a sum that takes an operand back out of a rounded result, or NULL. */
const struct syntax_node *find_compensation(const struct syntax *syntax);
