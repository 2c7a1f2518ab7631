/*
 * The syntax tree of a kernel and of the functions that it calls, with as much of the types as
 * address arithmetic needs. Unlike the tree of source/syntax.h, it needs no device to expand the
 * macros, but has no positions for rewriting the source.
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
	/* Pointers and arrays come last: `type >= TREE_POINTER` tests for both. */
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

/*
 * The parts that a `for` has. libclang leaves out the missing ones, so its children alone do not
 * tell which is which.
 */
enum {
	FOR_START = 1,
	FOR_CONDITION = 2,
	FOR_STEP = 4,
};

struct tree_node {
	/* An `enum CXCursorKind`, or one of the kinds above. */
	int kind;
	enum tree_type type;
	/*
	 * The size of the value; and that of what it points to, or of an array's item or a vector's
	 * lane. 0 if unknown.
	 */
	uint64_t size, item_size;
	/* An operator or the name of a built-in function; "" if unknown. */
	const char *word;
	/*
	 * Of a constant: its value, or the bits of a double. Of other nodes, -1 if unknown: the
	 * offset of a member or a lane, the parts of a `for`, or the index of a private variable or
	 * of a called function.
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
	/*
	 * The names, separated by spaces, of the program-scope and static variables in global
	 * memory that the functions use.
	 */
	const char *globals;
};

/*
 * Parses the source, which takes some 100 ms. The tree has no functions if libclang rejects any
 * part of the source.
 */
struct kernel_tree kernel_tree_parse(const struct run *run, const struct device *device,
				     const struct build *build, const char *kernel,
				     struct arena *arena);
