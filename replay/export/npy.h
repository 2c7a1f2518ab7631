/* Typed memory as a file in NumPy's .npy format. */
#pragma once

#include "lib/compare/launch_compare.h"

/* An image has up to four axes, and each level of a type adds one. */
#define NPY_MAX_AXES (TYPE_MAX_DEPTH + 4)

struct npy {
	struct bytes file;
	/* "float32", or "structured". */
	const char *dtype;
	uint64_t shape[NPY_MAX_AXES];
	size_t axes;
	/* Of an image: the letters of its channels, in the order of the last axis. Else NULL. */
	const char *channels;
	/* The bytes at the end that make no whole element, and are left out. */
	uint64_t leftover;
};

/*
 * An array of the argument's elements, whose bytes are given. Vectors and arrays add an axis; an
 * image has its slices, rows, pixels and channels as axes.
 */
struct npy npy_of_memory(const struct typed_arg *typed_arg, const uint8_t *bytes,
			 struct arena *arena);
/* One element, without an axis of its own. */
struct npy npy_of_value(const struct type *type, const uint8_t *bytes, struct arena *arena);
