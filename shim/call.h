/*
 * The shim, libcldiverge.so, sits between an unmodified application and its OpenCL driver, and
 * records the application's calls in a capture. A call passes through these folders in this order:
 *
 * intercept/  receives the call: as a preloaded symbol, as a loader's layer or as an extension
 *             function.
 * failures/   makes the call through its hook, and records the call if it fails.
 * hooks/      has one function for each entry point, which wraps the real call.
 * objects/    keeps what is known of each handle: queues, memory, programs, kernels, events.
 * commands/   orders queued commands and waits for them. See command.h for the life of one.
 * snapshots/  reads a command's memory from the device, and cuts the bytes into chunks.
 * stacks/     notes where in the application a call was made.
 * capture/    queues records and chunks for the thread that writes the capture.
 *
 * libc/ is a separate library of hooks for libc, and threads.h starts the shim's own threads. The
 * folders call one another freely; outside them the shim uses only lib/base, lib/store and
 * lib/driver.
 *
 * The shim lives inside somebody else's process, and so keeps to these rules:
 *
 * - The application gets the driver's answer, whether or not recording works. Functions that record
 *   accept NULL for an object that could not be tracked. They never assert, and errno is left as it
 *   was found.
 * - Nothing happens until the first OpenCL call: no thread, no file. (intercept/preload_order.c and
 *   intercept/layer_list.c act before main(), but only to put the libraries in order.)
 * - The tracking lock, in objects/object.h, is never held across a call into the driver or the
 *   application.
 * - Never wait for something that the application may only bring about later.
 * - Open no descriptor in the application's table: see capture/private_fds.h.
 * - No signal handlers, no child processes, and no output but one line when recording fails, or
 *   when the user has asked for a breakpoint.
 *
 * This header has the state of the OpenCL call that a thread is in.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/driver/driver.h"

struct call {
	/* The functions to which this call is forwarded. The shim's own calls use them too. */
	const cl_icd_dispatch *driver;
	const char *name;
	/*
	 * Set while the thread is inside a hook. The same call can reach the shim again, through a
	 * layer, and the driver may make calls of its own.
	 */
	bool active;
	bool through_layer;
	/*
	 * The thread is running an application's callback. It may be the driver's own thread, and
	 * so must not wait for the driver.
	 */
	bool in_callback;
	/* The application must expect event callbacks during this call, so they may run at once. */
	bool callbacks_expected;
	/* Where the layers report the build options, source or queue properties that they see. */
	struct forwarding *forwarding;
	/* MARK_ bits for the commands that this call makes. */
	unsigned marks;
	/* The id of the recorded command that this call has made; 0 if there is none. */
	uint64_t command;
	/*
	 * The call has waited for the device, so the application may expect a cancellation point.
	 */
	bool has_waited;
	/* The application's values, which call_leave() restores. */
	int saved_errno, cancel_state;
};

extern _Thread_local struct call this_call;

static inline const cl_icd_dispatch *driver(void)
{
	return this_call.driver;
}

/*
 * Starts a call of the application's, and the recording if this is the first. Returns false if the
 * thread is inside a hook already: the caller must then go straight to `next`, and not call
 * call_leave().
 */
bool call_enter(const cl_icd_dispatch *next, const char *name, bool through_layer);
/* Like call_enter(), for the shim's own work outside any call. Does not start the recording. */
bool call_enter_internal(const cl_icd_dispatch *next, const char *name);
void call_leave(void);
/*
 * A thread that is cancelled inside a hook would leave locks held and commands half-queued. So
 * cancellation is off in a hook, except during a wait in the driver where neither can happen.
 */
void call_set_cancellable(bool is_cancellable);

/* These two enclose a callback into the application, so that its OpenCL calls are recorded. */
struct call call_suspend(void);
void call_resume(struct call outer);

/* The calling thread's number in the capture. Threads count from 1. */
uint64_t thread_number(void);
/* Initialises a condition variable for wait_until(). No thread may be waiting on it. */
void condition_init(pthread_cond_t *condition);
/* Waits for the condition until `deadline`, by clock_ns(). Returns false on a timeout. */
bool wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t deadline);
