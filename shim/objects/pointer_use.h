/*
 * Whether a program may take an address from its data, as opposed to its pointer arguments. No
 * compiler can run in the application's process, so this goes by the tokens of the source and of
 * its headers, in every branch of every #if.
 */
#pragma once

#include "shim/capture/note.h"

/* In order of likelihood. */
enum pointer_use {
	POINTERS_NONE,
	/* It casts to a pointer something that is not seen to be one; or it has no source. */
	POINTERS_POSSIBLE,
	/* It has a pointer to a pointer, a name for a pointer type, or uses a pointer member. */
	POINTERS_DECLARED,
};

enum pointer_use pointer_use_of(const struct note *build);
