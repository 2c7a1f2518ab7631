/*
 * The syntax tree of a kernel and of the functions that it calls, with as much of the types as
 * address arithmetic needs. Unlike explain's tracer, this needs no device to expand the macros.
 */
#pragma once

#include "replay/types/libclang.h"
#include "store/reader.h"

enum tree_type {
	TREE_OTHER,
	TREE_SIGNED,
	TREE_UNSIGNED,
	TREE_BOOL,
	TREE_FLOAT,
	TREE_VECTOR,
	TREE_POINTER,
	TREE_ARRAY,
};

/* Kinds of node besides libclang's: a whole number, and an increment that follows its operand. */
enum {
	TREE_CONSTANT = -1,
	TREE_POSTFIX = -2,
};

struct tree_node {
	int kind;
	enum tree_type type;
	/* Bytes of a value, and of what it points to or of a vector's lane. 0 if unknown. */
	uint64_t size, item_size;
	/* An operator or the name of a built-in function; "" if unknown. */
	const char *word;
	/*
	 * A constant's value, a member's offset, or the index of a private variable or of a called
	 * function. The last three are -1 where there is none.
	 */
	int64_t number;
	struct tree_node *children;
	size_t child_count;
};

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
