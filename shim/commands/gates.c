#include "shim/commands/gates.h"

#include "shim/capture/session.h"
#include "shim/objects/object.h"

struct gate {
	uint64_t id;
	bool failed;
	UT_hash_handle hh;
};

static struct gate *closed;
/* How many of those have not failed. */
static uint64_t holding;

static struct gate *find(uint64_t id)
{
	struct gate *gate;

	HASH_FIND(hh, closed, &id, sizeof id, gate);
	return gate;
}

void gate_close(uint64_t id)
{
	struct gate *gate = find(id) ? NULL : checked(calloc(1, sizeof *gate));

	if (!gate)
		return;
	gate->id = id;
	holding++;
	HASH_ADD(hh, closed, id, sizeof id, gate);
}

void gate_open(uint64_t id, bool failed)
{
	struct gate *gate = find(id);

	if (!gate || gate->failed)
		return;
	holding--;
	gate->failed = failed;
	if (!failed) {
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

static bool any_in_range(const struct gates *gates, bool only_failed)
{
	for (const struct gate *gate = gates->up_to ? closed : NULL; gate; gate = gate->hh.next)
		if (gates->from <= gate->id && gate->id <= gates->up_to &&
		    (gate->failed || !only_failed))
			return true;
	return false;
}

static bool lists_failed(const struct gates *gates)
{
	for (unsigned i = 0; i < gates->count; i++) {
		const struct gate *gate = find(gates->ids[i]);

		if (gate && gate->failed)
			return true;
	}
	return false;
}

static void widen(struct gates *gates, uint64_t from, uint64_t up_to)
{
	gates->from = any_in_range(gates, false) ? MIN(gates->from, from) : from;
	gates->up_to = MAX(gates->up_to, up_to);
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
		widen(gates, id, id);
}

void gates_join(struct gates *gates, const struct gates *more)
{
	for (unsigned i = 0; i < more->count; i++)
		gates_add(gates, more->ids[i]);
	if (any_in_range(more, false))
		widen(gates, more->from, more->up_to);
}

bool gates_are_open(const struct gates *gates)
{
	return gates_within(gates, &(struct gates){0});
}

/* A failure cancels a command whatever else it waits for. */
bool gates_may_be_open(const struct gates *gates)
{
	struct gates listed = *gates;

	listed.up_to = 0;
	return gates_are_open(&listed) || gates_may_have_failed(&listed);
}

bool gates_may_have_failed(const struct gates *gates)
{
	return HASH_COUNT(closed) > holding && (lists_failed(gates) || any_in_range(gates, true));
}

bool gates_within(const struct gates *inner, const struct gates *outer)
{
	for (unsigned i = 0; i < inner->count; i++)
		if (!lists(outer, inner->ids[i]) && find(inner->ids[i]))
			return false;
	return !any_in_range(inner, false);
}

bool gates_hold_commands(void)
{
	return holding > 0;
}
