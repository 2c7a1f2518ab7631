/*
 * A loader layer under which a blocking write returns before it has run, as OpenCL allows. Intel's
 * runtime does so too rarely for a test. The data are not copied, so the application must keep
 * them.
 */
/* link: -lc */
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/base.h"
#include "tests/programs/support/layer.h"

static cl_icd_dispatch own;
static const cl_icd_dispatch *below;

static void *open_later(void *gate)
{
	usleep(10000);
	below->clSetUserEventStatus(gate, CL_COMPLETE);
	return NULL;
}

static cl_int write_late(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			 size_t size, const void *data, cl_uint count, const cl_event *waits,
			 cl_event *event)
{
	cl_context context;
	pthread_t thread;

	if (!blocking || count)
		return below->clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, data,
						   count, waits, event);
	below->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);

	cl_event gate = below->clCreateUserEvent(context, NULL);
	cl_int status = below->clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset, size, data, 1,
						    &gate, event);
	pthread_create(&thread, NULL, open_later, gate);
	pthread_detach(thread);
	return status;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *count_out,
		   const cl_icd_dispatch **table)
{
	*count_out = MIN(count, sizeof own / sizeof(void *));
	below = next;
	memcpy(&own, next, *count_out * sizeof(void *));
	own.clEnqueueWriteBuffer = write_late;
	*table = &own;
	return CL_SUCCESS;
}
