/* operation_begin() and operation_end(): what happens around the real call of a command. */
#include "lib/base/clock.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/flights.h"
#include "shim/commands/host.h"
#include "shim/commands/landing.h"
#include "shim/commands/patience.h"
#include "shim/commands/sources.h"
#include "shim/commands/unrecorded.h"
#include "shim/objects/event.h"
#include "shim/snapshots/ledger.h"
#include "shim/snapshots/snapshot.h"

/* A count without a list, or the reverse, is an error that the driver must get to see. */
static bool is_well_formed(const struct order *order)
{
	return !order->count == !order->waits;
}

static void read_waits(struct operation *op)
{
	cl_uint count = op->asked.waits ? op->asked.count : 0;

	op->record.waits =
		count ? checked(arena_alloc(&op->object.arena, count, sizeof(struct wait))) : NULL;
	for (cl_uint i = 0; op->record.waits && i < count; i++) {
		HELD struct event_object *event = object_find(OBJECT_EVENT, op->asked.waits[i]);

		if (!event) {
			op->opaque = true;
			op->record.marks |= MARK_UNSEEN_ORDER;
			continue;
		}
		op->record.waits[op->record.wait_count++].command = event->command;
		/* The application may mean to flush that queue later, but the shim waits now. */
		if (event->queue != op->queue && !event_completion_is_expected(event))
			landing_flush(op, event->queue);
		tracking_lock();
		if (!event->queue && event->gates.count)
			gate_close(event->command);
		gates_join(&op->gates, &event->gates);
		pollers_join(&op->pollers, &event->pollers);
		tracking_unlock();
	}
}

/* The application's list, the reads that it must not overtake, and room for one more. */
static void extend_waits(struct operation *op, struct order *order)
{
	cl_event *waits =
		is_well_formed(order)
			? checked(arena_alloc(&op->object.arena, order->count + op->after_count + 1,
					      sizeof *waits))
			: NULL;

	if (!waits)
		return;
	if (order->count)
		memcpy(waits, order->waits, order->count * sizeof *waits);
	for (size_t i = 0; i < op->after_count; i++) {
		if (op->after[i]->queue != op->queue)
			landing_flush(op, op->after[i]->queue);
		waits[order->count++] = landing_event(op->after[i]);
	}
	order->waits = order->count ? waits : NULL;
	if (op->manner != MANNER_DEFERRED)
		return;

	/* The application's own events stay in the list: a failure does not pass through a read. */
	snapshots_queue(op, BEFORE, order);
	if (op->last_read && op->queue->out_of_order) {
		waits[order->count++] = op->last_read;
		order->waits = waits;
	}
}

void operation_begin(struct operation *op, struct order *order)
{
	if (!op)
		return;
	op->asked = *order;
	if (!is_well_formed(order))
		op->snapshots = false;
	/* Launches that run ahead are landed in batches, which saves polling them. */
	if (op->record.kind != COMMAND_LAUNCH || !session_settings()->light ||
	    !op->queue->bench.is_pinned)
		landing_collect();
	read_waits(op);
	sources_before(op);
	flights_admit(op);
	if (op->manner == MANNER_DEFERRED || op->after_count)
		extend_waits(op, order);
	if (op->manner == MANNER_LOOSE)
		return;

	if (op->manner == MANNER_SYNCHRONOUS) {
		snapshots_expect(op);
		snapshots_start(op, BEFORE, order);
		snapshots_take(op, BEFORE, order);
	}
	/* The probe behind a launch that runs ahead has an event, which says as much. */
	if (order->event || !op->runs_ahead)
		order->event = &op->event;
	if (op->record.kind == COMMAND_LAUNCH && op->wanted && !op->runs_ahead) {
		operation_publish(op);
		if (session_settings()->sync)
			journal_sync();
	}
	op->record.start_ns = session_elapsed_ns();
}

static void hand_over_event(struct operation *op, cl_int status)
{
	cl_event *wanted = op->asked.event;

	if (wanted && op->event) {
		/* Our own reference ends with the operation. */
		driver()->clRetainEvent(op->event);
		*wanted = op->event;
	}
	if (!wanted || (status != CL_SUCCESS && !op->event))
		return;

	struct gates gates = op->gates;
	tracking_lock();
	gates_add(&gates, op->record.id);
	tracking_unlock();
	event_track(*wanted, op->record.id, op->queue, gates, op->pollers);
}

static void refuse(struct operation *op, cl_int status)
{
	if (op->record.kind == COMMAND_LAUNCH && op->record.launch.number >= 0)
		session_return_launch_number((uint64_t)op->record.launch.number);
	op->record.launch.number = -1;
	op->record.state = STATE_FAILED;
	op->record.status = status;
	op->snapshots = false;
	ledger_distrust();
}

/* False if the command is still running, and has become a deferred one. */
static bool complete_now(struct operation *op)
{
	if (op->patience_ns && !landing_await(op, op->patience_ns)) {
		flights_defer(op);
		return false;
	}
	snapshots_start(op, AFTER,
			op->queue->out_of_order ? &(struct order){1, &op->event, NULL}
						: &(struct order){0});
	/* Also after a blocking call, which may return before its event is complete. */
	driver()->clWaitForEvents(1, &op->event);
	op->record.duration_ns = session_elapsed_ns() - op->record.start_ns;
	if (landing_status(op, op->event) == CL_COMPLETE)
		snapshots_take(op, AFTER, &(struct order){0});
	return true;
}

static void leave_in_flight(struct operation *op)
{
	op->record.marks |= MARK_DEFERRED;
	if (op->runs_ahead) {
		flights_leave_hook(op);
		callbacks_collect_soon();
		return;
	}
	if (op->event)
		snapshots_queue(op, AFTER, &(struct order){1, &op->event, NULL});
	operation_publish(op);

	struct operation *watched = NULL;
	tracking_lock();
	patience_watch(op, &watched);
	tracking_unlock();
	flights_leave_hook(op);
	callbacks_collect_after(op);
	patience_await(watched);
}

cl_int operation_end(struct operation *op, cl_int status)
{
	if (!op)
		return status;
	for (size_t i = 0; i < op->after_count; i++)
		object_drop(op->after[i]);
	op->after_count = 0;
	unrecorded_leave_hook(op);
	if (status != CL_SUCCESS)
		refuse(op, status);
	else if (op->runs_ahead)
		snapshots_queue(op, AFTER, &(struct order){0});

	/* Without an event there is nothing to wait for, but for reads that were queued ahead. */
	bool in_flight = op->manner == MANNER_DEFERRED && landing_event(op);
	if (op->manner == MANNER_SYNCHRONOUS && status == CL_SUCCESS && op->event)
		in_flight = !complete_now(op);
	hand_over_event(op, status);
	if (in_flight)
		leave_in_flight(op);
	else if (op->wanted || op->manner != MANNER_LOOSE)
		landing_finish(op);

	sources_after(op);
	if (op->record.blocking && status == CL_SUCCESS)
		host_blocked(op);
	object_drop(op);
	return status;
}
