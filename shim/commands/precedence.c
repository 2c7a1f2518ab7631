#include "shim/commands/precedence.h"

#include "shim/capture/session.h"
#include "shim/commands/flights.h"

const char doubt_of_overlap[] =
	"another command may have used the same memory while the launch was being recorded";

/* A few of the operations that a new one is known to come after. */
struct forerunners {
	const struct operation *known[8];
	size_t count;
};

static bool accesses_clash(const struct access *a, const struct access *b)
{
	return a->memory == b->memory && (a->mode != ACCESS_READ || b->mode != ACCESS_READ) &&
	       a->region.offset < region_end(&b->region) &&
	       b->region.offset < region_end(&a->region);
}

bool share_memory(const struct operation *a, const struct operation *b)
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
	a->doubt = b->doubt = doubt_of_overlap;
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

void precedence_await(struct operation *op, struct operation *other)
{
	if (other->in_hook || other->awaited_by == op->record.id || in_one_line(op, other))
		return;
	other->awaited_by = op->record.id;
	if (other->last_read)
		follow(op, other);
}

/* Whether it comes after every earlier operation that it shares memory with. */
static bool is_in_order(const struct operation *op)
{
	return !op->unordered && !op->doubt;
}

/* Without this, each of a long run of operations would wait for all that came before it. */
static bool is_implied(const struct forerunners *forerunners, const struct operation *other)
{
	for (size_t i = 0; i < forerunners->count; i++) {
		const struct operation *known = forerunners->known[i];

		if (in_one_line(known, other) || (is_in_order(known) && share_memory(known, other)))
			return true;
	}
	return false;
}

/* Whether `other` is, or waits for, a kernel that may be polling for `op`. */
static bool may_be_polled_for(const struct operation *op, const struct operation *other)
{
	for (unsigned i = 0; i < other->pollers.count; i++) {
		struct poller poller = other->pollers.listed[i];

		if (!pollers_include(&op->pollers, poller) && flights_include(poller.id))
			return true;
	}
	return false;
}

/* For two that share memory. Returns whether `op` could be made to come after `other`. */
static bool keep_apart(struct operation *op, struct operation *other)
{
	/* An opaque one is a gate, which `op` may be behind by way of a barrier or a marker. */
	bool can_follow =
		!other->opaque ||
		gates_within(&(struct gates){.ids = {other->record.id}, .count = 1}, &op->gates);

	/* Following one that waits for more than this one does could deadlock. */
	if (!other->opaque &&
	    (!gates_within(&other->gates, &op->gates) || may_be_polled_for(op, other))) {
		op->unordered = true;
		/* There is no telling when these will start, or both are free to start now. */
		if (op->gates.up_to || other->gates.up_to ||
		    (gates_are_open(&op->gates) && gates_are_open(&other->gates)))
			doubt_both(op, other);
	} else if (can_follow && !other->in_hook) {
		follow(op, other);
		return true;
	} else if (!in_one_line(op, other) || !other->record.blocking ||
		   other->record.kind == COMMAND_WRITE) {
		doubt_both(op, other);
	}
	return false;
}

static size_t targets_in(const struct operation *op, const struct memory_object *root)
{
	size_t count = 0;

	for (size_t i = 0; i < op->record.access_count; i++)
		count += op->targets[i].memory->root == root;
	return count;
}

/*
 * For two that do not clash. Commands on one buffer are put in a line all the same where that is
 * safe, so that the last of them can stand in for the rest.
 */
static bool line_up(struct operation *op, struct operation *other)
{
	bool is_on_same_buffer = false;

	if (op->queue->context != other->queue->context)
		return false;
	for (size_t i = 0; i < op->record.access_count; i++)
		is_on_same_buffer |= targets_in(other, op->targets[i].memory->root) > 0;
	if (!is_on_same_buffer)
		return false;
	if (other->opaque || other->in_hook || may_be_polled_for(op, other) ||
	    !gates_within(&other->gates, &op->gates)) {
		op->is_out_of_line = true;
		return false;
	}
	follow(op, other);
	return true;
}

/* Returns whether `op` comes after `other`, and adds to the forerunners if that is news. */
static bool order_after(struct operation *op, struct operation *other,
			struct forerunners *forerunners)
{
	bool is_awaited = other->awaited_by == op->record.id;

	if (!is_awaited && !other->in_hook && is_implied(forerunners, other))
		return true;

	bool is_after = is_awaited || (!other->in_hook && in_one_line(op, other)) ||
			(share_memory(op, other) ? keep_apart(op, other) : line_up(op, other));
	if (is_after && forerunners->count < COUNT_OF(forerunners->known))
		forerunners->known[forerunners->count++] = other;
	return is_after;
}

/* Counts off the targets of `other`. Returns whether any of the older operations still matter. */
static bool count_off(struct operation *op, const struct operation *other, bool stands_in)
{
	bool any = false;

	for (size_t i = 0; i < op->record.access_count; i++) {
		struct target *target = &op->targets[i];
		size_t count = targets_in(other, target->memory->root);

		if (count && target->rivals_left)
			target->rivals_left = stands_in ? 0 : target->rivals_left - count;
		any |= target->rivals_left > 0;
	}
	return any;
}

void precedence_settle(struct operation *op, struct operation *flights, bool all_are_known)
{
	struct forerunners forerunners = {0};
	bool can_count = all_are_known && !op->is_unexamined && !op->follows_pointers;

	for (size_t i = 0; can_count && i < op->record.access_count; i++)
		op->targets[i].rivals_left = op->targets[i].memory->root->command_count;
	if (can_count && !count_off(op, op, false))
		return;
	for (struct operation *other = NULL; other != flights;) {
		other = (other ? other : flights)->prev;

		bool stands_in = order_after(op, other, &forerunners) && is_in_order(other) &&
				 !other->is_out_of_line;
		/* Such an operation was put after all that came before it in its context. */
		if (stands_in && other->follows_pointers)
			return;
		if (can_count && !count_off(op, other, stands_in))
			return;
		/* precedence_review() will see it with all that are left when its gates open. */
		if (op->unordered && gates_holding_list(&op->gates))
			return;
	}
}

/* Gates that did not fit in the list may open unnoticed; after a failure nothing runs. */
static bool may_run(const struct operation *op)
{
	return op->gates.up_to || gates_are_open(&op->gates);
}

void precedence_review(struct operation *a, struct operation *b)
{
	const struct operation *later = a->record.id > b->record.id ? a : b;

	if (later->unordered && !in_one_line(a, b) && share_memory(a, b) && may_run(a) &&
	    may_run(b))
		doubt_both(a, b);
}
