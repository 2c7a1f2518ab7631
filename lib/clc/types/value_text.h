/* Typed values as text. */
#pragma once

#include "lib/clc/types/type.h"

struct value_text {
	char text[40];
};

/* A float gets the fewest digits that identify it. */
struct value_text value_decimal(const struct type *leaf, uint64_t bits);
/* "0x3f800000" */
struct value_text value_hex(const struct type *leaf, uint64_t bits);

/* A lane of a vector, an item of an array or a member of a struct. */
struct type_member type_part(const struct type *type, uint64_t index);
/*
 * "1.5", "(1, 2, 3)", "{mass=1, id=7}". The text ends in "..." if it would be long, or if the
 * element has more than `size` bytes.
 */
const char *element_text(const struct type *type, const uint8_t *bytes, uint64_t size,
			 struct arena *arena);
