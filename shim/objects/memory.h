/* Buffers, images, samplers, and SVM and USM allocations. */
#pragma once

#include "shim/objects/queue.h"

typedef void memory_free(cl_context context, void *address);

struct memory_object {
	struct object object;
	struct memory record;
	/* The object that owns the bytes: this object itself, unless it is a view of another. */
	struct memory_object *root;
	struct context_object *context;
	/* Why no launch that uses the object can be recorded, or NULL. */
	const char *unsupported;
	bool host_can_read;
	/* In a root: the memory has been mapped, or may be reached by its address. */
	atomic_bool is_exposed;
	/* In a root: the range into which a transfer or a skipped launch may have put host data. */
	_Atomic uint64_t host_data_start, host_data_end;
	/* Kept by host_pointers.c. In order of offset. */
	struct stale_word *stale_words;
	size_t stale_word_count;
	/* Kept by digest_cache.c. These are ids of commands. Only a root has a last writer. */
	uint64_t last_writer, last_launch;
	_Atomic(struct digest_cache *) digest_cache;
	/* In a root: how many accesses of live commands lie in it. */
	atomic_uint command_count;
	/*
	 * The function that frees an allocation, if the application freed it while commands used
	 * it.
	 */
	_Atomic(memory_free *) free_at_end;
	/* Mappings that the application has not ended yet. */
	struct mapping {
		struct mapping *next;
		void *pointer;
		struct region region;
		bool writes;
	} * mappings;
};

struct sampler_object {
	struct object object;
	struct sampler sampler;
	const char *unsupported;
};

/*
 * These two return the object with a hold, or NULL if `handle` is NULL. A buffer over SVM becomes a
 * view of that allocation.
 */
struct memory_object *buffer_track(cl_mem handle, cl_context context, cl_mem_flags flags,
				   size_t size, const void *host);
struct memory_object *image_track(cl_mem handle, cl_context context, cl_mem_flags flags,
				  const cl_image_format *format, const cl_image_desc *description,
				  const void *host);
void sub_buffer_track(cl_mem handle, cl_mem parent, cl_mem_flags flags,
		      const cl_buffer_region *region);
void unsupported_memory_track(cl_mem handle, cl_context context, const char *reason);

/* Returns the object with a hold. It is not in the table of handles: see allocations.h. */
struct memory_object *allocation_new(enum memory_kind kind, cl_context context, uint64_t flags,
				     const void *address, size_t size);

/* Whether the object is an SVM or USM allocation. */
static inline bool memory_is_allocation(const struct memory_object *memory)
{
	return memory->record.kind == MEMORY_SVM || memory->record.kind == MEMORY_USM;
}

/*
 * Whether the host can change the memory without a command. That includes memory that was ever
 * mapped, since a CPU's mapping still works after its unmap.
 */
static inline bool memory_is_exposed(const struct memory_object *root)
{
	return root->record.address || root->is_exposed;
}

/* Widens the range that may hold host data. `region` is relative to `memory`. */
void memory_mark_host_data(struct memory_object *memory, struct region region);

/* Like object_hold() and object_drop(), but these also keep `command_count`. */
struct memory_object *memory_hold_for_command(struct memory_object *memory);
void memory_drop_for_command(struct memory_object *memory);

/* All of an object's bytes; for an image, as rows and slices. */
struct region memory_whole(const struct memory_object *memory);
/* The bytes of a box of an image's pixels; an empty region if `image` is no image. */
struct region image_region(const struct memory_object *image, const size_t *origin,
			   const size_t *size);

void mapping_add(struct memory_object *memory, void *pointer, struct region region, bool writes);
/* Whether the application has the object, or its root, mapped now. */
bool memory_is_mapped(const struct memory_object *memory);
/* Finds the newest mapping at `pointer`, and if `remove`, ends it. */
bool mapping_find(struct memory_object *memory, const void *pointer, bool remove,
		  struct mapping *found);
