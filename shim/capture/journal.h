/*
 * The queue between the application's threads and the thread that writes the capture. Items are
 * written in order, so whatever a committed record refers to is committed too. While no journal is
 * open, these functions do nothing.
 */
#pragma once

#include "lib/store/writer.h"
#include "shim/capture/record_ref.h"

/* Returns the new capture, or NULL. */
typedef struct writer *capture_maker(void *context, struct error *err);

/*
 * Starts the writer thread, and waits while it calls `make`. The capture must be created on that
 * thread, which has a table of descriptors of its own.
 */
int journal_open(capture_maker *make, void *context, struct error *err);
bool journal_is_open(void);
/* Refuses further items; the writer then closes the capture as stopped. `reason` is not copied. */
void journal_stop(const char *reason);
/* Writes what is left and seals the capture. */
void journal_close(void);

/* Queues a record after its dependencies, unless the record is in this journal already. */
void journal_publish(struct record_ref *ref);
/* Whether the chunk has been queued. A false "no" is harmless: the store drops the repeat. */
bool journal_has_chunk(struct digest digest);
/* Queues a copy of the chunk, after waiting for room. Returns the digest of the copy. */
struct digest journal_add_chunk(struct digest digest, const void *data, size_t size);
/* A content_sink that queues each chunk unless it has been queued before. */
struct digest journal_sink_chunk(void *unused, const void *data, size_t size);
/* Returns once everything queued so far is committed. */
void journal_sync(void);
/*
 * Like journal_sync(), but does nothing once checkpoints have used up their share of the run's
 * time. Call it when the host has seen results: a process often ends right after that, and a forked
 * one ends without running its exit handlers.
 */
void journal_checkpoint(void);
/*
 * Commits everything, since the process may be about to end. With `is_idle`, which says that no
 * command is pending, the capture then reads as complete. If the process goes on, its next record
 * makes the capture incomplete again.
 */
void journal_commit_for_exit(bool is_idle);

void journal_before_fork(void);
void journal_after_fork(bool in_child);
