/* Typed values as JSON. */
#pragma once

#include <jansson.h>

#include "lib/clc/types/value_text.h"

/* A number, or a string for what JSON cannot hold exactly: "nan", "-inf", a very large ulong. */
json_t *value_json(const struct type *leaf, uint64_t bits);

/* One element, as a value, an array or an object. Parts beyond `size` bytes are left out. */
json_t *element_json(const struct type *type, const uint8_t *bytes, uint64_t size);
