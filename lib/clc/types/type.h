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
	/* Such as "float4" or "struct body". */
	const char *name;
	/* With padding; never 0. */
	uint64_t size;
	/*
	 * Of a leaf: its lowest bit and its number of bits. A channel of a packed pixel uses only a
	 * part of `size`.
	 */
	unsigned shift, bits;
	/*
	 * Of an integer: the value stands for a fraction of the largest value, as in CL_UNORM_INT8.
	 */
	bool normalized;
	/* Of a vector or an array. */
	const struct type *element;
	/* The number of lanes, items or members. */
	uint64_t count;
	const struct type_member *members;
	/*
	 * The number of different leaves. All items of an array count once, and so do all lanes of
	 * a vector.
	 */
	size_t leaf_count;
	bool has_padding, has_pointers;
};

static inline bool type_is_leaf(const struct type *type)
{
	return type->kind < TYPE_VECTOR;
}

const struct type *type_byte(void);
/* Returns NULL if there is no number of that kind and size. */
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
/* Likewise, but only for the fourth lanes of 3-vectors. The gaps in structs stay padding. */
const struct type *type_with_whole_vectors(const struct type *type, struct arena *arena);
/* Whether two types have the same structure, with the same numbers at the same offsets. */
bool type_equal(const struct type *a, const struct type *b);
/* The one leaf of which the type consists, or NULL if it has several different leaves. */
const struct type *type_uniform(const struct type *type);
/* How many numbers one element has. */
uint64_t type_value_count(const struct type *type);

/* Numbers of one kind that follow each other in memory. */
struct value_run {
	const struct type *leaf;
	/* Which of the element type's `leaf_count` leaves this is. */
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
/* Visits the offset of each whole pointer in `size` bytes filled with elements of `type`. */
void type_each_pointer(const struct type *type, uint64_t size,
		       void (*visit)(void *context, uint64_t offset), void *context);

#define TYPE_ANY_OFFSET UINT64_MAX
/*
 * The C expression that selects the number at `offset` of an element: "", ".y", ".bodies[2].mass".
 * With TYPE_ANY_OFFSET, the path stands for all numbers of that leaf: ".bodies[].mass".
 */
const char *type_path(const struct type *type, size_t leaf_index, uint64_t offset,
		      struct arena *arena);
