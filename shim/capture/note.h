/*
 * A record on its way into the capture. It does not change once it is published, and it lives as
 * long as the object that it describes: a forked child needs it again for a capture of its own.
 */
#pragma once

#include <stdatomic.h>

#include "lib/base/arena.h"
#include "lib/store/records.h"

struct note {
	atomic_uint references;
	enum record_kind kind;
	void *record;
	/* The notes that the record refers to, which go into the capture first. */
	struct note **needs;
	size_t need_count;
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
struct note *note_new(enum record_kind kind, const void *record);
void note_needs(struct note *note, struct note *needed);
struct note *note_hold(struct note *note);
void note_drop(struct note *note);

/* 0 for NULL. */
uint64_t note_id(const struct note *note);
uint64_t note_next_id(enum record_kind kind);
uint64_t note_last_id(enum record_kind kind);
