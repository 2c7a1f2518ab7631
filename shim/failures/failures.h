/*
 * This folder records every OpenCL call that returns an error, or whose work later ends in one.
 * Applications often ignore a status, and then compute a wrong result on one driver only. But
 * libraries also make calls that they expect may fail. So each failure is recorded with its
 * arguments, its cause where that is evident, and whether the application recovered from it.
 *
 * observers.c      stands between intercept/ and each hook, and sees the status of every call.
 * failures.c       passes each failure on, and later successes while a failure is unresolved.
 * function_info.c  knows what each function is for, and the names of its parameters.
 * argument_text.c  turns a failed call's arguments into text.
 * causes.c         names the rule or limit that the call broke; launch_causes.c, for launches.
 * entries.c        keeps one record for each distinct failure, and counts the repeats.
 * recovery.c       follows the calls after a failure, to tell whether work was lost.
 * work.c           describes what a call did or should have done, for recovery.c.
 * parameter_use.c  tells work.c from a kernel's source what the kernel loads and stores.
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
#include "shim/capture/record_ref.h"
#include "shim/failures/function_info.h"

/* One argument of any type. */
struct call_value {
	uint64_t bits;
	bool is_pointer;
};

/* A call that has just returned. The memory that its arguments point to is still valid. */
struct finished_call {
	const char *name;
	const struct function_info *function;
	bool failed;
	/* 0 for a failure that has no error code, such as clSVMAlloc's. */
	int32_t status;
	const struct call_value *values;
	size_t value_count;
	/* Where the call was made, if not on the stack that reports it. */
	struct record_ref *site;
};

/* These look up an argument by its parameter's name. A missing parameter gives 0 or NULL. */
bool call_has(const struct finished_call *call, const char *parameter);
uint64_t call_number(const struct finished_call *call, const char *parameter);
void *call_pointer(const struct finished_call *call, const char *parameter);

/* While this is set, successful calls are observed too, since they may resolve a failure. */
extern atomic_bool failures_are_unresolved;

void failures_observe(const struct finished_call *call);
/* Call when a build with a callback ends, if its call had returned CL_SUCCESS. */
void failures_observe_build(const char *name, cl_program program, const char *options,
			    cl_int status, struct record_ref *site);
/*
 * For an extension function without a hook. Only the tracked handles among `arguments` are
 * recorded.
 */
void failures_observe_unknown(void *const *arguments, size_t count, cl_int status);
/* Call when a command that the driver had accepted ends in an error. `kernel` may be NULL. */
void failures_observe_command(const struct command *command, const char *kernel);
/*
 * A forked child gets a capture of its own, and starts with no failures. Needs the tracking lock.
 */
void failures_reset_in_child(void);
