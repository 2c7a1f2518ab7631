/*
 * The syntax tree of a kernel and of the functions that it calls, with as much of the types as
 * address arithmetic needs. Unlike explain's tracer, this needs no device to expand the macros.
 */
#pragma once

#include <string.h>

#include "lib/clc/libclang.h"
#include "lib/store/reader.h"

enum tree_type {
	TREE_OTHER,
	TREE_SIGNED,
	TREE_UNSIGNED,
	TREE_BOOL,
	TREE_FLOAT,
	TREE_VECTOR,
	TREE_RECORD,
	TREE_POINTER,
	TREE_ARRAY,
};

/* Kinds of node besides libclang's. */
enum {
	TREE_CONSTANT = -1,
	/* An increment that follows its operand. */
	TREE_POSTFIX = -2,
	/* An expression whose value is not followed. */
	TREE_OPAQUE = -3,
};

/* The parts that a `for` has. libclang leaves out the others, so that these cannot be told apart.
 */
enum {
	FOR_START = 1,
	FOR_CONDITION = 2,
	FOR_STEP = 4,
};

struct tree_node {
	int kind;
	enum tree_type type;
	/* Bytes of a value, and of what it points to or of a vector's lane. 0 if unknown. */
	uint64_t size, item_size;
	/* An operator or the name of a built-in function; "" if unknown. */
	const char *word;
	/*
	 * A constant's value, or the bits of a double. Or else, and -1 if unknown: the offset of a
	 * member or a lane, the parts of a `for`, or the index of a private variable or a function.
	 */
	int64_t number;
	struct tree_node *children;
	size_t child_count;
};

static inline bool tree_node_is(const struct tree_node *node, const char *word)
{
	return strcmp(node->word, word) == 0;
}

static inline bool tree_node_begins(const struct tree_node *node, const char *prefix)
{
	return strncmp(node->word, prefix, strlen(prefix)) == 0;
}

struct kernel_tree {
	/* The kernel comes first. A function's children are its parameters and then its body. */
	struct tree_node *functions;
	size_t function_count, variable_count;
	/* The program-scope and static variables in global memory that are named, between spaces.
	 */
	const char *globals;
};

/* Parses the source, which takes some 100 ms. No functions if libclang rejects any part of it. */
struct kernel_tree kernel_tree_parse(const struct run *run, const struct device *device,
				     const struct build *build, const char *kernel,
				     struct arena *arena);
