#pragma once

#include "replay/types/type.h"

/* float or double if the bytes look strongly like an array of those; else NULL. */
const struct type *type_guess(const uint8_t *data, size_t size);
