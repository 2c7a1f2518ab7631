#pragma once

#include "lib/clc/types/type.h"
#include "lib/store/records.h"

/* An image's pixel, with a member for each channel. NULL for a format that is not known. */
const struct type *type_of_pixel(const struct image *image, struct arena *arena);
