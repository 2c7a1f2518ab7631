#include "shim/snapshots/ledger.h"

#include <stdlib.h>

#include "shim/commands/flights.h"

static atomic_bool distrusts, forgets;
/* Command ids, under the tracking lock. */
static uint64_t trusted_from, remembered_from;

static bool is_whole(const struct target *target)
{
	return region_bytes(&target->region) == target->memory->record.size;
}

static bool follows_launch(const struct target *target)
{
	const struct memory_object *memory = target->memory;

	return !distrusts && !forgets && is_whole(target) && !memory_is_exposed(memory->root) &&
	       memory->last_launch >= MAX(trusted_from, 1) &&
	       memory->last_launch == memory->root->last_writer;
}

void ledger_appraise(struct operation *op)
{
	for (size_t i = 0; op->record.kind == COMMAND_LAUNCH && i < op->record.access_count; i++) {
		/* Pointers are found by reading the memory that they lie in. */
		op->targets[i].follows_launch =
			!op->follows_pointers && follows_launch(&op->targets[i]);
		op->targets[i].since = op->targets[i].memory->last_launch;
	}
}

/* Behind a gate, commands need not run in the order of their ids, as they do in a replay. */
static bool may_overtake(const struct operation *op)
{
	return op->unordered || op->doubt;
}

static void take_news(struct operation *op)
{
	uint64_t id = op->record.id, appraised_from = remembered_from;

	if (atomic_exchange(&forgets, false) || may_overtake(op))
		remembered_from = trusted_from = id;
	if (atomic_exchange(&distrusts, false))
		trusted_from = id;
	/* One that runs ahead has no other way to its inputs. */
	op->remembers_from = op->runs_ahead ? appraised_from : remembered_from;
}

void ledger_admit(struct operation *op)
{
	const struct command *record = &op->record;
	bool is_launch = record->kind == COMMAND_LAUNCH;
	bool runs_in_turn = operation_is_free(op) && !may_overtake(op);

	take_news(op);
	for (size_t i = 0; i < record->access_count; i++) {
		struct memory_object *memory = op->targets[i].memory;

		if (record->accesses[i].mode != ACCESS_READ)
			memory->root->last_writer = record->id;
		if (record->kind == COMMAND_MAP)
			memory->root->is_exposed = true;
		if (is_launch && runs_in_turn && is_whole(&op->targets[i]))
			memory->last_launch = record->id;
	}
	if (is_launch && !op->snapshots)
		ledger_forget();
	else if (record->kind == COMMAND_OTHER)
		ledger_distrust();
}

void ledger_distrust(void)
{
	distrusts = true;
}

void ledger_forget(void)
{
	if (!forgets)
		forgets = true;
}

static struct ledger *take(const struct operation *op, struct memory_object *memory)
{
	struct ledger *ledger = atomic_exchange(&memory->ledger, NULL);
	uint64_t chunks = content_chunk_count(memory->record.size);

	if (ledger && ledger->command >= op->remembers_from && ledger->command <= op->record.id)
		return ledger;
	free(ledger);
	return calloc(1, sizeof *ledger + chunks * sizeof *ledger->chunks);
}

static void give_back(struct memory_object *memory, struct ledger *ledger)
{
	free(atomic_exchange(&memory->ledger, ledger));
}

struct ledger *ledger_take(const struct operation *op, const struct target *target)
{
	if (op->record.kind != COMMAND_LAUNCH || !is_whole(target))
		return NULL;

	/* A deferred launch may land before one that ran ahead, which still needs the ledger. */
	HELD struct operation *earlier = operation_is_free(op) ? NULL : flights_find(target->since);
	return earlier ? NULL : take(op, target->memory);
}

void ledger_put(const struct operation *op, const struct target *target, struct ledger *ledger)
{
	if (!ledger)
		return;
	ledger->command = op->record.id;
	give_back(target->memory, ledger);
}

static bool starts_at_a_chunk(const struct target *target)
{
	return target->region.offset % CHUNK_SIZE == 0 &&
	       region_end(&target->region) - target->region.offset == region_bytes(&target->region);
}

static void copy_chunks(const struct operation *op, const struct target *from,
			const struct target *to)
{
	struct ledger *source = take(op, from->memory), *copy = take(op, to->memory);
	uint64_t size = MIN(region_bytes(&from->region), region_bytes(&to->region));
	bool has_tail = region_end(&from->region) == from->memory->record.size &&
			region_end(&to->region) == to->memory->record.size;

	if (source && copy)
		memcpy(copy->chunks + to->region.offset / CHUNK_SIZE,
		       source->chunks + from->region.offset / CHUNK_SIZE,
		       (size + (has_tail ? CHUNK_SIZE - 1 : 0)) / CHUNK_SIZE *
			       sizeof *copy->chunks);
	give_back(from->memory, source);
	ledger_put(op, to, copy);
}

void ledger_copy(const struct operation *op)
{
	const struct target *targets = op->targets;

	/* A deferred one may land after a later launch, whose ledger it would then take away. */
	if (op->manner != MANNER_SYNCHRONOUS || op->record.access_count != 2 ||
	    targets[0].memory == targets[1].memory || !starts_at_a_chunk(&targets[0]) ||
	    !starts_at_a_chunk(&targets[1]))
		return;
	/* So would another thread's copy from the same memory. */
	tracking_lock();
	if (targets[0].memory->ledger)
		copy_chunks(op, &targets[0], &targets[1]);
	tracking_unlock();
}
