/* The Python frames of the calling thread. */
#pragma once

#include "shim/stacks/call_site.h"

/* The interpreter's loop, if the thread runs Python code whose frames can be read; or NULL. */
const void *python_stack_interpreter(void);
/* Appends the frames, innermost first. They have a file, a line and a function, but no module. */
void python_stack_append(struct frame_list *frames, struct arena *arena);
