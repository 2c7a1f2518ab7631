#include "shim/commands/ready.h"

#include <utlist.h>

#include "shim/commands/precedence.h"

static struct operation *ready;
static uint64_t last_turn;
static size_t unordered_count;

void ready_add(struct operation *op)
{
	op->list = gates_holding_list(&op->gates);
	if (!op->list) {
		op->list = &ready;
		op->turn = ++last_turn;
		unordered_count += op->unordered;
	}
	DL_APPEND2(*op->list, op, list_prev, list_next);
}

void ready_remove(struct operation *op)
{
	unordered_count -= op->list == &ready && op->unordered;
	DL_DELETE2(*op->list, op, list_prev, list_next);
	op->list = NULL;
}

static void release(struct operation *op)
{
	ready_add(op);
	if (op->list != &ready || !unordered_count)
		return;
	for (struct operation *other = ready; other != op; other = other->list_next)
		precedence_review(op, other);
}

static int by_id(const struct operation *a, const struct operation *b)
{
	return a->record.id < b->record.id ? -1 : 1;
}

void ready_open_gate(uint64_t id)
{
	struct operation *held = gate_open(id), *op, *next;

	DL_SORT2(held, by_id, list_prev, list_next);
	DL_FOREACH_SAFE2(held, op, next, list_next)
	release(op);
}

void ready_reconsider(struct operation *op)
{
	if (op->list != &ready && !gates_holding_list(&op->gates)) {
		ready_remove(op);
		release(op);
	}
}

struct operation *ready_next(const struct operation *previous)
{
	struct operation *op = previous && previous->list ? previous->list_next : ready;

	while (op && previous && op->turn <= previous->turn)
		op = op->list_next;
	return op;
}

struct operation *ready_last(void)
{
	return ready ? ready->list_prev : NULL;
}

bool ready_has_unordered(void)
{
	return unordered_count > 0;
}
