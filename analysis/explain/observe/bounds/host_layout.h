/*
 * The ways in which a host may have laid out the elements that a kernel declares. Each is a type
 * with the same members as the kernel's, but with other sizes or offsets.
 */
#pragma once

#include "analysis/explain/facts/bounds.h"
#include "lib/clc/types/type.h"

struct layout_guess {
	enum host_layout layout;
	/* The element as the kernel steps over it, and as the host would have it. */
	const struct type *device, *host;
	/* Of HOST_OTHER_NUMBERS: the kernel's number, and the host's. */
	const struct type *device_number, *host_number;
};

struct layout_guesses {
	struct layout_guess *items;
	size_t count;
};

/* The likelier ones come first. All differ from `type`. */
struct layout_guesses layout_guesses_for(const struct type *type, struct arena *arena);
/*
 * Converts `count` elements from the host's layout to the kernel's. Returns whether all numbers
 * keep their values, except for the rounding of floats.
 */
bool layout_convert(const struct layout_guess *guess, const uint8_t *from, uint8_t *to,
		    uint64_t count);
/*
 * Whether the values of `count` elements make sense only in the host's layout, or only in the
 * kernel's. "Not measured" if the data do not tell.
 */
enum answer layout_fits_data(const struct layout_guess *guess, const uint8_t *data, uint64_t count);
