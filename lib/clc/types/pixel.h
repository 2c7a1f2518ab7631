/* The type of an image's pixel. */
#pragma once

#include "lib/clc/types/type.h"
#include "lib/store/records.h"

/* Returns a struct with a member for each channel, or NULL for a format that is not known. */
const struct type *type_of_pixel(const struct image *image, struct arena *arena);
