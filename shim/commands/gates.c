#include "shim/commands/gates.h"

#include "shim/capture/session.h"
#include "shim/objects/object.h"

struct gate {
	uint64_t id;
	bool used, failed;
	UT_hash_handle hh;
};

/* The closed ones, oldest first. */
static struct gate *closed;
static uint64_t holding;
static bool any_failed;

static struct gate *find(uint64_t id)
{
	struct gate *gate;

	HASH_FIND(hh, closed, &id, sizeof id, gate);
	return gate;
}

void gate_close(uint64_t id)
{
	struct gate *gate = checked(calloc(1, sizeof *gate));

	if (!gate)
		return;
	gate->id = id;
	HASH_ADD(hh, closed, id, sizeof id, gate);
}

void gate_open(uint64_t id, bool failed)
{
	struct gate *gate = find(id);

	if (!gate || gate->failed)
		return;
	holding -= gate->used;
	if (failed) {
		gate->failed = any_failed = true;
	} else {
		HASH_DEL(closed, gate);
		free(gate);
	}
}

static bool lists(const struct gates *gates, uint64_t id)
{
	for (unsigned i = 0; i < gates->count; i++)
		if (gates->ids[i] == id)
			return true;
	return false;
}

static bool any_closed_up_to(uint64_t id)
{
	for (const struct gate *gate = id ? closed : NULL; gate; gate = gate->hh.next)
		if (gate->id <= id)
			return true;
	return false;
}

static void drop_open(struct gates *gates)
{
	unsigned kept = 0;

	for (unsigned i = 0; i < gates->count; i++)
		if (find(gates->ids[i]))
			gates->ids[kept++] = gates->ids[i];
	gates->count = kept;
}

void gates_add(struct gates *gates, uint64_t id)
{
	if (lists(gates, id) || !find(id))
		return;
	drop_open(gates);
	if (gates->count < GATES_LISTED)
		gates->ids[gates->count++] = id;
	else
		gates->up_to = MAX(gates->up_to, id);
}

void gates_join(struct gates *gates, const struct gates *more)
{
	for (unsigned i = 0; i < more->count; i++)
		gates_add(gates, more->ids[i]);
	if (any_closed_up_to(more->up_to))
		gates->up_to = MAX(gates->up_to, more->up_to);
}

void gates_use(const struct gates *gates)
{
	for (unsigned i = 0; i < gates->count; i++) {
		struct gate *gate = find(gates->ids[i]);

		if (gate && !gate->used && !gate->failed) {
			gate->used = true;
			holding++;
		}
	}
}

bool gates_are_open(const struct gates *gates)
{
	return gates_within(gates, &(struct gates){0});
}

bool gates_within(const struct gates *inner, const struct gates *outer)
{
	for (unsigned i = 0; i < inner->count; i++)
		if (!lists(outer, inner->ids[i]) && find(inner->ids[i]))
			return false;
	return !any_closed_up_to(inner->up_to);
}

bool gates_hold_commands(void)
{
	return holding > 0;
}

bool gates_any_failed(void)
{
	return any_failed;
}
