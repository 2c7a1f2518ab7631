/*
 * Writes a capture. What is put becomes durable in that order, at the next commit at the latest.
 * After a failure everything since the last commit is gone, and only writer_close() is of use.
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
 * Makes a capture with mode 0600 that holds `run`. The file appears whole or not at all. NULL on
 * failure; errno is then EEXIST if the path is taken.
 */
struct writer *writer_create(const char *path, const struct run *run, struct writer_options options,
			     struct error *err);
/* Opens a capture of the current format that nothing else is writing, to add to it. */
struct writer *writer_reopen(const char *path, struct error *err);
/* In a forked child that has the writer's descriptors: closes them, and does nothing else. */
void writer_disown(struct writer *writer);

/* The run as it will be written at the next commit. Strings put there must outlive the writer. */
struct run *writer_run(struct writer *writer);

/* Stores a record other than the run, replacing any of its kind with the same id. */
int writer_put(struct writer *writer, enum record_kind kind, const void *record, struct error *err);
/* Stores a chunk unless the capture has it. */
int writer_put_chunk(struct writer *writer, struct digest digest, const void *data, size_t size,
		     struct error *err);
/* The same as a content_sink, whose context is the writer. writer_status() tells how it went. */
struct digest writer_sink(void *writer, const void *chunk, size_t size);
/* -1 if any call has failed. */
int writer_status(const struct writer *writer, struct error *err);
int writer_commit(struct writer *writer, struct error *err);

/*
 * Commits and frees the writer. The run becomes RUN_SEALED, or RUN_STOPPED if there is a
 * `stop_reason` or an earlier call failed. A reopened capture keeps its state.
 */
int writer_close(struct writer *writer, const char *stop_reason, struct error *err);
