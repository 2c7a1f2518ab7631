#pragma once

#include "lib/clc/types/type.h"

/* float or double if the bytes look strongly like an array of those; else NULL. */
const struct type *type_guess(const uint8_t *data, size_t size);
/* Whether the bytes, read as integers of 32 bits or more, mostly need their highest byte. */
bool type_uses_top_byte(const struct type *integer, const uint8_t *data, size_t size);
