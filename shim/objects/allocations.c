/* Keeps the allocations in a sorted array, under the tracking lock. */
#include "shim/objects/allocations.h"

#include "lib/store/range_check.h"
#include "shim/capture/session.h"

/* In order of address. */
static struct memory_object **allocations;
static size_t count, capacity;

static uint64_t start_of(size_t index)
{
	return (uintptr_t)allocations[index]->object.handle;
}

static uint64_t end_of(size_t index)
{
	return start_of(index) + allocations[index]->record.size;
}

/* How many allocations start before `address`. */
static size_t count_below(uint64_t address)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (start_of(middle) < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool make_room(void)
{
	if (count < capacity)
		return true;

	struct memory_object **larger = reallocarray(allocations, 2 * count + 16, sizeof *larger);
	if (larger) {
		allocations = larger;
		capacity = 2 * count + 16;
	}
	return larger != NULL;
}

void allocation_track(enum memory_kind kind, cl_context context, uint64_t flags,
		      const void *address, size_t size)
{
	struct memory_object *memory = allocation_new(kind, context, flags, address, size);

	if (!memory)
		return;
	allocation_unregister(address);
	tracking_lock();
	bool fits = make_room();
	if (fits) {
		size_t index = count_below((uintptr_t)address);

		memmove(allocations + index + 1, allocations + index,
			(count - index) * sizeof *allocations);
		allocations[index] = memory;
		count++;
	}
	tracking_unlock();
	if (!oom_check(fits))
		object_drop(memory);
}

void allocation_unregister(const void *address)
{
	HELD struct memory_object *memory = NULL;

	tracking_lock();
	size_t index = count_below((uintptr_t)address);
	if (index < count && start_of(index) == (uintptr_t)address) {
		memory = allocations[index];
		memory->object.handle_refs = 0;
		count--;
		memmove(allocations + index, allocations + index + 1,
			(count - index) * sizeof *allocations);
	}
	tracking_unlock();
}

bool allocation_defer_free(memory_free *real, void *address)
{
	HELD struct memory_object *memory = allocation_find((uintptr_t)address);

	allocation_unregister(address);
	if (!memory || memory->object.handle != address)
		return false;
	memory->free_at_end = real;
	/* The last command may end at this moment. The thread that clears `free_at_end` frees. */
	return memory->command_count || !atomic_exchange(&memory->free_at_end, NULL);
}

struct memory_object *allocation_find(uint64_t address)
{
	tracking_lock();
	size_t after = count_below(address + 1);
	struct memory_object *memory =
		after && address <= end_of(after - 1) ? object_hold(allocations[after - 1]) : NULL;
	tracking_unlock();
	return memory;
}

struct memory_object *allocation_containing(const void *pointer, size_t size)
{
	struct memory_object *memory = allocation_find((uintptr_t)pointer);

	if (!memory ||
	    range_within((uintptr_t)pointer - memory->record.address, size, memory->record.size))
		return memory;
	object_drop(memory);
	return NULL;
}

struct memory_object *allocation_next(uint64_t address)
{
	tracking_lock();
	size_t index = count_below(address);
	struct memory_object *memory = index < count ? object_hold(allocations[index]) : NULL;
	tracking_unlock();
	return memory;
}

bool allocation_bounds(uint64_t *low, uint64_t *high)
{
	tracking_lock();
	bool any = count > 0;
	if (any) {
		*low = start_of(0);
		*high = end_of(count - 1);
	}
	tracking_unlock();
	return any;
}

bool allocation_is_fine_grained(const struct memory_object *memory)
{
	if (memory->record.kind == MEMORY_USM)
		return memory->record.flags != USM_DEVICE;
	return memory->record.kind == MEMORY_SVM &&
	       memory->record.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER;
}
