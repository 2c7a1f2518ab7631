/*
 * Whether a program may take an address from its data, as opposed to its pointer arguments. No
 * compiler can run in the application's process, so this goes by the tokens of the source and of
 * its headers, in every branch of every #if but those for C++ only.
 */
#pragma once

#include "shim/capture/record_ref.h"

/* A set of these bits. */
enum pointer_use {
	POINTERS_NONE = 0,
	POINTERS_NO_SOURCE = 1,
	/* It casts to a pointer something that is not seen to be one. */
	POINTERS_CAST = 2,
	/* The same, for what is seen to be a 64-bit integer. */
	POINTERS_FROM_INTEGERS = 4,
	/* Its data may have a type that is or holds a pointer. */
	POINTERS_IN_TYPES = 8,
	/* It also packs some struct. */
	POINTERS_UNALIGNED = 16,
};

enum pointer_use pointer_use_of(const struct record_ref *build);
