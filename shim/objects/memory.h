/* Buffers, images and shared allocations. */
#pragma once

#include "shim/objects/queue.h"

typedef void memory_free(cl_context context, void *address);

struct memory_object {
	struct object object;
	struct memory record;
	/* The object that owns the bytes; itself unless it is a view of another. */
	struct memory_object *root;
	struct context_object *context;
	/* Why no launch that uses it can be recorded, or NULL. */
	const char *unsupported;
	bool host_can_read;
	/* Of a root: it has been mapped, or is shared with something outside OpenCL. */
	atomic_bool is_exposed;
	/* Of a root: the bytes into which a transfer or a skipped launch may have put host data. */
	_Atomic uint64_t host_data_start, host_data_end;
	/* Kept by host_pointers.c. In order of offset. */
	struct stale_word *stale_words;
	size_t stale_word_count;
	/* Kept by ledger.c. The ids of commands; only a root has a last writer. */
	uint64_t last_writer, last_launch;
	_Atomic(struct digest_cache *) digest_cache;
	/* Of a root: how many targets of unfinished commands lie in it. */
	atomic_uint command_count;
	/* For an allocation that the application has freed while such commands remained. */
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

/* These two return a hold, or NULL if `handle` is NULL. A buffer over SVM is a view of that. */
struct memory_object *buffer_track(cl_mem handle, cl_context context, cl_mem_flags flags,
				   size_t size, const void *host);
struct memory_object *image_track(cl_mem handle, cl_context context, cl_mem_flags flags,
				  const cl_image_format *format, const cl_image_desc *description,
				  const void *host);
void sub_buffer_track(cl_mem handle, cl_mem parent, cl_mem_flags flags,
		      const cl_buffer_region *region);
void unsupported_memory_track(cl_mem handle, cl_context context, const char *reason);

/* Returns a hold on an object that is in no table. */
struct memory_object *allocation_new(enum memory_kind kind, cl_context context, uint64_t flags,
				     const void *address, size_t size);

/* Whether it is an SVM or USM allocation. */
static inline bool memory_is_allocation(const struct memory_object *memory)
{
	return memory->record.kind == MEMORY_SVM || memory->record.kind == MEMORY_USM;
}

/* The host can change such memory without a command: a CPU's mapping works on after its unmap. */
static inline bool memory_is_exposed(const struct memory_object *root)
{
	return root->record.address || root->is_exposed;
}

/* `region` is within `memory`. */
void memory_mark_host_data(struct memory_object *memory, struct region region);

/* A command's hold on its target. */
struct memory_object *memory_hold_for_command(struct memory_object *memory);
void memory_drop_for_command(struct memory_object *memory);

/* All of an object's bytes; for an image, as rows and slices. */
struct region memory_whole(const struct memory_object *memory);
/* Pixels of an image, as bytes. */
struct region image_region(const struct memory_object *image, const size_t *origin,
			   const size_t *size);

void mapping_add(struct memory_object *memory, void *pointer, struct region region, bool writes);
/* Whether the application has it, or its root, mapped now. */
bool memory_is_mapped(const struct memory_object *memory);
/* Finds the newest mapping at `pointer`, and if `remove`, ends it. */
bool mapping_find(struct memory_object *memory, const void *pointer, bool remove,
		  struct mapping *found);
