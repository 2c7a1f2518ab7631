#include "lib/compare/address_filter.h"

#include "lib/util/util.h"

/* Smaller values are null, tags, or offsets in local memory. */
#define LOWEST_ADDRESS KIB(64)

static bool is_in_allocation(const struct address_filter *addresses, uint64_t address)
{
	for (size_t i = 0; i < addresses->allocation_count; i++)
		if (address - addresses->allocations[i].offset <= addresses->allocations[i].size)
			return true;
	return false;
}

static bool value_counts(struct difference_filter *filter, uint64_t offset, uint64_t size)
{
	struct address_filter *addresses = (struct address_filter *)filter;
	const struct type *leaf = type_leaf_at(addresses->type, offset);
	uint64_t values[2] = {0};

	if (addresses->inner && !addresses->inner->counts(addresses->inner, offset, size))
		return false;
	if (!leaf || leaf->kind != TYPE_POINTER || leaf->size != size)
		return true;
	for (int side = 0; side < 2 && !addresses->has_failed; side++)
		addresses->has_failed = byte_source_read(addresses->sides[side].source,
							 addresses->sides[side].offset + offset,
							 &values[side], size, addresses->err) < 0;
	if (MIN(values[0], values[1]) < LOWEST_ADDRESS || is_in_allocation(addresses, values[0]))
		return true;
	addresses->has_excluded_address = true;
	return false;
}

int address_filter_init(struct address_filter *addresses, struct reader *reader,
			const struct command *launch, struct arena *arena, struct error *err)
{
	addresses->filter.counts = value_counts;
	addresses->err = err;
	for (size_t i = 0; i < launch->access_count; i++) {
		struct memory memory;

		if (reader_memory(reader, launch->accesses[i].memory, &memory, err) < 0)
			return -1;
		if (memory.kind == MEMORY_SVM || memory.kind == MEMORY_USM)
			*APPEND(arena, addresses->allocations, addresses->allocation_count) =
				(struct byte_range){memory.address, memory.size};
	}
	return 0;
}
