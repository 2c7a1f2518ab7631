/*
 * Finds pointers that cannot be relocated. A foreign pointer leads outside every recorded SVM and
 * USM allocation, for example to malloc's memory or to a buffer.
 */
#pragma once

#include "lib/clc/types/types.h"
#include "replay/runner/plan/plan.h"

#define FOREIGN_POINTER_REASON \
	"its data holds a pointer outside every SVM and USM allocation, which cannot be relocated"

/*
 * Returns 1 if the launch's inputs hold a foreign pointer, going by their types; else 0, or -1. A
 * buffer is searched only if the kernel may load pointers from it.
 */
int has_foreign_pointer(const struct plan *plan, struct types *types, struct error *err);
/*
 * The same, but returns 0 if the launch has any SVM or USM allocation, to which a valid pointer
 * could lead.
 */
int has_only_foreign_pointers(const struct command *launch, struct types *types, struct error *err);
/*
 * Returns 1 if a program-scope variable of the build may hold a pointer from an earlier launch;
 * else 0, or -1. The sign is that the launch reaches an SVM or USM allocation that no argument
 * names.
 */
int may_follow_kept_pointer(const struct plan *plan, struct types *types, uint64_t build,
			    struct error *err);
