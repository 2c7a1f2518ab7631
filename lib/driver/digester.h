/* Computes the digests of a buffer's chunks on its device, so that only digests cross the bus. */
#pragma once

#include "lib/driver/driver.h"
#include "lib/store/content.h"

/* The offset of a request must be a multiple of this. */
#define DIGESTER_ALIGNMENT 16

/* Serves one thread and one queue at a time. A zeroed digester is closed. */
struct digester {
	const cl_icd_dispatch *cl;
	cl_kernel kernel;
	cl_mem keys, results;
	size_t group_size;
};

struct digester_request {
	cl_command_queue queue;
	cl_mem buffer;
	/* At least one chunk, and whole chunks only. The host must hash a shorter last chunk. */
	uint64_t offset, chunk_count;
	/* Receives, for each chunk, what digest_of() would return. */
	struct digest *digests;
	/* A request that does not block needs an in-order queue. */
	cl_bool blocking;
	cl_uint wait_count;
	const cl_event *waits;
	cl_event *event;
};

/*
 * Builds the kernel and tests it on the queue. False if the device cannot run the kernel, has no
 * memory to spare, or computes a wrong digest. An open digester takes 256 KiB of the device's
 * memory.
 */
bool digester_open(struct digester *digester, const cl_icd_dispatch *cl, cl_context context,
		   cl_device_id device, cl_command_queue queue);
void digester_close(struct digester *digester);
cl_int digester_run(const struct digester *digester, struct digester_request request);
