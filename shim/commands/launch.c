#include "shim/commands/launch.h"

#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/commands/pointers.h"
#include "shim/objects/allocations.h"
#include "shim/objects/kernel.h"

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
	return object_is_alive(argument->memory) ? argument->memory->unsupported
						 : "memory that the application had released";
}

static void skip_argument(struct operation *op, size_t index, const char *what)
{
	op->record.arguments[index] = (struct argument){.kind = ARG_OTHER};
	operation_skip(op, arena_printf(&op->object.arena, "argument %zu is %s", index, what));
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
			/* The application may have released the root, or be using other parts of
			 * it. */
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
		point_at(op, index, given->memory, access_for(op, bound, given->memory), 0);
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

static void add_arguments(struct operation *op, struct kernel_object *kernel)
{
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
	if (kernel->unsupported)
		operation_skip(op, kernel->unsupported);
	for (size_t i = 0; i < bound.count; i++)
		object_drop(bound.arguments[i].memory);
}

/* Stands in for code that the capture does not have, so that the launch is counted and named. */
static struct note *placeholder(struct operation *op, const char *name)
{
	struct device_object *device = op->queue->device;
	struct build build = {
		.device = note_id(device->object.note),
		.step = STEP_LOAD,
		.form = FORM_BUILTIN,
		.code = {name, strlen(name)},
		.directory = "/",
	};
	struct note *build_note = build_note_new(&build, device);
	struct note *note = note_new(RECORD_KERNEL,
				     &(struct kernel){.build = note_id(build_note), .name = name});

	note_needs(note, build_note);
	note_drop(build_note);
	return note;
}

static struct operation *number(cl_command_queue queue, const char *name)
{
	const struct selection *selection = &session_settings()->selection;
	struct operation *op = operation_new(COMMAND_LAUNCH, queue, CL_FALSE);

	if (!op)
		return NULL;

	uint64_t launch = session_take_launch_number();
	op->record.launch = (struct launch){(int64_t)launch, 0, 1, {0}, {1, 1, 1}, {0}};
	op->wanted = op->snapshots = journal_is_open() && selection_has_launch(selection, launch) &&
				     selection_has_kernel(selection, name);
	return op;
}

static void set_kernel(struct operation *op, struct note *note)
{
	op->record.launch.kernel = note_id(note);
	operation_needs(op, note);
	note_drop(note);
}

static void set_range(struct operation *op, struct range range)
{
	struct launch *launch = &op->record.launch;

	if (range.dimensions < 1 || range.dimensions > 3) {
		operation_skip(op, "it has more than three dimensions");
		return;
	}
	launch->dimensions = range.dimensions;
	for (cl_uint i = 0; i < 3; i++) {
		bool used = i < range.dimensions;

		launch->offset[i] = used && range.offset ? range.offset[i] : 0;
		launch->global[i] = !used ? 1 : range.global ? range.global[i] : 0;
		launch->local[i] = !range.local ? 0 : used ? range.local[i] : 1;
	}
}

static bool mentions(struct bytes text, const char *word)
{
	return text.data && memmem(text.data, text.size, word, strlen(word));
}

/* Takes the note of a kernel or a build. Only source can show that it does not. */
static bool may_enqueue(const struct note *note)
{
	const struct build *build = note->kind == RECORD_BUILD ? note->record : NULL;

	if (build && build->form != FORM_LINKED && !build->origin &&
	    (build->form != FORM_SOURCE || mentions(build->code, "enqueue_kernel")))
		return true;
	for (size_t i = 0; build && i < build->input_count; i++)
		if (mentions(build->inputs[i].data, "enqueue_kernel"))
			return true;
	for (size_t i = 0; i < note->need_count; i++)
		if (may_enqueue(note->needs[i]))
			return true;
	return false;
}

struct operation *launch_new(cl_command_queue queue, cl_kernel handle, struct range range)
{
	HELD struct kernel_object *kernel = object_find(OBJECT_KERNEL, handle);
	const char *name = kernel ? kernel->record.name : "(unknown)";
	struct operation *op = number(queue, name);

	if (!op)
		return NULL;

	struct note *note = kernel && op->wanted ? kernel_note(kernel, op->queue->device) : NULL;
	if (kernel && (note || !op->wanted))
		add_arguments(op, kernel);
	if (!op->wanted)
		return op;
	if (!note) {
		operation_skip(op,
			       "its program was made or built in a way that cannot be recorded");
		note = placeholder(op, name);
	} else if (op->queue->context->has_device_queue && may_enqueue(note)) {
		operation_skip(op, "its program may use device-side enqueue");
	}
	set_kernel(op, note);
	set_range(op, range);
	return op;
}

struct operation *launch_new_native(cl_command_queue queue)
{
	static const char name[] = "(native)";
	struct operation *op = number(queue, name);

	if (!op)
		return NULL;
	op->opaque = true;
	operation_skip(op, "it is a native kernel, which is the application's own host code");
	if (op->wanted)
		set_kernel(op, placeholder(op, name));
	return op;
}

void launch_skip(cl_command_queue queue, cl_kernel kernel, struct range range, const char *reason)
{
	HELD struct operation *op = launch_new(queue, kernel, range);

	if (!op)
		return;
	operation_skip(op, reason);
	op->record.state = STATE_SKIPPED;
	operation_publish(op);
}
