#include "shim/commands/landing.h"

#include <sched.h>

#include "shim/call.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/flights.h"
#include "shim/commands/patience.h"
#include "shim/failures/failures.h"
#include "shim/snapshots/ledger.h"
#include "shim/snapshots/snapshot.h"

/* Work mostly ends in order, so a few unfinished operations in a row end the search. */
#define POLLS_IN_VAIN 16
/* The shortest sleep takes longer than a small launch. */
#define SPIN_TIME (NS_PER_MS / 2)
#define LONGEST_NAP NS_PER_MS
/* For room, a launch that has outlasted its patience is given so many times as long. */
#define PATIENCE_FOR_ROOM 12
/* A kernel's first launch may have to compile it. */
#define EXIT_PATIENCE (20 * NS_PER_S)

/* Held while a draft is made of a launch that ran ahead, which must not land meanwhile. */
static pthread_mutex_t drafting = PTHREAD_MUTEX_INITIALIZER;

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

void landing_flush(const struct operation *op, const struct queue_object *queue)
{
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

	landing_flush(op, op->queue);
	while (!has_ended(op)) {
		uint64_t waited = clock_ns() - start;
		struct timespec nap = clock_timespec(MIN(waited / 8, LONGEST_NAP));

		if (waited >= patience_ns || op->queue->device->runs_in_caller) {
			op->awaited_ns += patience_ns;
			return false;
		}
		if (waited < SPIN_TIME)
			sched_yield();
		else
			nanosleep(&nap, NULL);
	}
	return true;
}

static bool reads_have_ended(const struct operation *op)
{
	for (size_t i = 0; i < op->own_event_count; i++)
		if (landing_status(op, op->own_events[i]) > CL_COMPLETE)
			return false;
	return true;
}

static cl_int outcome(const struct operation *op)
{
	cl_int status = landing_status(op, op->event);

	/* Intel's runtime calls a cancelled command complete. */
	tracking_lock();
	if (status == CL_COMPLETE && op->manner != MANNER_LOOSE &&
	    gates_may_have_failed(&op->gates))
		status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
	tracking_unlock();
	return status;
}

static const char *kernel_name(const struct operation *op)
{
	for (size_t i = 0; i < op->need_count; i++)
		if (op->needs[i] && op->needs[i]->kind == RECORD_KERNEL)
			return ((const struct kernel *)op->needs[i]->record)->name;
	return NULL;
}

/* A command that the application has cancelled through a user event is no failure of a call. */
static void note_failure(struct operation *op)
{
	tracking_lock();
	bool is_cancelled = gates_may_have_failed(&op->gates);
	tracking_unlock();

	op->record.reason = "it failed, or an event that it waited for did";
	if (!is_cancelled && op->record.status != CL_INVALID_EVENT &&
	    op->record.status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
		failures_observe_command(&op->record, kernel_name(op));
}

static void conclude(struct operation *op)
{
	struct command *record = &op->record;
	cl_int status = outcome(op);
	bool arrived = status >= CL_COMPLETE && landing_status(op, op->last_read) == CL_COMPLETE;

	if (!arrived)
		snapshots_give_up(op, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
	/* After a failure a read may yet be running, and so keeps its memory and its event. */
	if (arrived || reads_have_ended(op))
		snapshots_land(op);
	if (!arrived)
		op->own_event_count = 0;
	if (record->state == STATE_FAILED)
		return;
	record->status = MIN(status, CL_COMPLETE);
	if (record->status)
		record->state = STATE_FAILED;
	else
		record->state = op->snapshots ? STATE_DONE : STATE_SKIPPED;
	if (record->state == STATE_FAILED)
		note_failure(op);
	else
		patience_conclude(op);
	if (record->kind == COMMAND_LAUNCH &&
	    (record->state != STATE_DONE || op->doubt || op->outlasted_at))
		ledger_forget();
	if (record->kind == COMMAND_COPY && record->state == STATE_DONE)
		ledger_copy(op);
}

void landing_finish(struct operation *op)
{
	/* That takes waiting for the launches before it. */
	if (op->runs_ahead && this_call.in_callback)
		return;
	/* The process may be about to exit, so another thread's record must be out too. */
	if (atomic_exchange(&op->landed, true)) {
		if (!this_call.in_callback)
			flights_await_removal(op);
		return;
	}
	if (op->runs_ahead) {
		pthread_mutex_lock(&drafting);
		pthread_mutex_unlock(&drafting);
	}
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
	struct operation *next = flights_next(NULL);

	for (unsigned in_vain = 0; next && in_vain < POLLS_IN_VAIN;) {
		HELD struct operation *op = next;

		next = flights_next(op);
		in_vain = has_ended(op) ? 0 : in_vain + 1;
		if (!in_vain)
			landing_finish(op);
	}
	object_drop(next);
}

bool landing_take_stock(void)
{
	bool any = false;

	landing_collect();
	for (struct operation *next = flights_next(NULL); next;) {
		HELD struct operation *op = next;

		next = flights_next(op);
		any |= op->runs_ahead;
		pthread_mutex_lock(&drafting);
		if (op->runs_ahead && !op->landed && !op->draft)
			operation_publish(op);
		pthread_mutex_unlock(&drafting);
	}
	return any;
}

void landing_forget(void)
{
	drafting = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void landing_catch_up(const struct queue_object *queue, uint64_t id)
{
	struct operation *next = flights_next(NULL);

	while (next && next->record.id <= id) {
		HELD struct operation *op = next;

		next = flights_next(op);
		if (op->runs_ahead && op->queue == queue)
			landing_wait(op);
	}
	object_drop(next);
}

static void drain(bool (*matches)(const struct operation *op), uint64_t patience_ns)
{
	bool patient = !this_call.in_callback;

	for (struct operation *next = flights_next(NULL); next;) {
		HELD struct operation *op = next;

		next = flights_next(op);
		if (matches && !matches(op))
			continue;
		if (patient && op->awaited_ns < patience_ns && flights_will_end(op))
			landing_await(op, op->patience_ns ? MIN(patience_ns, MAX(op->patience_ns,
										 LANDING_PATIENCE))
							  : patience_ns);
		if (has_ended(op))
			landing_finish(op);
		else if (op->awaited_ns)
			patient = false;
	}
	landing_collect();
}

void landing_drain(bool (*matches)(const struct operation *op))
{
	drain(matches, LANDING_PATIENCE);
}

/* Behind a kernel that is merely slow, the snapshots of a whole run could pile up. */
void landing_make_room(void)
{
	HELD struct operation *op = this_call.in_callback ? NULL : flights_next(NULL);
	uint64_t patience_ns = op && op->outlasted_at ? PATIENCE_FOR_ROOM * op->patience_ns : 0;

	if (patience_ns && op->awaited_ns < patience_ns) {
		if (landing_await(op, patience_ns))
			landing_finish(op);
		else
			op->outlasted_at = clock_ns();
	}
	landing_drain(NULL);
}

/*
 * A thread's destructors run before any exit handler. By the time of those, a driver that is still
 * compiling has lost its static objects, and crashes.
 */
static void drain_at_exit(void *table)
{
	if (!call_enter_unasked(table, "exit"))
		return;
	callbacks_settle();
	drain(NULL, EXIT_PATIENCE);
	callbacks_settle();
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
