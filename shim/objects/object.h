/*
 * This folder keeps what the shim knows of the application's OpenCL objects, in one table by
 * handle. Most objects carry their record for the capture, which is published at the latest when a
 * command needs it.
 *
 * An object has two counts. `handle_refs` mirrors the driver's reference count, and says whether
 * the handle is valid; drivers reuse a dead handle for the next object. `holds` keeps the shim's
 * struct alive. A function that returns an object "with a hold" leaves it to the caller to call
 * object_drop(), most easily by declaring the variable HELD.
 *
 * object.c          the table, the two counts and the tracking lock.
 * queue.c           devices, contexts and queues.
 * memory.c          buffers, images and their mappings.
 * allocations.c     SVM and USM allocations, by address.
 * program.c         programs, and their latest build for each device.
 * build.c           a build from its call until its result is recorded.
 * kernel.c          kernels and their arguments.
 * event.c           events.
 * command_buffer.c  command buffers, whose commands the shim queues itself.
 * pointer_use.c     whether a program's source may take addresses from its data.
 * tokenizer.c       the tokens of OpenCL C, for such questions about source.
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
	/*
	 * A struct of the shim's own, which uses only the count of holds and is never in the table.
	 */
	OBJECT_INTERNAL,
	/* Matches every kind in object_find(). */
	OBJECT_ANY,
};

/* The first member of every kind of object. A `void *object` below is any such struct, or NULL. */
struct object {
	void *handle;
	enum object_kind kind;
	atomic_uint handle_refs, holds;
	/* Stays valid as long as this object does: a sub-buffer's buffer, a kernel's program. */
	struct object *parent;
	/* The object's record for the capture, if it has one. */
	struct record_ref *ref;
	/* The name of a function that may have changed the object in an unrecorded way, or NULL. */
	_Atomic(const char *) changed_by;
	/* Releases what the members of the enclosing struct hold. May be NULL. */
	void (*destroy)(void *object);
	struct arena arena;
	UT_hash_handle hh;
};

/*
 * The tracking lock guards the table of handles, whatever changes in an object after it is
 * registered, and the pending commands.
 */
void tracking_lock(void);
void tracking_unlock(void);
/* Releases the lock until tracking_wake() is called, and then takes it again. */
void tracking_wait(void);
void tracking_wake(void);
/* A forked child has none of the threads that were waiting. */
void tracking_reset_in_child(void);

/* Returns a zeroed struct of `size` bytes, with both counts at 1. NULL for a NULL handle. */
void *object_new(enum object_kind kind, size_t size, const void *handle);
void object_set_parent(void *object, void *parent);
/*
 * Enters the object in the table, in place of any with its handle. The table takes over the hold.
 */
void object_register(void *object);
/* Removes from the table whatever object has the handle. */
void object_unregister(const void *handle);
/* Returns the object with a hold, or NULL. */
void *object_find(enum object_kind kind, const void *handle);
/* Returns the oldest live object of a kind with a hold, or NULL. */
void *object_find_any(enum object_kind kind);

void *object_hold(void *object);
void object_drop(void *object);
void object_drop_at(void *pointer_to_object);
/* Declares a variable whose hold is dropped at the end of its scope. */
#define HELD CLEANUP(object_drop_at)

/*
 * These mirror the application's retain and release. Release must come before the real call, after
 * which another thread may get the same handle for a new object.
 */
void object_retain(enum object_kind kind, const void *handle);
void object_release(enum object_kind kind, const void *handle);

static inline bool object_is_alive(const void *object)
{
	return ((const struct object *)object)->handle_refs > 0;
}
