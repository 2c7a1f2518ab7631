/* The file of `replay --results`: a shard's setting and events, for `combine` to show. */
#pragma once

#include "replay/sequence/result/replay_event.h"
#include "replay/sequence/shard/codec.h"
#include "tools/replay/report.h"

struct shard_writer;

/* Removes earlier results of that name, lest they pass for this run's, but no other file. */
int shard_file_remove_old(const char *path, struct error *err);
/* Does that first. NULL on failure. */
struct shard_writer *shard_writer_open(const struct replay_request *request,
				       const struct split *split, struct error *err);
void shard_writer_add_event(struct shard_writer *writer, struct replay_event *event);
/* Writes the file and frees the transcriber. */
int shard_writer_close(struct shard_writer *writer, struct error *err);

struct saved_device_pair {
	struct device recorded;
	struct target target;
	/* What events point to. A reader may put an equal target of another shard here. */
	const struct target *shown;
};

struct shard_file {
	const char *path;
	struct replay_request request;
	struct split split;
	/* Of the options that bear on results, except for the choice of the device. */
	struct digest options;
	struct saved_device_pair *device_pairs;
	size_t device_pair_count;
	/* The rest of the file, and the kernels that it has named. */
	struct codec events;
	struct map kernels;
	struct arena arena;
};

/* Needs shard_file_free() even after a failure. */
int shard_file_read(struct shard_file *file, const char *path, struct error *err);
/* Returns 1, or 0 at the end, or -1. The event needs its own arena and the transcript. */
int shard_file_next(struct shard_file *file, struct replay_event *event, struct error *err);
void shard_file_free(struct shard_file *file);
