/* The capture file that `replay -o` or `export` writes, which must not destroy another file. */
#pragma once

#include "lib/compare/byte_source.h"
#include "lib/store/reader.h"
#include "lib/store/writer.h"

struct output_options {
	const char *path;
	bool force;
	/* The SELECT options as typed, or NULL. */
	const char *launches, *kernels;
	/* As in struct run, for one of several processes, whose `path` is numbered. Else 0. */
	uint64_t recording, process, later_launchers;
};

/* Fails if the path holds a file that may not be replaced. */
int output_check_path(const struct output_options *options, const struct reader *reader,
		      struct error *err);

/* A capture that is being written. One that replaces a file goes to `temp_path` until it ends. */
struct output_file {
	struct writer *writer;
	const char *path, *temp_path;
	struct arena arena;
};

/* Calls output_check_path() first. */
int output_file_open(struct output_file *file, const struct output_options *options,
		     const struct reader *reader, const struct run *run, struct error *err);
/* As writer_close(). With `has_failed`, the file that was to be replaced stays. */
int output_file_close(struct output_file *file, const char *stop_reason, bool has_failed,
		      struct error *err);
/* Stores all chunks of a source, without holding them all in memory. */
int output_store(struct writer *writer, const struct byte_source *source, struct error *err);
