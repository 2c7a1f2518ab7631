/* Pointers that a replay cannot relocate. */
#pragma once

#include "lib/clc/types/types.h"
#include "replay/runner/plan/plan.h"

#define FOREIGN_POINTER_REASON \
	"its data holds a pointer outside every SVM and USM allocation, which cannot be relocated"

/*
 * Returns 1 if the inputs of the launch hold one that leads outside every recorded allocation, as
 * to malloc's memory or to a buffer, going by their types; else 0, or -1. A buffer is searched only
 * if the kernel may load pointers from it.
 */
int has_foreign_pointer(const struct plan *plan, struct types *types, struct error *err);
/* The same, but 0 if the launch has an SVM or USM allocation, to which a good pointer could lead.
 */
int has_only_foreign_pointers(const struct command *launch, struct types *types, struct error *err);
/*
 * Returns 1 if a program-scope variable of the build may hold one from an earlier launch, since the
 * launch reaches an SVM or USM allocation that no argument names; else 0, or -1.
 */
int may_follow_kept_pointer(const struct plan *plan, struct types *types, uint64_t build,
			    struct error *err);
