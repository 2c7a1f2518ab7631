#include "shim/commands/pointers.h"

#include "lib/base/clock.h"
#include "shim/objects/allocations.h"

/* How long a kernel may run before the shim supposes that it is waiting for the host. */
#define PATIENCE_WITH_ATOMICS (NS_PER_S / 2)
#define PATIENCE_FINE_GRAINED (10 * NS_PER_S)

size_t pointers_add(struct operation *op, struct memory_object *allocation)
{
	size_t count = op->record.access_count;

	for (size_t i = count; i--;)
		if (op->targets[i].memory == allocation)
			return i;
	if (!operation_touch(op, allocation, memory_whole(allocation), ACCESS_BOTH, KEEP_BOTH))
		return SIZE_MAX;
	if (!op->follows_pointers)
		op->follows_pointers = true;
	if (allocation->record.kind == MEMORY_SVM && allocation->record.flags & CL_MEM_SVM_ATOMICS)
		op->patience_ns = PATIENCE_WITH_ATOMICS;
	else if (allocation_is_fine_grained(allocation) && !op->patience_ns)
		op->patience_ns = PATIENCE_FINE_GRAINED;
	return count;
}

static uintptr_t word_at(const void *data, size_t offset)
{
	uintptr_t word;

	memcpy(&word, (const char *)data + offset, sizeof word);
	return word;
}

void pointers_follow(struct operation *op, const void *data, size_t size)
{
	uint64_t low, high, known_start = 0, known_size = 0;

	if (!allocation_bounds(&low, &high))
		return;
	for (size_t at = 0; at + sizeof(uintptr_t) <= size; at += sizeof(uintptr_t)) {
		uintptr_t word = word_at(data, at);

		if (word - low > high - low || word - known_start < known_size)
			continue;

		HELD struct memory_object *allocation = allocation_find(word);
		if (allocation && allocation->context == op->queue->context) {
			pointers_add(op, allocation);
			known_start = allocation->record.address;
			known_size = allocation->record.size;
		}
	}
}

void pointers_assume_all(struct operation *op)
{
	size_t named = op->record.access_count;
	struct memory_object *allocation;

	for (uint64_t from = 0; op->snapshots && (allocation = allocation_next(from));) {
		from = (uintptr_t)allocation->object.handle + 1;
		if (allocation->context == op->queue->context)
			pointers_add(op, allocation);
		object_drop(allocation);
	}
	op->assumed_count = op->record.access_count - named;
}

static void swap_accesses(struct operation *op, size_t i, size_t j)
{
	struct access access = op->record.accesses[i];
	struct target target = op->targets[i];

	tracking_lock();
	op->record.accesses[i] = op->record.accesses[j];
	op->targets[i] = op->targets[j];
	op->record.accesses[j] = access;
	op->targets[j] = target;
	tracking_unlock();
}

static void confirm_pointees(struct operation *op, struct staging input, uint64_t low,
			     uint64_t high)
{
	size_t count = op->record.access_count;

	for (size_t at = 0; input.data && at + sizeof(uintptr_t) <= input.size;
	     at += sizeof(uintptr_t)) {
		uintptr_t word = word_at(input.data, at);

		for (size_t i = count - op->assumed_count; word - low <= high - low && i < count;
		     i++)
			if (word - op->targets[i].memory->record.address <=
			    op->targets[i].memory->record.size)
				swap_accesses(op, i, count - op->assumed_count--);
	}
}

void pointers_drop_unreached(struct operation *op)
{
	size_t count = op->record.access_count;

	if (!op->assumed_count)
		return;

	/* They were added in order of address. */
	const struct memory *last = &op->targets[count - 1].memory->record;
	uint64_t low = op->targets[count - op->assumed_count].memory->record.address;
	for (size_t i = 0; op->assumed_count && i < count - op->assumed_count; i++)
		confirm_pointees(op, op->targets[i].stagings[BEFORE], low,
				 last->address + last->size);

	tracking_lock();
	op->record.access_count -= op->assumed_count;
	tracking_unlock();
	for (; op->assumed_count; op->assumed_count--) {
		struct target *target = &op->targets[count - op->assumed_count];

		staging_free(&target->stagings[BEFORE]);
		staging_free(&target->stagings[AFTER]);
		memory_drop_for_command(target->memory);
	}
}
