#include "shim/commands/callbacks.h"

#include <utlist.h>

#include "shim/call.h"
#include "shim/capture/session.h"
#include "shim/commands/flights.h"
#include "shim/commands/host.h"
#include "shim/commands/landing.h"
#include "shim/objects/event.h"
#include "shim/threads.h"

/* Halved whenever it runs out, as it will every time if the caller holds a callback's lock. */
#define SETTLE_PATIENCE NS_PER_S
#define MOST_HALVINGS 10
#define COLLECT_INTERVAL (100 * NS_PER_MS)

struct callback {
	struct callback *prev, *next;
	const cl_icd_dispatch *driver;
	/* Retained until the callback has run. */
	cl_event event;
	/* NULL for one of the shim's own, which only collects. */
	event_callback *function;
	void *data;
	cl_int status;
	bool stays_with_caller, comes_under_lock;
};

static struct {
	pthread_mutex_t mutex;
	pthread_cond_t changed;
	struct callback *for_thread, *for_caller;
	/* Callbacks handed to the thread, those that have returned, and one that would not. */
	uint64_t handed, returned, stuck;
	unsigned halvings;
	bool has_thread;
	/* When the thread is to look for launches that ran ahead, or 0; and by way of what. */
	_Atomic uint64_t collect_at;
	_Atomic(const cl_icd_dispatch *) driver;
} due;

static _Thread_local bool on_callback_thread;
/* The callback that this thread is passing to clSetEventCallback, which holds no lock for it. */
static _Thread_local const struct callback *registering;

static void run(struct callback *callback)
{
	struct call outer = call_suspend();

	this_call.in_callback = !on_callback_thread;
	call_enter_unasked(callback->driver, "clSetEventCallback");
	if (callback->status == CL_COMPLETE)
		host_saw(1, &callback->event);
	call_leave();
	callback->function(callback->event, callback->status, callback->data);
	this_call.active = true;
	callback->driver->clReleaseEvent(callback->event);
	call_resume(outer);
	free(callback);
}

static void collect(struct callback *callback)
{
	call_enter_unasked(callback->driver, "clSetEventCallback");
	landing_collect();
	call_leave();
	free(callback);
}

static struct callback *take(struct callback **list)
{
	struct callback *callback = *list;

	if (callback)
		DL_DELETE(*list, callback);
	return callback;
}

/* Holds the mutex, except while waiting and collecting. */
static void idle(void)
{
	if (!due.collect_at) {
		pthread_cond_wait(&due.changed, &due.mutex);
		return;
	}
	if (wait_until(&due.changed, &due.mutex, due.collect_at))
		return;
	due.collect_at = 0;
	pthread_mutex_unlock(&due.mutex);
	call_enter_unasked(due.driver, "clEnqueueNDRangeKernel");
	if (landing_take_stock())
		callbacks_collect_soon();
	call_leave();
	pthread_mutex_lock(&due.mutex);
}

static void *run_thread(void *unused)
{
	on_callback_thread = true;
	pthread_mutex_lock(&due.mutex);
	for (;;) {
		struct callback *callback = take(&due.for_thread);

		if (!callback) {
			idle();
			continue;
		}
		pthread_mutex_unlock(&due.mutex);
		if (callback->function)
			run(callback);
		else
			collect(callback);
		pthread_mutex_lock(&due.mutex);
		due.returned++;
		pthread_cond_broadcast(&due.changed);
	}
	return unused;
}

static bool need_thread(void)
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

static bool put_off(struct callback *callback)
{
	pthread_mutex_lock(&due.mutex);

	bool accepted = callback->stays_with_caller || need_thread();
	if (callback->stays_with_caller) {
		DL_APPEND(due.for_caller, callback);
	} else if (accepted) {
		DL_APPEND(due.for_thread, callback);
		due.handed++;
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
	/* To run it is to ask for the status of events, this one among them. */
	if (callback->comes_under_lock && callback != registering && put_off(callback))
		return;
	if (this_call.callbacks_welcome || !put_off(callback))
		run(callback);
}

static bool is_complete(cl_event event)
{
	cl_int status = CL_QUEUED;

	driver()->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
				 NULL);
	return status == CL_COMPLETE;
}

static cl_int watch(const struct event_object *event, cl_int type, struct callback *callback)
{
	HELD struct operation *op = type == CL_COMPLETE ? flights_find(event->command) : NULL;
	cl_event watched = op ? landing_event(op) : callback->event;
	bool expected = event_completion_is_expected(event);

	if (callback->stays_with_caller && !expected && is_complete(watched)) {
		on_event(watched, CL_COMPLETE, callback);
		return CL_SUCCESS;
	}
	this_call.callbacks_welcome = expected;
	registering = callback;
	cl_int status = driver()->clSetEventCallback(watched, type, on_event, callback);
	registering = NULL;
	this_call.callbacks_welcome = false;
	return status;
}

cl_int callbacks_register(cl_event handle, cl_int type, event_callback *function, void *data)
{
	HELD struct event_object *event = object_find(OBJECT_EVENT, handle);
	struct callback *callback = event && function && type >= CL_COMPLETE && type <= CL_SUBMITTED
					    ? checked(malloc(sizeof *callback))
					    : NULL;

	if (!event)
		host_adds_unseen_order();
	if (!callback)
		return driver()->clSetEventCallback(handle, type, function, data);
	*callback = (struct callback){
		.driver = driver(),
		.event = handle,
		.function = function,
		.data = data,
		.stays_with_caller = event->queue && event->queue->device->runs_in_caller,
		.comes_under_lock = event->queue && event->queue->device->locks_event_in_callback,
	};
	landing_watch_exit();
	driver()->clRetainEvent(handle);

	cl_int status = watch(event, type, callback);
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
	if (callback && !put_off(callback))
		free(callback);
}

void callbacks_collect_after(const struct operation *op)
{
	if (!op->queue->device->runs_in_caller && op->queue->device->version >= 110)
		op->driver->clSetEventCallback(landing_event(op), CL_COMPLETE, on_ended,
					       (void *)op->driver);
}

void callbacks_take_stock(void)
{
	if (!due.driver || !call_enter_unasked(due.driver, "exit"))
		return;
	landing_take_stock();
	call_leave();
}

void callbacks_collect_soon(void)
{
	if (due.collect_at)
		return;
	pthread_mutex_lock(&due.mutex);
	if (need_thread()) {
		/* Registered after the driver's own handlers, it runs before them. */
		if (!due.driver)
			atexit(callbacks_take_stock);
		due.driver = driver();
		due.collect_at = clock_ns() + COLLECT_INTERVAL;
		pthread_cond_broadcast(&due.changed);
	}
	pthread_mutex_unlock(&due.mutex);
}

void callbacks_run_here(void)
{
	for (;;) {
		pthread_mutex_lock(&due.mutex);
		struct callback *callback = take(&due.for_caller);
		pthread_mutex_unlock(&due.mutex);
		if (!callback)
			return;
		run(callback);
	}
}

/* OpenCL does not promise it, but applications expect callbacks to have run after clFinish. */
void callbacks_settle(void)
{
	callbacks_run_here();
	if (on_callback_thread || this_call.in_callback)
		return;

	pthread_mutex_lock(&due.mutex);
	uint64_t handed = due.handed, deadline = clock_ns() + (SETTLE_PATIENCE >> due.halvings);
	while (due.returned < handed && due.stuck != due.returned + 1) {
		if (wait_until(&due.changed, &due.mutex, deadline))
			continue;
		due.stuck = due.returned + 1;
		due.halvings += due.halvings < MOST_HALVINGS;
	}
	pthread_mutex_unlock(&due.mutex);
}

void callbacks_forget(void)
{
	memset(&due, 0, sizeof due);
}
