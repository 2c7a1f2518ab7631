/*
 * The queue between the application's threads and the thread that writes the capture. Everything
 * is written in order, so whatever a committed record refers to is committed too. While no journal
 * is open, all of this does nothing.
 */
#pragma once

#include "lib/store/writer.h"
#include "shim/capture/record_ref.h"

/* Returns the new capture, or NULL. */
typedef struct writer *capture_maker(void *context, struct error *err);

/* Starts the thread and waits while that calls `make`, since no other can use its descriptors. */
int journal_open(capture_maker *make, void *context, struct error *err);
bool journal_is_open(void);
/* Refuses more, and lets the thread close the capture as stopped. `reason` must last. */
void journal_stop(const char *reason);
/* Writes what is left and seals the capture. */
void journal_close(void);

/* Queues a note, after those that it needs, unless it is in this journal already. */
void journal_publish(struct record_ref *ref);
/* It may have forgotten a chunk, which is then stored only once all the same. */
bool journal_has_chunk(struct digest digest);
/* Waits while too much is queued. Returns the digest of the bytes as they were when copied. */
struct digest journal_add_chunk(struct digest digest, const void *data, size_t size);
/* Those two as a content_sink. */
struct digest journal_sink_chunk(void *unused, const void *data, size_t size);
/* Returns once everything so far is committed. */
void journal_sync(void);
/*
 * The same, as long as that has cost little so far. For when the host has seen results, after which
 * a process often ends at once, and a forked one without running its exit handlers.
 */
void journal_checkpoint(void);
/*
 * Commits everything, since the process may be about to end. If it `is_idle`, with no command under
 * way, the capture then reads as complete. Should the process go on, its next note takes that back.
 */
void journal_commit_for_exit(bool is_idle);

void journal_before_fork(void);
void journal_after_fork(bool in_child);
