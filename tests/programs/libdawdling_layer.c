/* A loader layer that is slow to pass on a write and slower with a launch, as if preempted. */
/* link: -lc */
#include <string.h>
#include <unistd.h>

#include "lib/base/base.h"
#include "tests/programs/support/layer.h"

#define DELAY_US 100000

static cl_icd_dispatch own;
static const cl_icd_dispatch *below;

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			   size_t size, const void *data, cl_uint count, const cl_event *waits,
			   cl_event *event)
{
	usleep(DELAY_US);
	return below->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, data, count,
					   waits, event);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
		     const size_t *offset, const size_t *global, const size_t *local, cl_uint count,
		     const cl_event *waits, cl_event *event)
{
	usleep(2 * DELAY_US);
	return below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
					     count, waits, event);
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *count_out,
		   const cl_icd_dispatch **table)
{
	*count_out = MIN(count, sizeof own / sizeof(void *));
	below = next;
	memcpy(&own, next, *count_out * sizeof(void *));
	own.clEnqueueWriteBuffer = write_buffer;
	own.clEnqueueNDRangeKernel = launch;
	*table = &own;
	return CL_SUCCESS;
}
