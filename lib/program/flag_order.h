/*
 * The order of flags matters only among rivals, which are flags that set one thing: definitions of
 * one macro, folders to search for includes, or values of one option. Flags whose meaning is not
 * known may all be rivals.
 */
#pragma once

#include "lib/base/flags.h"

/* Whether the later of two flags undoes the earlier, as -DN=2 does -DN=1. */
bool flag_overrides(const struct flag *later, const struct flag *earlier);
/* The rivals that both lists have, but in another order. They come in the order of `flags`. */
struct flags flags_reordered(struct flags flags, struct flags others, struct arena *arena);
/* Those of `flags` that `others` lacks or has in another order, each once. */
struct flags flags_differing(struct flags flags, struct flags others, struct arena *arena);
