/*
 * A capture reduced to the steps that touch memory. A step holds a few hashes and the numbers of
 * the steps that produced its inputs, so that a million launches fit in memory. Steps are numbered
 * from 1 in the order of issue, and 0 means none.
 */
#pragma once

#include "analysis/order/read_analysis.h"
#include "lib/clc/printf/printf_usage.h"
#include "lib/clc/types/types.h"
#include "lib/util/map.h"
#include "lib/util/util.h"

enum step_role {
	ROLE_LAUNCH,
	/* The host gives data: a write, a fill, an unmap, or memory that is created with data. */
	ROLE_UPLOAD,
	ROLE_COPY,
	/* The host gets data: a read or a map. */
	ROLE_READ,
};

/* Memory that a step uses: one for each memory argument of a launch, or access of a transfer. */
struct step_use {
	/* The index of the root object. */
	uint32_t object;
	/*
	 * The last step to change this memory, or 0. For an upload it is instead the read that gave
	 * the host the very same data, or 0.
	 */
	uint32_t producer;
	/* A hash of what a launch found there, or of what a transfer carried. */
	uint32_t content;
	/* A hash of the size; and whether a launch changed the memory. */
	uint32_t size : 31, is_changed : 1;
};

struct timeline_step {
	uint64_t command;
	/* A launch's number. For a transfer, how many launches came before it. */
	uint64_t number;
	/* A hash of what a launch left in memory, or a transfer carried; 0 if that is unknown. */
	uint64_t result;
	/* Hashes of the arguments passed by value, and of the global range or transfer offsets. */
	uint32_t scalars, range;
	uint32_t step_class, thread, first_use, use_count;
	/*
	 * For a read: the last launch that was given this memory, or the source of a copy to it.
	 * For an unmap: the map that showed the host the old data. Otherwise 0.
	 */
	uint32_t linked_step;
	enum step_role role : 8;
	/* A map for writing, whose data the host may never look at. */
	bool is_write_map : 1;
	/* A write to memory that the host has read, perhaps of the very bytes that it got. */
	bool may_write_back : 1;
	/*
	 * An upload of whatever the host memory held, initialised or not: the creation of a buffer
	 * over host memory, or the end of a map that invalidates.
	 */
	bool may_be_uninit : 1;
};

/* What a step executes: one kernel record, or one kind of transfer. */
struct step_class {
	/* NULL for a transfer. */
	const struct kernel *kernel;
	const char *name;
	/* Hashes of its program's code, and of the options that the application gave. */
	uint64_t code, options;
};

/* One access of a step, and the bytes of the root object that it spans. */
struct history_entry {
	uint64_t start, end;
	/* A rectangular region has gaps between its rows. */
	uint32_t step, access : 31, has_gaps : 1;
};

struct history_list {
	struct history_entry *items;
	size_t count;
};

/* A memory object that is not a sub-buffer or a view of another. */
struct root_object {
	uint64_t id, address, size;
	/* `index` counts from 1. `last_launch` and `last_map` are used only while loading. */
	uint32_t index, first_step, last_launch, last_map;
	/* The host can read and write the memory without a command. */
	bool is_host_visible;
	bool has_been_read;
	/* The first launch or copy to change the memory, or 0. */
	uint32_t first_result;
	/* See history.h. */
	struct history_list changes, initial;
};

struct timeline {
	struct reader *reader;
	struct types *types;
	struct printf_cache printf_cache;
	struct read_analysis reads;
	/* Indexed from 1 to `step_count`. */
	struct timeline_step *steps;
	uint32_t step_count;
	struct step_use *uses;
	struct step_class *step_classes;
	uint32_t use_count, class_count, object_count, thread_count;
	uint64_t launch_count;
	/* False for the capture of a replay or of a selection. */
	bool has_transfers;
	/* struct root_object, by memory id. */
	struct map objects;
	/* The SVM and USM allocations, by address and then by first step. */
	struct root_object **allocations;
	size_t allocation_count;
	struct read_cache *cache;
	struct arena arena;
};

/*
 * Opens a capture and reads all its commands, but no contents. `list_kernels` is for types_open().
 * Returns NULL on failure.
 */
struct timeline *timeline_open(const char *path, kernel_lister *list_kernels, struct error *err);
void timeline_close(struct timeline *timeline);

/* Sets *device to the device of the last kernel to come into use; NULL if there is no launch. */
int timeline_device(const struct timeline *timeline, const struct device **device,
		    struct error *err);
/* NULL if no step touches that root memory object. */
struct root_object *timeline_object(const struct timeline *timeline, uint64_t memory);

static inline const struct step_use *step_uses(const struct timeline *timeline,
					       const struct timeline_step *step)
{
	return &timeline->uses[step->first_use];
}

/* NULL for a transfer. */
static inline const struct kernel *step_kernel(const struct timeline *timeline, uint32_t step)
{
	return timeline->step_classes[timeline->steps[step].step_class].kernel;
}

static inline const char *step_name(const struct timeline *timeline, uint32_t step)
{
	return timeline->step_classes[timeline->steps[step].step_class].name;
}

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
	return hash ^ hash >> 29;
}
