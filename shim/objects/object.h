/*
 * What the shim knows of the application's OpenCL objects, by handle.
 *
 * An object has two counts. Its `handle_refs` mirror the driver's reference count, and say whether
 * the handle is valid; drivers give a dead handle to the next object. Its `holds` keep our struct
 * alive.
 */
#pragma once

#include <stdatomic.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#include "shim/capture/record_ref.h"

enum object_kind {
	OBJECT_DEVICE,
	OBJECT_CONTEXT,
	OBJECT_QUEUE,
	OBJECT_MEMORY,
	OBJECT_SAMPLER,
	OBJECT_PROGRAM,
	OBJECT_KERNEL,
	OBJECT_EVENT,
	OBJECT_COMMAND_BUFFER,
	/* Something of the shim's own, which only borrows the counting of holds. */
	OBJECT_INTERNAL,
	/* For object_find(). */
	OBJECT_ANY,
};

/* The first member of every kind of object. The functions take any of those, or NULL. */
struct object {
	void *handle;
	enum object_kind kind;
	atomic_uint handle_refs, holds;
	/* Stays valid as long as this one does: a sub-buffer's buffer, a kernel's program. */
	struct object *parent;
	struct record_ref *ref;
	/* A function that may have changed it in a way that the capture lacks, or NULL. */
	_Atomic(const char *) changed_by;
	/* Lets go of what the kind's own members hold. */
	void (*destroy)(void *object);
	struct arena arena;
	UT_hash_handle hh;
};

/* Guards the table of handles, and whatever changes in an object after it is listed. */
void tracking_lock(void);
void tracking_unlock(void);
/* Gives up the lock until tracking_wake() is called. */
void tracking_wait(void);
void tracking_wake(void);
/* In a forked child, which has none of the threads that were waiting. */
void tracking_reset_in_child(void);

/* Zeroed, with one use and one hold. NULL for a NULL handle. */
void *object_new(enum object_kind kind, size_t size, const void *handle);
void object_set_parent(void *object, void *parent);
/* Enters it in the table, which takes over the hold, in place of any object with that handle. */
void object_register(void *object);
/* Takes out whatever has the handle. */
void object_unregister(const void *handle);
/* Returns it with a hold, or NULL. */
void *object_find(enum object_kind kind, const void *handle);
/* Likewise, for the oldest live object of a kind. */
void *object_find_any(enum object_kind kind);

void *object_hold(void *object);
void object_drop(void *object);
void object_drop_at(void *pointer_to_object);
/* For a variable whose hold ends with its scope. */
#define HELD CLEANUP(object_drop_at)

/*
 * Follow the application's retain and release. Release must come before the real call, after which
 * another thread may get the same handle for a new object.
 */
void object_retain(enum object_kind kind, const void *handle);
void object_release(enum object_kind kind, const void *handle);

static inline bool object_is_alive(const void *object)
{
	return ((const struct object *)object)->handle_refs > 0;
}
