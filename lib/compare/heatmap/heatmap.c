#include "lib/compare/heatmap/heatmap.h"

#include <float.h>

#include "lib/clc/types/value.h"
#include "lib/compare/accumulator.h"
#include "lib/util/util.h"

/* The most cells in a row or a column. A screen has no room for more. */
#define MAX_SIDE ((uint64_t)512)

struct ranked_pair {
	struct value_pair pair;
	float error;
};

struct painter {
	struct heatmap *heatmap;
	const struct type *type;
	struct difference_filter *filter;
	/* For each leaf, the peak that its errors are measured against. */
	double *peaks;
	/*
	 * The bytes of both sides from `start` to `end`. Only the last window can end inside an
	 * element.
	 */
	uint8_t *windows[2];
	uint64_t start, end;
	struct ranked_pair worst[HEATMAP_WORST_VALUES];
};

static uint64_t divide_up(uint64_t whole, uint64_t part)
{
	return (whole + part - 1) / part;
}

/* Cells are square, unless the array is so oblong that a side would exceed MAX_SIDE cells. */
static void choose_cell_size(struct heatmap *heatmap, size_t max_cells)
{
	const struct array_shape *shape = &heatmap->shape;
	uint64_t side =
		(uint64_t)sqrt((double)shape->width * (double)shape->height / (double)max_cells);

	side = shape->origin == SHAPE_LINE ? 1 : MAX(side, 1);
	do {
		heatmap->cell_width = MAX(side, divide_up(shape->width, MAX_SIDE));
		heatmap->cell_height = MAX(side, divide_up(shape->height, MAX_SIDE));
		heatmap->columns = divide_up(shape->width, heatmap->cell_width);
		heatmap->rows = divide_up(shape->height, heatmap->cell_height);
		side += 1 + side / 16;
	} while (heatmap->columns * heatmap->rows > max_cells);
}

static double *peaks_of(const struct comparison *comparison, struct arena *arena)
{
	const struct type *type = comparison->type;
	double *peaks = must(arena_alloc(arena, type->leaf_count, sizeof *peaks));

	/* The members that differ are in the order of the leaves. */
	for (size_t leaf = 0, next = 0; leaf < type->leaf_count; leaf++) {
		const struct member_difference *member =
			next < comparison->member_count ? &comparison->members[next] : NULL;

		peaks[leaf] = comparison->peak ? comparison->peak : comparison->max_abs;
		if (member &&
		    !strcmp(member->path, type_path(type, leaf, TYPE_ANY_OFFSET, arena))) {
			peaks[leaf] = member->peak ? member->peak : member->max_abs;
			next++;
		}
	}
	return peaks;
}

static float cell_error(const struct value_pair *pair, double peak)
{
	const struct type *leaf = pair->leaf;
	double a = value_number(leaf, pair->reference), b = value_number(leaf, pair->other);

	if (isnan(a) && isnan(b))
		return CELL_ERROR_BITS_ONLY;
	if (!isfinite(a) || !isfinite(b))
		return CELL_ERROR_NONFINITE;

	uint64_t steps = value_steps(leaf, pair->reference, pair->other);
	double abs = leaf->kind == TYPE_FLOAT ? fabs(a - b) : (double)steps * value_unit(leaf);
	return steps ? (float)fmax(FLT_MIN, fmin(abs / peak, FLT_MAX)) : CELL_ERROR_BITS_ONLY;
}

static struct heatmap_cell *cell_of(const struct heatmap *heatmap, uint64_t element)
{
	uint64_t x = element % heatmap->shape.width, y = element / heatmap->shape.width;

	return &heatmap->cells[y / heatmap->cell_height * heatmap->columns +
			       x / heatmap->cell_width];
}

static void copy_channels(const struct painter *painter, struct heatmap_cell *cell,
			  uint64_t element)
{
	const struct array_shape *shape = &painter->heatmap->shape;

	cell->has_values = true;
	for (size_t i = 0; i < shape->channel_count; i++) {
		const struct type *leaf = shape->channels[i].leaf;
		uint64_t at = element * painter->type->size + shape->channels[i].offset;

		for (int side = 0; side < 2 && at + leaf->size <= painter->end; side++)
			cell->values[side][i] =
				value_number(leaf, value_load(leaf, painter->windows[side] +
									    (at - painter->start)));
	}
}

static void keep_if_among_worst(struct painter *painter, const struct value_pair *pair, float error)
{
	size_t *count = &painter->heatmap->worst_count, at = *count;

	while (at && error > painter->worst[at - 1].error)
		at--;
	if (at == HEATMAP_WORST_VALUES)
		return;
	*count = MIN(*count + 1, HEATMAP_WORST_VALUES);
	memmove(&painter->worst[at + 1], &painter->worst[at],
		(*count - at - 1) * sizeof *painter->worst);
	painter->worst[at] = (struct ranked_pair){*pair, error};
}

static void paint_pair(struct painter *painter, const struct value_pair *pair)
{
	uint64_t element = pair->offset / painter->type->size;
	struct heatmap_cell *cell = cell_of(painter->heatmap, element);
	float error = cell_error(pair, painter->peaks[pair->leaf_index]);

	if (!cell->error || error > cell->error) {
		cell->error = error;
		copy_channels(painter, cell, element);
	}
	keep_if_among_worst(painter, pair, error);
}

static void paint_run(void *context, const struct value_run *run)
{
	struct painter *painter = context;
	const struct type *leaf = run->leaf;
	struct difference_filter *filter = painter->filter;

	for (uint64_t i = 0, at = run->offset; i < run->count && at + leaf->size <= painter->end;
	     i++, at += leaf->size) {
		struct value_pair pair = {
			leaf, run->leaf_index, at,
			value_load(leaf, painter->windows[0] + (at - painter->start)),
			value_load(leaf, painter->windows[1] + (at - painter->start))};

		if (pair.reference != pair.other &&
		    (!filter || filter->counts(filter, at, leaf->size)))
			paint_pair(painter, &pair);
	}
}

static void paint_window(struct painter *painter)
{
	const struct heatmap *heatmap = painter->heatmap;
	uint64_t size = painter->type->size, last = divide_up(painter->end, size);

	for (uint64_t element = painter->start / size; element < last;) {
		struct heatmap_cell *cell = cell_of(heatmap, element);
		uint64_t x = element % heatmap->shape.width;

		if (!cell->has_values)
			copy_channels(painter, cell, element);
		element += MIN(heatmap->cell_width - x % heatmap->cell_width,
			       heatmap->shape.width - x);
	}
	if (memcmp(painter->windows[0], painter->windows[1], painter->end - painter->start) != 0)
		type_walk(painter->type, painter->start, painter->end, paint_run, painter);
}

int heatmap_paint(struct heatmap *heatmap, struct array_shape shape, size_t max_cells,
		  const struct comparison *comparison, const struct compared_side sides[2],
		  uint64_t size, struct difference_filter *filter, struct arena *arena,
		  struct error *err)
{
	SCOPED_ARENA(scratch);
	const struct type *type = comparison->type;
	uint64_t room = MIN(size, divide_up(MIB(1), type->size) * type->size);
	struct painter painter = {
		.heatmap = heatmap,
		.type = type,
		.filter = filter,
		.peaks = peaks_of(comparison, &scratch),
		.windows = {must(arena_alloc(&scratch, room, 1)),
			    must(arena_alloc(&scratch, room, 1))},
	};

	*heatmap = (struct heatmap){.shape = shape};
	choose_cell_size(heatmap, max_cells);
	heatmap->cells =
		must(arena_alloc(arena, heatmap->columns * heatmap->rows, sizeof *heatmap->cells));
	for (; painter.start < size; painter.start = painter.end) {
		painter.end = MIN(size, painter.start + room);
		for (int side = 0; side < 2; side++)
			if (byte_source_read(sides[side].source, sides[side].offset + painter.start,
					     painter.windows[side], painter.end - painter.start,
					     err) < 0)
				return -1;
		paint_window(&painter);
	}
	for (size_t i = 0; i < heatmap->worst_count; i++)
		heatmap->worst[i] = sample_of_pair(type, &painter.worst[i].pair, arena);
	return 0;
}
