/* Wraps each event callback, and queues it for the callback thread or for the next caller. */
#include "shim/commands/callbacks.h"

#include <utlist.h>

#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/commands/completion.h"
#include "shim/commands/host.h"
#include "shim/commands/pending.h"
#include "shim/objects/event.h"
#include "shim/threads.h"

/* Halved whenever it runs out, which it does every time if the caller holds a callback's lock. */
#define CALLBACK_WAIT_LIMIT NS_PER_S
#define MAX_HALVINGS 10
#define COLLECT_INTERVAL (100 * NS_PER_MS)

struct callback {
	struct callback *prev, *next;
	const cl_icd_dispatch *driver;
	/* Retained until the callback has run. */
	cl_event event;
	/* NULL for a callback of the shim's own, which only collects deferred commands. */
	event_callback *function;
	void *data;
	cl_int status;
	bool runs_on_caller, comes_under_lock;
};

static struct {
	pthread_mutex_t mutex;
	pthread_cond_t changed;
	struct callback *for_thread, *for_caller;
	/*
	 * How many callbacks have been queued for the thread, and how many have returned. `stuck`
	 * is the number of the callback for which a wait last timed out.
	 */
	uint64_t queued, returned, stuck;
	unsigned halvings;
	bool has_thread;
	/* When the thread is to collect launches that run ahead, or 0; and through which driver. */
	_Atomic uint64_t collect_at;
	_Atomic(const cl_icd_dispatch *) driver;
} due;

static _Thread_local bool on_callback_thread;
/* The callback that this thread is passing to clSetEventCallback, where no event is locked. */
static _Thread_local const struct callback *registering;

static void run_callback(struct callback *callback)
{
	struct call outer = call_suspend();

	this_call.in_callback = !on_callback_thread;
	call_enter_internal(callback->driver, "clSetEventCallback");
	if (callback->status == CL_COMPLETE)
		host_record_wait(1, &callback->event);
	call_leave();
	callback->function(callback->event, callback->status, callback->data);
	this_call.active = true;
	callback->driver->clReleaseEvent(callback->event);
	call_resume(outer);
	free(callback);
}

static void run_collector(struct callback *callback)
{
	call_enter_internal(callback->driver, "clSetEventCallback");
	completion_collect();
	call_leave();
	free(callback);
}

static struct callback *take_first(struct callback **list)
{
	struct callback *callback = *list;

	if (callback)
		DL_DELETE(*list, callback);
	return callback;
}

/* Called with the mutex held. Releases it while waiting and collecting. */
static void wait_or_collect(void)
{
	if (!due.collect_at) {
		pthread_cond_wait(&due.changed, &due.mutex);
		return;
	}
	if (wait_until(&due.changed, &due.mutex, due.collect_at))
		return;
	due.collect_at = 0;
	pthread_mutex_unlock(&due.mutex);
	call_enter_internal(due.driver, "clEnqueueNDRangeKernel");
	if (completion_publish_running_ahead())
		callbacks_collect_soon();
	call_leave();
	pthread_mutex_lock(&due.mutex);
}

static void *run_thread(void *unused)
{
	on_callback_thread = true;
	pthread_mutex_lock(&due.mutex);
	for (;;) {
		struct callback *callback = take_first(&due.for_thread);

		if (!callback) {
			wait_or_collect();
			continue;
		}
		pthread_mutex_unlock(&due.mutex);
		if (callback->function)
			run_callback(callback);
		else
			run_collector(callback);
		pthread_mutex_lock(&due.mutex);
		due.returned++;
		pthread_cond_broadcast(&due.changed);
	}
	return unused;
}

static bool ensure_thread(void)
{
	pthread_t thread;

	if (due.has_thread)
		return true;
	condition_init(&due.changed);
	if (thread_start(&thread, run_thread, NULL, "cldiverge-call") == 0) {
		due.has_thread = true;
		pthread_detach(thread);
	}
	return due.has_thread;
}

static bool defer_callback(struct callback *callback)
{
	pthread_mutex_lock(&due.mutex);

	bool accepted = callback->runs_on_caller || ensure_thread();
	if (callback->runs_on_caller) {
		DL_APPEND(due.for_caller, callback);
	} else if (accepted) {
		DL_APPEND(due.for_thread, callback);
		due.queued++;
		pthread_cond_broadcast(&due.changed);
	}
	pthread_mutex_unlock(&due.mutex);
	return accepted;
}

static void on_event(cl_event event, cl_int status, void *data)
{
	struct callback *callback = data;

	(void)event;
	callback->status = status;
	/* Running the callback queries this event's status, which would deadlock under its lock. */
	if (callback->comes_under_lock && callback != registering && defer_callback(callback))
		return;
	if (this_call.callbacks_expected || !defer_callback(callback))
		run_callback(callback);
}

static bool is_complete(cl_event event)
{
	cl_int status = CL_QUEUED;

	driver()->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
				 NULL);
	return status == CL_COMPLETE;
}

static cl_int register_with_driver(const struct event_object *event, cl_int type,
				   struct callback *callback)
{
	HELD struct command_object *cmd = type == CL_COMPLETE ? pending_find(event->command) : NULL;
	cl_event watched = cmd ? completion_event(cmd) : callback->event;
	bool expected = event_completion_is_expected(event);

	if (callback->runs_on_caller && !expected && is_complete(watched)) {
		on_event(watched, CL_COMPLETE, callback);
		return CL_SUCCESS;
	}
	this_call.callbacks_expected = expected;
	registering = callback;
	cl_int status = driver()->clSetEventCallback(watched, type, on_event, callback);
	registering = NULL;
	this_call.callbacks_expected = false;
	return status;
}

cl_int callbacks_register(cl_event handle, cl_int type, event_callback *function, void *data)
{
	HELD struct event_object *event = object_find(OBJECT_EVENT, handle);
	struct callback *callback = event && function && type >= CL_COMPLETE && type <= CL_SUBMITTED
					    ? oom_checked(malloc(sizeof *callback))
					    : NULL;

	if (!event)
		host_record_unseen_order();
	if (!callback)
		return driver()->clSetEventCallback(handle, type, function, data);
	*callback = (struct callback){
		.driver = driver(),
		.event = handle,
		.function = function,
		.data = data,
		.runs_on_caller = event->queue && event->queue->device->runs_in_caller,
		.comes_under_lock = event->queue && event->queue->device->locks_event_in_callback,
	};
	completion_drain_at_exit();
	driver()->clRetainEvent(handle);

	cl_int status = register_with_driver(event, type, callback);
	if (status != CL_SUCCESS) {
		driver()->clReleaseEvent(handle);
		free(callback);
	}
	return status;
}

static void on_ended(cl_event event, cl_int status, void *table)
{
	struct callback *callback = malloc(sizeof *callback);

	(void)event;
	if (callback)
		*callback = (struct callback){.driver = table, .status = status};
	if (callback && !defer_callback(callback))
		free(callback);
}

void callbacks_collect_after(const struct command_object *cmd)
{
	if (!cmd->queue->device->runs_in_caller && cmd->queue->device->version >= 110)
		cmd->driver->clSetEventCallback(completion_event(cmd), CL_COMPLETE, on_ended,
						(void *)cmd->driver);
}

void callbacks_collect_now(void)
{
	if (!due.driver || !call_enter_internal(due.driver, "exit"))
		return;
	completion_publish_running_ahead();
	call_leave();
}

void callbacks_collect_soon(void)
{
	if (due.collect_at)
		return;
	pthread_mutex_lock(&due.mutex);
	if (ensure_thread()) {
		/* Registered after the driver's own exit handlers, this one runs before them. */
		if (!due.driver)
			atexit(callbacks_collect_now);
		due.driver = driver();
		due.collect_at = clock_ns() + COLLECT_INTERVAL;
		pthread_cond_broadcast(&due.changed);
	}
	pthread_mutex_unlock(&due.mutex);
}

void callbacks_run_on_caller(void)
{
	for (;;) {
		pthread_mutex_lock(&due.mutex);
		struct callback *callback = take_first(&due.for_caller);
		pthread_mutex_unlock(&due.mutex);
		if (!callback)
			return;
		run_callback(callback);
	}
}

/* OpenCL does not promise it, but applications expect callbacks to have run after clFinish. */
void callbacks_await_due(void)
{
	callbacks_run_on_caller();
	if (on_callback_thread || this_call.in_callback)
		return;

	pthread_mutex_lock(&due.mutex);
	uint64_t queued = due.queued, deadline = clock_ns() + (CALLBACK_WAIT_LIMIT >> due.halvings);
	while (due.returned < queued && due.stuck != due.returned + 1) {
		if (wait_until(&due.changed, &due.mutex, deadline))
			continue;
		due.stuck = due.returned + 1;
		if (due.halvings < MAX_HALVINGS)
			due.halvings++;
	}
	pthread_mutex_unlock(&due.mutex);
}

void callbacks_reset_in_child(void)
{
	memset(&due, 0, sizeof due);
}
