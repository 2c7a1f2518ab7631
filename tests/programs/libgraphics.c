/* Stands in for a driver's sharing with OpenGL, which no runtime without a display has. */
#include "tests/programs/support/support.h"

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status)
{
	cl_uint values[ITEMS];

	count_from(values, ITEMS, name);
	return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, BYTES, values, status);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint memory_count,
				 const cl_mem *memories, cl_uint count, const cl_event *waits,
				 cl_event *event)
{
	return clEnqueueMarkerWithWaitList(queue, count, waits, event);
}
