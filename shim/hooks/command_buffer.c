/* cl_khr_command_buffer. The driver gets every command too, and so does all the checking. */
#include "shim/objects/command_buffer.h"
#include "shim/capture/journal.h"
#include "shim/commands/unknown.h"
#include "shim/hooks/hooks.h"
#include "shim/objects/kernel.h"
#include "shim/ways/parameters.h"

#define WORD(type, index) ((type)step->words[index])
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

static struct range range_of(const struct step *step)
{
	return (struct range){WORD(cl_uint, 0), ARRAY(1), ARRAY(2), ARRAY(3)};
}

static cl_int run_launch(const struct step *step, cl_command_queue queue, struct order order)
{
	struct range range = range_of(step);

	return hook_clEnqueueNDRangeKernel(queue, step->kernel, range.dimensions, range.offset,
					   range.global, range.local, ORDER(order));
}

static void keep_arguments(struct command_buffer_object *buffer, cl_kernel handle)
{
	HELD struct kernel_object *kernel = object_find(OBJECT_KERNEL, handle);

	for (size_t i = 0; kernel && i < kernel->record.parameter_count; i++) {
		const struct memory_object *memory = kernel->arguments[i].memory;

		if (memory && object_is_alive(memory))
			command_buffer_keeps(buffer, memory->object.handle);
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

	struct step step = {
		run_launch,
		{dimensions, command_buffer_copy(buffer, offset, size),
		 command_buffer_copy(buffer, global, size),
		 command_buffer_copy(buffer, local, size)},
		hook_clCloneKernel(kernel, &(cl_int){0}),
	};
	if (mutable_handle)
		buffer->unsupported = "its command buffer can be changed after it is finalized";
	if (!step.kernel)
		buffer->unsupported = "a kernel of its command buffer could not be cloned";
	keep_arguments(buffer, step.kernel);
	command_buffer_add(buffer, step);
	return status;
}

static cl_int run_clCommandCopyBufferKHR(const struct step *step, cl_command_queue queue,
					 struct order order)
{
	return hook_clEnqueueCopyBuffer(queue, MEMORY(0), MEMORY(1), step->words[2], step->words[3],
					step->words[4], ORDER(order));
}

static cl_int run_clCommandCopyBufferRectKHR(const struct step *step, cl_command_queue queue,
					     struct order order)
{
	return hook_clEnqueueCopyBufferRect(queue, MEMORY(0), MEMORY(1), ARRAY(2), ARRAY(3),
					    ARRAY(4), step->words[5], step->words[6],
					    step->words[7], step->words[8], ORDER(order));
}

static cl_int run_clCommandCopyBufferToImageKHR(const struct step *step, cl_command_queue queue,
						struct order order)
{
	return hook_clEnqueueCopyBufferToImage(queue, MEMORY(0), MEMORY(1), step->words[2],
					       ARRAY(3), ARRAY(4), ORDER(order));
}

static cl_int run_clCommandCopyImageKHR(const struct step *step, cl_command_queue queue,
					struct order order)
{
	return hook_clEnqueueCopyImage(queue, MEMORY(0), MEMORY(1), ARRAY(2), ARRAY(3), ARRAY(4),
				       ORDER(order));
}

static cl_int run_clCommandCopyImageToBufferKHR(const struct step *step, cl_command_queue queue,
						struct order order)
{
	return hook_clEnqueueCopyImageToBuffer(queue, MEMORY(0), MEMORY(1), ARRAY(2), ARRAY(3),
					       step->words[4], ORDER(order));
}

static cl_int run_clCommandFillBufferKHR(const struct step *step, cl_command_queue queue,
					 struct order order)
{
	return hook_clEnqueueFillBuffer(queue, MEMORY(0), WORD(void *, 1), step->words[2],
					step->words[3], step->words[4], ORDER(order));
}

static cl_int run_clCommandFillImageKHR(const struct step *step, cl_command_queue queue,
					struct order order)
{
	return hook_clEnqueueFillImage(queue, MEMORY(0), WORD(void *, 1), ARRAY(2), ARRAY(3),
				       ORDER(order));
}

static cl_int run_clCommandSVMMemcpyKHR(const struct step *step, cl_command_queue queue,
					struct order order)
{
	return hook_clEnqueueSVMMemcpy(queue, CL_FALSE, WORD(void *, 0), WORD(void *, 1),
				       step->words[2], ORDER(order));
}

static cl_int run_clCommandSVMMemFillKHR(const struct step *step, cl_command_queue queue,
					 struct order order)
{
	return hook_clEnqueueSVMMemFill(queue, WORD(void *, 0), WORD(void *, 1), step->words[2],
					step->words[3], ORDER(order));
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

static void add_transfer(const uintptr_t *words, const char *shape, struct step step)
{
	HELD struct command_buffer_object *buffer =
		object_find(OBJECT_COMMAND_BUFFER, (void *)words[0]);

	if (!buffer || buffer->unsupported)
		return;
	words += 2 + buffer->transfers_have_properties;
	for (size_t i = 0; shape[i]; i++) {
		size_t size = shape[i] == 'A'	? 3 * sizeof(size_t)
			      : shape[i] == 'P' ? words[i + 1]
			      : shape[i] == 'C' ? colour_size((cl_mem)words[0])
						: 0;

		step.words[i] =
			size ? command_buffer_copy(buffer, (void *)words[i], size) : words[i];
		if (shape[i] == 'M')
			command_buffer_keeps(buffer, (cl_mem)words[i]);
	}
	command_buffer_add(buffer, step);
}

#define TRANSFER_HOOK(name, result, ...) \
	result hook_##name(real_##name *real, PARAMETERS(__VA_ARGS__)) \
	{ \
		result status = real(ARGUMENTS(__VA_ARGS__)); \
		if (status == CL_SUCCESS) \
			add_transfer((const uintptr_t[]){ARGUMENTS(__VA_ARGS__)}, SHAPE_##name, \
				     (struct step){.run = run_##name}); \
		return status; \
	}

COMMAND_BUFFER_TRANSFERS(TRANSFER_HOOK)

static void skip_launches(const struct command_buffer_object *buffer, cl_command_queue queue)
{
	for (size_t i = 0; i < buffer->step_count; i++) {
		const struct step *step = &buffer->steps[i];

		if (step->run == run_launch)
			launch_skip(queue, step->kernel, range_of(step), buffer->unsupported);
	}
}

cl_int hook_clEnqueueCommandBufferKHR(real_clEnqueueCommandBufferKHR *real, cl_uint queue_count,
				      cl_command_queue *queues, void *handle, cl_uint count,
				      const cl_event *waits, cl_event *event)
{
	HELD struct command_buffer_object *buffer = object_find(OBJECT_COMMAND_BUFFER, handle);
	cl_command_queue queue = queue_count && queues ? queues[0] : buffer ? buffer->queue : NULL;
	struct order order = {count, waits, event};

	if (buffer && buffer->finalized && !buffer->unsupported && buffer->step_count &&
	    queue_count == (queues ? 1 : 0) && journal_is_open())
		return command_buffer_run(buffer, queue, order);

	/* What it touches is not known, so nothing may count on running alone meanwhile. */
	struct operation *op = operation_new(COMMAND_OTHER, queue, CL_FALSE);
	if (op) {
		op->opaque = true;
		op->record.marks |= MARK_UNSEEN_ORDER;
	}
	operation_begin(op, &order);

	cl_int status = operation_end(op, real(queue_count, queues, handle, ORDER(order)));
	if (status == CL_SUCCESS && buffer && buffer->unsupported)
		skip_launches(buffer, queue);
	if (status == CL_SUCCESS && (!buffer || buffer->object.changed_by))
		unknown_work_count(NULL, NULL);
	return status;
}
