#pragma once

#include "analysis/instrument/instrumenter.h"
#include "analysis/instrument/wide/widen.h"

/* Begins the name of the type that has doubles where the one named has floats. */
#define TWIN "cld_wide_"

struct widener {
	const struct code *code;
	const struct syntax *syntax;
	enum width width;
	struct instrumenter instrumenter;
	struct splices *splices;
	struct arena *arena;
};

/* Of a place or a pointer: there are floats, and they stay floats. */
static inline bool node_is_narrow(const struct syntax_node *node)
{
	return node->type_flags & TYPE_FLAG_FLOATS &&
	       node->type_flags & (TYPE_FLAG_GLOBAL | TYPE_FLAG_CONSTANT);
}

static inline bool node_is_wide(const struct syntax_node *node)
{
	return node->type_flags & TYPE_FLAG_FLOATS && !node_is_narrow(node);
}

static inline struct token parameter_word(const struct syntax *syntax,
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

/* An argument as it is written. */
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

/* names.c: changes the types in declarations and casts, and declares the twins. */
void widen_type_names(struct widener *widener);

/* widen.c. The name of the built-in function that the node calls; else of length 0. */
struct token builtin_of(const struct syntax *syntax, const struct syntax_node *node);
void widen_tree(struct widener *widener, const struct syntax_node *node);
void widen_children(struct widener *widener, const struct syntax_node *node);

/* shadow.c: the runtime for instrumenter_begin(), and the statements that tell it the buffers. */
const char *shadow_runtime(const struct code *code, struct arena *arena);
void shadow_attach(struct widener *widener);
uint64_t shadow_size(const struct code *code);

/* access.c. The first two return whether the node was theirs, and then have done all of it. */
bool widen_access(struct widener *widener, const struct syntax_node *node);
bool widen_vector_access(struct widener *widener, const struct syntax_node *call);
void widen_arguments(struct widener *widener);
/* Without the parentheses round it and the choice of lanes from it. */
const struct syntax_node *node_without_swizzle(const struct syntax_node *node);
/* Whether a place is loaded or stored. If not, its address is taken, or one of its members. */
bool node_is_accessed(const struct syntax *syntax, const struct syntax_node *lvalue);
/* The lanes that vloadN or vstoreN moves; 0 for any other name. */
unsigned vector_access_lanes(struct token name);
/* Whether a struct can be copied between its two layouts. */
bool record_is_copyable(const struct type *record);

/* residues.c: a sum that takes an operand back out of a rounded result, or NULL. */
const struct syntax_node *find_compensation(const struct syntax *syntax);
