/* The half of uninitialized-memory that is about buffers, and so about the run. */
#pragma once

#include "analysis/explain/decide/decide.h"

/* The findings have no `pair` of sides, and their `item` is one of the fact's `uses`. */
void decide_uninit_buffers(struct decision *decision);
