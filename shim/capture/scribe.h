/*
 * The journal's thread puts what it has taken into the capture with these. A fork waits for each,
 * since the child must find SQLite's locks free.
 */
#pragma once

#include "lib/store/writer.h"
#include "shim/capture/note.h"

/* What a note counts for, where bytes are counted. */
#define NOTE_BYTES KIB(1)

void scribe_begin(struct writer *writer);
int scribe_put_chunk(struct digest digest, const void *data, size_t size, struct error *err);
int scribe_put_note(const struct note *note, struct error *err);
/* With `is_whole`, the capture reads as complete until the next commit. */
int scribe_commit(bool is_whole, struct error *err);
/* Closes the capture, and reports any failure. `stop_reason` is as for writer_close(). */
void scribe_end(const char *stop_reason);

void scribe_before_fork(void);
void scribe_after_fork(bool in_child);
