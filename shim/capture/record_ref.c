/* Copies records, and hands out their ids. Every kind of record has its id as its first member. */
#include "shim/capture/record_ref.h"

#include <stdlib.h>

#include "shim/capture/session.h"

static _Atomic uint64_t last_ids[RECORD_KINDS];

uint64_t record_next_id(enum record_kind kind)
{
	return ++last_ids[kind];
}

uint64_t record_last_id(enum record_kind kind)
{
	return last_ids[kind];
}

struct record_ref *record_ref_new(enum record_kind kind, const void *record)
{
	struct record_ref *ref = oom_checked(calloc(1, sizeof *ref));

	if (!ref)
		return NULL;
	ref->references = 1;
	ref->kind = kind;
	ref->record = oom_checked(record_copy(kind, record, &ref->arena));
	if (!ref->record) {
		record_ref_drop(ref);
		return NULL;
	}
	if (!record_ref_id(ref))
		*(uint64_t *)ref->record = record_next_id(kind);
	return ref;
}

void record_ref_add_dependency(struct record_ref *ref, struct record_ref *needed)
{
	if (!ref || !needed)
		return;

	struct record_ref **dependencies = oom_checked(
		arena_grow(&ref->arena, ref->dependencies, ref->dependency_count, sizeof needed));
	if (dependencies) {
		dependencies[ref->dependency_count++] = record_ref_hold(needed);
		ref->dependencies = dependencies;
	}
}

struct record_ref *record_ref_hold(struct record_ref *ref)
{
	if (ref)
		ref->references++;
	return ref;
}

void record_ref_drop(struct record_ref *ref)
{
	if (!ref || --ref->references)
		return;
	for (size_t i = 0; i < ref->dependency_count; i++)
		record_ref_drop(ref->dependencies[i]);
	arena_free(&ref->arena);
	free(ref);
}

uint64_t record_ref_id(const struct record_ref *ref)
{
	return ref ? *(const uint64_t *)ref->record : 0;
}
