/* The hash table of handles, and the lifetime of the objects in it. */
#include "shim/objects/object.h"

#include <pthread.h>

#include "shim/capture/session.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static unsigned waiters;
static struct object *table;

void tracking_lock(void)
{
	pthread_mutex_lock(&mutex);
}

void tracking_unlock(void)
{
	pthread_mutex_unlock(&mutex);
}

void tracking_wait(void)
{
	waiters++;
	pthread_cond_wait(&changed, &mutex);
	waiters--;
}

void tracking_wake(void)
{
	if (waiters)
		pthread_cond_broadcast(&changed);
}

void tracking_reset_in_child(void)
{
	changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	waiters = 0;
}

void *object_new(enum object_kind kind, size_t size, const void *handle)
{
	struct object *object = handle ? oom_checked(calloc(1, size)) : NULL;

	if (object) {
		object->handle = (void *)handle;
		object->kind = kind;
		object->handle_refs = object->holds = 1;
	}
	return object;
}

void object_set_parent(void *object, void *parent)
{
	((struct object *)object)->parent = object_hold(parent);
	if (parent)
		((struct object *)parent)->handle_refs++;
}

static struct object *look_up(const void *handle)
{
	struct object *object;

	HASH_FIND_PTR(table, &handle, object);
	return object;
}

/* Decrements `handle_refs`. At 0 the object leaves the table, and releases its parent's handle. */
static void release_handle(struct object *object)
{
	tracking_lock();
	bool died = object && object->handle_refs && --object->handle_refs == 0;
	bool listed = died && look_up(object->handle) == object;
	if (listed)
		HASH_DEL(table, object);
	tracking_unlock();
	if (died)
		release_handle(object->parent);
	if (listed)
		object_drop(object);
}

void object_unregister(const void *handle)
{
	tracking_lock();
	HELD struct object *stale = object_hold(look_up(handle));
	if (stale)
		stale->handle_refs = 1;
	tracking_unlock();
	if (stale)
		release_handle(stale);
}

void object_register(void *new_object)
{
	struct object *object = new_object;

	if (!object)
		return;
	tracking_lock();
	while (look_up(object->handle)) {
		tracking_unlock();
		object_unregister(object->handle);
		tracking_lock();
	}
	HASH_ADD_PTR(table, handle, object);
	bool listed = object->hh.tbl != NULL;
	tracking_unlock();
	oom_check(listed);
}

void *object_find(enum object_kind kind, const void *handle)
{
	tracking_lock();
	struct object *object = look_up(handle);
	object =
		object && (kind == OBJECT_ANY || object->kind == kind) ? object_hold(object) : NULL;
	tracking_unlock();
	return object;
}

void *object_find_any(enum object_kind kind)
{
	tracking_lock();
	struct object *object = table;
	while (object && object->kind != kind)
		object = object->hh.next;
	object_hold(object);
	tracking_unlock();
	return object;
}

void *object_hold(void *object)
{
	if (object)
		((struct object *)object)->holds++;
	return object;
}

void object_drop(void *held)
{
	struct object *object = held;

	if (!object || --object->holds)
		return;
	if (object->destroy)
		object->destroy(object);
	object_drop(object->parent);
	record_ref_drop(object->ref);
	arena_free(&object->arena);
	free(object);
}

void object_drop_at(void *pointer_to_object)
{
	void *object;

	memcpy(&object, pointer_to_object, sizeof object);
	object_drop(object);
}

void object_retain(enum object_kind kind, const void *handle)
{
	HELD struct object *object = object_find(kind, handle);

	if (object)
		object->handle_refs++;
}

void object_release(enum object_kind kind, const void *handle)
{
	HELD struct object *object = object_find(kind, handle);

	if (object)
		release_handle(object);
}
