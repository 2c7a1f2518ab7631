#include "shim/commands/flights.h"

#include <utlist.h>

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/landing.h"
#include "shim/commands/precedence.h"
#include "shim/commands/unrecorded.h"
#include "shim/snapshots/ledger.h"
#include "shim/snapshots/probe.h"

static const char outlasted[] = "the host may have changed its shared memory while it ran";

/* In order of id; each held. */
static struct operation *flights;
static atomic_size_t flight_count;
/* These spare a long run of deferred commands from each looking at all the others. */
static size_t in_hook_count;
static bool all_are_held;

static bool waits_for_whole_queue(const struct operation *op)
{
	return (op->record.kind == COMMAND_MARKER || op->record.kind == COMMAND_BARRIER) &&
	       !op->asked.count;
}

static bool is_past_selection(void)
{
	return !journal_is_open() || selection_next_launch(&session_settings()->selection,
							   session_launches_made()) == UINT64_MAX;
}

static bool has_memory(const struct operation *op)
{
	return op->record.access_count || op->record.kind == COMMAND_LAUNCH;
}

static bool could_be_held_back(const struct operation *op)
{
	struct gates gates = op->gates;

	/* Drivers run queues in order, and queues in turn, where they are free not to. */
	gates_join(&gates, &op->queue->all);
	return this_call.in_callback || gates_hold_commands() || !gates_are_open(&gates);
}

/* One that is not recorded matters only if it could overlap with one that is. */
bool flights_can_leave_alone(const struct operation *op)
{
	return !op->wanted && !flights &&
	       (queue_is_the_only_order(op->queue) || !could_be_held_back(op) ||
		is_past_selection());
}

static enum manner choose_manner(const struct operation *op)
{
	if (op->opaque)
		return MANNER_DEFERRED;
	if (!has_memory(op) || flights_can_leave_alone(op))
		return MANNER_LOOSE;
	return could_be_held_back(op) ? MANNER_DEFERRED : MANNER_SYNCHRONOUS;
}

/* Whether `op` has to let `other` finish, or at least leave its hook, before it goes on. */
static bool must_yield(const struct operation *op, const struct operation *other)
{
	if (this_call.in_callback)
		return false;
	if (!other->in_hook)
		return op->manner == MANNER_SYNCHRONOUS && gates_are_open(&other->gates) &&
		       (op->queue == other->queue || other->patience_ns || share_memory(op, other));
	/* A blocking call behind a gate may be waiting for this very thread. */
	if (other->manner == MANNER_DEFERRED && other->record.blocking && gates_hold_commands())
		return false;
	if (op->manner == MANNER_LOOSE)
		return op->queue == other->queue;
	return op->queue == other->queue || share_memory(op, other) ||
	       (!operation_is_free(op) && operation_is_free(other));
}

static struct operation *first_rival(const struct operation *op)
{
	struct operation *other;

	if (!in_hook_count && op->manner != MANNER_SYNCHRONOUS)
		return NULL;
	DL_FOREACH(flights, other)
		if (must_yield(op, other))
			return other;
	return NULL;
}

/* Whether its own queue puts it after every operation in flight. */
static bool is_behind_all(const struct operation *op)
{
	return !in_hook_count && !op->queue->out_of_order &&
	       op->queue->flight_count == flight_count;
}

static void pass_on_gates(struct operation *op)
{
	struct queue_object *queue = op->queue;
	struct gates gates = op->gates;

	if (op->opaque) {
		gate_close(op->record.id);
		gates_add(&gates, op->record.id);
	}
	gates_join(&queue->all, &gates);
	if (!queue->out_of_order || op->record.kind == COMMAND_BARRIER)
		gates_join(&queue->inherited, &gates);
}

static void let_finish(struct operation *op)
{
	if (op->patience_ns && !landing_await(op, op->patience_ns))
		flights_defer(op);
	else
		landing_wait(op);
}

void flights_admit(struct operation *op)
{
	struct operation *other;

	tracking_lock();
	op->in_hook = true;
	for (;;) {
		ledger_appraise(op);
		op->manner = choose_manner(op);
		op->runs_ahead = op->manner == MANNER_SYNCHRONOUS && probes_can_run_ahead(op);
		if (op->runs_ahead)
			op->manner = MANNER_DEFERRED;
		other = first_rival(op);
		if (!other)
			break;
		if (other->in_hook || other->landed) {
			tracking_wait();
			continue;
		}
		object_hold(other);
		tracking_unlock();
		let_finish(other);
		object_drop(other);
		tracking_lock();
	}

	op->record.id = note_next_id(RECORD_COMMAND);
	gates_join(&op->gates, waits_for_whole_queue(op) ? &op->queue->all : &op->queue->inherited);
	if (!is_behind_all(op))
		precedence_settle(op, flights);
	pass_on_gates(op);
	ledger_admit(op);
	if (op->manner != MANNER_LOOSE) {
		DL_APPEND(flights, op);
		object_hold(op);
		flight_count++;
		op->queue->flight_count++;
		in_hook_count++;
	} else if (has_memory(op) && !is_past_selection()) {
		unrecorded_admit(op);
	}
	tracking_unlock();
	if (op->snapshots && !session_records_everything() && !unrecorded_await(op))
		op->doubt = doubt_of_overlap;
}

void flights_defer(struct operation *op)
{
	tracking_lock();
	if (op->in_hook)
		op->manner = MANNER_DEFERRED;
	if (!op->landed) {
		op->opaque = true;
		op->doubt = outlasted;
		pass_on_gates(op);
	}
	tracking_unlock();
}

void flights_doubt_all(void)
{
	struct operation *op;

	tracking_lock();
	DL_FOREACH(flights, op)
		op->doubt = doubt_of_overlap;
	tracking_unlock();
}

static bool uses(const struct operation *op, const struct memory_object *allocation)
{
	for (size_t i = 0; i + op->assumed_count < op->record.access_count; i++)
		if (op->targets[i].memory->root == allocation)
			return true;
	return false;
}

struct operation *flights_find_user(const struct memory_object *allocation)
{
	struct operation *op;

	tracking_lock();
	DL_FOREACH(flights, op)
		if (!op->in_hook && !op->landed && uses(op, allocation))
			break;
	object_hold(op);
	tracking_unlock();
	return op;
}

void flights_leave_hook(struct operation *op)
{
	landing_watch_exit();
	tracking_lock();
	op->in_hook = false;
	in_hook_count -= op->prev != NULL;
	all_are_held &= !gates_may_be_open(&op->gates);
	tracking_wake();
	tracking_unlock();
}

void flights_open_gate(uint64_t id, bool failed)
{
	gate_open(id, failed);
	all_are_held = false;
	precedence_review(flights);
	tracking_wake();
}

void flights_remove(struct operation *op)
{
	tracking_lock();
	bool listed = op->prev != NULL;
	if (listed) {
		DL_DELETE(flights, op);
		op->prev = NULL;
		flight_count--;
		op->queue->flight_count--;
		in_hook_count -= op->in_hook;
	}
	if (op->opaque)
		flights_open_gate(op->record.id, false);
	tracking_wake();
	tracking_unlock();
	if (listed)
		object_drop(op);
}

void flights_await_removal(const struct operation *op)
{
	tracking_lock();
	while (op->prev)
		tracking_wait();
	tracking_unlock();
}

void flights_forget(void)
{
	struct operation *op;

	DL_FOREACH(flights, op) {
		op->prev = NULL;
		op->queue->flight_count = 0;
	}
	flights = NULL;
	flight_count = in_hook_count = 0;
	landing_forget();
	ledger_forget();
	staging_forget();
	unrecorded_forget();
}

struct operation *flights_find(uint64_t id)
{
	struct operation *op;

	if (!flight_count)
		return NULL;
	tracking_lock();
	for (op = flights; op && op->record.id < id;)
		op = op->next;
	op = op && op->record.id == id && !op->in_hook ? object_hold(op) : NULL;
	tracking_unlock();
	return op;
}

struct operation *flights_next(const struct operation *previous)
{
	uint64_t id = previous ? previous->record.id : 0;

	if (!flight_count)
		return NULL;
	tracking_lock();
	struct operation *op = previous && previous->prev ? previous->next : flights;
	if (all_are_held)
		op = NULL;
	while (op && (op->record.id <= id || op->in_hook || !gates_may_be_open(&op->gates)))
		op = op->next;
	all_are_held |= !previous && !op;
	object_hold(op);
	tracking_unlock();
	return op;
}

bool flights_will_end(const struct operation *op)
{
	tracking_lock();
	bool will_end = !op->opaque && gates_are_open(&op->gates);
	tracking_unlock();
	return will_end;
}
