/* Acquires and releases a queue's resources, and lends out its pinned memory. */
#include "shim/snapshots/snapshot_resources.h"

#include "shim/call.h"
#include "shim/commands/completion.h"

#define AREA_SIZE (READ_BUFFER_SIZE + 2 * PINNED_BLOCK_SIZE)
/* This bounds how far the application runs ahead of the device. */
#define LOANS_PER_BLOCK 32
#define MAX_AREAS 4

/* Any read into unpinned memory takes at least as long as a transfer of this size. */
#define MIN_READ_COST KIB(512)
#define WORTH_PINNING MIB(8)
#define WORTH_BUILDING MIB(64)

static atomic_uint areas;

static bool pin_area(struct snapshot_resources *resources, const struct queue_object *queue)
{
	if (++areas <= MAX_AREAS)
		resources->pinned =
			driver()->clCreateBuffer(queue->context->object.handle,
						 CL_MEM_ALLOC_HOST_PTR, AREA_SIZE, NULL, NULL);
	if (resources->pinned)
		resources->area = driver()->clEnqueueMapBuffer(
			queue->object.handle, resources->pinned, CL_TRUE,
			CL_MAP_READ | CL_MAP_WRITE, 0, AREA_SIZE, 0, NULL, NULL, NULL);
	if (resources->area)
		return true;
	if (resources->pinned)
		driver()->clReleaseMemObject(resources->pinned);
	areas--;
	return false;
}

void snapshot_resources_prepare(struct queue_object *queue, uint64_t size)
{
	struct snapshot_resources *resources = &queue->resources;

	if (!queue->device->is_remote)
		return;
	resources->driver = driver();
	resources->read_cost += MAX(size, MIN_READ_COST);
	resources->large_bytes += size >= LARGE_MEMORY ? size : 0;
	if (!resources->tried_pinning && resources->read_cost >= WORTH_PINNING) {
		resources->tried_pinning = true;
		resources->is_pinned = pin_area(resources, queue);
	}
	if (!resources->tried_digester && resources->large_bytes >= WORTH_BUILDING) {
		resources->tried_digester = true;
		resources->has_digester =
			digester_open(&resources->digester, driver(), queue->context->object.handle,
				      queue->device->object.handle, queue->object.handle);
	}
}

void snapshot_resources_close(struct queue_object *queue)
{
	struct snapshot_resources *resources = &queue->resources;

	digester_close(&resources->digester);
	if (!resources->is_pinned)
		return;

	/* The application's queue may have been released, so unmapping needs a new one. */
	cl_command_queue own = resources->driver->clCreateCommandQueue(
		queue->context->object.handle, queue->device->object.handle, 0, NULL);
	if (own) {
		resources->driver->clEnqueueUnmapMemObject(own, resources->pinned, resources->area,
							   0, NULL, NULL);
		if (!this_call.in_callback)
			resources->driver->clFinish(own);
		resources->driver->clReleaseCommandQueue(own);
	}
	resources->driver->clReleaseMemObject(resources->pinned);
	areas--;
}

void *snapshot_resources_read_buffer(const struct snapshot_resources *resources)
{
	return resources->area;
}

void *snapshot_resources_borrow(const struct command_object *cmd, size_t size)
{
	struct snapshot_resources *resources = &cmd->queue->resources;

	if (!resources->is_pinned || size > PINNED_BLOCK_SIZE)
		return NULL;
	if (resources->loans == LOANS_PER_BLOCK || size > PINNED_BLOCK_SIZE - resources->lent) {
		resources->block ^= 1;
		resources->lent = resources->loans = 0;
		completion_finish_running_ahead(cmd->queue, resources->borrowers[resources->block]);
	}

	char *loan = resources->area + READ_BUFFER_SIZE + resources->block * PINNED_BLOCK_SIZE +
		     resources->lent;
	resources->borrowers[resources->block] = cmd->record.id;
	resources->lent += size;
	resources->loans++;
	return loan;
}
