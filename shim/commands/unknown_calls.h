/*
 * Calls of extension functions that have no hook. Their signatures are unknown, so the function's
 * name and the handles among its first arguments decide what such a call may have done:
 *
 * - Any such call may wait for commands or order them. So analysis/order can report later accesses
 *   only as possibly unordered.
 * - The call may change an object that it is given, so later launches that use the object are
 *   skipped.
 * - Unless its name says that it only makes, sets or reports something, the call may run a kernel.
 *   It is then counted as a launch, which is skipped.
 *
 * The handles and pointers that the call returns are dealt with where the application uses them.
 */
#pragma once

#include "shim/commands/command.h"

/* How many arguments are examined. Registers past a function's own arguments hold stale handles. */
#define UNKNOWN_ARGUMENTS 3

/*
 * Call when a function may have returned a pointer that lies in no tracked allocation. From then
 * on, such a pointer is not assumed to be readable by the host.
 */
void unknown_pointers_mark(void);
bool unknown_pointers_exist(void);

/* Whether the function is known to affect neither results nor order, and so needs no wrapper. */
bool unknown_call_is_harmless(const char *name);
/*
 * These two enclose the real call. The first returns a gate, which is closed while the call lasts.
 */
uint64_t unknown_call_begin(void);
void unknown_call_end(uint64_t gate, void *const arguments[UNKNOWN_ARGUMENTS], uintptr_t returned);

/*
 * Counts the current call as a skipped launch, since it has done or shown work that the capture
 * lacks. Pass the call's queue and kernel, or NULL.
 */
void unknown_work_record(cl_command_queue queue, cl_kernel kernel);
