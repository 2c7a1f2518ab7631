/*
 * Hooks for memory shared with OpenGL, EGL and VA-API. Launches that use such memory are skipped.
 */
#include "shim/commands/command.h"
#include "shim/hooks/hooks.h"
#include "shim/intercept/intercept.h"

static cl_mem track_graphics_memory(cl_mem memory, cl_context context)
{
	unsupported_memory_track(memory, context, "shared with a graphics interface");
	return memory;
}

#define CREATE_HOOK(name, ...) \
	cl_mem hook_##name(cl_context context, PARAMETERS(__VA_ARGS__)) \
	{ \
		return track_graphics_memory(driver()->name(context, ARGUMENTS(__VA_ARGS__)), \
					     context); \
	}

CREATE_HOOK(clCreateFromGLBuffer, cl_mem_flags, cl_GLuint, cl_int *)
CREATE_HOOK(clCreateFromGLRenderbuffer, cl_mem_flags, cl_GLuint, cl_int *)
CREATE_HOOK(clCreateFromGLTexture, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *)
CREATE_HOOK(clCreateFromGLTexture2D, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *)
CREATE_HOOK(clCreateFromGLTexture3D, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *)
CREATE_HOOK(clCreateFromEGLImageKHR, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags,
	    const cl_egl_image_properties_khr *, cl_int *)

cl_mem hook_clCreateFromVA_APIMediaSurfaceINTEL(real_clCreateFromVA_APIMediaSurfaceINTEL *real,
						cl_context context, cl_mem_flags flags,
						void *surface, cl_uint plane, cl_int *status)
{
	return track_graphics_memory(real(context, flags, surface, plane, status), context);
}

#define ACQUIRE_OR_RELEASE_HOOK(name) \
	cl_int hook_##name(cl_command_queue queue, cl_uint memory_count, const cl_mem *memories, \
			   cl_uint count, const cl_event *waits, cl_event *event) \
	{ \
		struct command_object *cmd = command_new(COMMAND_OTHER, queue, CL_FALSE); \
		struct event_args events = {count, waits, event}; \
		command_begin(cmd, &events); \
		return command_end( \
			cmd, driver()->name(queue, memory_count, memories, EVENT_ARGS(events))); \
	}

ACQUIRE_OR_RELEASE_HOOK(clEnqueueAcquireGLObjects)
ACQUIRE_OR_RELEASE_HOOK(clEnqueueReleaseGLObjects)
ACQUIRE_OR_RELEASE_HOOK(clEnqueueAcquireEGLObjectsKHR)
ACQUIRE_OR_RELEASE_HOOK(clEnqueueReleaseEGLObjectsKHR)
