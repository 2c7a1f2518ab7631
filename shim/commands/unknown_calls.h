/*
 * Calls of extension functions that have no hook. Their signatures are unknown, so the function's
 * name and the handles among its first arguments decide what such a call may have done:
 *
 * - Any such call may wait or order commands, so later order findings are only possible.
 * - It may change an object that it is given, so later launches that use the object are skipped.
 * - Unless its name says that it only makes, sets or reports something, it may run a kernel. It is
 *   then counted as a launch, which is skipped.
 *
 * The handles and pointers that it returns are dealt with where the application uses them.
 */
#pragma once

#include "shim/commands/command.h"

/* How many arguments are examined. Beyond a function's own lie leftovers, often other handles. */
#define UNKNOWN_ARGUMENTS 3

/* A call has returned pointers that are in no allocation, and that the host may be unable to read.
 */
void unknown_pointers_mark(void);
bool unknown_pointers_exist(void);

/* Whether the function is known to bear on neither results nor order, and so needs no wrapper. */
bool unknown_call_is_harmless(const char *name);
/* Around the real call. The first returns a gate, which is closed for as long as the call lasts. */
uint64_t unknown_call_begin(void);
void unknown_call_end(uint64_t gate, void *const arguments[UNKNOWN_ARGUMENTS], uintptr_t returned);

/*
 * Counts the current call as a skipped launch, since it has done or shown work that the capture
 * lacks. Pass the call's queue and kernel, or NULL.
 */
void unknown_work_record(cl_command_queue queue, cl_kernel kernel);
