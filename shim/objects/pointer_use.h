/*
 * Decides whether a program may take an address from its data, as opposed to its pointer arguments.
 * No compiler can run in the application's process, so this goes by the tokens of the source and of
 * its headers. It reads every branch of every #if, except those for C++ in a C program.
 */
#pragma once

#include "shim/capture/record_ref.h"

/* A set of these bits. */
enum pointer_use {
	POINTERS_NONE = 0,
	POINTERS_NO_SOURCE = 1,
	/* The source casts to a pointer something that is not seen to be a pointer. */
	POINTERS_CAST = 2,
	/* The source casts a 64-bit integer to a pointer. */
	POINTERS_FROM_INTEGERS = 4,
	/* The program's data may have a type that is or holds a pointer. */
	POINTERS_IN_TYPES = 8,
	/* In addition, the source packs some struct. */
	POINTERS_UNALIGNED = 16,
};

enum pointer_use pointer_use_of(const struct record_ref *build);
