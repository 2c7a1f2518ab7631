/* Hooks for events, and for the commands that only order other commands. */
#include "shim/objects/event.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/completion.h"
#include "shim/commands/host.h"
#include "shim/commands/pending.h"
#include "shim/commands/upload_watch.h"
#include "shim/commands/wait_limit.h"
#include "shim/hooks/hooks.h"

/* CL_COMMAND_COMMAND_BUFFER_KHR */
#define COMMAND_TYPE_COMMAND_BUFFER 0x12a8

cl_int hook_clRetainEvent(cl_event event)
{
	object_retain(OBJECT_EVENT, event);
	return driver()->clRetainEvent(event);
}

cl_int hook_clReleaseEvent(cl_event event)
{
	object_release(OBJECT_EVENT, event);
	return driver()->clReleaseEvent(event);
}

cl_event hook_clCreateUserEvent(cl_context context, cl_int *status)
{
	cl_event event = driver()->clCreateUserEvent(context, status);

	host_record_user_event(event);
	return event;
}

cl_int hook_clSetUserEventStatus(cl_event event, cl_int execution_status)
{
	struct command_object *supervised = host_record_set_user_event(event, execution_status);
	this_call.callbacks_expected = true;

	cl_int status = driver()->clSetUserEventStatus(event, execution_status);
	this_call.callbacks_expected = false;
	wait_limit_await_supervised(supervised);
	return status;
}

cl_int hook_clSetEventCallback(cl_event event, cl_int type, event_callback *function, void *data)
{
	return callbacks_register(event, type, function, data);
}

cl_int hook_clWaitForEvents(cl_uint count, const cl_event *events)
{
	upload_watch_end_for_event();
	callbacks_run_on_caller();
	this_call.callbacks_expected = true;
	call_set_cancellable(true);

	cl_int status = driver()->clWaitForEvents(count, events);
	call_set_cancellable(false);
	if (status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
		host_await_reads(count, events, status == CL_SUCCESS);
	this_call.callbacks_expected = false;
	if (status == CL_SUCCESS)
		host_record_wait(count, events);
	else
		completion_collect();
	host_after_wait();
	return status;
}

/*
 * The application may free or overwrite memory as soon as it sees a command complete. So a command
 * is reported as running until the shim's reads behind it have ended.
 */
static void report_completion(const struct event_object *event, cl_int *status)
{
	HELD struct command_object *cmd = pending_find(event->command);
	cl_event handle = event->object.handle;

	if (cmd && !completion_await_for(cmd, 0)) {
		*status = CL_RUNNING;
		return;
	}
	if (cmd)
		completion_finish(cmd);
	host_record_wait(1, &handle);
	callbacks_run_on_caller();
}

cl_int hook_clGetEventInfo(cl_event handle, cl_event_info query, size_t size, void *value,
			   size_t *size_out)
{
	cl_int status = driver()->clGetEventInfo(handle, query, size, value, size_out);
	HELD struct event_object *event =
		status == CL_SUCCESS && value ? object_find(OBJECT_EVENT, handle) : NULL;
	bool is_complete = status == CL_SUCCESS && value &&
			   query == CL_EVENT_COMMAND_EXECUTION_STATUS &&
			   *(cl_int *)value == CL_COMPLETE;

	if (is_complete && event)
		report_completion(event, value);
	else if (is_complete)
		host_record_wait(1, &handle);
	if (event && query == CL_EVENT_COMMAND_TYPE && event->first_command_event)
		*(cl_command_type *)value = COMMAND_TYPE_COMMAND_BUFFER;
	return status;
}

cl_int hook_clGetEventProfilingInfo(cl_event handle, cl_profiling_info query, size_t size,
				    void *value, size_t *size_out)
{
	HELD struct event_object *event = object_find(OBJECT_EVENT, handle);

	if (event && event->first_command_event && query < CL_PROFILING_COMMAND_END)
		handle = event->first_command_event;
	return driver()->clGetEventProfilingInfo(handle, query, size, value, size_out);
}

cl_int hook_clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count,
					const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_MARKER, queue, CL_FALSE);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueMarkerWithWaitList(queue, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count,
					 const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_BARRIER, queue, CL_FALSE);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, driver()->clEnqueueBarrierWithWaitList(queue, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
	struct command_object *cmd = command_new(COMMAND_MARKER, queue, CL_FALSE);

	command_begin(cmd, &(struct event_args){.event = event});
	return command_end(cmd, driver()->clEnqueueMarker(queue, event));
}

cl_int hook_clEnqueueBarrier(cl_command_queue queue)
{
	struct command_object *cmd = command_new(COMMAND_BARRIER, queue, CL_FALSE);

	command_begin(cmd, &(struct event_args){0});
	return command_end(cmd, driver()->clEnqueueBarrier(queue));
}

cl_int hook_clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *waits)
{
	struct command_object *cmd = command_new(COMMAND_BARRIER, queue, CL_FALSE);
	struct event_args events = {count, waits, NULL};

	command_begin(cmd, &events);
	return command_end(cmd,
			   driver()->clEnqueueWaitForEvents(queue, events.count, events.waits));
}

/* Semaphores and signals order commands across queues, and with work outside OpenCL. */
static struct command_object *signalling_new(cl_command_queue queue, bool waits)
{
	struct command_object *cmd = command_new(COMMAND_OTHER, queue, CL_FALSE);

	if (cmd) {
		cmd->is_gate = waits;
		cmd->record.marks |= MARK_UNSEEN_ORDER;
	}
	return cmd;
}

cl_int hook_clEnqueueWaitSemaphoresKHR(real_clEnqueueWaitSemaphoresKHR *real,
				       cl_command_queue queue, cl_uint semaphore_count,
				       const void *semaphores, const cl_ulong *payloads,
				       cl_uint count, const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = signalling_new(queue, true);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd,
			   real(queue, semaphore_count, semaphores, payloads, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueSignalSemaphoresKHR(real_clEnqueueSignalSemaphoresKHR *real,
					 cl_command_queue queue, cl_uint semaphore_count,
					 const void *semaphores, const cl_ulong *payloads,
					 cl_uint count, const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = signalling_new(queue, false);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd,
			   real(queue, semaphore_count, semaphores, payloads, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueWaitSignalAMD(real_clEnqueueWaitSignalAMD *real, cl_command_queue queue,
				   cl_mem memory, cl_uint value, cl_uint count,
				   const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = signalling_new(queue, true);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, real(queue, memory, value, EVENT_ARGS(events)));
}

cl_int hook_clEnqueueWriteSignalAMD(real_clEnqueueWriteSignalAMD *real, cl_command_queue queue,
				    cl_mem memory, cl_uint value, cl_ulong offset, cl_uint count,
				    const cl_event *waits, cl_event *event)
{
	struct command_object *cmd = signalling_new(queue, false);
	struct event_args events = {count, waits, event};

	command_begin(cmd, &events);
	return command_end(cmd, real(queue, memory, value, offset, EVENT_ARGS(events)));
}
