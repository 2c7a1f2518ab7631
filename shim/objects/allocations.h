/* SVM and USM allocations, by any address inside them. */
#pragma once

#include "shim/objects/memory.h"

void allocation_track(enum memory_kind kind, cl_context context, uint64_t flags,
		      const void *address, size_t size);
/* Must come before the real call that frees it. */
void allocation_unregister(const void *address);
/*
 * Forgets it likewise. A deferred launch may have reads queued for an allocation that the
 * application knows the kernel has no use for. This then returns true, and calls `real` once they
 * are done; otherwise the caller frees it.
 */
bool allocation_defer_free(memory_free *real, void *address);
/* Returns a hold, or NULL. The address one past an allocation's end counts as inside. */
struct memory_object *allocation_find(uint64_t address);
/* The one that holds all `size` bytes at `pointer`, likewise. */
struct memory_object *allocation_containing(const void *pointer, size_t size);
/* The first that starts at or after `address`, likewise. */
struct memory_object *allocation_next(uint64_t address);
/* False if there are none. Otherwise no allocation has an address outside [*low, *high]. */
bool allocation_bounds(uint64_t *low, uint64_t *high);
/* Whether the host can reach it while a kernel runs. */
bool allocation_is_fine_grained(const struct memory_object *memory);

/* cl_unified_shared_memory_type_intel, which older headers lack. */
enum usm_type {
	USM_HOST = 0x4197,
	USM_DEVICE = 0x4198,
	USM_SHARED = 0x4199,
};
