/*
 * What makes snapshots quick on a device with memory of its own: pinned host memory, and a kernel
 * that computes digests. A queue gets each once it has been read through enough to repay it, and
 * does without if the device cannot spare it.
 *
 * Only an operation that has the queue to itself may use these: one that is in its hook, and is
 * synchronous or runs ahead.
 */
#pragma once

#include <stdatomic.h>

#include "lib/driver/digester.h"

/* Large memory is read so much at a time; a multiple of CHUNK_SIZE. */
#define READ_BUFFER_SIZE MIB(4)
/* No loan is larger. */
#define PINNED_BLOCK_SIZE MIB(2)
/* Below this, a copy is cheaper than a mapping or a kernel. */
#define LARGE_MEMORY KIB(256)

struct command_object;
struct queue_object;

struct snapshot_resources {
	const cl_icd_dispatch *driver;
	uint64_t read_cost, large_bytes;
	bool tried_pinning, tried_digester;
	atomic_bool is_pinned, has_digester;
	struct digester digester;
	cl_mem pinned;
	/* A piece, and then two trays that are lent out in turn. */
	char *area;
	unsigned block, loans;
	size_t lent;
	/* For each tray, the last command that borrowed from it. */
	uint64_t borrowers[2];
};

/* Counts a snapshot that is about to be taken, and opens what that justifies. */
void snapshot_resources_prepare(struct queue_object *queue, uint64_t size);
void snapshot_resources_close(struct queue_object *queue);

/* READ_BUFFER_SIZE of pinned memory, or NULL. */
void *snapshot_resources_read_buffer(const struct snapshot_resources *resources);
/* Pinned memory until the operation has landed, or NULL. It may first land earlier ones. */
void *snapshot_resources_borrow(const struct command_object *cmd, size_t size);
