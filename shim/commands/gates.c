/* Keeps the closed gates in a search tree. A gate that is not in the tree is open. */
#include "shim/commands/gates.h"

#include <search.h>
#include <stdlib.h>

#include "shim/capture/session.h"

/* The ids from `from` to `up_to`. */
struct span {
	uint64_t from, up_to;
};

struct gate {
	/* The search key, which spans only the gate's own id. */
	struct span span;
	/* See gates_blocked_list(). */
	struct command_object *blocked;
};

/* Search trees: all the closed gates, and those of them that have failed. */
static void *closed, *failed;
/* How many closed gates have not failed. */
static uint64_t blocking_count;

/* Overlapping spans compare equal, so a search for a span finds any gate within it. */
static int compare_spans(const void *first, const void *second)
{
	const struct span *a = first, *b = second;

	return (a->from > b->up_to) - (a->up_to < b->from);
}

static struct gate *find_within(void *tree, uint64_t from, uint64_t up_to)
{
	struct gate **node = tfind(&(struct span){from, up_to}, &tree, compare_spans);

	return node ? *node : NULL;
}

static struct gate *find_closed(uint64_t id)
{
	return find_within(closed, id, id);
}

static bool has_failed(uint64_t id)
{
	return find_within(failed, id, id);
}

void gate_close(uint64_t id)
{
	struct gate *gate = find_closed(id) ? NULL : oom_checked(calloc(1, sizeof *gate));

	if (!gate)
		return;
	gate->span = (struct span){id, id};
	if (oom_checked(tsearch(gate, &closed, compare_spans)))
		blocking_count++;
	else
		free(gate);
}

struct command_object *gate_open(uint64_t id)
{
	struct gate *gate = find_closed(id);

	if (!gate || has_failed(id))
		return NULL;

	struct command_object *blocked = gate->blocked;
	blocking_count--;
	tdelete(gate, &closed, compare_spans);
	free(gate);
	return blocked;
}

void gate_fail(uint64_t id)
{
	struct gate *gate = find_closed(id);

	if (!gate || has_failed(id))
		return;
	blocking_count--;
	oom_checked(tsearch(gate, &failed, compare_spans));
}

static bool is_listed(const struct gates *gates, uint64_t id)
{
	for (unsigned i = 0; i < gates->count; i++)
		if (gates->ids[i] == id)
			return true;
	return false;
}

static bool any_in_range(const struct gates *gates, void *tree)
{
	return gates->up_to && find_within(tree, gates->from, gates->up_to);
}

static bool lists_failed_gate(const struct gates *gates)
{
	for (unsigned i = 0; i < gates->count; i++)
		if (has_failed(gates->ids[i]))
			return true;
	return false;
}

static void widen_range(struct gates *gates, uint64_t from, uint64_t up_to)
{
	gates->from = any_in_range(gates, closed) ? MIN(gates->from, from) : from;
	gates->up_to = MAX(gates->up_to, up_to);
}

static void drop_open(struct gates *gates)
{
	unsigned kept = 0;

	for (unsigned i = 0; i < gates->count; i++)
		if (find_closed(gates->ids[i]))
			gates->ids[kept++] = gates->ids[i];
	gates->count = kept;
}

void gates_add(struct gates *gates, uint64_t id)
{
	if (is_listed(gates, id) || !find_closed(id))
		return;
	drop_open(gates);
	if (gates->count < GATES_LISTED)
		gates->ids[gates->count++] = id;
	else
		widen_range(gates, id, id);
}

void gates_join(struct gates *gates, const struct gates *more)
{
	for (unsigned i = 0; i < more->count; i++)
		gates_add(gates, more->ids[i]);
	if (any_in_range(more, closed))
		widen_range(gates, more->from, more->up_to);
}

bool gates_are_open(const struct gates *gates)
{
	return gates_are_implied_by(gates, &(struct gates){0});
}

/* A failed gate cancels a command, whatever other gates the command waits for. */
struct command_object **gates_blocked_list(const struct gates *gates)
{
	for (unsigned i = 0; i < gates->count; i++) {
		struct gate *gate = find_closed(gates->ids[i]);

		if (gate)
			return lists_failed_gate(gates) ? NULL : &gate->blocked;
	}
	return NULL;
}

bool gates_may_have_failed(const struct gates *gates)
{
	return lists_failed_gate(gates) || any_in_range(gates, failed);
}

bool gates_are_implied_by(const struct gates *inner, const struct gates *outer)
{
	for (unsigned i = 0; i < inner->count; i++)
		if (!is_listed(outer, inner->ids[i]) && find_closed(inner->ids[i]))
			return false;
	return !any_in_range(inner, closed);
}

bool gates_block_any_command(void)
{
	return blocking_count > 0;
}
