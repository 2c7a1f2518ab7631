/* Works on the values' bits, whose order is that of the magnitudes, with NaNs above infinity. */
#include "lib/compare/census.h"

#include "lib/clc/types/value.h"

struct census_walk {
	const struct census_window *window;
	struct census census;
};

static void count_value(struct census_walk *walk, const struct type *leaf, uint64_t magnitude,
			uint64_t offset)
{
	uint64_t infinity = value_infinity(leaf);
	uint64_t plain_nan = infinity | value_smallest_normal(leaf) >> 1;
	const struct type *element = walk->window->type;
	struct census value = {.first = offset};

	if (element->kind == TYPE_VECTOR && element->count == 4 &&
	    offset % element->size == 3 * leaf->size) {
		if (walk->window->skips_fourth_lanes)
			return;
		value.in_fourth_lanes = 1;
	}
	if (magnitude == infinity)
		value.infinities = 1;
	else if (!walk->window->takes_integers || magnitude == plain_nan)
		value.nans = 1;
	else
		return;
	census_add(&walk->census, value);
}

static void count_run(void *context, const struct value_run *run)
{
	struct census_walk *walk = context;
	const struct census_window *window = walk->window;
	const struct type *leaf = run->leaf;

	if (leaf->kind != TYPE_FLOAT)
		return;

	uint64_t size = leaf->size, infinity = value_infinity(leaf), largest = 0;
	uint64_t mask = value_sign_bit(leaf) - 1, start = run->offset - window->begin;
	uint64_t end = start + MIN(run->count, (window->end - run->offset) / size) * size;
	for (uint64_t at = start; at < end; at += size) {
		uint64_t bits = load_word(window->data + at, size), magnitude = bits & mask;

		if (window->before && load_word(window->before + at, size) == bits)
			continue;
		if (magnitude < infinity)
			largest = MAX(largest, magnitude);
		else
			count_value(walk, leaf, magnitude, window->begin + at);
	}
	walk->census.peak = fmax(walk->census.peak, value_number(leaf, largest));
}

struct census census_take(const struct census_window *window)
{
	struct census_walk walk = {.window = window};

	type_walk(window->type, window->begin, window->end, count_run, &walk);
	return walk.census;
}

void census_add(struct census *total, struct census part)
{
	if (!census_count(*total))
		total->first = part.first;
	total->nans += part.nans;
	total->infinities += part.infinities;
	total->in_fourth_lanes += part.in_fourth_lanes;
	total->peak = fmax(total->peak, part.peak);
}

bool type_has_floats(const struct type *type)
{
	if (type->element)
		return type_has_floats(type->element);
	for (size_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
		if (type_has_floats(type->members[i].type))
			return true;
	return type->kind == TYPE_FLOAT;
}
