/* Treats every aligned word that lies within an allocation's addresses as a pointer. */
#include "shim/commands/reachable.h"

#include "lib/base/clock.h"
#include "shim/objects/allocations.h"

/* A kernel on fine-grained memory that runs longer is assumed to be waiting for the host. */
#define WAIT_LIMIT_WITH_ATOMICS (NS_PER_S / 2)
#define WAIT_LIMIT_FINE_GRAINED (10 * NS_PER_S)

size_t reachable_add(struct command_object *cmd, struct memory_object *allocation)
{
	size_t count = cmd->record.access_count;

	for (size_t i = count; i--;)
		if (cmd->accesses[i].memory == allocation)
			return i;
	if (!command_add_access(cmd, allocation, memory_whole(allocation), ACCESS_BOTH, KEEP_BOTH))
		return SIZE_MAX;
	/* Written only once, since other threads read the flag while the command is pending. */
	if (!cmd->follows_pointers)
		cmd->follows_pointers = true;
	if (allocation->record.kind == MEMORY_SVM && allocation->record.flags & CL_MEM_SVM_ATOMICS)
		cmd->wait_limit_ns = WAIT_LIMIT_WITH_ATOMICS;
	else if (allocation_is_fine_grained(allocation) && !cmd->wait_limit_ns)
		cmd->wait_limit_ns = WAIT_LIMIT_FINE_GRAINED;
	return count;
}

static uintptr_t word_at(const void *data, size_t offset)
{
	uintptr_t word;

	memcpy(&word, (const char *)data + offset, sizeof word);
	return word;
}

void reachable_add_pointees(struct command_object *cmd, const void *data, size_t size)
{
	uint64_t low, high, known_start = 0, known_size = 0;

	if (!allocation_bounds(&low, &high))
		return;
	for (size_t at = 0; at + sizeof(uintptr_t) <= size; at += sizeof(uintptr_t)) {
		uintptr_t word = word_at(data, at);

		if (word - low > high - low || word - known_start < known_size)
			continue;

		HELD struct memory_object *allocation = allocation_find(word);
		if (allocation && allocation->context == cmd->queue->context) {
			reachable_add(cmd, allocation);
			known_start = allocation->record.address;
			known_size = allocation->record.size;
		}
	}
}

void reachable_assume_all(struct command_object *cmd)
{
	size_t named = cmd->record.access_count;
	struct memory_object *allocation;

	for (uint64_t from = 0; cmd->takes_snapshots && (allocation = allocation_next(from));) {
		from = (uintptr_t)allocation->object.handle + 1;
		if (allocation->context == cmd->queue->context)
			reachable_add(cmd, allocation);
		object_drop(allocation);
	}
	cmd->assumed_count = cmd->record.access_count - named;
}

static void swap_accesses(struct command_object *cmd, size_t i, size_t j)
{
	struct access recorded = cmd->record.accesses[i];
	struct tracked_access access = cmd->accesses[i];

	tracking_lock();
	cmd->record.accesses[i] = cmd->record.accesses[j];
	cmd->accesses[i] = cmd->accesses[j];
	cmd->record.accesses[j] = recorded;
	cmd->accesses[j] = access;
	tracking_unlock();
}

/* Moves the assumed accesses that words of `input` point into to the end of the certain ones. */
static void confirm_pointees(struct command_object *cmd, struct staging input, uint64_t low,
			     uint64_t high)
{
	size_t count = cmd->record.access_count;

	for (size_t at = 0; input.data && at + sizeof(uintptr_t) <= input.size;
	     at += sizeof(uintptr_t)) {
		uintptr_t word = word_at(input.data, at);

		for (size_t i = count - cmd->assumed_count; word - low <= high - low && i < count;
		     i++)
			if (word - cmd->accesses[i].memory->record.address <=
			    cmd->accesses[i].memory->record.size) {
				swap_accesses(cmd, i, count - cmd->assumed_count);
				cmd->assumed_count--;
			}
	}
}

void reachable_drop_unreached(struct command_object *cmd)
{
	size_t count = cmd->record.access_count;

	if (!cmd->assumed_count)
		return;

	/* The assumed allocations were added in order of address. */
	const struct memory *last = &cmd->accesses[count - 1].memory->record;
	uint64_t low = cmd->accesses[count - cmd->assumed_count].memory->record.address;
	for (size_t i = 0; cmd->assumed_count && i < count - cmd->assumed_count; i++)
		confirm_pointees(cmd, cmd->accesses[i].stagings[BEFORE], low,
				 last->address + last->size);

	tracking_lock();
	cmd->record.access_count -= cmd->assumed_count;
	tracking_unlock();
	for (; cmd->assumed_count; cmd->assumed_count--) {
		struct tracked_access *access = &cmd->accesses[count - cmd->assumed_count];

		staging_free(&access->stagings[BEFORE]);
		staging_free(&access->stagings[AFTER]);
		memory_drop_for_command(access->memory);
	}
}
