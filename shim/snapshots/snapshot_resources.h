/*
 * What makes snapshots quick on a device with memory of its own: pinned host memory, and a kernel
 * that computes digests. A queue gets each of these once enough has been read through it to repay
 * the cost, and does without if the device cannot spare it.
 *
 * Only a command that has the queue to itself may use them: one that is in its hook, and is
 * synchronous or runs ahead.
 */
#pragma once

#include <stdatomic.h>

#include "lib/driver/digester.h"

/* Large memory is read this much at a time. A multiple of CHUNK_SIZE. */
#define READ_BUFFER_SIZE MIB(4)
/* Stagings are borrowed from blocks of this size, so no loan is larger. */
#define PINNED_BLOCK_SIZE MIB(2)
/* Below this size, a plain read is cheaper than a mapping or a kernel. */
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
	/* The pinned memory: the read buffer, and then two blocks that are lent out in turn. */
	char *area;
	/* The block in use, the number of its loans, and their bytes. */
	unsigned block, loans;
	size_t lent;
	/* For each block, the id of the last command that borrowed from it. */
	uint64_t borrowers[2];
};

/* Counts a snapshot that is about to be taken, and acquires what the total so far justifies. */
void snapshot_resources_prepare(struct queue_object *queue, uint64_t size);
void snapshot_resources_close(struct queue_object *queue);

/* READ_BUFFER_SIZE of pinned memory, or NULL. */
void *snapshot_resources_read_buffer(const struct snapshot_resources *resources);
/*
 * Lends pinned memory until the command is finished, or returns NULL. To make room, it may first
 * finish earlier launches.
 */
void *snapshot_resources_borrow(const struct command_object *cmd, size_t size);
