#include "shim/snapshots/workbench.h"

#include "shim/call.h"
#include "shim/commands/landing.h"

#define AREA_SIZE (PIECE_SIZE + 2 * TRAY_SIZE)
/* This bounds how far the application runs ahead of the device. */
#define LOANS_PER_TRAY 32
#define MOST_AREAS 4

/* A read into ordinary memory takes at least as long as one of this size. */
#define LEAST_EFFORT KIB(512)
#define WORTH_PINNING MIB(8)
#define WORTH_BUILDING MIB(64)

static atomic_uint areas;

static bool pin(struct workbench *bench, const struct queue_object *queue)
{
	if (++areas <= MOST_AREAS)
		bench->pinned =
			driver()->clCreateBuffer(queue->context->object.handle,
						 CL_MEM_ALLOC_HOST_PTR, AREA_SIZE, NULL, NULL);
	if (bench->pinned)
		bench->area = driver()->clEnqueueMapBuffer(queue->object.handle, bench->pinned,
							   CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
							   AREA_SIZE, 0, NULL, NULL, NULL);
	if (bench->area)
		return true;
	if (bench->pinned)
		driver()->clReleaseMemObject(bench->pinned);
	areas--;
	return false;
}

void workbench_expect(struct queue_object *queue, uint64_t size)
{
	struct workbench *bench = &queue->bench;

	if (!queue->device->is_remote)
		return;
	bench->driver = driver();
	bench->effort += MAX(size, LEAST_EFFORT);
	bench->large_bytes += size >= LARGE_MEMORY ? size : 0;
	if (!bench->tried_pinning && bench->effort >= WORTH_PINNING) {
		bench->tried_pinning = true;
		bench->is_pinned = pin(bench, queue);
	}
	if (!bench->tried_digester && bench->large_bytes >= WORTH_BUILDING) {
		bench->tried_digester = true;
		bench->has_digester =
			digester_open(&bench->digester, driver(), queue->context->object.handle,
				      queue->device->object.handle, queue->object.handle);
	}
}

void workbench_close(struct queue_object *queue)
{
	struct workbench *bench = &queue->bench;

	digester_close(&bench->digester);
	if (!bench->is_pinned)
		return;

	/* The application's queue may be gone. */
	cl_command_queue own = bench->driver->clCreateCommandQueue(
		queue->context->object.handle, queue->device->object.handle, 0, NULL);
	if (own) {
		bench->driver->clEnqueueUnmapMemObject(own, bench->pinned, bench->area, 0, NULL,
						       NULL);
		if (!this_call.in_callback)
			bench->driver->clFinish(own);
		bench->driver->clReleaseCommandQueue(own);
	}
	bench->driver->clReleaseMemObject(bench->pinned);
	areas--;
}

void *workbench_piece(const struct workbench *bench)
{
	return bench->area;
}

void *workbench_borrow(const struct operation *op, size_t size)
{
	struct workbench *bench = &op->queue->bench;

	if (!bench->is_pinned || size > TRAY_SIZE)
		return NULL;
	if (bench->loans == LOANS_PER_TRAY || size > TRAY_SIZE - bench->lent) {
		bench->tray ^= 1;
		bench->lent = bench->loans = 0;
		landing_catch_up(op->queue, bench->borrowers[bench->tray]);
	}

	char *loan = bench->area + PIECE_SIZE + bench->tray * TRAY_SIZE + bench->lent;
	bench->borrowers[bench->tray] = op->record.id;
	bench->lent += size;
	bench->loans++;
	return loan;
}
