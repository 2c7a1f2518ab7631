/*
 * Where values come from and go to, without regard to the order of statements. OpenCL C has no
 * recursion and no function pointers, so a parameter is simply a variable that each call assigns,
 * and a function is a variable that each `return` assigns.
 */
#pragma once

#include "analysis/instrument/checked/checked.h"
#include "analysis/instrument/code_private.h"

/* A set of objects is a 64-bit mask. */
#define MAX_OBJECTS 64

/* What a pointer, an image or a sampler may stand for. */
struct origin {
	uint64_t objects;
	/* It may also be something else, such as a pointer that was loaded from memory. */
	bool is_unknown;
	/* The pointer has been cast to another size of element, so it may be misaligned. */
	bool is_recast;
};

struct flow_object {
	struct checked_object description;
	/* Of a variable: as in struct syntax_node. Of a sampler in the source: where its flags are.
	 */
	size_t declaration;
	/* Of a buffer or an image. */
	struct memory memory;
	bool is_sampler;
	struct sampler sampler;
};

struct flow_variable {
	/* The declaration or parameter; NULL for a function, and at program scope. */
	const struct syntax_node *node;
	struct origin origin;
	enum value_use uses;
	/* Its value comes from mixing bits. */
	bool is_mixed;
};

struct flow {
	const struct code *code;
	const struct syntax *syntax;
	/* By the offset of the name in the declaration. */
	struct flow_variable **variables;
	/* For each node: the variable that its value is assigned to, or NULL. */
	struct flow_variable **destinations;
	/* For each node: it names a variable of which a pointer is made. */
	bool *is_escaping;
	struct flow_object objects[MAX_OBJECTS];
	size_t object_count;
	struct arena *arena;
};

void flow_analyse(struct flow *flow, const struct code *code, struct arena *arena);

/* The expression without parentheses and implicit conversions. */
const struct syntax_node *node_bare(const struct syntax_node *node);
/* The nearest ancestor that is not a pair of parentheses. */
const struct syntax_node *node_user(const struct syntax_node *node);
bool node_is_integer(const struct syntax_node *node);
/* Whether the node selects lanes of a vector, as v.xy and v[i] do. */
bool node_picks_lanes(const struct syntax_node *node);
/* The initialiser of a declaration, or NULL. */
const struct syntax_node *node_initialiser(const struct syntax_node *node);

/* Whether the node is a unary or binary operation, or a call, with one of these words. */
bool flow_is(const struct flow *flow, const struct syntax_node *node, const char *words);
bool flow_is_unary(const struct flow *flow, const struct syntax_node *node, const char *words);
bool flow_is_array(const struct flow *flow, const struct syntax_node *node);
/* The name of the built-in function that the node calls; else a token of length 0. */
struct token flow_builtin(const struct flow *flow, const struct syntax_node *node);
/* The variable that a node declares or names, or the program's function that it calls; or NULL. */
struct flow_variable *flow_variable(const struct flow *flow, const struct syntax_node *node);
/* The variable whose part or target an expression is, as `a` is of `a[i].x`; or NULL. */
struct flow_variable *flow_holder(const struct flow *flow, const struct syntax_node *node);
const char *flow_name_at(const struct flow *flow, size_t offset);

/* origins.c */

/* An lvalue is a part of a variable, or lies behind a pointer. At most one member is set. */
struct place {
	const struct syntax_node *variable, *pointer;
};

void flow_find_origins(struct flow *flow);
struct place flow_place(const struct flow *flow, const struct syntax_node *lvalue);
struct origin flow_origin(struct flow *flow, const struct syntax_node *node);
/* The address space of an array, or of what a pointer points to. Generic counts as private. */
enum address_space node_space(const struct syntax_node *node);

/* uses.c */

void flow_find_uses(struct flow *flow);
enum value_use flow_uses(const struct flow *flow, const struct syntax_node *node);
/* Whether the expression's value comes from mixing bits. */
bool flow_is_mixed(const struct flow *flow, const struct syntax_node *node);
/* Whether the expression is a part of a value whose other bits are taken elsewhere. */
bool flow_is_unpacked(const struct flow *flow, const struct syntax_node *node);
