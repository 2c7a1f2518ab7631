#include "lib/compare/picture/picture.h"

#include <float.h>

#include "lib/base/must.h"
#include "lib/clc/types/value.h"
#include "lib/compare/tally.h"

/* More than a screen has pixels to spare for them. */
#define MOST_SIDE ((uint64_t)512)

struct ranked_spot {
	struct spot spot;
	float error;
};

struct painter {
	struct picture *picture;
	const struct type *type;
	struct sieve *sieve;
	/* By leaf: what its errors are measured against. */
	double *peaks;
	/* Whole elements of both sides from `start` on, but for the end of the memory. */
	uint8_t *windows[2];
	uint64_t start, end;
	struct ranked_spot worst[PICTURE_WORST];
};

static uint64_t parts(uint64_t whole, uint64_t part)
{
	return (whole + part - 1) / part;
}

/* Cells are square, unless that leaves a long strip too many of them. */
static void lay_out(struct picture *picture, size_t most_cells)
{
	const struct shape *shape = &picture->shape;
	uint64_t side =
		(uint64_t)sqrt((double)shape->width * (double)shape->height / (double)most_cells);

	side = shape->origin == SHAPE_LINE ? 1 : MAX(side, 1);
	do {
		picture->cell_width = MAX(side, parts(shape->width, MOST_SIDE));
		picture->cell_height = MAX(side, parts(shape->height, MOST_SIDE));
		picture->columns = parts(shape->width, picture->cell_width);
		picture->rows = parts(shape->height, picture->cell_height);
		side += 1 + side / 16;
	} while (picture->columns * picture->rows > most_cells);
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

static float error_of(const struct spot *spot, double peak)
{
	const struct type *leaf = spot->leaf;
	double a = value_number(leaf, spot->reference), b = value_number(leaf, spot->other);

	if (isnan(a) && isnan(b))
		return ERROR_OF_BITS;
	if (!isfinite(a) || !isfinite(b))
		return ERROR_OF_SPECIAL;

	uint64_t steps = value_steps(leaf, spot->reference, spot->other);
	double abs = leaf->kind == TYPE_FLOAT ? fabs(a - b) : (double)steps * value_unit(leaf);
	return steps ? (float)fmax(FLT_MIN, fmin(abs / peak, FLT_MAX)) : ERROR_OF_BITS;
}

static struct cell *cell_of(const struct picture *picture, uint64_t element)
{
	uint64_t x = element % picture->shape.width, y = element / picture->shape.width;

	return &picture->cells[y / picture->cell_height * picture->columns +
			       x / picture->cell_width];
}

static void take_values(const struct painter *painter, struct cell *cell, uint64_t element)
{
	const struct shape *shape = &painter->picture->shape;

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

static void rank(struct painter *painter, const struct spot *spot, float error)
{
	size_t *count = &painter->picture->worst_count, at = *count;

	while (at && error > painter->worst[at - 1].error)
		at--;
	if (at == PICTURE_WORST)
		return;
	*count = MIN(*count + 1, PICTURE_WORST);
	memmove(&painter->worst[at + 1], &painter->worst[at],
		(*count - at - 1) * sizeof *painter->worst);
	painter->worst[at] = (struct ranked_spot){*spot, error};
}

static void paint_spot(struct painter *painter, const struct spot *spot)
{
	uint64_t element = spot->offset / painter->type->size;
	struct cell *cell = cell_of(painter->picture, element);
	float error = error_of(spot, painter->peaks[spot->leaf_index]);

	if (!cell->error || error > cell->error) {
		cell->error = error;
		take_values(painter, cell, element);
	}
	rank(painter, spot, error);
}

static void paint_run(void *context, const struct value_run *run)
{
	struct painter *painter = context;
	const struct type *leaf = run->leaf;
	struct sieve *sieve = painter->sieve;

	for (uint64_t i = 0, at = run->offset; i < run->count && at + leaf->size <= painter->end;
	     i++, at += leaf->size) {
		struct spot spot = {leaf, run->leaf_index, at,
				    value_load(leaf, painter->windows[0] + (at - painter->start)),
				    value_load(leaf, painter->windows[1] + (at - painter->start))};

		if (spot.reference != spot.other &&
		    (!sieve || sieve->counts(sieve, at, leaf->size)))
			paint_spot(painter, &spot);
	}
}

static void paint_window(struct painter *painter)
{
	const struct picture *picture = painter->picture;
	uint64_t size = painter->type->size, last = parts(painter->end, size);

	for (uint64_t element = painter->start / size; element < last;) {
		struct cell *cell = cell_of(picture, element);
		uint64_t x = element % picture->shape.width;

		if (!cell->has_values)
			take_values(painter, cell, element);
		element += MIN(picture->cell_width - x % picture->cell_width,
			       picture->shape.width - x);
	}
	if (memcmp(painter->windows[0], painter->windows[1], painter->end - painter->start) != 0)
		type_walk(painter->type, painter->start, painter->end, paint_run, painter);
}

int picture_paint(struct picture *picture, struct shape shape, size_t most_cells,
		  const struct comparison *comparison, const struct compared_side sides[2],
		  uint64_t size, struct sieve *sieve, struct arena *arena, struct error *err)
{
	SCOPED_ARENA(scratch);
	const struct type *type = comparison->type;
	uint64_t room = MIN(size, parts(MIB(1), type->size) * type->size);
	struct painter painter = {
		.picture = picture,
		.type = type,
		.sieve = sieve,
		.peaks = peaks_of(comparison, &scratch),
		.windows = {must(arena_alloc(&scratch, room, 1)),
			    must(arena_alloc(&scratch, room, 1))},
	};

	*picture = (struct picture){.shape = shape};
	lay_out(picture, most_cells);
	picture->cells =
		must(arena_alloc(arena, picture->columns * picture->rows, sizeof *picture->cells));
	for (; painter.start < size; painter.start = painter.end) {
		painter.end = MIN(size, painter.start + room);
		for (int side = 0; side < 2; side++)
			if (source_read(sides[side].source, sides[side].offset + painter.start,
					painter.windows[side], painter.end - painter.start,
					err) < 0)
				return -1;
		paint_window(&painter);
	}
	for (size_t i = 0; i < picture->worst_count; i++)
		picture->worst[i] = sample_at(type, &painter.worst[i].spot, arena);
	return 0;
}
