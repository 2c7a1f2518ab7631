/* Holds a result against the exact one and the specification. */
#pragma once

#include "analysis/instrument/numeric/error_bounds.h"
#include "analysis/instrument/numeric/exact.h"
#include "analysis/instrument/operation.h"

/* `class` says what it would point to if another side had a different result. */
struct operation_result conformance_check(const struct computation *computation, uint64_t bits,
					  const struct fp_rules *rules, enum operation_class *class,
					  struct arena *arena);
/* NULL if there is none. */
const char *conformance_exact_text(const struct computation *computation, struct arena *arena);
/* Whether two devices that both conform may disagree on it. */
bool conformance_allows_difference(const struct computation *computation);
