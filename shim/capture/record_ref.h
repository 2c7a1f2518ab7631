/*
 * A reference-counted copy of a record, with the records that it depends on. The copy does not
 * change once it is published to the journal. It lives as long as the object that it describes,
 * because a forked child needs it again for a capture of its own.
 */
#pragma once

#include <stdatomic.h>

#include "lib/base/arena.h"
#include "lib/store/records.h"

struct record_ref {
	atomic_uint references;
	enum record_kind kind;
	void *record;
	/* The records that this one refers to, which go into the capture first. */
	struct record_ref **dependencies;
	size_t dependency_count;
	/* The generation of the journal in which the record was last published. */
	unsigned generation;
	/* A newer version of the record has been queued, so this one need not be written. */
	atomic_bool superseded;
	struct arena arena;
};

/*
 * Copies a record, and gives the copy the next id of its kind if it has none. When memory runs out,
 * stops the recording and returns NULL, which the functions below accept.
 */
struct record_ref *record_ref_new(enum record_kind kind, const void *record);
void record_ref_add_dependency(struct record_ref *ref, struct record_ref *needed);
struct record_ref *record_ref_hold(struct record_ref *ref);
void record_ref_drop(struct record_ref *ref);

/* Returns 0 for NULL. */
uint64_t record_ref_id(const struct record_ref *ref);
uint64_t record_next_id(enum record_kind kind);
uint64_t record_last_id(enum record_kind kind);
