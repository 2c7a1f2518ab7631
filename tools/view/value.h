/* Typed values as text and as JSON. */
#pragma once

#include <jansson.h>

#include "lib/clc/types/type.h"

struct value_text {
	char text[40];
};

/* A float gets the fewest digits that identify it. */
struct value_text value_decimal(const struct type *leaf, uint64_t bits);
/* "0x3f800000" */
struct value_text value_hex(const struct type *leaf, uint64_t bits);
/* A number, or a string for what JSON cannot hold exactly: "nan", "-inf", a very large ulong. */
json_t *value_json(const struct type *leaf, uint64_t bits);

/* "1.5", "(1, 2, 3)", "{mass=1, id=7}". Only `size` bytes are there; a long one ends in "...". */
const char *element_text(const struct type *type, const uint8_t *bytes, uint64_t size,
			 struct arena *arena);
/* Likewise: a value, an array or an object. What lies beyond `size` is left out. */
json_t *element_json(const struct type *type, const uint8_t *bytes, uint64_t size);
