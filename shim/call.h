/*
 * The shim lives inside somebody else's process. Its rules:
 *
 * - The application gets the driver's answer, whatever became of the recording. Anything that
 *   records accepts NULL for what could not be tracked, and errno is left as it was found.
 * - Nothing happens until the first OpenCL call: no thread, no file. (But see ways/overtaken.c
 *   and ways/layer_list.c.)
 * - The tracking lock is never held across a call into the driver or the application.
 * - Never wait for something that the application may only bring about later.
 * - No descriptor in the application's table: see capture/own_files.h.
 * - No signal handlers, no child processes, no output but one line when recording fails.
 *
 * This header has the state of the call that a thread is in.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/driver/driver.h"

struct call {
	/* Where this call goes next, and the shim's own calls with it. */
	const cl_icd_dispatch *driver;
	const char *name;
	/*
	 * Set while inside a hook. A call can pass the shim again: as a layer, or from the
	 * driver.
	 */
	bool active;
	bool through_layer;
	/* The thread may be the driver's own, and so must not wait for the driver. */
	bool in_callback;
	/* An event callback now would be no surprise to the application. */
	bool callbacks_expected;
	/* Where the layers note what became of the call's options, source or properties. */
	struct forwarding *forwarding;
	/* MARK_ bits for the commands that this call makes. */
	unsigned marks;
	/* It has waited for the device, which the driver may have made a cancellation point. */
	bool has_waited;
	/* The application's. */
	int saved_errno, cancel_state;
};

extern _Thread_local struct call this_call;

static inline const cl_icd_dispatch *driver(void)
{
	return this_call.driver;
}

/* False if the thread is inside a hook already: then go straight to `next`, and do not leave. */
bool call_enter(const cl_icd_dispatch *next, const char *name, bool through_layer);
/* The same for work that the application has not asked for, which starts no recording. */
bool call_enter_internal(const cl_icd_dispatch *next, const char *name);
void call_leave(void);
/*
 * A thread that is cancelled inside a hook would leave locks held and commands half-queued. So it
 * can be cancelled only during a wait in the driver that has neither.
 */
void call_set_cancellable(bool is_cancellable);

/* Around a callback into the application, whose OpenCL calls are then recorded like any other. */
struct call call_suspend(void);
void call_resume(struct call outer);

/* Counts from 1. */
uint64_t thread_number(void);
/* Makes a condition fit for wait_until(). No thread may be waiting on it. */
void condition_init(pthread_cond_t *condition);
/* Waits until `deadline` by clock_ns(). False if that has passed. */
bool wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t deadline);
