/*
 * Every device takes CL_RGBA images. Such an image can stand in for one of another channel order if
 * a kernel reads the same from both, beyond the border too.
 */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"

bool rgba_can_stand_in(const struct image *image);
/* The following need that to be true. */
struct image rgba_image_for(const struct image *image);
/* Room for the stand-in's pixels. */
void *rgba_alloc(const struct image *image, struct arena *arena);
void rgba_from_pixels(const struct image *image, const void *pixels, void *rgba);
void rgba_to_pixels(const struct image *image, const void *rgba, void *pixels);
