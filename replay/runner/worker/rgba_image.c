#include "replay/runner/worker/rgba_image.h"

#include <string.h>

#include "lib/driver/driver.h"
#include "lib/util/util.h"

#define RGBA_CHANNELS 4
#define ZERO (-1)

/* An order without alpha is not listed, since its border colour is opaque and CL_RGBA's is not. */
static const struct channel_map {
	uint64_t order, channels;
	/* The channel that red, green, blue and alpha each come from. */
	int sources[RGBA_CHANNELS];
} maps[] = {
	{CL_INTENSITY, 1, {0, 0, 0, 0}}, {CL_A, 1, {ZERO, ZERO, ZERO, 0}},
	{CL_RA, 2, {0, ZERO, ZERO, 1}},	 {CL_BGRA, 4, {2, 1, 0, 3}},
	{CL_ARGB, 4, {1, 2, 3, 0}},	 {CL_ABGR, 4, {3, 2, 1, 0}},
};

static const struct channel_map *map_of(const struct image *image)
{
	for (size_t i = 0; i < COUNT_OF(maps); i++)
		if (maps[i].order == image->channel_order &&
		    image->pixel_size % maps[i].channels == 0)
			return &maps[i];
	return NULL;
}

bool rgba_can_stand_in(const struct image *image)
{
	return map_of(image);
}

static uint64_t pixel_count(const struct image *image)
{
	return image->width * image->height * image->depth;
}

struct image rgba_image_for(const struct image *image)
{
	struct image rgba = *image;

	rgba.channel_order = CL_RGBA;
	rgba.pixel_size = image->pixel_size / map_of(image)->channels * RGBA_CHANNELS;
	return rgba;
}

void *rgba_alloc(const struct image *image, struct arena *arena)
{
	return must(arena_alloc(arena, pixel_count(image), rgba_image_for(image).pixel_size));
}

void rgba_from_pixels(const struct image *image, const void *pixels, void *rgba)
{
	const struct channel_map *map = map_of(image);
	uint64_t size = image->pixel_size / map->channels;

	for (uint64_t i = 0; i < pixel_count(image); i++)
		for (size_t c = 0; c < RGBA_CHANNELS; c++)
			if (map->sources[c] != ZERO)
				memcpy((char *)rgba + (i * RGBA_CHANNELS + c) * size,
				       (const char *)pixels +
					       (i * map->channels + (uint64_t)map->sources[c]) *
						       size,
				       size);
}

/* Red comes last, since that is what a write to CL_INTENSITY stores. */
void rgba_to_pixels(const struct image *image, const void *rgba, void *pixels)
{
	const struct channel_map *map = map_of(image);
	uint64_t size = image->pixel_size / map->channels;

	for (uint64_t i = 0; i < pixel_count(image); i++)
		for (size_t c = RGBA_CHANNELS; c--;)
			if (map->sources[c] != ZERO)
				memcpy((char *)pixels +
					       (i * map->channels + (uint64_t)map->sources[c]) *
						       size,
				       (const char *)rgba + (i * RGBA_CHANNELS + c) * size, size);
}
