#include "shim/commands/landing.h"

#include "shim/call.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/flights.h"
#include "shim/commands/snapshot.h"

/* Work mostly ends in order, so a few unfinished operations in a row end the search. */
#define POLLS_IN_VAIN 16
#define LONGEST_NAP NS_PER_MS

extern void *__dso_handle;
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *module);

cl_int landing_status(const struct operation *op, cl_event event)
{
	cl_int status = CL_COMPLETE;

	if (event && op->driver->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
						sizeof status, &status, NULL) != CL_SUCCESS)
		return CL_INVALID_EVENT;
	return status;
}

static bool has_ended(const struct operation *op)
{
	return landing_status(op, landing_event(op)) <= CL_COMPLETE ||
	       landing_status(op, op->event) < CL_COMPLETE;
}

void landing_flush(struct operation *op)
{
	struct queue_object *queue = op->queue;

	tracking_lock();
	bool would_hang = queue->device->runs_in_caller && gates_hold_commands();
	tracking_unlock();
	/* Releasing a queue has flushed it. */
	if (!would_hang && object_is_alive(queue))
		op->driver->clFlush(queue->object.handle);
}

bool landing_await(struct operation *op, uint64_t patience_ns)
{
	uint64_t start = clock_ns();

	landing_flush(op);
	while (!has_ended(op)) {
		uint64_t waited = clock_ns() - start;
		struct timespec nap = clock_timespec(MIN(waited / 8, LONGEST_NAP));

		if (waited >= patience_ns || op->queue->device->runs_in_caller)
			return false;
		nanosleep(&nap, NULL);
	}
	return true;
}

static void conclude(struct operation *op)
{
	struct command *record = &op->record;
	cl_int status = landing_status(op, op->event);

	/* Intel's runtime calls a cancelled command complete. */
	tracking_lock();
	if (status == CL_COMPLETE && !gates_are_open(&op->gates) && gates_any_failed() &&
	    op->manner != MANNER_LOOSE)
		status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
	tracking_unlock();
	snapshots_land(op,
		       status >= CL_COMPLETE && landing_status(op, op->last_read) == CL_COMPLETE);
	if (record->state == STATE_FAILED)
		return;
	record->status = MIN(status, CL_COMPLETE);
	if (record->status)
		record->state = STATE_FAILED;
	else
		record->state = op->snapshots ? STATE_DONE : STATE_SKIPPED;
	if (record->state == STATE_FAILED)
		record->reason = "it failed, or an event that it waited for did";
}

void landing_finish(struct operation *op)
{
	if (atomic_exchange(&op->landed, true))
		return;
	conclude(op);
	operation_publish(op);
	flights_remove(op);
}

void landing_wait(struct operation *op)
{
	cl_event event = landing_event(op);

	op->driver->clWaitForEvents(1, &event);
	landing_finish(op);
}

void landing_collect(void)
{
	struct operation *op;
	unsigned in_vain = 0;

	for (uint64_t id = 0; in_vain < POLLS_IN_VAIN && (op = flights_next_runnable(id, true));) {
		id = op->record.id;
		in_vain = has_ended(op) ? 0 : in_vain + 1;
		if (!in_vain)
			landing_finish(op);
		object_drop(op);
	}
}

void landing_drain(bool (*matches)(const struct operation *op))
{
	bool patient = !this_call.in_callback;
	struct operation *op;

	for (uint64_t id = 0; (op = flights_next_runnable(id, false)); object_drop(op)) {
		id = op->record.id;
		if (patient && !op->slow && !op->opaque && (!matches || matches(op)))
			op->slow = !landing_await(op, LANDING_PATIENCE);
		patient &= !op->slow;
		if (has_ended(op))
			landing_finish(op);
	}
	landing_collect();
}

/*
 * A thread's destructors run before any exit handler. By the time of those, a driver that is still
 * compiling has lost its static objects, and crashes.
 */
static void drain_at_exit(void *table)
{
	if (!call_enter(table, "exit", false))
		return;
	callbacks_settle();
	landing_drain(NULL);
	call_leave();
}

void landing_watch_exit(void)
{
	static _Thread_local bool watching;

	if (!watching && !this_call.in_callback) {
		watching = true;
		__cxa_thread_atexit_impl(drain_at_exit, (void *)driver(), &__dso_handle);
	}
}
