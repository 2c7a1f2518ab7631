/* Pointers that a replay cannot relocate. */
#pragma once

#include "replay/plan/plan.h"
#include "replay/types/types.h"

/*
 * Returns 1 if the inputs of the launch hold one that leads outside every recorded allocation, as
 * to malloc's memory, going by their types; else 0, or -1.
 */
int has_foreign_pointer(const struct plan *plan, struct types *types, struct error *err);
/*
 * Returns 1 if a program-scope variable of the build may hold one from an earlier launch, since the
 * launch reaches an SVM or USM allocation that no argument names; else 0, or -1.
 */
int may_follow_kept_pointer(const struct plan *plan, struct types *types, uint64_t build,
			    struct error *err);
