/*
 * Writes a capture. Records and chunks reach the file in the order in which they are put, at the
 * next commit at the latest. After a failure everything since the last commit is lost, and every
 * call but writer_close() fails.
 */
#pragma once

#include "lib/base/error.h"
#include "lib/store/records.h"

struct writer;

struct writer_options {
	/* Fail rather than let the file grow past this; 0 for no limit. */
	uint64_t max_size;
};

/*
 * Creates a capture with mode 0600 that holds `run`. The file appears whole or not at all. Returns
 * NULL on failure, with errno EEXIST if the path is taken.
 */
struct writer *writer_create(const char *path, const struct run *run, struct writer_options options,
			     struct error *err);
/* Opens a capture of the current format that nothing else is writing, to add to it. */
struct writer *writer_reopen(const char *path, struct error *err);
/* For a forked child that has inherited the writer's descriptors: only closes them. */
void writer_disown(struct writer *writer);

/* The run as it will be written at the next commit. Strings put there must outlive the writer. */
struct run *writer_run(struct writer *writer);

/* Stores a record other than the run, replacing any of its kind with the same id. */
int writer_put(struct writer *writer, enum record_kind kind, const void *record, struct error *err);
/* Stores a chunk unless the capture has it. */
int writer_put_chunk(struct writer *writer, struct digest digest, const void *data, size_t size,
		     struct error *err);
/* writer_put_chunk() as a content_sink, with the writer as its context. Check writer_status(). */
struct digest writer_sink(void *writer, const void *chunk, size_t size);
/* Returns -1, with the first error, if any call has failed. */
int writer_status(const struct writer *writer, struct error *err);
int writer_commit(struct writer *writer, struct error *err);

/*
 * Commits and frees the writer. The run becomes RUN_SEALED, or RUN_STOPPED if there is a
 * `stop_reason` or an earlier call failed. A reopened capture keeps its state.
 */
int writer_close(struct writer *writer, const char *stop_reason, struct error *err);
