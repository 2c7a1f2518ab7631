/* Events, and the commands that only order others. */
#include "shim/objects/event.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/flights.h"
#include "shim/commands/host.h"
#include "shim/commands/landing.h"
#include "shim/commands/patience.h"
#include "shim/commands/sources.h"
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

	host_made_user_event(event);
	return event;
}

cl_int hook_clSetUserEventStatus(cl_event event, cl_int execution_status)
{
	struct operation *watched = host_sets_user_event(event, execution_status);
	this_call.callbacks_welcome = true;

	cl_int status = driver()->clSetUserEventStatus(event, execution_status);
	this_call.callbacks_welcome = false;
	patience_await(watched);
	return status;
}

cl_int hook_clSetEventCallback(cl_event event, cl_int type, event_callback *function, void *data)
{
	return callbacks_register(event, type, function, data);
}

cl_int hook_clWaitForEvents(cl_uint count, const cl_event *events)
{
	sources_end_for_event();
	callbacks_run_here();
	this_call.callbacks_welcome = true;
	call_set_cancellable(true);

	cl_int status = driver()->clWaitForEvents(count, events);
	call_set_cancellable(false);
	if (status == CL_SUCCESS || status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
		host_await_reads(count, events, status == CL_SUCCESS);
	this_call.callbacks_welcome = false;
	if (status == CL_SUCCESS)
		host_saw(count, events);
	else
		landing_collect();
	host_resumes();
	return status;
}

/* The application may free or overwrite the memory as soon as it sees the command complete. */
static void report_completion(const struct event_object *event, cl_int *status)
{
	HELD struct operation *op = flights_find(event->command);
	cl_event handle = event->object.handle;

	if (op && !landing_await(op, 0)) {
		*status = CL_RUNNING;
		return;
	}
	if (op)
		landing_finish(op);
	host_saw(1, &handle);
	callbacks_run_here();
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
		host_saw(1, &handle);
	if (event && query == CL_EVENT_COMMAND_TYPE && event->first_piece)
		*(cl_command_type *)value = COMMAND_TYPE_COMMAND_BUFFER;
	return status;
}

cl_int hook_clGetEventProfilingInfo(cl_event handle, cl_profiling_info query, size_t size,
				    void *value, size_t *size_out)
{
	HELD struct event_object *event = object_find(OBJECT_EVENT, handle);

	if (event && event->first_piece && query < CL_PROFILING_COMMAND_END)
		handle = event->first_piece;
	return driver()->clGetEventProfilingInfo(handle, query, size, value, size_out);
}

cl_int hook_clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count,
					const cl_event *waits, cl_event *event)
{
	struct operation *op = operation_new(COMMAND_MARKER, queue, CL_FALSE);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueMarkerWithWaitList(queue, ORDER(order)));
}

cl_int hook_clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count,
					 const cl_event *waits, cl_event *event)
{
	struct operation *op = operation_new(COMMAND_BARRIER, queue, CL_FALSE);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueBarrierWithWaitList(queue, ORDER(order)));
}

cl_int hook_clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
	struct operation *op = operation_new(COMMAND_MARKER, queue, CL_FALSE);

	operation_begin(op, &(struct order){.event = event});
	return operation_end(op, driver()->clEnqueueMarker(queue, event));
}

cl_int hook_clEnqueueBarrier(cl_command_queue queue)
{
	struct operation *op = operation_new(COMMAND_BARRIER, queue, CL_FALSE);

	operation_begin(op, &(struct order){0});
	return operation_end(op, driver()->clEnqueueBarrier(queue));
}

cl_int hook_clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *waits)
{
	struct operation *op = operation_new(COMMAND_BARRIER, queue, CL_FALSE);
	struct order order = {count, waits, NULL};

	operation_begin(op, &order);
	return operation_end(op, driver()->clEnqueueWaitForEvents(queue, order.count, order.waits));
}

/* Semaphores and signals order commands across queues, and with work outside OpenCL. */
static struct operation *signalling_new(cl_command_queue queue, bool waits)
{
	struct operation *op = operation_new(COMMAND_OTHER, queue, CL_FALSE);

	if (op) {
		op->opaque = waits;
		op->record.marks |= MARK_UNSEEN_ORDER;
	}
	return op;
}

cl_int hook_clEnqueueWaitSemaphoresKHR(real_clEnqueueWaitSemaphoresKHR *real,
				       cl_command_queue queue, cl_uint semaphore_count,
				       const void *semaphores, const cl_ulong *payloads,
				       cl_uint count, const cl_event *waits, cl_event *event)
{
	struct operation *op = signalling_new(queue, true);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, real(queue, semaphore_count, semaphores, payloads, ORDER(order)));
}

cl_int hook_clEnqueueSignalSemaphoresKHR(real_clEnqueueSignalSemaphoresKHR *real,
					 cl_command_queue queue, cl_uint semaphore_count,
					 const void *semaphores, const cl_ulong *payloads,
					 cl_uint count, const cl_event *waits, cl_event *event)
{
	struct operation *op = signalling_new(queue, false);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, real(queue, semaphore_count, semaphores, payloads, ORDER(order)));
}

cl_int hook_clEnqueueWaitSignalAMD(real_clEnqueueWaitSignalAMD *real, cl_command_queue queue,
				   cl_mem memory, cl_uint value, cl_uint count,
				   const cl_event *waits, cl_event *event)
{
	struct operation *op = signalling_new(queue, true);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, real(queue, memory, value, ORDER(order)));
}

cl_int hook_clEnqueueWriteSignalAMD(real_clEnqueueWriteSignalAMD *real, cl_command_queue queue,
				    cl_mem memory, cl_uint value, cl_ulong offset, cl_uint count,
				    const cl_event *waits, cl_event *event)
{
	struct operation *op = signalling_new(queue, false);
	struct order order = {count, waits, event};

	operation_begin(op, &order);
	return operation_end(op, real(queue, memory, value, offset, ORDER(order)));
}
