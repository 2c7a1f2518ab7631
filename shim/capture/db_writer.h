/*
 * The writer thread's calls into lib/store. fork() waits until none is in progress, since the child
 * must find SQLite's locks free.
 */
#pragma once

#include "lib/store/writer.h"
#include "shim/capture/record_ref.h"

/* The size that is assumed for any record when bytes are counted. */
#define RECORD_BYTES KIB(1)

void db_writer_begin(struct writer *writer);
int db_writer_put_chunk(struct digest digest, const void *data, size_t size, struct error *err);
int db_writer_put_record(const struct record_ref *ref, struct error *err);
/* With `is_complete`, the capture reads as complete until the next commit. */
int db_writer_commit(bool is_complete, struct error *err);
/* Closes the capture, and reports any failure. `stop_reason` is as for writer_close(). */
void db_writer_end(const char *stop_reason);

void db_writer_before_fork(void);
void db_writer_after_fork(bool in_child);
