/* Edits that remove a violation, in the way in which the kernel's author would. */
#pragma once

#include "analysis/instrument/checked/checked.h"
#include "lib/clc/source/splice.h"

enum repair {
	REPAIR_NONE,
	/* Computes in 64 bits. */
	REPAIR_WIDEN,
	/* Likewise, and gives the variable that takes the value a wider type. */
	REPAIR_WIDEN_VARIABLE,
	/* convert_T_sat(), add_sat() or sub_sat(). */
	REPAIR_SATURATE,
	/* Computes in the unsigned type, which is allowed to wrap. */
	REPAIR_UNSIGNED,
	/* A plain product for mul24() and mad24(). */
	REPAIR_MULTIPLY,
	/* vloadN() or vstoreN(), of a vector's lanes or of bytes. */
	REPAIR_BY_LANES,
	REPAIR_BY_BYTES,
	/* Tests the divisor or the count first, and gives 0. */
	REPAIR_GUARD,
	REPAIR_ORDER_LIMITS,
	REPAIR_SAMPLER,
	/* The function for the image's format, with a conversion. */
	REPAIR_PIXEL_FUNCTION,
	REPAIRS,
};

/*
 * Adds the splices on the preprocessed text that repair those of the checks to which the repair
 * applies. The checks must be in the order of their numbers. Returns how many were repaired.
 */
size_t checked_repair(const struct checked_build *build, const struct check *const *checks,
		      size_t count, enum repair repair, struct splices *splices);
