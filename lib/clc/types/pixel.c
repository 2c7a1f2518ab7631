#include "lib/clc/types/pixel.h"

#include <string.h>

#include "lib/driver/driver.h"
#include "lib/util/util.h"

#define NAMED(constant) constant, #constant

/* Channels in the order of memory. An x is padding. */
static const struct channel_order {
	uint64_t code;
	const char *name, *channels;
} orders[] = {
	{NAMED(CL_R), "r"},	    {NAMED(CL_A), "a"},		{NAMED(CL_RG), "rg"},
	{NAMED(CL_RA), "ra"},	    {NAMED(CL_RGB), "rgb"},	{NAMED(CL_RGBA), "rgba"},
	{NAMED(CL_BGRA), "bgra"},   {NAMED(CL_ARGB), "argb"},	{NAMED(CL_ABGR), "abgr"},
	{NAMED(CL_INTENSITY), "i"}, {NAMED(CL_LUMINANCE), "l"}, {NAMED(CL_DEPTH), "d"},
	{NAMED(CL_Rx), "rx"},	    {NAMED(CL_RGx), "rgx"},	{NAMED(CL_RGBx), "rgbx"},
	{NAMED(CL_sRGB), "rgb"},    {NAMED(CL_sRGBx), "rgbx"},	{NAMED(CL_sRGBA), "rgba"},
	{NAMED(CL_sBGRA), "bgra"},
};

static const struct channel_type {
	uint64_t code;
	const char *name;
	uint64_t size;
	enum type_kind kind;
	bool normalized;
	/*
	 * For a format whose channels share one number: the lowest bit and the width of each
	 * channel.
	 */
	unsigned char packed[4][2];
} channel_types[] = {
	{NAMED(CL_SNORM_INT8), 1, TYPE_SIGNED, true, {{0}}},
	{NAMED(CL_SNORM_INT16), 2, TYPE_SIGNED, true, {{0}}},
	{NAMED(CL_UNORM_INT8), 1, TYPE_UNSIGNED, true, {{0}}},
	{NAMED(CL_UNORM_INT16), 2, TYPE_UNSIGNED, true, {{0}}},
	{NAMED(CL_SIGNED_INT8), 1, TYPE_SIGNED, false, {{0}}},
	{NAMED(CL_SIGNED_INT16), 2, TYPE_SIGNED, false, {{0}}},
	{NAMED(CL_SIGNED_INT32), 4, TYPE_SIGNED, false, {{0}}},
	{NAMED(CL_UNSIGNED_INT8), 1, TYPE_UNSIGNED, false, {{0}}},
	{NAMED(CL_UNSIGNED_INT16), 2, TYPE_UNSIGNED, false, {{0}}},
	{NAMED(CL_UNSIGNED_INT32), 4, TYPE_UNSIGNED, false, {{0}}},
	{NAMED(CL_HALF_FLOAT), 2, TYPE_FLOAT, false, {{0}}},
	{NAMED(CL_FLOAT), 4, TYPE_FLOAT, false, {{0}}},
	{NAMED(CL_UNORM_SHORT_565), 2, TYPE_UNSIGNED, true, {{11, 5}, {5, 6}, {0, 5}}},
	{NAMED(CL_UNORM_SHORT_555), 2, TYPE_UNSIGNED, true, {{10, 5}, {5, 5}, {0, 5}}},
	{NAMED(CL_UNORM_INT_101010), 4, TYPE_UNSIGNED, true, {{20, 10}, {10, 10}, {0, 10}}},
	{NAMED(CL_UNORM_INT_101010_2),
	 4,
	 TYPE_UNSIGNED,
	 true,
	 {{22, 10}, {12, 10}, {2, 10}, {0, 2}}},
};

static const struct type *pixel(const struct channel_order *order,
				const struct channel_type *format, uint64_t size,
				struct arena *arena)
{
	size_t count = strcspn(order->channels, "x");
	bool packed = format->packed[0][1];

	if (packed && (size != format->size || count != (format->packed[3][1] ? 4u : 3u)))
		return NULL;
	if (!packed && (size < count * format->size || size > 4 * format->size))
		return NULL;

	struct type_member *members = must(arena_alloc(arena, count, sizeof *members));
	struct type *leaves = must(arena_alloc(arena, count, sizeof *leaves));
	for (size_t i = 0; i < count; i++) {
		leaves[i] = *type_scalar(format->kind, format->size);
		leaves[i].normalized = format->normalized;
		if (packed) {
			leaves[i].shift = format->packed[i][0];
			leaves[i].bits = format->packed[i][1];
		}
		members[i] = (struct type_member){must(arena_copy(arena, &order->channels[i], 1)),
						  packed ? 0 : i * format->size, &leaves[i]};
	}
	return type_struct(must(arena_printf(arena, "%s %s", order->name, format->name)), size,
			   members, count, arena);
}

const struct type *type_of_pixel(const struct image *image, struct arena *arena)
{
	for (size_t i = 0; i < COUNT_OF(orders); i++)
		for (size_t j = 0; j < COUNT_OF(channel_types); j++)
			if (orders[i].code == image->channel_order &&
			    channel_types[j].code == image->channel_type)
				return pixel(&orders[i], &channel_types[j], image->pixel_size,
					     arena);
	return NULL;
}
