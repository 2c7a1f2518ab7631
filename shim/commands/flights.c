#include "shim/commands/flights.h"

#include <utlist.h>

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/landing.h"

static const char overlapped[] =
	"another command may have used the same memory while the launch was being recorded";

/* In order of id; each held. */
static struct operation *flights;
static atomic_size_t flight_count;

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

static enum manner choose_manner(const struct operation *op)
{
	struct gates gates = op->gates;
	bool has_memory = op->record.access_count || op->record.kind == COMMAND_LAUNCH;

	if (op->opaque)
		return MANNER_DEFERRED;
	/* One that is not recorded matters only if it could overlap with one that is. */
	if (!has_memory || (!op->wanted && !flights &&
			    (queue_is_the_only_order(op->queue) || is_past_selection())))
		return MANNER_LOOSE;
	/* Drivers run queues in order, and queues in turn, where they are free not to. */
	gates_join(&gates, &op->queue->all);
	if (this_call.in_callback || gates_hold_commands() || !gates_are_open(&gates))
		return MANNER_DEFERRED;
	return MANNER_SYNCHRONOUS;
}

/* Whether `op` has to let `other` finish, or at least leave its hook, before it goes on. */
static bool must_yield(const struct operation *op, const struct operation *other)
{
	if (this_call.in_callback)
		return false;
	if (!other->in_hook)
		return op->manner == MANNER_SYNCHRONOUS && gates_are_open(&other->gates) &&
		       (op->queue == other->queue || share_memory(op, other));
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

static void order_after(struct operation *op, struct operation *other)
{
	if (!other->in_hook && in_one_line(op, other))
		return;
	if (!other->in_hook && is_waited_for(op, other)) {
		if (other->last_read)
			follow(op, other);
		return;
	}
	if (op->manner == MANNER_LOOSE || !share_memory(op, other))
		return;

	/* Following one that waits for more than this one does could deadlock. */
	if (!other->opaque && !gates_within(&other->gates, &op->gates))
		op->unordered = true;
	else if (!other->opaque && !other->in_hook)
		follow(op, other);
	else if (!in_one_line(op, other) || !other->record.blocking)
		doubt_both(op, other);
}

static void become_gate(struct operation *op, struct gates *gates)
{
	struct gates own = {0};

	gate_close(op->record.id);
	gates_add(&own, op->record.id);
	gates_use(&own);
	gates_join(gates, &own);
}

static void pass_on_gates(struct operation *op)
{
	struct queue_object *queue = op->queue;
	struct gates gates = op->gates;

	if (op->opaque)
		become_gate(op, &gates);
	gates_join(&queue->all, &gates);
	if (!queue->out_of_order || op->record.kind == COMMAND_BARRIER)
		gates_join(&queue->inherited, &gates);
}

void flights_admit(struct operation *op)
{
	struct operation *other;

	tracking_lock();
	op->in_hook = true;
	for (;;) {
		op->manner = choose_manner(op);
		other = first_rival(op);
		if (!other)
			break;
		if (other->in_hook || other->landed) {
			tracking_wait();
			continue;
		}
		object_hold(other);
		tracking_unlock();
		landing_wait(other);
		object_drop(other);
		tracking_lock();
	}

	op->record.id = note_next_id(RECORD_COMMAND);
	gates_join(&op->gates, waits_for_whole_queue(op) ? &op->queue->all : &op->queue->inherited);
	DL_FOREACH(flights, other)
		order_after(op, other);
	pass_on_gates(op);
	if (op->manner != MANNER_LOOSE) {
		DL_APPEND(flights, op);
		object_hold(op);
		flight_count++;
	}
	tracking_unlock();
}

void flights_defer(struct operation *op)
{
	tracking_lock();
	op->manner = MANNER_DEFERRED;
	op->opaque = true;
	pass_on_gates(op);
	tracking_unlock();
}

void flights_leave_hook(struct operation *op)
{
	landing_watch_exit();
	tracking_lock();
	op->in_hook = false;
	tracking_wake();
	tracking_unlock();
}

static void open_gate(uint64_t id, bool failed)
{
	struct operation *op, *other;

	gate_open(id, failed);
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

void flights_open_gate(uint64_t id, bool failed)
{
	tracking_lock();
	open_gate(id, failed);
	tracking_unlock();
}

void flights_remove(struct operation *op)
{
	tracking_lock();
	bool listed = op->prev != NULL;
	if (listed) {
		DL_DELETE(flights, op);
		op->prev = NULL;
		flight_count--;
	}
	if (op->opaque)
		open_gate(op->record.id, false);
	tracking_wake();
	tracking_unlock();
	if (listed)
		object_drop(op);
}

void flights_forget(void)
{
	struct operation *op;

	DL_FOREACH(flights, op)
		op->prev = NULL;
	flights = NULL;
	flight_count = 0;
}

struct operation *flights_find(uint64_t id)
{
	struct operation *op;

	if (!flight_count)
		return NULL;
	tracking_lock();
	DL_SEARCH_SCALAR(flights, op, record.id, id);
	op = op && !op->in_hook ? object_hold(op) : NULL;
	tracking_unlock();
	return op;
}

struct operation *flights_next_runnable(uint64_t id, bool or_failing)
{
	struct operation *op;

	if (!flight_count)
		return NULL;
	tracking_lock();
	DL_FOREACH(flights, op)
		if (op->record.id > id && !op->in_hook &&
		    ((or_failing && gates_any_failed()) || gates_are_open(&op->gates)))
			break;
	object_hold(op);
	tracking_unlock();
	return op;
}
