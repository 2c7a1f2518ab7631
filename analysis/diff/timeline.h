/*
 * A capture as the steps that touch memory, each boiled down to a few hashes and to the steps that
 * made its inputs. Steps count from 1 in the order of issue, and 0 means none.
 */
#pragma once

#include "analysis/order/read_analysis.h"
#include "lib/clc/printf/printf_usage.h"
#include "lib/clc/types/types.h"
#include "lib/util/hash.h"

enum step_role {
	ROLE_LAUNCH,
	/* The host gives data: a write, a fill, an unmap, or memory that is created with data. */
	ROLE_UPLOAD,
	ROLE_COPY,
	/* The host gets data: a read or a map. */
	ROLE_READ,
};

/* Memory that a step reaches: one for each of a launch's arguments that has some. */
struct step_use {
	/* Its store's index; the last step to change it, or the read whose data is uploaded. */
	uint32_t object, producer;
	/* A hash of what a launch found there, or of what a transfer carried. */
	uint32_t content;
	uint32_t size : 31, is_changed : 1;
};

struct timeline_step {
	uint64_t command;
	/* Of a launch: its own number. Of a transfer: how many launches came before it. */
	uint64_t number;
	/* A hash of all that a launch left in memory, or that a read gave; 0 if that is unknown. */
	uint64_t result;
	/* Hashes of the arguments that are no memory, and of the global range. */
	uint32_t scalars, range;
	uint32_t step_class, thread, first_use, use_count;
	/* Of a read: the last launch to be given its data. Of an unmap: the map that showed it. */
	uint32_t linked_step;
	enum step_role role : 8;
	/* A map for writing, whose data the host may never look at. */
	bool is_write_map : 1;
	/* An upload to memory that the host has read, and so perhaps of what it got from there. */
	bool may_write_back : 1;
	/*
	 * An upload of whatever the memory held, written by the host or not: the creation of a
	 * buffer over host memory, or the end of a map that invalidates.
	 */
	bool may_be_uninit : 1;
};

/* A kernel record, or one of the roles other than ROLE_LAUNCH. */
struct step_class {
	/* NULL for a transfer. */
	const struct kernel *kernel;
	const char *name;
	/* Hashes of its program's code, and of the options that the application gave. */
	uint64_t code, options;
};

/* A step's access, and the bytes of the store that it lies within. */
struct history_entry {
	uint64_t start, end;
	uint32_t step, access : 31, has_gaps : 1;
};

struct history_list {
	struct history_entry *items;
	size_t count;
};

/* A root memory object. */
struct root_object {
	uint64_t id, address, size;
	uint32_t index, first_step, last_launch, last_map;
	/* The host can change it without any command. */
	bool is_host_visible;
	bool has_been_read;
	/* The first launch to change it or copy into it, or 0. */
	uint32_t first_result;
	/* The steps that changed it; and those that tell whether a byte was ever written. */
	struct history_list changes, initial;
	UT_hash_handle hh;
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
	struct root_object *objects;
	/* The SVM and USM allocations, by address and then by first step. */
	struct root_object **allocations;
	size_t allocation_count;
	/* See analysis/diff/read_cache.h. */
	struct read_cache *cache;
	struct arena arena;
};

/*
 * Opens a capture and reads all its commands, but no contents. `list_kernels` is for types_open().
 * Returns NULL on failure.
 */
struct timeline *timeline_open(const char *path, kernel_lister *list_kernels, struct error *err);
void timeline_close(struct timeline *timeline);

/* Sets *device to that of the last kernel to come into use, or to NULL. */
int timeline_device(const struct timeline *timeline, const struct device **device,
		    struct error *err);
/* NULL if no step touches that root memory object. */
struct root_object *timeline_object(const struct timeline *timeline, uint64_t memory);

static inline const struct step_use *step_uses(const struct timeline *timeline,
					       const struct timeline_step *step)
{
	return &timeline->uses[step->first_use];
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
