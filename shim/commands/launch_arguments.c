/*
 * Arguments that overlap in one memory object share one access, so that a replay keeps the
 * aliasing.
 */
#include "shim/commands/launch_arguments.h"

#include "shim/capture/session.h"
#include "shim/commands/host_pointers.h"
#include "shim/commands/pending.h"
#include "shim/commands/reachable.h"
#include "shim/objects/allocations.h"

/* A copy of the kernel's arguments at one moment. The memory objects are held. */
struct bound_arguments {
	struct kernel_argument *arguments;
	size_t count;
	struct bytes declared[2];
};

static struct bound_arguments bind_arguments(struct kernel_object *kernel, struct arena *arena)
{
	struct bound_arguments bound = {.count = kernel->record.parameter_count};

	tracking_lock();
	bound.arguments =
		arena_copy(arena, kernel->arguments, bound.count * sizeof *bound.arguments);
	if (!bound.arguments)
		bound.count = 0;
	for (size_t i = 0; i < bound.count; i++) {
		struct kernel_argument *argument = &bound.arguments[i];

		object_hold(argument->memory);
		if (argument->value)
			argument->value = arena_copy(arena, argument->value, argument->size);
	}
	for (size_t i = 0; i < COUNT_OF(bound.declared); i++)
		if (kernel->declared[i].size)
			bound.declared[i] =
				(struct bytes){arena_copy(arena, kernel->declared[i].data,
							  kernel->declared[i].size),
					       kernel->declared[i].size};
	tracking_unlock();
	return bound;
}

static const char *unsupported_reason(const struct kernel_argument *argument)
{
	if (!argument->memory)
		return argument->unsupported;
	return object_is_alive(argument->memory) && object_is_alive(argument->memory->root)
		       ? argument->memory->unsupported
		       : "memory that the application had released";
}

static void skip_argument(struct command_object *cmd, size_t index, const char *what)
{
	cmd->record.arguments[index] = (struct argument){.kind = ARG_OTHER};
	command_skip(cmd, arena_printf(&cmd->object.arena, "argument %zu is %s", index, what));
}

static void skip_if_changed(struct command_object *cmd, const void *object, const char *what)
{
	const char *call = object ? ((const struct object *)object)->changed_by : NULL;

	if (call)
		command_skip(cmd,
			     arena_printf(&cmd->object.arena,
					  "its %s was passed to %s, whose effect is not recorded",
					  what, call));
}

static bool overlap(uint64_t start, uint64_t end, uint64_t other_start, uint64_t other_size)
{
	return start < other_start + other_size && other_start < end;
}

/*
 * Adds one access for `memory` and for all arguments that overlap it, directly or through others.
 * Returns the access's index, or SIZE_MAX.
 */
static size_t add_merged_access(struct command_object *cmd, const struct bound_arguments *bound,
				struct memory_object *memory)
{
	uint64_t start = memory->record.offset, end = start + memory->record.size, size = 0;
	struct memory_object *root = memory->root, *read_through = root;

	while (size != end - start) {
		size = end - start;
		for (size_t i = 0; i < bound->count; i++) {
			struct memory_object *other = bound->arguments[i].memory;

			if (!other || other->root != root ||
			    unsupported_reason(&bound->arguments[i]) ||
			    !overlap(start, end, other->record.offset, other->record.size))
				continue;
			start = MIN(start, other->record.offset);
			end = MAX(end, other->record.offset + other->record.size);
			/*
			 * Prefer reading through an argument that covers the whole range. The
			 * application may have released the root, or be using other parts of it.
			 */
			if (other->record.size == size && other->record.kind == root->record.kind)
				read_through = other;
		}
		if (size != end - start)
			read_through = root;
	}

	struct region region = read_through->record.kind == MEMORY_IMAGE
				       ? memory_whole(read_through)
				       : region_range(start - read_through->record.offset, size);
	return command_add_access(cmd, read_through, region, ACCESS_BOTH, KEEP_BOTH)
		       ? cmd->record.access_count - 1
		       : SIZE_MAX;
}

static size_t access_for(struct command_object *cmd, const struct bound_arguments *bound,
			 struct memory_object *memory)
{
	for (size_t i = 0; i < cmd->record.access_count; i++) {
		const struct access *access = &cmd->record.accesses[i];

		if (access->memory == memory->root->record.id &&
		    overlap(access->region.offset, region_end(&access->region),
			    memory->record.offset, memory->record.size))
			return i;
	}
	return add_merged_access(cmd, bound, memory);
}

static void set_memory_argument(struct command_object *cmd, size_t index,
				struct memory_object *memory, size_t access, uint64_t skipped)
{
	struct argument *argument = &cmd->record.arguments[index];

	if (access == SIZE_MAX) {
		skip_argument(cmd, index, "memory that cannot be recorded");
		return;
	}
	argument->memory = memory->record.id;
	argument->access = access;
	argument->offset =
		memory->record.offset + skipped - cmd->record.accesses[access].region.offset;
	argument->size = memory->record.size - skipped;
	if (memory != memory->root)
		command_add_dependency(cmd, memory->object.ref);
}

static void add_argument(struct command_object *cmd, const struct bound_arguments *bound,
			 size_t index)
{
	const struct kernel_argument *given = &bound->arguments[index];

	cmd->record.arguments[index] = (struct argument){
		.kind = given->kind,
		.size = given->size,
		.value = {given->value, given->value ? given->size : 0},
	};
	if (unsupported_reason(given)) {
		skip_argument(cmd, index, unsupported_reason(given));
		/*
		 * The launch may wait for the application, as for the launch of a pipe's other end.
		 */
		cmd->is_gate = true;
	} else if (given->memory) {
		struct memory_object *root = given->memory->root;

		set_memory_argument(cmd, index, given->memory,
				    memory_is_allocation(root)
					    ? reachable_add(cmd, root)
					    : access_for(cmd, bound, given->memory),
				    0);
		skip_if_changed(cmd, given->memory, "memory");
		skip_if_changed(cmd, root, "memory");
	} else if (given->address) {
		HELD struct memory_object *allocation = allocation_find(given->address);

		if (allocation) {
			set_memory_argument(cmd, index, allocation, reachable_add(cmd, allocation),
					    given->address - allocation->record.address);
			return;
		}
		skip_argument(cmd, index, "a pointer outside every SVM and USM allocation");
		cmd->is_gate = true;
	} else if (given->kind == ARG_VALUE && given->size >= sizeof(uintptr_t)) {
		reachable_add_pointees(cmd, given->value, given->size);
	}
}

static void skip_if_unsupported(struct command_object *cmd, const struct kernel_object *kernel)
{
	if (kernel->has_system_svm)
		command_skip(cmd,
			     "it may follow pointers into any of the host's memory (system SVM)");
	if (kernel->has_device_addresses)
		command_skip(cmd, "it reaches buffers by their device addresses");
	skip_if_changed(cmd, kernel, "kernel");
	skip_if_changed(cmd, kernel->object.parent, "program");
	skip_if_changed(cmd, cmd->queue, "queue");
	skip_if_changed(cmd, cmd->queue->context, "context");
	skip_if_changed(cmd, cmd->queue->device, "device");
}

static void doubt_host_aliases(struct command_object *cmd)
{
	for (size_t i = 0; i < cmd->record.access_count; i++) {
		const struct region *region = &cmd->record.accesses[i].region;
		uint64_t address = cmd->accesses[i].memory->root->record.address;

		for (size_t j = 0; address && j < i; j++) {
			const struct region *other = &cmd->record.accesses[j].region;
			uint64_t other_address = cmd->accesses[j].memory->root->record.address;

			if (other_address &&
			    overlap(address + region->offset, address + region_end(region),
				    other_address + other->offset, other->width))
				cmd->doubt =
					"two of its memory objects lie in the same host memory, "
					"which OpenCL leaves undefined";
		}
	}
}

/*
 * Most unrecorded launches are passed through whatever memory they use, so that is not worked out.
 */
static bool can_skip_arguments(const struct command_object *cmd, const struct kernel_object *kernel)
{
	uint64_t low, high;

	if (cmd->is_recorded || allocation_bounds(&low, &high))
		return false;
	tracking_lock();
	bool are_plain = pending_can_pass_through(cmd);
	for (size_t i = 0; are_plain && i < kernel->record.parameter_count; i++)
		are_plain =
			!unsupported_reason(&kernel->arguments[i]) && !kernel->arguments[i].address;
	tracking_unlock();
	return are_plain;
}

void launch_arguments_add(struct command_object *cmd, struct kernel_object *kernel)
{
	cmd->has_unknown_accesses = can_skip_arguments(cmd, kernel);
	if (cmd->has_unknown_accesses)
		return;

	struct arena *arena = &cmd->object.arena;
	struct bound_arguments bound = bind_arguments(kernel, arena);
	uint64_t low, high;

	cmd->record.arguments = arena_alloc(arena, bound.count, sizeof *cmd->record.arguments);
	if (oom_check(!arena->failed)) {
		cmd->record.argument_count = bound.count;
		for (size_t i = 0; i < bound.count; i++)
			add_argument(cmd, &bound, i);
		for (size_t i = 0; i < COUNT_OF(bound.declared); i++)
			if (bound.declared[i].size)
				reachable_add_pointees(cmd, bound.declared[i].data,
						       bound.declared[i].size);
		doubt_host_aliases(cmd);
	}
	cmd->follows_pointers |= kernel->indirect && allocation_bounds(&low, &high);
	skip_if_unsupported(cmd, kernel);
	host_pointers_prepare(cmd, kernel);
	for (size_t i = 0; i < bound.count; i++)
		object_drop(bound.arguments[i].memory);
}
