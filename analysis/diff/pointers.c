/*
 * Allocations have different addresses in each run, so pointers stored in data differ too. This
 * file recognises the differences that are no more than that.
 */
#include "analysis/diff/diff_private.h"
#include "analysis/diff/read_cache.h"

/* Freed allocations can hide a live one that starts below them, so several are tried. */
#define ADDRESSES_TRIED 16

/* Where Linux puts the heap, the mappings and the stack of a process. */
#define LOWEST_ADDRESS UINT64_C(0x550000000000)
#define ADDRESS_LIMIT UINT64_C(0x1000000000000)

/*
 * How many allocations sort before an address: they start below it, or start at it and were in use
 * by `step`.
 */
static size_t count_up_to(const struct timeline *timeline, uint64_t address, uint32_t step)
{
	size_t low = 0;

	for (size_t high = timeline->allocation_count; low < high;) {
		size_t middle = low + (high - low) / 2;
		const struct root_object *object = timeline->allocations[middle];

		if (object->address < address ||
		    (object->address == address && object->first_step <= step))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Of the allocations that contain the address or end at it, the last to come into use by `step`. */
static const struct root_object *allocation_at(const struct timeline *timeline, uint64_t address,
					       uint32_t step)
{
	const struct root_object *found = NULL;
	uint64_t limit = address;

	for (int tries = 0; tries < ADDRESSES_TRIED && limit; tries++) {
		size_t count = count_up_to(timeline, limit, step);

		if (!count)
			break;

		const struct root_object *object = timeline->allocations[count - 1];
		if (object->first_step > step) {
			limit = object->address;
			continue;
		}
		if (address - object->address <= object->size &&
		    (!found || (object->first_step > found->first_step &&
				address - object->address < object->size)))
			found = object;
		limit = object->address ? object->address - 1 : 0;
	}
	return found;
}

bool are_host_pointers(const struct diff *diff, const uint32_t steps[2],
		       const struct typed_arg *typed_arg, uint64_t offset, const uint64_t words[2])
{
	if (typed_arg->doubt || !typed_arg->type->has_pointers ||
	    type_leaf_at(typed_arg->type, offset) != type_scalar(TYPE_POINTER, sizeof *words))
		return false;
	for (int side = 0; side < 2; side++)
		if (words[side] < LOWEST_ADDRESS || words[side] >= ADDRESS_LIMIT ||
		    allocation_at(diff->timelines[side], words[side], steps[side]))
			return false;
	return true;
}

bool pointers_agree(const struct diff *diff, const uint32_t steps[2], const uint64_t words[2])
{
	const struct root_object *first = allocation_at(diff->timelines[0], words[0], steps[0]);
	const struct root_object *second =
		first ? allocation_at(diff->timelines[1], words[1], steps[1]) : NULL;

	if (!second || words[0] - first->address != words[1] - second->address)
		return false;

	uint32_t partner = diff->alignment.objects[0][first->index];
	if (partner || diff->alignment.objects[1][second->index])
		return partner == second->index;

	/* Neither allocation has a counterpart yet. Their sizes and first uses must fit. */
	uint32_t first_use = diff->alignment.steps[0][first->first_step];
	return first->size == second->size && (!first_use || first_use == second->first_step);
}

bool read_words(const struct access_range sides[2], const struct content *const contents[2],
		uint64_t offset, uint64_t words[2])
{
	for (int side = 0; side < 2; side++) {
		uint64_t at = sides[side].offset + offset;

		if (!read_cache_bytes(sides[side].timeline, contents[side], at - at % sizeof *words,
				      &words[side], sizeof *words))
			return false;
	}
	return true;
}
