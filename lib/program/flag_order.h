/*
 * When the order of flags matters. It does so only within a group of flags that set the same thing:
 * definitions of one macro, folders to search for includes, or values of one option. All flags of
 * unknown meaning form one group, since any of them might override another.
 */
#pragma once

#include "lib/base/flags.h"

/* Whether the later of two flags undoes the earlier, as -DN=2 does -DN=1. */
bool flag_overrides(const struct flag *later, const struct flag *earlier);
/* The flags of both lists whose group is in another order. They come in the order of `flags`. */
struct flags flags_reordered(struct flags flags, struct flags others, struct arena *arena);
/* The `flags` that `others` lacks or has in another order, each once. */
struct flags flags_differing(struct flags flags, struct flags others, struct arena *arena);
