/* The machine's stack of the calling thread. */
#pragma once

#include "shim/stacks/call_site.h"

/*
 * Appends the frames, innermost first, without those of the shim and the OpenCL loader. Their
 * names and build ids point into the modules. The walk ends early at a frame of `last_function`,
 * which may be NULL.
 */
void native_stack_walk(struct frame_list *frames, const void *last_function);
