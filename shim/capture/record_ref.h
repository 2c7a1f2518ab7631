/*
 * A record on its way into the capture. It does not change once it is published, and it lives as
 * long as the object that it describes: a forked child needs it again for a capture of its own.
 */
#pragma once

#include <stdatomic.h>

#include "lib/base/arena.h"
#include "lib/store/records.h"

struct record_ref {
	atomic_uint references;
	enum record_kind kind;
	void *record;
	/* The notes that the record refers to, which go into the capture first. */
	struct record_ref **dependencies;
	size_t dependency_count;
	/* The journal that it was last published in. */
	unsigned generation;
	/* A later note has the same record further on, so this one need not be written. */
	atomic_bool superseded;
	struct arena arena;
};

/*
 * Copies a record, and gives it the next id of its kind if it has none. When memory runs out, it
 * stops the recording and returns NULL; the functions below accept that.
 */
struct record_ref *record_ref_new(enum record_kind kind, const void *record);
void record_ref_add_dependency(struct record_ref *ref, struct record_ref *needed);
struct record_ref *record_ref_hold(struct record_ref *ref);
void record_ref_drop(struct record_ref *ref);

/* 0 for NULL. */
uint64_t record_ref_id(const struct record_ref *ref);
uint64_t record_next_id(enum record_kind kind);
uint64_t record_last_id(enum record_kind kind);
