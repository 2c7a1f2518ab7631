/*
 * Hooks for cl_khr_command_buffer: see objects/command_buffer.h. Each command is also added to the
 * driver's own command buffer, so the driver does all the validation.
 */
#include "shim/objects/command_buffer.h"
#include "shim/capture/journal.h"
#include "shim/commands/unknown_calls.h"
#include "shim/hooks/hooks.h"
#include "shim/intercept/intercept.h"
#include "shim/objects/kernel.h"

#define WORD(type, index) ((type)buffered->words[index])
#define MEMORY(index) WORD(cl_mem, index)
#define ARRAY(index) WORD(const size_t *, index)

void *hook_clCreateCommandBufferKHR(real_clCreateCommandBufferKHR *real, cl_uint count,
				    const cl_command_queue *queues, const cl_ulong *properties,
				    cl_int *status)
{
	void *buffer = real(count, queues, properties, status);

	command_buffer_track(buffer, count, queues);
	return buffer;
}

cl_int hook_clRetainCommandBufferKHR(real_clRetainCommandBufferKHR *real, void *buffer)
{
	object_retain(OBJECT_COMMAND_BUFFER, buffer);
	return real(buffer);
}

cl_int hook_clReleaseCommandBufferKHR(real_clReleaseCommandBufferKHR *real, void *buffer)
{
	object_release(OBJECT_COMMAND_BUFFER, buffer);
	return real(buffer);
}

cl_int hook_clFinalizeCommandBufferKHR(real_clFinalizeCommandBufferKHR *real, void *handle)
{
	cl_int status = real(handle);
	HELD struct command_buffer_object *buffer = object_find(OBJECT_COMMAND_BUFFER, handle);

	if (!buffer || status != CL_SUCCESS)
		return status;
	buffer->finalized = true;
	if (buffer->object.changed_by)
		buffer->unsupported = "its command buffer may hold a vendor's own commands";
	return status;
}

static struct ndrange range_of(const struct buffered_command *buffered)
{
	return (struct ndrange){WORD(cl_uint, 0), ARRAY(1), ARRAY(2), ARRAY(3)};
}

static cl_int run_launch(const struct buffered_command *buffered, cl_command_queue queue,
			 struct event_args events)
{
	struct ndrange range = range_of(buffered);

	return hook_clEnqueueNDRangeKernel(queue, buffered->kernel, range.dimensions, range.offset,
					   range.global, range.local, EVENT_ARGS(events));
}

static void retain_arguments(struct command_buffer_object *buffer, cl_kernel handle)
{
	HELD struct kernel_object *kernel = object_find(OBJECT_KERNEL, handle);

	for (size_t i = 0; kernel && i < kernel->record.parameter_count; i++) {
		const struct memory_object *memory = kernel->arguments[i].memory;

		if (memory && object_is_alive(memory))
			command_buffer_retain_memory(buffer, memory->object.handle);
	}
}

cl_int hook_clCommandNDRangeKernelKHR(real_clCommandNDRangeKernelKHR *real, void *handle,
				      cl_command_queue queue, const cl_ulong *properties,
				      cl_kernel kernel, cl_uint dimensions, const size_t *offset,
				      const size_t *global, const size_t *local, cl_uint count,
				      const cl_uint *waits, cl_uint *sync_point,
				      void **mutable_handle)
{
	cl_int status = real(handle, queue, properties, kernel, dimensions, offset, global, local,
			     count, waits, sync_point, mutable_handle);
	HELD struct command_buffer_object *buffer = object_find(OBJECT_COMMAND_BUFFER, handle);
	size_t size = dimensions * sizeof(size_t);

	if (!buffer || status != CL_SUCCESS)
		return status;

	struct buffered_command buffered = {
		run_launch,
		{dimensions, command_buffer_copy(buffer, offset, size),
		 command_buffer_copy(buffer, global, size),
		 command_buffer_copy(buffer, local, size)},
		hook_clCloneKernel(kernel, &(cl_int){0}),
	};
	if (mutable_handle)
		buffer->unsupported = "its command buffer can be changed after it is finalized";
	if (!buffered.kernel)
		buffer->unsupported = "a kernel of its command buffer could not be cloned";
	retain_arguments(buffer, buffered.kernel);
	command_buffer_add(buffer, buffered);
	return status;
}

static cl_int run_clCommandCopyBufferKHR(const struct buffered_command *buffered,
					 cl_command_queue queue, struct event_args events)
{
	return hook_clEnqueueCopyBuffer(queue, MEMORY(0), MEMORY(1), buffered->words[2],
					buffered->words[3], buffered->words[4], EVENT_ARGS(events));
}

static cl_int run_clCommandCopyBufferRectKHR(const struct buffered_command *buffered,
					     cl_command_queue queue, struct event_args events)
{
	return hook_clEnqueueCopyBufferRect(
		queue, MEMORY(0), MEMORY(1), ARRAY(2), ARRAY(3), ARRAY(4), buffered->words[5],
		buffered->words[6], buffered->words[7], buffered->words[8], EVENT_ARGS(events));
}

static cl_int run_clCommandCopyBufferToImageKHR(const struct buffered_command *buffered,
						cl_command_queue queue, struct event_args events)
{
	return hook_clEnqueueCopyBufferToImage(queue, MEMORY(0), MEMORY(1), buffered->words[2],
					       ARRAY(3), ARRAY(4), EVENT_ARGS(events));
}

static cl_int run_clCommandCopyImageKHR(const struct buffered_command *buffered,
					cl_command_queue queue, struct event_args events)
{
	return hook_clEnqueueCopyImage(queue, MEMORY(0), MEMORY(1), ARRAY(2), ARRAY(3), ARRAY(4),
				       EVENT_ARGS(events));
}

static cl_int run_clCommandCopyImageToBufferKHR(const struct buffered_command *buffered,
						cl_command_queue queue, struct event_args events)
{
	return hook_clEnqueueCopyImageToBuffer(queue, MEMORY(0), MEMORY(1), ARRAY(2), ARRAY(3),
					       buffered->words[4], EVENT_ARGS(events));
}

static cl_int run_clCommandFillBufferKHR(const struct buffered_command *buffered,
					 cl_command_queue queue, struct event_args events)
{
	return hook_clEnqueueFillBuffer(queue, MEMORY(0), WORD(void *, 1), buffered->words[2],
					buffered->words[3], buffered->words[4], EVENT_ARGS(events));
}

static cl_int run_clCommandFillImageKHR(const struct buffered_command *buffered,
					cl_command_queue queue, struct event_args events)
{
	return hook_clEnqueueFillImage(queue, MEMORY(0), WORD(void *, 1), ARRAY(2), ARRAY(3),
				       EVENT_ARGS(events));
}

static cl_int run_clCommandSVMMemcpyKHR(const struct buffered_command *buffered,
					cl_command_queue queue, struct event_args events)
{
	return hook_clEnqueueSVMMemcpy(queue, CL_FALSE, WORD(void *, 0), WORD(void *, 1),
				       buffered->words[2], EVENT_ARGS(events));
}

static cl_int run_clCommandSVMMemFillKHR(const struct buffered_command *buffered,
					 cl_command_queue queue, struct event_args events)
{
	return hook_clEnqueueSVMMemFill(queue, WORD(void *, 0), WORD(void *, 1), buffered->words[2],
					buffered->words[3], EVENT_ARGS(events));
}

/*
 * The parameters of each transfer, after the buffer, the queue and any properties: a Memory object,
 * a plain Word, an Array of three sizes, a Pattern whose size is the next word, or a Colour.
 */
#define SHAPE_clCommandCopyBufferKHR "MMWWW"
#define SHAPE_clCommandCopyBufferRectKHR "MMAAAWWWW"
#define SHAPE_clCommandCopyBufferToImageKHR "MMWAA"
#define SHAPE_clCommandCopyImageKHR "MMAAA"
#define SHAPE_clCommandCopyImageToBufferKHR "MMAAW"
#define SHAPE_clCommandFillBufferKHR "MPWWW"
#define SHAPE_clCommandFillImageKHR "MCAA"
#define SHAPE_clCommandSVMMemcpyKHR "WWW"
#define SHAPE_clCommandSVMMemFillKHR "WPWW"

static size_t colour_size(cl_mem handle)
{
	HELD struct memory_object *image = object_find(OBJECT_MEMORY, handle);

	return image && image->record.image.channel_order == CL_DEPTH ? sizeof(cl_float)
								      : sizeof(cl_float4);
}

/* How many bytes a transfer's parameter points to; 0 if the parameter is kept as it is. */
static size_t pointee_size(const char *shape, const uintptr_t *words, size_t index)
{
	switch (shape[index]) {
	case 'A':
		return 3 * sizeof(size_t);
	case 'P':
		return words[index + 1];
	case 'C':
		return colour_size((cl_mem)words[0]);
	default:
		return 0;
	}
}

static void add_transfer(const uintptr_t *words, const char *shape,
			 struct buffered_command buffered)
{
	HELD struct command_buffer_object *buffer =
		object_find(OBJECT_COMMAND_BUFFER, (void *)words[0]);

	if (!buffer || buffer->unsupported)
		return;
	words += buffer->transfers_have_properties ? 3 : 2;
	for (size_t i = 0; shape[i]; i++) {
		size_t size = pointee_size(shape, words, i);

		buffered.words[i] =
			size ? command_buffer_copy(buffer, (void *)words[i], size) : words[i];
		if (shape[i] == 'M')
			command_buffer_retain_memory(buffer, (cl_mem)words[i]);
	}
	command_buffer_add(buffer, buffered);
}

#define TRANSFER_HOOK(name, result, ...) \
	result hook_##name(real_##name *real, PARAMETERS(__VA_ARGS__)) \
	{ \
		result status = real(ARGUMENTS(__VA_ARGS__)); \
		if (status == CL_SUCCESS) \
			add_transfer((const uintptr_t[]){ARGUMENTS(__VA_ARGS__)}, SHAPE_##name, \
				     (struct buffered_command){.run = run_##name}); \
		return status; \
	}

COMMAND_BUFFER_TRANSFERS(TRANSFER_HOOK)

static void skip_launches(const struct command_buffer_object *buffer, cl_command_queue queue)
{
	for (size_t i = 0; i < buffer->command_count; i++) {
		const struct buffered_command *buffered = &buffer->commands[i];

		if (buffered->run == run_launch)
			launch_skip(queue, buffered->kernel, range_of(buffered),
				    buffer->unsupported);
	}
}

cl_int hook_clEnqueueCommandBufferKHR(real_clEnqueueCommandBufferKHR *real, cl_uint queue_count,
				      cl_command_queue *queues, void *handle, cl_uint count,
				      const cl_event *waits, cl_event *event)
{
	HELD struct command_buffer_object *buffer = object_find(OBJECT_COMMAND_BUFFER, handle);
	cl_command_queue default_queue = buffer ? buffer->queue : NULL;
	cl_command_queue queue = queue_count && queues ? queues[0] : default_queue;
	struct event_args events = {count, waits, event};

	if (buffer && buffer->finalized && !buffer->unsupported && buffer->command_count &&
	    queue_count == (queues ? 1 : 0) && journal_is_open())
		return command_buffer_run(buffer, queue, events);

	/*
	 * The driver runs the buffer. Its memory and its waits are unknown, so it becomes a gate.
	 */
	struct command_object *cmd = command_new(COMMAND_OTHER, queue, CL_FALSE);
	if (cmd) {
		cmd->is_gate = true;
		cmd->record.marks |= MARK_UNSEEN_ORDER;
	}
	command_begin(cmd, &events);

	cl_int status = command_end(cmd, real(queue_count, queues, handle, EVENT_ARGS(events)));
	if (status == CL_SUCCESS && buffer && buffer->unsupported)
		skip_launches(buffer, queue);
	if (status == CL_SUCCESS && (!buffer || buffer->object.changed_by))
		unknown_work_record(NULL, NULL);
	return status;
}
