/* What build flags may do to results. */
#pragma once

#include "lib/base/flags.h"

enum flag_effect {
	/* Diagnostics and metadata. */
	EFFECT_NONE,
	/*
	 * Different machine code for the same operations: rounding may shift, and latent bugs show.
	 */
	EFFECT_CODE,
	/* Different rules for floating-point arithmetic. */
	EFFECT_ARITHMETIC,
	/* The compiler may see another program: macros, include paths, the language version. */
	EFFECT_SOURCE,
	EFFECT_UNKNOWN,
};

extern const char *const flag_effect_names[];

struct flag_meaning {
	/* A glob for the flag's name. */
	const char *pattern;
	enum flag_effect effect;
	/* A few words that can follow the flag's name: "flushes denormals to zero". */
	const char *text;
	/* The flags that it implies, or NULL. */
	const char *implied;
};

/* Never NULL: an unknown flag gets a meaning with EFFECT_UNKNOWN. */
const struct flag_meaning *flag_meaning(const struct flag *flag);
/*
 * All the flags that an umbrella flag such as -cl-fast-relaxed-math implies, directly or not; none
 * for any other flag. A nested umbrella comes before the flags that it implies. An umbrella allows
 * more than its implied flags do together, such as coarser built-in functions.
 */
struct flags flag_implied(const struct flag *flag, struct arena *arena);
