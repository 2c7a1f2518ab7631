/* Pointers in shared memory that lead outside every recorded allocation, as to malloc's memory. */
#pragma once

#include "replay/plan/plan.h"
#include "replay/types/types.h"

/* Returns 1 if the inputs of the launch hold one, going by their types; else 0, or -1. */
int has_foreign_pointer(const struct plan *plan, struct types *types, struct error *err);
