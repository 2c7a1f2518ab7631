/*
 * The file of `replay --results`, which holds one shard's events for `combine`. Its parts are:
 *
 *   two lines of text: "cldiverge results", and the version of cldiverge
 *   a digest of the field tables, so that a build with other fields refuses the file
 *   struct shard_heading
 *   the events
 *   a digest of all that
 *
 * The file is read only by the build that wrote it, so its format may change freely.
 */
#pragma once

#include "replay/sequence/replay_options.h"
#include "replay/sequence/result/replay_event.h"
#include "replay/sequence/shard/codec.h"

/* Removes earlier results at `path`, which could pass for new ones. Fails for any other file. */
int shard_file_remove_old(const char *path, struct error *err);

struct shard_writer;

/* Calls shard_file_remove_old(). The arguments must outlive the writer. NULL on failure. */
struct shard_writer *shard_writer_open(const char *path, const struct replay_options *options,
				       const struct split *split, struct error *err);
void shard_writer_add_event(struct shard_writer *writer, const struct replay_event *event);
/* Writes the file and frees the writer. */
int shard_writer_close(struct shard_writer *writer, struct error *err);

#define SAVED_DEVICE_PAIR_FIELDS \
	FIELD(struct device, recorded, NO_KEY) \
	FIELD(struct target, target, NO_KEY) \
	/* The target that results point to. Reports tell targets apart by this address. */ \
	LOCAL_FIELD(const struct target *, shown)

/* A device on which launches were recorded, and the target on which they were replayed. */
struct saved_device_pair {
	SAVED_DEVICE_PAIR_FIELDS
};

#define SHARD_HEADING_FIELDS \
	FIELD(struct replay_options, options, NO_KEY) \
	/* The rules of options.compare, with whether this shard has used each. */ \
	LIST_FIELD(struct rule, rules, rule_count, NO_KEY) \
	/* Covers the options that bear on results, except for the choice of the device. */ \
	FIELD(struct digest, options_digest, NO_KEY) \
	FIELD(struct split, split, NO_KEY) \
	LIST_FIELD(struct saved_device_pair, device_pairs, device_pair_count, NO_KEY)

struct shard_heading {
	SHARD_HEADING_FIELDS
};

/* A file that is being read. */
struct shard_file {
	const char *path;
	struct shard_heading heading;
	struct decoder events;
	/* Of struct kernel, by name: those that results point to. They have only a name. */
	struct map kernels;
	struct arena arena;
};

/* Reads the file and decodes its heading. Call shard_file_free() even after a failure. */
int shard_file_read(struct shard_file *file, const char *path, struct error *err);
/*
 * Returns 1, or 0 after the last event, or -1. The event needs the file. The caller frees the
 * event's arena, even after a failure.
 */
int shard_file_next(struct shard_file *file, struct replay_event *event, struct error *err);
void shard_file_free(struct shard_file *file);
