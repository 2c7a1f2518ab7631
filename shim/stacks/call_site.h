/*
 * This folder notes where in the application a command, a build or a failed call was made, and can
 * stop the application there. A stack is recorded as modules and offsets; lib/program/symbolizer.h
 * turns those into lines later, outside the process.
 *
 * Taking a stack must not disturb the application. So it takes none of the dynamic loader's locks,
 * which another thread may hold while it waits for this one, and it loads no library.
 *
 * call_site.c     keeps one record for each distinct stack.
 * native_stack.c  walks the machine's stack.
 * python_stack.c  reads the frames of CPython, whose machine stack says nothing about the script.
 * breakpoint.c    is `record --break-at`.
 */
#pragma once

#include "lib/store/call_site.h"
#include "shim/capture/record_ref.h"

#define MAX_NATIVE_FRAMES 20
#define MAX_PYTHON_FRAMES 12

struct frame_list {
	struct frame items[MAX_NATIVE_FRAMES + MAX_PYTHON_FRAMES];
	size_t count;
};

/*
 * The published record of the calling thread's stack, which lasts as long as the process; or NULL.
 * Takes the tracking lock.
 */
struct record_ref *call_site_here(void);
