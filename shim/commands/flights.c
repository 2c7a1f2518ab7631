#include "shim/commands/flights.h"

#include <utlist.h>

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/landing.h"
#include "shim/commands/unrecorded.h"
#include "shim/snapshots/ledger.h"
#include "shim/snapshots/probe.h"

static const char overlapped[] =
	"another command may have used the same memory while the launch was being recorded";
static const char outlasted[] = "the host may have changed its shared memory while it ran";

/* A few of the operations that a new one is known to come after. */
struct forerunners {
	const struct operation *known[8];
	size_t count;
};

/* In order of id; each held. */
static struct operation *flights;
static atomic_size_t flight_count;
/* These spare a long run of deferred commands from each looking at all the others. */
static size_t in_hook_count;
static bool all_are_held;

static bool accesses_clash(const struct access *a, const struct access *b)
{
	return a->memory == b->memory && (a->mode != ACCESS_READ || b->mode != ACCESS_READ) &&
	       a->region.offset < region_end(&b->region) &&
	       b->region.offset < region_end(&a->region);
}

static bool share_memory(const struct operation *a, const struct operation *b)
{
	if (a->queue->context != b->queue->context)
		return false;
	if (a->is_unexamined || b->is_unexamined)
		return true;
	/* Such an operation's accesses are still growing. */
	if ((a->follows_pointers && a->in_hook) || (b->follows_pointers && b->in_hook))
		return true;
	for (size_t i = 0; i < a->record.access_count; i++)
		for (size_t j = 0; j < b->record.access_count; j++)
			if (accesses_clash(&a->record.accesses[i], &b->record.accesses[j]))
				return true;
	return false;
}

static bool in_one_line(const struct operation *a, const struct operation *b)
{
	return a->queue == b->queue && !a->queue->out_of_order;
}

static void doubt_both(struct operation *a, struct operation *b)
{
	a->doubt = b->doubt = overlapped;
}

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
	       (op->manner == MANNER_DEFERRED && other->manner == MANNER_SYNCHRONOUS);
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

static bool is_waited_for(const struct operation *op, const struct operation *other)
{
	for (size_t i = 0; i < op->record.wait_count; i++)
		if (op->record.waits[i].command == other->record.id)
			return true;
	return false;
}

static void follow(struct operation *op, struct operation *other)
{
	struct operation **after =
		checked(arena_grow(&op->object.arena, op->after, op->after_count, sizeof other));

	if (after) {
		after[op->after_count++] = object_hold(other);
		op->after = after;
	}
}

/* Without this, each of a long run of operations would wait for all that came before it. */
static bool is_implied(const struct forerunners *forerunners, const struct operation *other)
{
	for (size_t i = 0; i < forerunners->count; i++) {
		const struct operation *known = forerunners->known[i];

		if (in_one_line(known, other) ||
		    (!known->unordered && !known->doubt && share_memory(known, other)))
			return true;
	}
	return false;
}

/* For two that share memory. Returns whether `op` could be made to come after `other`. */
static bool keep_apart(struct operation *op, struct operation *other)
{
	/* Following one that waits for more than this one does could deadlock. */
	if (!other->opaque && !gates_within(&other->gates, &op->gates)) {
		op->unordered = true;
		/* There is no telling when these will start. */
		if (op->gates.up_to || other->gates.up_to)
			doubt_both(op, other);
	} else if (!other->opaque && !other->in_hook) {
		follow(op, other);
		return true;
	} else if (!in_one_line(op, other) || !other->record.blocking ||
		   other->record.kind == COMMAND_WRITE) {
		doubt_both(op, other);
	}
	return false;
}

/* Returns whether that has shown something new about what `op` comes after. */
static bool order_after(struct operation *op, struct operation *other,
			const struct forerunners *forerunners)
{
	if (!other->in_hook && in_one_line(op, other))
		return !is_implied(forerunners, other);
	if (!other->in_hook && is_waited_for(op, other)) {
		if (other->last_read)
			follow(op, other);
		return true;
	}
	if (op->manner == MANNER_LOOSE || !share_memory(op, other) ||
	    (!other->in_hook && is_implied(forerunners, other)))
		return false;
	return keep_apart(op, other);
}

static void order_after_all(struct operation *op)
{
	struct forerunners forerunners = {0};

	if (!in_hook_count && !op->queue->out_of_order && op->queue->flight_count == flight_count)
		return;

	for (struct operation *other = NULL; other != flights;) {
		other = (other ? other : flights)->prev;
		if (order_after(op, other, &forerunners) &&
		    forerunners.count < COUNT_OF(forerunners.known))
			forerunners.known[forerunners.count++] = other;
	}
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
	order_after_all(op);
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
		op->doubt = overlapped;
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
	struct operation *op, *other;

	gate_open(id, failed);
	all_are_held = false;
	DL_FOREACH(flights, op) {
		if (!op->unordered || !gates_are_open(&op->gates))
			continue;
		for (other = flights; other != op; other = other->next)
			if (gates_are_open(&other->gates) && !in_one_line(op, other) &&
			    share_memory(op, other))
				doubt_both(op, other);
	}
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
