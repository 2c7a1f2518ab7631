#include "tools/report/picture_json.h"

#include <stdlib.h>

#include "lib/base/must.h"
#include "lib/clc/types/value.h"
#include "tools/view/value.h"

#define LEVELS_PER_DECADE 12
#define LEVEL_OF_PEAK 217
#define HIGHEST_LEVEL 253
#define LEVEL_OF_BITS 254
#define LEVEL_OF_SPECIAL 255
#define BRIGHTEST 254
#define NOT_FINITE 255
/* One value in so many at each end may be garbage, and does not count for the scale. */
#define OUTLIERS 200

struct scale {
	double low, high;
};

static json_t *base64_json(const uint8_t *bytes, size_t size, struct arena *arena)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	char *text = must(arena_alloc(arena, size / 3 + 2, 4)), *end = text;
	unsigned word = 0, bits = 0;

	for (size_t i = 0; i < size; i++)
		for (word = word << 8 | bytes[i], bits += 8; bits >= 6;)
			*end++ = digits[word >> (bits -= 6) & 63];
	if (bits)
		*end = digits[word << (6 - bits) & 63];
	return json_string_nocheck(text);
}

static uint8_t level_of(float error)
{
	if (error == 0 || error == ERROR_OF_BITS)
		return error == 0 ? 0 : LEVEL_OF_BITS;
	if (error == ERROR_OF_SPECIAL)
		return LEVEL_OF_SPECIAL;
	return (uint8_t)fmax(1,
			     fmin(HIGHEST_LEVEL,
				  round(LEVEL_OF_PEAK + LEVELS_PER_DECADE * log10((double)error))));
}

static int by_value(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static struct scale scale_of(const struct picture *picture, struct arena *arena)
{
	size_t rows = MAX(1, picture->shape.used_height / picture->cell_height);
	size_t cells = picture->columns * rows, count = 0;
	double *values = must(arena_alloc(arena, 2 * cells * MAX_CHANNELS, sizeof *values));

	/* The other side counts only if the reference is flat. */
	for (int side = 0; side < 2 && (!count || values[0] == values[count - 1]); side++) {
		for (size_t i = 0; i < cells; i++)
			for (size_t c = 0; c < picture->shape.channel_count; c++)
				if (picture->cells[i].has_values &&
				    isfinite(picture->cells[i].values[side][c]))
					values[count++] = picture->cells[i].values[side][c];
		qsort(values, count, sizeof *values, by_value);
	}
	if (!count)
		return (struct scale){0, 1};

	struct scale scale = {values[count / OUTLIERS], values[count - 1 - count / OUTLIERS]};
	return scale.low < scale.high ? scale : (struct scale){values[0], values[count - 1]};
}

static uint8_t shade_of(double value, struct scale scale)
{
	/* In halves, since the whole span may be too large for a double. */
	double place = (value / 2 - scale.low / 2) / (scale.high / 2 - scale.low / 2);

	return isfinite(value) ? (uint8_t)lround(BRIGHTEST * fmin(1, fmax(0, place))) : NOT_FINITE;
}

static json_t *side_json(const struct picture *picture, int side, struct scale scale,
			 struct arena *arena)
{
	size_t channels = picture->shape.channel_count;
	size_t size = picture->columns * picture->rows * channels;
	uint8_t *shades = must(arena_alloc(arena, size, 1));

	for (size_t i = 0; i < size; i++)
		shades[i] =
			shade_of(picture->cells[i / channels].values[side][i % channels], scale);
	return base64_json(shades, size, arena);
}

json_t *map_json(const struct picture *picture)
{
	SCOPED_ARENA(arena);
	const struct shape *shape = &picture->shape;
	size_t cells = picture->columns * picture->rows;
	uint8_t *levels = must(arena_alloc(&arena, cells, 1));
	struct scale scale = scale_of(picture, &arena);
	json_t *reference = side_json(picture, 0, scale, &arena);
	json_t *other = side_json(picture, 1, scale, &arena);

	for (size_t i = 0; i < cells; i++)
		levels[i] = level_of(picture->cells[i].error);
	if (json_equal(reference, other)) {
		json_decref(other);
		other = json_null();
	}
	return must(json_pack(
		"{ss so so so so so so so so so so so so}", "shape",
		shape_origin_names[shape->origin], "width", json_unsigned(shape->width), "height",
		json_unsigned(shape->height), "cell_width", json_unsigned(picture->cell_width),
		"cell_height", json_unsigned(picture->cell_height), "columns",
		json_unsigned(picture->columns), "rows", json_unsigned(picture->rows), "channels",
		json_unsigned(shape->channel_count), "low", json_double(scale.low), "high",
		json_double(scale.high), "errors", base64_json(levels, cells, &arena), "reference",
		reference, "other", other));
}

static json_t *worst_value_json(const struct sample *sample, const struct shape *shape)
{
	const struct type *leaf = sample->leaf;
	double gap = value_number(leaf, sample->other) - value_number(leaf, sample->reference);
	json_t *object = must(json_pack(
		"{so so ss ss ss ss so}", "index", json_unsigned(sample->index), "path",
		json_text(sample->path), "reference", value_decimal(leaf, sample->reference).text,
		"reference_hex", value_hex(leaf, sample->reference).text, "other",
		value_decimal(leaf, sample->other).text, "other_hex",
		value_hex(leaf, sample->other).text, "steps",
		isfinite(gap) ? json_unsigned(value_steps(leaf, sample->reference, sample->other))
			      : json_null()));

	if (isfinite(gap))
		json_set(object, "gap", json_double(gap));
	if (shape->origin != SHAPE_LINE)
		json_set(object, "at",
			 json_pack("[oo]", json_unsigned(sample->index % shape->width),
				   json_unsigned(sample->index / shape->width)));
	return object;
}

json_t *worst_values_json(const struct picture *picture)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < picture->worst_count; i++)
		json_append(list, worst_value_json(&picture->worst[i], &picture->shape));
	return list;
}
