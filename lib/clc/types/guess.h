/* Guesses from the bytes of a buffer what type it holds. */
#pragma once

#include "lib/clc/types/type.h"

/* Returns float or double if the bytes look strongly like an array of that type; else NULL. */
const struct type *type_guess(const uint8_t *data, size_t size);
/*
 * Whether nine in ten of the nonzero integers need their highest byte, as packed pixels do. Always
 * false for integers of fewer than 32 bits.
 */
bool type_uses_top_byte(const struct type *integer, const uint8_t *data, size_t size);
