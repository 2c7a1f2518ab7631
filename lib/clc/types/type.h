/* The layout of an element of device memory, as a tree whose leaves are numbers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/arena.h"

#define TYPE_MAX_DEPTH 32
#define TYPE_MAX_LEAVES 4096

enum type_kind {
	/* A byte of which nothing is known. */
	TYPE_BYTE,
	TYPE_SIGNED,
	TYPE_UNSIGNED,
	TYPE_FLOAT,
	TYPE_POINTER,
	/* The kinds above are leaves. */
	TYPE_VECTOR,
	TYPE_ARRAY,
	TYPE_STRUCT,
};

struct type_member {
	/* Empty for an anonymous struct. */
	const char *name;
	uint64_t offset;
	const struct type *type;
};

struct type {
	enum type_kind kind;
	/* "float4", "struct body" */
	const char *name;
	/* With padding; never 0. */
	uint64_t size;
	/* Of a leaf: its bits, which are fewer than its size in a packed pixel. */
	unsigned shift, bits;
	/* Of an integer: it stands for a fraction of its largest value, as in CL_UNORM_INT8. */
	bool normalized;
	/* Of a vector or an array. */
	const struct type *element;
	/* Lanes, items or members. */
	uint64_t count;
	const struct type_member *members;
	/* The items of an array share their leaves, and so do the lanes of a vector. */
	size_t leaf_count;
	bool has_padding, has_pointers;
};

static inline bool type_is_leaf(const struct type *type)
{
	return type->kind < TYPE_VECTOR;
}

const struct type *type_byte(void);
/* NULL if there is no such number. */
const struct type *type_scalar(enum type_kind kind, uint64_t size);
const struct type *type_vector(const struct type *lane, uint64_t lanes, struct arena *arena);
const struct type *type_array(const struct type *item, uint64_t count, struct arena *arena);
/* The members must be in order of offset, and outlive the type. */
const struct type *type_struct(const char *name, uint64_t size, const struct type_member *members,
			       size_t count, struct arena *arena);
/* A scalar or vector by its name in OpenCL C, or "bytes". NULL for any other name. */
const struct type *type_named(const char *name, struct arena *arena);
/* The same layout with every padding byte made into a value. */
const struct type *type_without_padding(const struct type *type, struct arena *arena);
/* The same for the fourth lanes of 3-vectors only, which leaves the gaps in structs. */
const struct type *type_with_whole_vectors(const struct type *type, struct arena *arena);
/* Whether two types have the same numbers at the same places, and the same shape. */
bool type_equal(const struct type *a, const struct type *b);
/* The one number of which the type consists, or NULL if it has several kinds. */
const struct type *type_uniform(const struct type *type);
/* The numbers in one element. */
uint64_t type_value_count(const struct type *type);

/* Numbers of one kind that follow each other in memory. */
struct value_run {
	const struct type *leaf;
	/* Below the element type's leaf_count. */
	size_t leaf_index;
	uint64_t offset, count;
};

/*
 * Visits the numbers that start at `begin` or later, and before `end`, in memory filled with
 * elements of `type`.
 */
void type_walk(const struct type *type, uint64_t begin, uint64_t end,
	       void (*visit)(void *context, const struct value_run *run), void *context);
/* The leaf of the number that starts at `offset`, or NULL. */
const struct type *type_leaf_at(const struct type *type, uint64_t offset);
/*
 * How the number at `offset` of an element is reached: "", ".y", ".bodies[2].mass". With
 * TYPE_ANY_OFFSET, all numbers of that leaf: ".bodies[].mass".
 */
#define TYPE_ANY_OFFSET UINT64_MAX
const char *type_path(const struct type *type, size_t leaf_index, uint64_t offset,
		      struct arena *arena);
