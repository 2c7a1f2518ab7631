#include "tools/report/heatmap_json.h"

#include <stdlib.h>

#include "lib/clc/types/value.h"
#include "lib/util/util.h"
#include "tools/view/value.h"

#define LEVELS_PER_DECADE 12
#define LEVEL_OF_PEAK 217
#define HIGHEST_LEVEL 253
#define LEVEL_OF_BITS 254
#define LEVEL_OF_NONFINITE 255
#define BRIGHTEST 254
#define NOT_FINITE 255
/* The range of shades ignores one value in this many at each end, since those may be outliers. */
#define OUTLIERS 200

struct value_range {
	double low, high;
};

static json_t *base64_json(const uint8_t *bytes, size_t size, struct arena *arena)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	char *text = must(arena_alloc(arena, size / 3 + 2, 4)), *end = text;
	unsigned word = 0, bits = 0;

	for (size_t i = 0; i < size; i++) {
		word = word << 8 | bytes[i];
		bits += 8;
		while (bits >= 6) {
			bits -= 6;
			*end++ = digits[word >> bits & 63];
		}
	}
	if (bits)
		*end = digits[word << (6 - bits) & 63];
	return json_string_nocheck(text);
}

static uint8_t level_of(float error)
{
	if (error == 0)
		return 0;
	if (error == CELL_ERROR_BITS_ONLY)
		return LEVEL_OF_BITS;
	if (error == CELL_ERROR_NONFINITE)
		return LEVEL_OF_NONFINITE;

	double level = round(LEVEL_OF_PEAK + LEVELS_PER_DECADE * log10((double)error));
	return (uint8_t)fmax(1, fmin(HIGHEST_LEVEL, level));
}

static int by_value(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static struct value_range value_range_of(const struct heatmap *heatmap, struct arena *arena)
{
	size_t rows = MAX(1, heatmap->shape.used_height / heatmap->cell_height);
	size_t cells = heatmap->columns * rows, count = 0;
	double *values = must(arena_alloc(arena, 2 * cells * MAX_CHANNELS, sizeof *values));

	/* The other side counts only if all values of the reference are equal. */
	for (int side = 0; side < 2 && (!count || values[0] == values[count - 1]); side++) {
		for (size_t i = 0; i < cells; i++)
			for (size_t c = 0; c < heatmap->shape.channel_count; c++)
				if (heatmap->cells[i].has_values &&
				    isfinite(heatmap->cells[i].values[side][c]))
					values[count++] = heatmap->cells[i].values[side][c];
		qsort(values, count, sizeof *values, by_value);
	}
	if (!count)
		return (struct value_range){0, 1};

	struct value_range range = {values[count / OUTLIERS], values[count - 1 - count / OUTLIERS]};
	return range.low < range.high ? range : (struct value_range){values[0], values[count - 1]};
}

static uint8_t shade_of(double value, struct value_range range)
{
	/* All values are halved, since high - low could overflow. */
	double position = (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2);

	return isfinite(value) ? (uint8_t)lround(BRIGHTEST * fmin(1, fmax(0, position)))
			       : NOT_FINITE;
}

static json_t *side_json(const struct heatmap *heatmap, int side, struct value_range range,
			 struct arena *arena)
{
	size_t channels = heatmap->shape.channel_count;
	size_t size = heatmap->columns * heatmap->rows * channels;
	uint8_t *shades = must(arena_alloc(arena, size, 1));

	for (size_t i = 0; i < size; i++)
		shades[i] =
			shade_of(heatmap->cells[i / channels].values[side][i % channels], range);
	return base64_json(shades, size, arena);
}

json_t *heatmap_json(const struct heatmap *heatmap)
{
	SCOPED_ARENA(arena);
	const struct array_shape *shape = &heatmap->shape;
	size_t cells = heatmap->columns * heatmap->rows;
	uint8_t *levels = must(arena_alloc(&arena, cells, 1));
	struct value_range range = value_range_of(heatmap, &arena);
	json_t *reference = side_json(heatmap, 0, range, &arena);
	json_t *other = side_json(heatmap, 1, range, &arena);

	for (size_t i = 0; i < cells; i++)
		levels[i] = level_of(heatmap->cells[i].error);
	if (json_equal(reference, other)) {
		json_decref(other);
		other = json_null();
	}
	return must(json_pack(
		"{ss so so so so so so so so so so so so}", "shape",
		shape_origin_names[shape->origin], "width", json_unsigned(shape->width), "height",
		json_unsigned(shape->height), "cell_width", json_unsigned(heatmap->cell_width),
		"cell_height", json_unsigned(heatmap->cell_height), "columns",
		json_unsigned(heatmap->columns), "rows", json_unsigned(heatmap->rows), "channels",
		json_unsigned(shape->channel_count), "low", json_double(range.low), "high",
		json_double(range.high), "errors", base64_json(levels, cells, &arena), "reference",
		reference, "other", other));
}

static json_t *worst_value_json(const struct sample *sample, const struct array_shape *shape)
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

json_t *worst_values_json(const struct heatmap *heatmap)
{
	json_t *list = must(json_array());

	for (size_t i = 0; i < heatmap->worst_count; i++)
		json_append(list, worst_value_json(&heatmap->worst[i], &heatmap->shape));
	return list;
}
