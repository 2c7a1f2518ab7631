#include "lib/compare/address_filter.h"

#include "lib/util/util.h"

/* Smaller values are null, tags, or offsets in local memory. */
#define LOWEST_ADDRESS KIB(64)

static bool is_in_allocation(const struct address_filter *own, uint64_t address)
{
	for (size_t i = 0; i < own->allocation_count; i++)
		if (address - own->allocations[i].offset <= own->allocations[i].size)
			return true;
	return false;
}

static bool counts(struct difference_filter *filter, uint64_t offset, uint64_t size)
{
	struct address_filter *own = (struct address_filter *)filter;
	const struct type *leaf = type_leaf_at(own->type, offset);
	uint64_t values[2] = {0};

	if (own->inner && !own->inner->counts(own->inner, offset, size))
		return false;
	if (!leaf || leaf->kind != TYPE_POINTER || leaf->size != size)
		return true;
	for (int side = 0; side < 2 && !own->has_failed; side++)
		own->has_failed =
			byte_source_read(own->sides[side].source, own->sides[side].offset + offset,
					 &values[side], size, own->err) < 0;
	if (MIN(values[0], values[1]) < LOWEST_ADDRESS || is_in_allocation(own, values[0]))
		return true;
	own->has_excluded_address = true;
	return false;
}

int address_filter_init(struct address_filter *own, struct reader *reader,
			const struct command *launch, struct arena *arena, struct error *err)
{
	own->filter.counts = counts;
	own->err = err;
	for (size_t i = 0; i < launch->access_count; i++) {
		struct memory memory;

		if (reader_memory(reader, launch->accesses[i].memory, &memory, err) < 0)
			return -1;
		if (memory.kind == MEMORY_SVM || memory.kind == MEMORY_USM)
			*APPEND(arena, own->allocations, own->allocation_count) =
				(struct byte_range){memory.address, memory.size};
	}
	return 0;
}
