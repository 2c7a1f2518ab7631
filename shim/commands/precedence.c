#include "shim/commands/precedence.h"

#include <utlist.h>

#include "shim/capture/session.h"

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

void precedence_settle(struct operation *op, struct operation *flights)
{
	struct forerunners forerunners = {0};

	for (struct operation *other = NULL; other != flights;) {
		other = (other ? other : flights)->prev;
		if (order_after(op, other, &forerunners) &&
		    forerunners.count < COUNT_OF(forerunners.known))
			forerunners.known[forerunners.count++] = other;
	}
}

void precedence_review(struct operation *flights)
{
	struct operation *op, *other;

	DL_FOREACH(flights, op) {
		if (!op->unordered || !gates_are_open(&op->gates))
			continue;
		for (other = flights; other != op; other = other->next)
			if (gates_are_open(&other->gates) && !in_one_line(op, other) &&
			    share_memory(op, other))
				doubt_both(op, other);
	}
}
