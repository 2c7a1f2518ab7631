/*
 * This folder has one hook for each entry point that lib/driver/entry_points.h lists as hooked. The
 * declarations are generated from that list.
 *
 * A hook makes the real call, through driver() or, for an extension, through `real`. Around that
 * call it tracks objects (objects/) or describes a command (commands/command.h). It is called by
 * its observer in failures/observers.c, after call_enter(), and returns what the driver returned.
 *
 * queue.c            devices, contexts and queues.
 * memory.c           making and releasing buffers, images, pipes and samplers.
 * buffer_transfer.c  commands on buffers.
 * image_transfer.c   commands on images.
 * shared_memory.c    SVM and USM.
 * graphics.c         memory shared with OpenGL, EGL and VA-API.
 * program.c          programs and builds.
 * variables.c        the host's access to program-scope variables.
 * kernel.c           kernels, arguments and launches.
 * command_buffer.c   cl_khr_command_buffer.
 * event.c            events, markers, barriers and semaphores.
 *
 * The hooks that fetch extension functions are in intercept/extensions.c.
 */
#pragma once

#include "lib/base/base.h"
#include "lib/driver/entry_points.h"
#include "shim/call.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DECLARE_HOOK(name, result, ...) result hook_##name(__VA_ARGS__);
#define DECLARE_NOTHING(...)
#define DECLARE_EXTENSION_HOOK(name, result, ...) \
	typedef result real_##name(__VA_ARGS__); \
	result hook_##name(real_##name *real, __VA_ARGS__);
/* NOLINTEND(bugprone-macro-parentheses) */

/*
 * A shared object may leave a symbol undefined unless the symbol is declared hidden. A missing hook
 * must stop the link, and not the application that is recorded.
 */
#pragma GCC visibility push(hidden)
ENTRY_POINTS(DECLARE_HOOK, DECLARE_NOTHING)
EXTENSION_POINTS(DECLARE_EXTENSION_HOOK)
void hook_clSVMFree(cl_context, void *);
#pragma GCC visibility pop
