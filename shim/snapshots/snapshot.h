/*
 * This folder reads the memory of a command's accesses into the capture, before or after the
 * command runs. The bytes are cut into chunks and hashed, and only chunks that the capture lacks
 * are stored. On a GPU a kernel hashes large buffers, so that only new chunks cross the bus.
 *
 * A synchronous command reads its memory at once. A deferred command queues reads into staging
 * memory, whose bytes are stored when the command is finished. If a read fails, the command is
 * skipped. The folder relies on commands/ to keep other commands off the memory meanwhile.
 *
 * snapshot.c            takes or queues all the snapshots of one command.
 * batched_read.c        queues a command's reads and digests together, for a single wait.
 * snapshot_reader.c     brings one access's bytes into the capture, by the cheapest way.
 * device_read.c         queues one read of any kind of memory.
 * staging.c             provides the host memory that queued reads fill.
 * chunker.c             cuts bytes into chunks, and passes new ones to the journal.
 * digest_cache.c        remembers the digests of each memory object's chunks.
 * snapshot_resources.c  keeps a queue's pinned memory and its digest kernel.
 */
#pragma once

#include "shim/commands/command.h"

/* For a synchronous command: call before any of its snapshots. */
void snapshots_prepare(struct command_object *cmd);
/*
 * For a synchronous command: these two read its memory once the events in `events` are complete.
 * The first is optional, and only saves waits by batching reads.
 */
void snapshots_prefetch(struct command_object *cmd, enum moment moment,
			const struct event_args *events);
void snapshots_take(struct command_object *cmd, enum moment moment,
		    const struct event_args *events);
/*
 * For a deferred command: queues the reads behind `events`. The last one's event is cmd->last_read.
 */
void snapshots_enqueue(struct command_object *cmd, enum moment moment,
		       const struct event_args *events);
/* Call once the queued reads have ended. Stores their bytes, unless the command is skipped. */
void snapshots_store(struct command_object *cmd);
/* Skips the command, because a read has failed with `status`. */
void snapshots_give_up(struct command_object *cmd, cl_int status);
