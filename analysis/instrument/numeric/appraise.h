/* Holds a result against the exact one and the specification. */
#pragma once

#include "analysis/instrument/numeric/bounds.h"
#include "analysis/instrument/numeric/exact.h"
#include "analysis/instrument/operation.h"

/* `class` says what it would point to if another side had a different result. */
struct side_result appraise(const struct computation *computation, uint64_t bits,
			    const struct rules *rules, enum operation_class *class,
			    struct arena *arena);
/* NULL if there is none. */
const char *appraise_exact_text(const struct computation *computation, struct arena *arena);
/* Whether two devices that both conform may disagree on it. */
bool appraise_is_free(const struct computation *computation);
