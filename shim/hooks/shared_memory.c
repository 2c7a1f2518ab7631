/* Hooks for shared virtual memory (SVM), and for Intel's unified shared memory (USM). */
#include "shim/capture/session.h"
#include "shim/commands/completion.h"
#include "shim/commands/host.h"
#include "shim/commands/host_pointers.h"
#include "shim/commands/pending.h"
#include "shim/commands/transfer.h"
#include "shim/commands/unknown_calls.h"
#include "shim/commands/upload_watch.h"
#include "shim/hooks/hooks.h"
#include "shim/objects/allocations.h"

/* From cl_khr_unified_svm. */
#define SVM_INFO_CAPABILITIES 0x2089
#define SVM_HOST_READS_OR_WRITES (1u << 6 | 1u << 7)
#define SVM_CONCURRENT_ATOMICS (1u << 13)

typedef cl_int svm_pointer_info(cl_context, cl_device_id, const void *, cl_uint, size_t, void *,
				size_t *);

static void track_allocation(enum memory_kind kind, cl_context context, uint64_t flags,
			     const void *pointer, size_t size)
{
	allocation_track(kind, context, flags, pointer, size);

	HELD struct memory_object *allocation = allocation_containing(pointer, size);
	host_pointers_remember_stale(allocation);
}

void *hook_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
	void *pointer = driver()->clSVMAlloc(context, flags, size, alignment);

	track_allocation(MEMORY_SVM, context, flags, pointer, size);
	return pointer;
}

void hook_clSVMFree(cl_context context, void *pointer)
{
	if (!allocation_defer_free(driver()->clSVMFree, pointer))
		driver()->clSVMFree(context, pointer);
}

/* The extension function of the context's platform, or NULL. */
static void *find_function(cl_context context, const char *name)
{
	SCOPED_ARENA(arena);
	cl_platform_id platform;
	size_t size = 0;

	driver()->clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size);

	cl_device_id *devices = size ? arena_alloc(&arena, size, 1) : NULL;
	if (!devices ||
	    driver()->clGetContextInfo(context, CL_CONTEXT_DEVICES, size, devices, NULL) !=
		    CL_SUCCESS ||
	    driver()->clGetDeviceInfo(devices[0], CL_DEVICE_PLATFORM, sizeof platform, &platform,
				      NULL) != CL_SUCCESS)
		return NULL;
	return driver()->clGetExtensionFunctionAddressForPlatform(platform, name);
}

void *hook_clSVMAllocARM(real_clSVMAllocARM *real, cl_context handle, cl_svm_mem_flags flags,
			 size_t size, cl_uint alignment)
{
	void *pointer = real(handle, flags, size, alignment);
	HELD struct context_object *context = pointer ? context_get(handle) : NULL;

	if (context && !context->arm_svm_copy)
		context->arm_svm_copy = find_function(handle, "clEnqueueSVMMemcpyARM");
	track_allocation(MEMORY_SVM, handle, flags, pointer, size);
	return pointer;
}

void *hook_clSVMAllocWithPropertiesKHR(real_clSVMAllocWithPropertiesKHR *real, cl_context context,
				       const cl_ulong *properties, cl_uint type, size_t size,
				       cl_int *status)
{
	void *pointer = real(context, properties, type, size, status);
	svm_pointer_info *get_info =
		pointer ? find_function(context, "clGetSVMPointerInfoKHR") : NULL;
	/*
	 * Unless the driver says otherwise, assume that the host may reach the memory at any time.
	 */
	cl_bitfield capabilities = SVM_HOST_READS_OR_WRITES;

	if (get_info)
		get_info(context, NULL, pointer, SVM_INFO_CAPABILITIES, sizeof capabilities,
			 &capabilities, NULL);

	cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
	if (capabilities & SVM_HOST_READS_OR_WRITES)
		flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
	if (capabilities & SVM_CONCURRENT_ATOMICS)
		flags |= CL_MEM_SVM_ATOMICS;
	track_allocation(MEMORY_SVM, context, flags, pointer, size);
	return pointer;
}

static void *track_usm(void *pointer, cl_context handle, enum usm_type type, size_t size)
{
	HELD struct context_object *context = pointer ? context_get(handle) : NULL;

	if (context && !context->usm_copy)
		context->usm_copy = find_function(handle, "clEnqueueMemcpyINTEL");
	track_allocation(MEMORY_USM, handle, type, pointer, size);
	return pointer;
}

void *hook_clHostMemAllocINTEL(real_clHostMemAllocINTEL *real, cl_context context,
			       const cl_ulong *properties, size_t size, cl_uint alignment,
			       cl_int *status)
{
	return track_usm(real(context, properties, size, alignment, status), context, USM_HOST,
			 size);
}

void *hook_clDeviceMemAllocINTEL(real_clDeviceMemAllocINTEL *real, cl_context context,
				 cl_device_id device, const cl_ulong *properties, size_t size,
				 cl_uint alignment, cl_int *status)
{
	return track_usm(real(context, device, properties, size, alignment, status), context,
			 USM_DEVICE, size);
}

void *hook_clSharedMemAllocINTEL(real_clSharedMemAllocINTEL *real, cl_context context,
				 cl_device_id device, const cl_ulong *properties, size_t size,
				 cl_uint alignment, cl_int *status)
{
	return track_usm(real(context, device, properties, size, alignment, status), context,
			 USM_SHARED, size);
}

cl_int hook_clMemFreeINTEL(real_clMemFreeINTEL *real, cl_context context, void *pointer)
{
	return allocation_defer_free((memory_free *)(void *)real, pointer) ? CL_SUCCESS
									   : real(context, pointer);
}

/* A blocking free waits for the allocation's commands, but not for the shim's reads behind them. */
static void await_users(void *pointer)
{
	HELD struct memory_object *allocation = allocation_containing(pointer, 1);
	struct command_object *cmd;

	upload_watch_end_all();
	while (allocation && !this_call.in_callback && (cmd = pending_find_user(allocation))) {
		completion_wait_and_finish(cmd);
		object_drop(cmd);
	}
}

cl_int hook_clMemBlockingFreeINTEL(real_clMemBlockingFreeINTEL *real, cl_context context,
				   void *pointer)
{
	await_users(pointer);

	cl_int status = hook_clMemFreeINTEL(real, context, pointer);
	if (pointer && status == CL_SUCCESS)
		host_record_unseen_wait();
	return status;
}

/* No flag or property is defined yet, and a future one might make the call wait. */
cl_int hook_clSVMFreeWithPropertiesKHR(real_clSVMFreeWithPropertiesKHR *real, cl_context context,
				       const cl_ulong *properties, cl_bitfield flags, void *pointer)
{
	bool may_wait = flags || (properties && *properties);

	if (may_wait)
		upload_watch_end_all();

	cl_int status = allocation_defer_free(driver()->clSVMFree, pointer)
				? CL_SUCCESS
				: real(context, properties, flags, pointer);
	if (may_wait)
		host_record_unseen_wait();
	return status;
}

static struct region range_at(const struct memory_object *allocation, const void *pointer,
			      size_t size)
{
	return region_range(allocation ? (uintptr_t)pointer - allocation->record.address : 0, size);
}

static enum command_kind copy_kind(bool is_from_allocation, bool is_to_allocation)
{
	if (is_from_allocation)
		return is_to_allocation ? COMMAND_COPY : COMMAND_READ;
	return is_to_allocation ? COMMAND_WRITE : COMMAND_OTHER;
}

/*
 * Either pointer may be plain host memory, whose bytes are then taken from there. Once an unknown
 * function may have returned device pointers, the tracked allocation is read instead.
 */
static struct command_object *describe_copy(cl_command_queue queue, cl_bool blocking, void *to,
					    const void *from, size_t size)
{
	HELD struct memory_object *source = allocation_containing(from, size);
	HELD struct memory_object *destination = allocation_containing(to, size);
	enum command_kind kind = copy_kind(source != NULL, destination != NULL);
	struct command_object *cmd = command_new(kind, queue, blocking);
	enum keep_policy keep = kind == COMMAND_COPY ? KEEP_NOTHING : KEEP_RESULT;

	command_add_access(cmd, source, range_at(source, from, size), ACCESS_READ, keep);
	command_add_access(cmd, destination, range_at(destination, to, size), ACCESS_WRITE, keep);
	if (cmd && cmd->record.access_count == 1 && !unknown_pointers_exist()) {
		if (kind == COMMAND_READ)
			cmd->accesses[0].host = to;
		else if (kind == COMMAND_WRITE)
			cmd->accesses[0].host = from;
	}
	return cmd;
}

static struct command_object *describe_fill(cl_command_queue queue, void *to, const void *pattern,
					    size_t pattern_size, size_t size)
{
	HELD struct memory_object *allocation = allocation_containing(to, size);
	struct command_object *cmd = command_new(COMMAND_FILL, queue, CL_FALSE);

	if (command_add_access(cmd, allocation, range_at(allocation, to, size), ACCESS_WRITE,
			       KEEP_NOTHING))
		command_set_pattern(cmd, pattern, pattern_size);
	return cmd;
}

cl_int hook_clEnqueueMemcpyINTEL(real_clEnqueueMemcpyINTEL *real, cl_command_queue queue,
				 cl_bool blocking, void *to, const void *from, size_t size,
				 cl_uint count, const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = describe_copy(queue, blocking, to, from, size);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, real(queue, blocking, to, from, size, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
			       size_t size, cl_uint count, const cl_event *waits, cl_event *event)
{
	return hook_clEnqueueMemcpyINTEL(driver()->clEnqueueSVMMemcpy, queue, blocking, to, from,
					 size, count, waits, event);
}

cl_int hook_clEnqueueMemFillINTEL(real_clEnqueueMemFillINTEL *real, cl_command_queue queue,
				  void *to, const void *pattern, size_t pattern_size, size_t size,
				  cl_uint count, const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = describe_fill(queue, to, pattern, pattern_size, size);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, real(queue, to, pattern, pattern_size, size, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern,
				size_t pattern_size, size_t size, cl_uint count,
				const cl_event *waits, cl_event *event)
{
	return hook_clEnqueueMemFillINTEL(driver()->clEnqueueSVMMemFill, queue, to, pattern,
					  pattern_size, size, count, waits, event);
}

cl_int hook_clEnqueueMemsetINTEL(real_clEnqueueMemsetINTEL *real, cl_command_queue queue, void *to,
				 cl_int value, size_t size, cl_uint count, const cl_event *waits,
				 cl_event *event)
{
	struct command_object *cmd =
		describe_fill(queue, to, &(unsigned char){(unsigned char)value}, 1, size);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, real(queue, to, value, size, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
			    void *pointer, size_t size, cl_uint count, const cl_event *waits,
			    cl_event *event)
{
	HELD struct memory_object *allocation = allocation_containing(pointer, size);
	struct command_object *cmd = transfer_map(queue, blocking, flags, allocation,
						  range_at(allocation, pointer, size));
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return transfer_map_end(cmd,
				driver()->clEnqueueSVMMap(queue, blocking, flags, pointer, size,
							  EVENT_ARGS(events)),
				flags, pointer);
}

cl_int hook_clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, cl_uint count,
			      const cl_event *waits, cl_event *event)
{
	HELD struct memory_object *allocation = allocation_containing(pointer, 1);
	struct command_object *cmd = transfer_unmap(queue, allocation, pointer);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return transfer_unmap_end(cmd,
				  driver()->clEnqueueSVMUnmap(queue, pointer, EVENT_ARGS(events)),
				  allocation, pointer);
}

struct free_callback {
	svm_free_callback *function;
	void *data;
};

static void on_free(cl_command_queue queue, cl_uint count, void **pointers, void *data)
{
	struct free_callback callback = *(struct free_callback *)data;
	struct call outer = call_suspend();

	free(data);
	callback.function(queue, count, pointers, callback.data);
	call_resume(outer);
}

cl_int hook_clEnqueueSVMFree(cl_command_queue queue, cl_uint pointer_count, void **pointers,
			     svm_free_callback *function, void *data, cl_uint count,
			     const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_OTHER, queue, CL_FALSE);
	struct free_callback *callback = function ? oom_checked(malloc(sizeof *callback)) : NULL;
	struct event_args events = {count, waits, event};

	/* The application's function is free to keep the memory, and to wait for anything. */
	if (callback)
		*callback = (struct free_callback){function, data};
	if (cmd && function)
		cmd->is_gate = true;
	for (cl_uint i = 0; pointers && i < pointer_count; i++) {
		HELD struct memory_object *allocation = allocation_containing(pointers[i], 1);

		if (allocation)
			command_add_access(cmd, allocation, memory_whole(allocation), ACCESS_WRITE,
					   KEEP_NOTHING);
		if (!function)
			allocation_unregister(pointers[i]);
	}
	command_begin(cmd, &events);

	cl_int status = driver()->clEnqueueSVMFree(queue, pointer_count, pointers,
						   callback ? on_free : function,
						   callback ? callback : data, EVENT_ARGS(events));
	if (status != CL_SUCCESS)
		free(callback);
	return command_end(cmd, status);
}

cl_int hook_clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint pointer_count,
				   const void **pointers, const size_t *sizes,
				   cl_mem_migration_flags flags, cl_uint count,
				   const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_OTHER, queue, CL_FALSE);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueSVMMigrateMem(queue, pointer_count, pointers,
								 sizes, flags, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueMigrateMemINTEL(real_clEnqueueMigrateMemINTEL *real, cl_command_queue queue,
				     const void *pointer, size_t size, cl_mem_migration_flags flags,
				     cl_uint count, const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_OTHER, queue, CL_FALSE);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, real(queue, pointer, size, flags, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueMemAdviseINTEL(real_clEnqueueMemAdviseINTEL *real, cl_command_queue queue,
				    const void *pointer, size_t size, cl_uint advice, cl_uint count,
				    const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_OTHER, queue, CL_FALSE);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, real(queue, pointer, size, advice, EVENT_ARGS(events)));
}
