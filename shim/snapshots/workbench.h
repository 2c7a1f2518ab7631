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
#define PIECE_SIZE MIB(4)
/* No loan is larger. */
#define TRAY_SIZE MIB(2)
/* Below this, a copy is cheaper than a mapping or a kernel. */
#define LARGE_MEMORY KIB(256)

struct operation;
struct queue_object;

struct workbench {
	const cl_icd_dispatch *driver;
	uint64_t effort, large_bytes;
	bool tried_pinning, tried_digester;
	atomic_bool is_pinned, has_digester;
	struct digester digester;
	cl_mem pinned;
	/* A piece, and then two trays that are lent out in turn. */
	char *area;
	unsigned tray, loans;
	size_t lent;
	/* For each tray, the last command that borrowed from it. */
	uint64_t borrowers[2];
};

/* Counts a snapshot that is about to be taken, and opens what that justifies. */
void workbench_expect(struct queue_object *queue, uint64_t size);
void workbench_close(struct queue_object *queue);

/* PIECE_SIZE of pinned memory, or NULL. */
void *workbench_piece(const struct workbench *bench);
/* Pinned memory until the operation has landed, or NULL. It may first land earlier ones. */
void *workbench_borrow(const struct operation *op, size_t size);
