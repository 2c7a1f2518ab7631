#include "shim/commands/flights.h"

#include <utlist.h>

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/landing.h"
#include "shim/commands/patience.h"
#include "shim/commands/precedence.h"
#include "shim/commands/ready.h"
#include "shim/commands/unrecorded.h"
#include "shim/snapshots/ledger.h"
#include "shim/snapshots/probe.h"

/* In order of id; each held. */
static struct operation *flights;
static atomic_size_t flight_count;
/* These spare a long run of deferred commands from each looking at all the others. */
static struct operation *by_id, *in_hooks;
static size_t unexamined_count;

static bool waits_for_whole_queue(const struct operation *op)
{
	return (op->record.kind == COMMAND_MARKER || op->record.kind == COMMAND_BARRIER) &&
	       !op->asked.count;
}

static bool holds_up_queue(const struct operation *op)
{
	return !op->queue->out_of_order || op->record.kind == COMMAND_BARRIER;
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

	LL_FOREACH2(in_hooks, other, next_in_hook)
	if (must_yield(op, other))
		return other;
	while (op->manner == MANNER_SYNCHRONOUS && (other = ready_next(other)))
		if (must_yield(op, other))
			return other;
	return NULL;
}

/* Whether its own queue puts it after every operation in flight. */
static bool is_behind_all(const struct operation *op)
{
	return !in_hooks && !op->queue->out_of_order && op->queue->flight_count == flight_count;
}

static struct operation *find(uint64_t id)
{
	struct operation *op;

	HASH_FIND(object.hh, by_id, &id, sizeof id, op);
	return op;
}

/* Whether every operation in flight has only its targets for memory, and will get no more. */
static bool all_are_known(void)
{
	struct operation *op;

	LL_FOREACH2(in_hooks, op, next_in_hook)
	if (op->follows_pointers)
		return false;
	return !unexamined_count;
}

static void order_behind_others(struct operation *op)
{
	for (size_t i = 0; i < op->record.wait_count; i++) {
		struct operation *other = find(op->record.waits[i].command);

		if (other)
			precedence_await(op, other);
	}
	if (op->manner != MANNER_LOOSE)
		precedence_settle(op, flights, all_are_known());
}

static void enlist(struct operation *op)
{
	object_hold(op);
	DL_APPEND(flights, op);
	HASH_ADD(object.hh, by_id, record.id, sizeof op->record.id, op);
	had_memory(op->object.hh.tbl);
	LL_PREPEND2(in_hooks, op, next_in_hook);
	ready_add(op);
	flight_count++;
	op->queue->flight_count++;
	unexamined_count += op->is_unexamined;
}

static void delist(struct operation *op)
{
	DL_DELETE(flights, op);
	op->prev = NULL;
	if (op->object.hh.tbl)
		HASH_DELETE(object.hh, by_id, op);
	if (op->in_hook)
		LL_DELETE2(in_hooks, op, next_in_hook);
	ready_remove(op);
	flight_count--;
	op->queue->flight_count--;
	unexamined_count -= op->is_unexamined;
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
	if (holds_up_queue(op))
		gates_join(&queue->inherited, &gates);
}

static void pass_on_pollers(struct operation *op)
{
	struct queue_object *queue = op->queue;

	if (patience_may_poll(op))
		pollers_add(&op->pollers,
			    (struct poller){op->record.id, queue->out_of_order ? NULL : queue});
	pollers_join(&queue->all_pollers, &op->pollers);
	if (holds_up_queue(op))
		pollers_join(&queue->inherited_pollers, &op->pollers);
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
	pollers_join(&op->pollers, waits_for_whole_queue(op) ? &op->queue->all_pollers
							     : &op->queue->inherited_pollers);
	if (!is_behind_all(op))
		order_behind_others(op);
	pass_on_gates(op);
	pass_on_pollers(op);
	ledger_admit(op);
	if (op->manner != MANNER_LOOSE)
		enlist(op);
	else if (has_memory(op) && !is_past_selection())
		unrecorded_admit(op);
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
		patience_run_out(op);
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
	if (op->prev)
		LL_DELETE2(in_hooks, op, next_in_hook);
	tracking_wake();
	tracking_unlock();
}

void flights_open_gate(uint64_t id, bool failed)
{
	if (failed) {
		gate_fail(id);
		for (struct operation *op = flights; op; op = op->next)
			ready_reconsider(op);
	} else {
		ready_open_gate(id);
	}
	tracking_wake();
}

void flights_remove(struct operation *op)
{
	tracking_lock();
	bool listed = op->prev != NULL;
	if (listed)
		delist(op);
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

bool flights_are_over(void)
{
	return !flight_count;
}

void flights_forget(void)
{
	while (flights)
		delist(flights);
	landing_forget();
	ledger_forget();
	staging_forget();
	unrecorded_forget();
}

bool flights_include(uint64_t id)
{
	return find(id);
}

struct operation *flights_find(uint64_t id)
{
	if (!flight_count)
		return NULL;
	tracking_lock();
	struct operation *op = find(id);
	op = op && !op->in_hook ? object_hold(op) : NULL;
	tracking_unlock();
	return op;
}

struct operation *flights_next(const struct operation *previous)
{
	if (!flight_count)
		return NULL;
	tracking_lock();
	struct operation *op = ready_next(previous);
	while (op && op->in_hook)
		op = ready_next(op);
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
