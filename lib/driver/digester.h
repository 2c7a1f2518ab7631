/* Computes the digests of a buffer's chunks on its device, so that only those cross the bus. */
#pragma once

#include "lib/driver/driver.h"
#include "lib/store/content.h"

/* The offset of the first chunk is a multiple of this. */
#define DIGESTER_ALIGNMENT 16

/* For one thread and one queue at a time. Zeroed, it is closed. */
struct digester {
	const cl_icd_dispatch *cl;
	cl_kernel kernel;
	cl_mem keys, results;
	size_t group_size;
};

struct digester_request {
	cl_command_queue queue;
	cl_mem buffer;
	/* Whole chunks only, and at least one. A shorter last chunk is for the host to hash. */
	uint64_t offset, chunk_count;
	/* Gets what digest_of() would give for each. */
	struct digest *digests;
	/* Unless it blocks, the queue must be in order. */
	cl_bool blocking;
	cl_uint wait_count;
	const cl_event *waits;
	cl_event *event;
};

/*
 * Builds the kernel and tries it on the queue. False if the device cannot run it, has no memory to
 * spare, or gets a digest wrong. It takes 256 KiB of the device's memory.
 */
bool digester_open(struct digester *digester, const cl_icd_dispatch *cl, cl_context context,
		   cl_device_id device, cl_command_queue queue);
void digester_close(struct digester *digester);
cl_int digester_run(const struct digester *digester, struct digester_request request);
