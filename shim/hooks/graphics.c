/* Memory shared with OpenGL, EGL and VA-API. It passes through, and its launches are skipped. */
#include "shim/commands/operation.h"
#include "shim/hooks/hooks.h"
#include "shim/ways/parameters.h"

static cl_mem made_shared(cl_mem memory, cl_context context)
{
	unsupported_memory_track(memory, context, "shared with a graphics interface");
	return memory;
}

#define CREATES(name, ...) \
	cl_mem hook_##name(cl_context context, PARAMETERS(__VA_ARGS__)) \
	{ \
		return made_shared(driver()->name(context, ARGUMENTS(__VA_ARGS__)), context); \
	}

CREATES(clCreateFromGLBuffer, cl_mem_flags, cl_GLuint, cl_int *)
CREATES(clCreateFromGLRenderbuffer, cl_mem_flags, cl_GLuint, cl_int *)
CREATES(clCreateFromGLTexture, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *)
CREATES(clCreateFromGLTexture2D, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *)
CREATES(clCreateFromGLTexture3D, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *)
CREATES(clCreateFromEGLImageKHR, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags,
	const cl_egl_image_properties_khr *, cl_int *)

cl_mem hook_clCreateFromVA_APIMediaSurfaceINTEL(real_clCreateFromVA_APIMediaSurfaceINTEL *real,
						cl_context context, cl_mem_flags flags,
						void *surface, cl_uint plane, cl_int *status)
{
	return made_shared(real(context, flags, surface, plane, status), context);
}

#define HANDS_OVER(name) \
	cl_int hook_##name(cl_command_queue queue, cl_uint memory_count, const cl_mem *memories, \
			   cl_uint count, const cl_event *waits, cl_event *event) \
	{ \
		struct operation *op = operation_new(COMMAND_OTHER, queue, CL_FALSE); \
		struct order order = {count, waits, event}; \
		operation_begin(op, &order); \
		return operation_end(op, \
				     driver()->name(queue, memory_count, memories, ORDER(order))); \
	}

HANDS_OVER(clEnqueueAcquireGLObjects)
HANDS_OVER(clEnqueueReleaseGLObjects)
HANDS_OVER(clEnqueueAcquireEGLObjectsKHR)
HANDS_OVER(clEnqueueReleaseEGLObjectsKHR)
