/*
 * All commands in one pass, with only the fields that bear on their order. That is many times
 * faster than reading each command, but skips the checksums. So read a command in full before
 * reporting it.
 */
#pragma once

#include "lib/store/reader.h"

struct streamed_access {
	uint64_t memory;
	/* The region lies within CONTENT_MAX_SIZE, but may lie outside its memory object. */
	struct region region;
	/* For a launch: false only if its digests show that the bytes stayed as they were. */
	bool writes;
};

struct streamed_command {
	uint64_t id, thread, queue, marks;
	enum command_kind kind;
	enum command_state state;
	bool blocking;
	int64_t status, launch;
	uint64_t kernel;
	struct streamed_access *accesses;
	size_t access_count;
	uint64_t *waits;
	size_t wait_count;
};

/* The command's arrays last until the visitor returns. A result other than 0 ends the pass. */
typedef int stream_visitor(void *context, const struct streamed_command *command);

/* Visits the commands from the id `from` on. Returns 0, -1 or the visitor's result. */
int stream_commands(struct reader *reader, uint64_t from, stream_visitor *visit, void *context,
		    struct error *err);

/* Every entry of every wait list, in ascending order. The caller frees *ids, even on failure. */
int stream_waited_ids(struct reader *reader, uint64_t **ids, size_t *count, struct error *err);

#define SEVERAL_QUEUES UINT64_MAX

/* What the scan of lib/store/command_scan.h has found out about the commands. */
struct command_stats {
	/* The one queue that all queued commands use, or SEVERAL_QUEUES; 0 if there is none. */
	uint64_t only_queue;
	bool several_threads;
	/* The MARK_ bits of all writes. */
	uint64_t write_marks;
	/* The id of the last read that did not block; 0 if there is none. */
	uint64_t last_nonblocking_read;
	/* Whether some launch came after more maps than unmaps. */
	bool launched_while_mapped;
};

const struct command_stats *reader_command_stats(const struct reader *reader);
