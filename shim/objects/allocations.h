/* Finds SVM and USM allocations by any address inside them. */
#pragma once

#include "shim/objects/memory.h"

void allocation_track(enum memory_kind kind, cl_context context, uint64_t flags,
		      const void *address, size_t size);
/* Must come before the real call that frees the allocation. */
void allocation_unregister(const void *address);
/*
 * Unregisters an allocation that the application is freeing. A deferred launch may have reads
 * queued for it, although the application knows that the kernel does not use it. In that case
 * returns true, and calls `real` once the reads are done. Otherwise the caller frees the memory.
 */
bool allocation_defer_free(memory_free *real, void *address);
/* Returns the allocation with a hold, or NULL. The address one past its end counts as inside. */
struct memory_object *allocation_find(uint64_t address);
/* The allocation that contains all `size` bytes at `pointer`, with a hold; or NULL. */
struct memory_object *allocation_containing(const void *pointer, size_t size);
/* The first allocation that starts at or after `address`, with a hold; or NULL. */
struct memory_object *allocation_next(uint64_t address);
/* False if there is no allocation. Otherwise all allocations lie within [*low, *high]. */
bool allocation_bounds(uint64_t *low, uint64_t *high);
/* Whether the host can reach the allocation while a kernel runs. */
bool allocation_is_fine_grained(const struct memory_object *memory);

/* cl_unified_shared_memory_type_intel, which older headers lack. */
enum usm_type {
	USM_HOST = 0x4197,
	USM_DEVICE = 0x4198,
	USM_SHARED = 0x4199,
};
