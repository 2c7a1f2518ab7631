/*
 * Checks one result of one operation against its exact value and the specification's bound.
 *
 * exact.h computes the exact value with MPFR, and error_bounds.h gives the error that OpenCL C
 * allows for the operation, the device and the flags. This folder executes nothing on a device.
 */
#pragma once

#include "analysis/instrument/numeric/error_bounds.h"
#include "analysis/instrument/numeric/exact.h"
#include "analysis/instrument/operation.h"

/*
 * Checks `bits`, the value that a side computed. Sets *class to the cause that a different result
 * on the other side would point to.
 */
struct operation_result conformance_check(const struct computation *computation, uint64_t bits,
					  const struct fp_rules *rules, enum operation_class *class,
					  struct arena *arena);
/* The exact result in decimal, or NULL if it is unknown or undefined. */
const char *conformance_exact_text(const struct computation *computation, struct arena *arena);
/* Whether two conforming devices may give different results for these operands. */
bool conformance_allows_difference(const struct computation *computation);
