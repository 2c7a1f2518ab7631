/* Keeps a command buffer's commands, and queues them through the ordinary hooks. */
#include "shim/objects/command_buffer.h"

#include "shim/capture/session.h"
#include "shim/hooks/hooks.h"
#include "shim/objects/event.h"

static void destroy_buffer(void *object)
{
	struct command_buffer_object *buffer = object;

	for (size_t i = 0; i < buffer->command_count; i++)
		if (buffer->commands[i].kernel)
			hook_clReleaseKernel(buffer->commands[i].kernel);
	for (size_t i = 0; i < buffer->memory_count; i++)
		hook_clReleaseMemObject(buffer->memories[i]);
}

static cl_version extension_version(cl_device_id device)
{
	SCOPED_ARENA(arena);
	size_t size = 0;

	driver()->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, 0, NULL, &size);

	cl_name_version *extensions = size ? arena_alloc(&arena, size, 1) : NULL;
	if (!extensions || driver()->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION,
						     size, extensions, NULL) != CL_SUCCESS)
		return 0;
	for (size_t i = 0; i < size / sizeof *extensions; i++)
		if (strcmp(extensions[i].name, "cl_khr_command_buffer") == 0)
			return extensions[i].version;
	return 0;
}

void command_buffer_track(void *handle, cl_uint queue_count, const cl_command_queue *queues)
{
	HELD struct queue_object *queue = handle ? object_find(OBJECT_QUEUE, queues[0]) : NULL;
	struct command_buffer_object *buffer =
		queue ? object_new(OBJECT_COMMAND_BUFFER, sizeof *buffer, handle) : NULL;

	if (!buffer)
		return;

	cl_version version = extension_version(queue->device->object.handle);
	buffer->object.destroy = destroy_buffer;
	buffer->queue = queues[0];
	buffer->transfers_have_properties = version >= CL_MAKE_VERSION(0, 9, 5);
	if (!version)
		buffer->unsupported = "its command buffer is of an unknown version";
	else if (queue_count > 1)
		buffer->unsupported = "its command buffer spans several queues";
	object_set_parent(buffer, queue);
	object_register(buffer);
}

void command_buffer_add(struct command_buffer_object *buffer, struct buffered_command buffered)
{
	tracking_lock();
	struct buffered_command *commands = oom_checked(arena_grow(
		&buffer->object.arena, buffer->commands, buffer->command_count, sizeof buffered));
	if (commands) {
		commands[buffer->command_count++] = buffered;
		buffer->commands = commands;
	}
	tracking_unlock();
}

void command_buffer_retain_memory(struct command_buffer_object *buffer, cl_mem memory)
{
	tracking_lock();
	cl_mem *memories = oom_checked(arena_grow(&buffer->object.arena, buffer->memories,
						  buffer->memory_count, sizeof memory));
	if (memories) {
		memories[buffer->memory_count++] = memory;
		buffer->memories = memories;
	}
	tracking_unlock();
	if (memories)
		hook_clRetainMemObject(memory);
}

uintptr_t command_buffer_copy(struct command_buffer_object *buffer, const void *data, size_t size)
{
	if (!data)
		return 0;
	tracking_lock();
	void *copy = oom_checked(arena_copy(&buffer->object.arena, data, size));
	tracking_unlock();
	return (uintptr_t)copy;
}

static void mark_as_buffer_event(cl_event last, cl_event first)
{
	HELD struct event_object *event = object_find(OBJECT_EVENT, last);

	if (event && driver()->clRetainEvent(first) == CL_SUCCESS)
		event->first_command_event = first;
}

cl_int command_buffer_run(struct command_buffer_object *buffer, cl_command_queue queue,
			  struct event_args events)
{
	cl_event first = NULL, previous = NULL;
	cl_int status = CL_SUCCESS;

	/* Sync points refer only to earlier commands, so running in order honours them all. */
	this_call.marks = MARK_COMMAND_BUFFER;
	for (size_t i = 0; i < buffer->command_count && status == CL_SUCCESS; i++) {
		cl_event next = NULL;
		struct event_args chained =
			i ? (struct event_args){1, &previous, &next}
			  : (struct event_args){events.count, events.waits, &next};

		status = buffer->commands[i].run(&buffer->commands[i], queue, chained);
		if (previous != first)
			hook_clReleaseEvent(previous);
		previous = next;
		first = i ? first : next;
	}
	this_call.marks = 0;

	if (status == CL_SUCCESS && events.event) {
		hook_clRetainEvent(previous);
		mark_as_buffer_event(previous, first);
		*events.event = previous;
	}
	if (previous && previous != first)
		hook_clReleaseEvent(previous);
	if (first)
		hook_clReleaseEvent(first);
	return status;
}
