#include "shim/commands/arguments.h"

#include "shim/capture/session.h"
#include "shim/commands/flights.h"
#include "shim/commands/host_pointers.h"
#include "shim/commands/pointers.h"
#include "shim/objects/allocations.h"

/* The kernel's state at one moment. The memory objects are held. */
struct bound {
	struct kernel_argument *arguments;
	size_t count;
	struct bytes declared[2];
};

static struct bound bind_arguments(struct kernel_object *kernel, struct arena *arena)
{
	struct bound bound = {.count = kernel->record.parameter_count};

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

static const char *obstacle(const struct kernel_argument *argument)
{
	if (!argument->memory)
		return argument->unsupported;
	return object_is_alive(argument->memory) && object_is_alive(argument->memory->root)
		       ? argument->memory->unsupported
		       : "memory that the application had released";
}

static void skip_argument(struct operation *op, size_t index, const char *what)
{
	op->record.arguments[index] = (struct argument){.kind = ARG_OTHER};
	operation_skip(op, arena_printf(&op->object.arena, "argument %zu is %s", index, what));
}

static void skip_if_changed(struct operation *op, const void *object, const char *what)
{
	const char *call = object ? ((const struct object *)object)->changed_by : NULL;

	if (call)
		operation_skip(op,
			       arena_printf(&op->object.arena,
					    "its %s was passed to %s, whose effect is not recorded",
					    what, call));
}

static bool overlap(uint64_t start, uint64_t end, uint64_t other_start, uint64_t other_size)
{
	return start < other_start + other_size && other_start < end;
}

/* One access for an argument and all that overlap it, directly or by way of others. */
static size_t add_cluster(struct operation *op, const struct bound *bound,
			  struct memory_object *memory)
{
	uint64_t start = memory->record.offset, end = start + memory->record.size, size = 0;
	struct memory_object *root = memory->root, *through = root;

	while (size != end - start) {
		size = end - start;
		for (size_t i = 0; i < bound->count; i++) {
			struct memory_object *other = bound->arguments[i].memory;

			if (!other || other->root != root || obstacle(&bound->arguments[i]) ||
			    !overlap(start, end, other->record.offset, other->record.size))
				continue;
			start = MIN(start, other->record.offset);
			end = MAX(end, other->record.offset + other->record.size);
			/*
			 * The application may have released the root, or be using other parts of
			 * it.
			 */
			if (other->record.size == size && other->record.kind == root->record.kind)
				through = other;
		}
		if (size != end - start)
			through = root;
	}

	struct region region = through->record.kind == MEMORY_IMAGE
				       ? memory_whole(through)
				       : region_range(start - through->record.offset, size);
	return operation_touch(op, through, region, ACCESS_BOTH, KEEP_BOTH)
		       ? op->record.access_count - 1
		       : SIZE_MAX;
}

static size_t access_for(struct operation *op, const struct bound *bound,
			 struct memory_object *memory)
{
	for (size_t i = 0; i < op->record.access_count; i++) {
		const struct access *access = &op->record.accesses[i];

		if (access->memory == memory->root->record.id &&
		    overlap(access->region.offset, region_end(&access->region),
			    memory->record.offset, memory->record.size))
			return i;
	}
	return add_cluster(op, bound, memory);
}

static void point_at(struct operation *op, size_t index, struct memory_object *memory,
		     size_t access, uint64_t skipped)
{
	struct argument *argument = &op->record.arguments[index];

	if (access == SIZE_MAX) {
		skip_argument(op, index, "memory that cannot be recorded");
		return;
	}
	argument->memory = memory->record.id;
	argument->access = access;
	argument->offset =
		memory->record.offset + skipped - op->record.accesses[access].region.offset;
	argument->size = memory->record.size - skipped;
	if (memory != memory->root)
		operation_needs(op, memory->object.note);
}

static void add_argument(struct operation *op, const struct bound *bound, size_t index)
{
	const struct kernel_argument *given = &bound->arguments[index];

	op->record.arguments[index] = (struct argument){
		.kind = given->kind,
		.size = given->size,
		.value = {given->value, given->value ? given->size : 0},
	};
	if (obstacle(given)) {
		skip_argument(op, index, obstacle(given));
		/* A pipe's other end, for one, may not have been launched yet. */
		op->opaque = true;
	} else if (given->memory) {
		struct memory_object *root = given->memory->root;

		point_at(op, index, given->memory,
			 memory_is_allocation(root) ? pointers_add(op, root)
						    : access_for(op, bound, given->memory),
			 0);
		skip_if_changed(op, given->memory, "memory");
		skip_if_changed(op, root, "memory");
	} else if (given->address) {
		HELD struct memory_object *allocation = allocation_find(given->address);

		if (allocation) {
			point_at(op, index, allocation, pointers_add(op, allocation),
				 given->address - allocation->record.address);
			return;
		}
		skip_argument(op, index, "a pointer outside every SVM and USM allocation");
		op->opaque = true;
	} else if (given->kind == ARG_VALUE && given->size >= sizeof(uintptr_t)) {
		pointers_follow(op, given->value, given->size);
	}
}

static void skip_if_unsupported(struct operation *op, const struct kernel_object *kernel)
{
	if (kernel->has_system_svm)
		operation_skip(op,
			       "it may follow pointers into any of the host's memory (system SVM)");
	if (kernel->has_device_addresses)
		operation_skip(op, "it reaches buffers by their device addresses");
	skip_if_changed(op, kernel, "kernel");
	skip_if_changed(op, kernel->object.parent, "program");
	skip_if_changed(op, op->queue, "queue");
	skip_if_changed(op, op->queue->context, "context");
	skip_if_changed(op, op->queue->device, "device");
}

static void doubt_host_aliases(struct operation *op)
{
	for (size_t i = 0; i < op->record.access_count; i++) {
		const struct region *region = &op->record.accesses[i].region;
		uint64_t address = op->targets[i].memory->root->record.address;

		for (size_t j = 0; address && j < i; j++) {
			const struct region *other = &op->record.accesses[j].region;
			uint64_t other_address = op->targets[j].memory->root->record.address;

			if (other_address &&
			    overlap(address + region->offset, address + region_end(region),
				    other_address + other->offset, other->width))
				op->doubt =
					"two of its memory objects lie in the same host memory, "
					"which OpenCL leaves undefined";
		}
	}
}

/* Most launches that are not recorded are passed on at once, whatever memory they have. */
static bool are_of_no_interest(const struct operation *op, const struct kernel_object *kernel)
{
	uint64_t low, high;

	if (op->wanted || allocation_bounds(&low, &high))
		return false;
	tracking_lock();
	bool are_plain = flights_can_leave_alone(op);
	for (size_t i = 0; are_plain && i < kernel->record.parameter_count; i++)
		are_plain = !obstacle(&kernel->arguments[i]) && !kernel->arguments[i].address;
	tracking_unlock();
	return are_plain;
}

void arguments_add(struct operation *op, struct kernel_object *kernel)
{
	op->is_unexamined = are_of_no_interest(op, kernel);
	if (op->is_unexamined)
		return;

	struct arena *arena = &op->object.arena;
	struct bound bound = bind_arguments(kernel, arena);
	uint64_t low, high;

	op->record.arguments = arena_alloc(arena, bound.count, sizeof *op->record.arguments);
	if (had_memory(!arena->failed)) {
		op->record.argument_count = bound.count;
		for (size_t i = 0; i < bound.count; i++)
			add_argument(op, &bound, i);
		for (size_t i = 0; i < COUNT_OF(bound.declared); i++)
			if (bound.declared[i].size)
				pointers_follow(op, bound.declared[i].data, bound.declared[i].size);
		doubt_host_aliases(op);
	}
	op->follows_pointers |= kernel->indirect && allocation_bounds(&low, &high);
	skip_if_unsupported(op, kernel);
	host_pointers_prepare(op, kernel);
	for (size_t i = 0; i < bound.count; i++)
		object_drop(bound.arguments[i].memory);
}
