/*
 * Records every OpenCL call that returns an error, or whose work later ends in one.
 *
 * observers.c  stands between each way in and each hook, and sees the status of every call.
 * functions.c  knows what each function is for, and the names of its parameters.
 * values.c     turns a failed call's arguments into text.
 * causes.c     names the rule or the device's limit that the call broke.
 * entries.c    keeps one record for each distinct failure, and counts the repeats.
 * recovery.c   follows the calls after a failure, to tell probing from lost work.
 *
 * Until a call fails, all of this costs one comparison and one load for each call.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/arena.h"
#include "lib/driver/driver.h"
#include "lib/store/records.h"
#include "shim/failures/function_info.h"

/* One argument of any type. */
struct call_value {
	uint64_t bits;
	bool is_pointer;
};

/* A call that has just returned. What its pointers point to is still valid. */
struct finished_call {
	const char *name;
	const struct function_info *function;
	bool failed;
	/* 0 for a failure that has no error code, such as clSVMAlloc's. */
	int32_t status;
	const struct call_value *values;
	size_t value_count;
};

/* The argument of that name; 0 or NULL if the function has no such parameter. */
bool call_has(const struct finished_call *call, const char *parameter);
uint64_t call_number(const struct finished_call *call, const char *parameter);
void *call_pointer(const struct finished_call *call, const char *parameter);

/* Whether successful calls are of interest too, since they may settle an earlier failure. */
extern atomic_bool failures_are_unresolved;

void failures_observe(const struct finished_call *call);
/* A build with a callback has ended, after its call had returned CL_SUCCESS. */
void failures_observe_build(const char *name, cl_program program, const char *options,
			    cl_int status);
/* A call of an extension function without a hook. Only the known handles among `arguments` count.
 */
void failures_observe_unknown(void *const *arguments, size_t count, cl_int status);
/* A command that the driver had accepted has ended in an error. `kernel` may be NULL. */
void failures_observe_command(const struct command *command, const char *kernel);
/* In a forked child, which gets a capture of its own. The tracking lock is held. */
void failures_reset_in_child(void);
