/* Facts about accesses outside a buffer or an array, and about the layout of elements. */
#pragma once

#include "analysis/explain/facts/oclgrind.h"

enum guard_variant {
	GUARDS_AS_RECORDED,
	GUARDS_UNOPTIMISED,
};

/*
 * Does the launch write into guard zones around its buffers, or does its result depend on their
 * contents? Not measured if the result varies by itself. The variant is an enum guard_variant.
 */
#define GUARD_ZONES_FIELDS \
	FIELD(bool, writes) \
	FIELD(uint64_t, access) \
	FIELD(const char *, argument) \
	FIELD(uint64_t, size) \
	/* Of writes: the first and last byte, from the buffer's start. */ \
	FIELD(int64_t, first) \
	FIELD(int64_t, last) \
	/* Of reads: the contents that changed the result. */ \
	FIELD(unsigned, pattern) \
	/* Nothing was written there, and no read showed, though noise may have hidden one. */ \
	FIELD(bool, shows_no_stray) \
	/* The launch did not finish even with guard zones. */ \
	FIELD(bool, has_crashed) \
	FIELD(bool, ran_on_oclgrind) \
	FIELD(uint64_t, largest_size)

struct guard_zones_fact {
	struct fact fact;
	GUARD_ZONES_FIELDS
};

/* Does Oclgrind report a bad access in the work-groups that stray into guard zones? */
#define STRAYING_GROUPS_FIELDS FIELD(struct oclgrind_result, result)

struct straying_groups_fact {
	struct fact fact;
	STRAYING_GROUPS_FIELDS
};

enum stray_target {
	STRAY_BUFFER,
	STRAY_LOCAL_ARGUMENT,
	STRAY_ARRAY,
	/* An array within a struct or another array, where the access lands on a neighbour. */
	STRAY_INNER_ARRAY,
	STRAY_IMAGE,
	STRAY_TARGETS,
};

/* Does the checked build find an access outside its object? The fact describes the worst. */
#define STRAY_ACCESS_FIELDS \
	/* Every access of the kernel has a check. */ \
	FIELD(bool, is_exhaustive) \
	FIELD(uint64_t, check) \
	FIELD(enum stray_target, target, .limit = STRAY_TARGETS) \
	/* The object's name, or ""; its argument's index, or -1; and its address space. */ \
	FIELD(const char *, name, .never_null = true) \
	FIELD(int64_t, argument) \
	FIELD(const char *, space, .never_null = true) \
	FIELD(bool, writes) \
	FIELD(const char *, expression) \
	FIELD(uint64_t, count) \
	FIELD(uint64_t, object_size) \
	/* The object's length, and the extreme indices outside it, in elements of this size. */ \
	FIELD(uint64_t, element_size) \
	FIELD(uint64_t, length) \
	FIELD(int64_t, lowest) \
	FIELD(int64_t, highest) \
	/* One failure: its work-item, and its index or its pixel's coordinates. */ \
	FIELD(uint64_t, dimensions, .limit = 4) \
	ARRAY_FIELD(uint64_t, work_item, 3) \
	ARRAY_FIELD(int64_t, index, 3) \
	ARRAY_FIELD(uint64_t, image_size, 3) \
	/* Of a read: whether the result changes with the value that is read. */ \
	FIELD(enum answer, matters, .limit = ANSWERS)

struct stray_access_fact {
	struct fact fact;
	STRAY_ACCESS_FIELDS
};

enum bounds_mend {
	/* An integer argument counts more elements than the buffer has. */
	BOUNDS_MEND_COUNT,
	/* A buffer or a local argument gets more bytes. */
	BOUNDS_MEND_SIZE,
	/* The rest are patches. This one declares an array with more elements. */
	BOUNDS_MEND_LENGTH,
	/* The spare work-items of a rounded-up range return at once. */
	BOUNDS_MEND_RANGE,
	/* Reads are clamped, and writes are guarded. */
	BOUNDS_MEND_INDEX,
	BOUNDS_MENDS,
};

/* Does some change keep the checked build inside the object of the stray access? */
#define BOUNDS_REMEDY_FIELDS \
	FIELD(enum bounds_mend, mend, .limit = BOUNDS_MENDS) \
	/* Of a count: the argument's name. */ \
	FIELD(const char *, name) \
	/* The count, the bytes or the elements, as they are and as the change has them. */ \
	FIELD(uint64_t, before) \
	FIELD(uint64_t, after) \
	/* The bytes that the unchanged launch needs. */ \
	FIELD(uint64_t, needed) \
	FIELD(struct remedy, remedy)

struct bounds_remedy_fact {
	struct fact fact;
	BOUNDS_REMEDY_FIELDS
};

/* How the host may have laid out what the kernel declares. */
enum host_layout {
	/* Vectors are plain arrays: a 3-vector has three lanes, and none is aligned as a whole. */
	HOST_PLAIN_VECTORS,
	/* Nothing is padded at all. */
	HOST_PACKED,
	/* Three numbers in a row take the room of four, or a struct is padded to 16 bytes. */
	HOST_PADDED,
	/* The host has other numbers: double for float, int for long, and so on. */
	HOST_OTHER_NUMBERS,
	HOST_LAYOUTS,
};

enum layout_variant {
	/* Only the data, or a file of --expect, can suggest another layout. */
	LAYOUT_WITHIN_BUFFERS,
	/* The kernel is known to stray outside some buffer. */
	LAYOUT_BEYOND_BUFFERS,
};

/*
 * Does the launch fit an argument only once its data are laid out afresh, as the host must have
 * meant them? The variant is an enum layout_variant.
 */
#define ELEMENT_LAYOUT_FIELDS \
	FIELD(const char *, argument) \
	FIELD(bool, is_by_value) \
	FIELD(uint64_t, size) \
	/* The element as the kernel has it. The type's name may be NULL. */ \
	FIELD(const char *, type) \
	FIELD(uint64_t, device_size) \
	/* The element as the host has it, and how many there are. */ \
	FIELD(enum host_layout, layout, .limit = HOST_LAYOUTS) \
	FIELD(uint64_t, host_size) \
	FIELD(uint64_t, count) \
	/* Of other numbers: what the kernel and the host have. */ \
	FIELD(const char *, device_number) \
	FIELD(const char *, host_number) \
	/* Of a struct: the first member that lies elsewhere, or NULL. */ \
	FIELD(const char *, member) \
	FIELD(uint64_t, device_offset) \
	FIELD(uint64_t, host_offset) \
	/* The values make sense in the host's layout, and not in the kernel's. */ \
	FIELD(bool, data_agree) \
	/* How well the result then agrees with a file of --expect. */ \
	FIELD(enum agreement, agreement, .limit = AGREEMENTS)

struct element_layout_fact {
	struct fact fact;
	ELEMENT_LAYOUT_FIELDS
};

#define BOUNDS_QUESTIONS(X) \
	X(GUARD_ZONES, guard_zones, ABOUT_LAUNCH, COST_EXECUTIONS) \
	X(STRAYING_GROUPS, straying_groups, ABOUT_LAUNCH, COST_SIMULATION) \
	X(STRAY_ACCESS, stray_access, ABOUT_LAUNCH, COST_BUILDS) \
	X(BOUNDS_REMEDY, bounds_remedy, ABOUT_LAUNCH, COST_OPTIONAL) \
	X(ELEMENT_LAYOUT, element_layout, ABOUT_LAUNCH, COST_EXECUTIONS)
#define BOUNDS_STRUCTS(X)

/* The size of each guard zone. */
#define GUARD_ZONE KIB(64)

/* The forms of an out-of-bounds finding, by the fact that shows it. */
enum bounds_form {
	BOUNDS_CHECKED,
	BOUNDS_GUARDS,
	/* An enum oclgrind_scope is added to this. The finding's `item` is that run's report. */
	BOUNDS_OCLGRIND,
};
