#include "lib/compare/heatmap/array_shape.h"

#include <assert.h>

#include "lib/clc/types/value.h"

/* An array with fewer rows or columns is drawn as a line. */
#define MIN_SIDE 4
/* The most elements that a work-item is taken to handle side by side. */
#define MAX_PER_ITEM 16
#define TIE_BREAK 1e-6

const char *const shape_origin_names[] = {"line", "image", "range", "guess"};

/* Returns 0 unless the argument could be an integer that gives a size. */
static uint64_t integer_of(const struct argument *argument)
{
	size_t size = argument->value.size;

	if (argument->kind != ARG_VALUE || (size != 4 && size != 8))
		return 0;
	return load_word(argument->value.data, size);
}

struct shape_guess {
	const struct comparison *comparison;
	const struct command *launch;
	/* The shape with the lowest cost so far; 0 while none fits. */
	uint64_t width, height;
	double cost;
};

static double distance(uint64_t a, uint64_t b)
{
	return fabs(log((double)a / (double)b));
}

/*
 * Keeps the shape if it is nearer to the launch's range and the array's size than the best so far.
 * Neither need match exactly: memory from a pool is larger than needed, and a range may be rounded
 * up or have one work-item for each block.
 */
static void try_shape(struct shape_guess *guess, uint64_t width, uint64_t height)
{
	const uint64_t *global = guess->launch->launch.global;
	uint64_t elements = guess->comparison->elements;

	if (width < MIN_SIDE || height < MIN_SIDE || height > elements / width ||
	    width * height <= elements / 2)
		return;

	double cost = distance(width, global[0]) + distance(height, global[1]) +
		      (width * height == elements ? 0 : 1 + 4 * distance(width * height, elements));

	/* 64 by 64 and 128 by 32 fit a range of 32 by 32 equally, but square blocks are usual. */
	if (width * global[1] == height * global[0])
		cost -= TIE_BREAK;
	if (!guess->width || cost < guess->cost) {
		guess->width = width;
		guess->height = height;
		guess->cost = cost;
	}
}

static void try_height(struct shape_guess *guess, uint64_t height)
{
	const struct command *launch = guess->launch;
	uint64_t size = guess->comparison->type->size, elements = guess->comparison->elements;
	uint64_t items = launch->launch.global[0], width = elements / MAX(height, 1);

	if (width * height == elements && width % items == 0 && width / items <= MAX_PER_ITEM)
		try_shape(guess, width, height);
	for (size_t i = 0; i < launch->argument_count; i++) {
		uint64_t number = integer_of(&launch->arguments[i]);

		try_shape(guess, number, height);
		if (number % size == 0)
			try_shape(guess, number / size, height);
	}
}

/* Kernels are usually passed the number of rows, and the row length in elements or in bytes. */
static struct shape_guess guess_rows(const struct comparison *comparison,
				     const struct command *launch)
{
	struct shape_guess guess = {comparison, launch, .width = 0};

	try_height(&guess, launch->launch.global[1]);
	for (size_t i = 0; i < launch->argument_count; i++)
		try_height(&guess, integer_of(&launch->arguments[i]));
	return guess;
}

static struct array_shape rows_of(const struct difference *difference, const struct command *launch)
{
	const struct comparison *comparison = &difference->comparison;
	const struct launch *range = &launch->launch;
	uint64_t elements = comparison->elements, size = comparison->type->size;
	uint64_t pitch = difference->typed_arg.image.row_pitch;

	if (pitch && pitch % size == 0 && pitch / size < elements)
		return (struct array_shape){.origin = SHAPE_IMAGE, .width = pitch / size};
	if (range->dimensions > 1 && range->global[0] > 1 && range->global[1]) {
		uint64_t rows = range->global[1] * (range->dimensions > 2 ? range->global[2] : 1);
		struct shape_guess guess = guess_rows(comparison, launch);

		if (rows > 1 && elements % rows == 0 && elements / rows == range->global[0])
			return (struct array_shape){.origin = SHAPE_RANGE,
						    .width = range->global[0]};
		if (guess.width)
			return (struct array_shape){.origin = SHAPE_GUESS,
						    .width = guess.width,
						    .used_height = guess.height};
	}
	return (struct array_shape){.origin = SHAPE_LINE, .width = elements};
}

static bool find_colours(const struct type *type, struct shape_channel channels[MAX_CHANNELS])
{
	static const char *const names[MAX_CHANNELS] = {"r", "g", "b"};
	size_t found = 0;

	for (size_t i = 0; i < MAX_CHANNELS; i++)
		for (size_t m = 0; type->kind == TYPE_STRUCT && m < type->count && found == i;
		     m++) {
			const struct type_member *member = &type->members[m];

			if (type_is_leaf(member->type) && strcmp(member->name, names[i]) == 0)
				channels[found++] =
					(struct shape_channel){member->type, member->offset};
		}
	if (type->kind == TYPE_VECTOR && (type->count == 3 || type->count == 4))
		for (; found < MAX_CHANNELS; found++)
			channels[found] =
				(struct shape_channel){type->element, found * type->element->size};
	return found == MAX_CHANNELS;
}

struct array_shape array_shape_of(const struct difference *difference, const struct command *launch)
{
	const struct comparison *comparison = &difference->comparison;

	assert(comparison->worst.leaf);

	struct array_shape shape = rows_of(difference, launch);

	shape.height = (comparison->elements + shape.width - 1) / shape.width;
	if (!shape.used_height)
		shape.used_height = shape.height;
	shape.channel_count = MAX_CHANNELS;
	if (shape.origin == SHAPE_LINE || !find_colours(comparison->type, shape.channels)) {
		shape.channels[0] = (struct shape_channel){
			comparison->worst.leaf, comparison->worst.offset % comparison->type->size};
		shape.channel_count = 1;
	}
	return shape;
}
