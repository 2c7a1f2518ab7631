/* Hooks for devices, contexts and queues. */
#include "shim/objects/queue.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/completion.h"
#include "shim/commands/host.h"
#include "shim/commands/unrecorded.h"
#include "shim/commands/upload_watch.h"
#include "shim/hooks/hooks.h"
#include "shim/intercept/forwarding.h"

#define CORE_QUEUE_PROPERTIES \
	((cl_command_queue_properties)(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | \
				       CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE | \
				       CL_QUEUE_ON_DEVICE_DEFAULT))

/* Properties of extensions that affect only where and how soon a queue's commands run. */
#define QUEUE_PRIORITY_KHR 0x1096
#define QUEUE_THROTTLE_KHR 0x1097
#define QUEUE_FAMILY_INTEL 0x418c
#define QUEUE_INDEX_INTEL 0x418d

/*
 * Devices and contexts are tracked on first use. So creating one only has to unregister a dead
 * object that had the same handle.
 */
cl_int hook_clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties,
			       cl_uint room, cl_device_id *devices, cl_uint *count_out)
{
	cl_uint count = 0;
	cl_uint *counted = count_out || !devices ? count_out : &count;
	cl_int status = driver()->clCreateSubDevices(device, properties, room, devices, counted);

	for (cl_uint i = 0; status == CL_SUCCESS && devices && i < MIN(room, *counted); i++)
		object_unregister(devices[i]);
	return status;
}

cl_context hook_clCreateContext(const cl_context_properties *properties, cl_uint count,
				const cl_device_id *devices, context_callback *callback, void *data,
				cl_int *status)
{
	cl_context context =
		driver()->clCreateContext(properties, count, devices, callback, data, status);

	object_unregister(context);
	for (cl_uint i = 0; context && i < count; i++)
		object_drop(device_get(devices[i]));
	return context;
}

cl_context hook_clCreateContextFromType(const cl_context_properties *properties,
					cl_device_type type, context_callback *callback, void *data,
					cl_int *status)
{
	cl_context context =
		driver()->clCreateContextFromType(properties, type, callback, data, status);

	object_unregister(context);
	return context;
}

static cl_command_queue track_queue(cl_command_queue queue, cl_context context, cl_device_id device,
				    cl_command_queue_properties requested,
				    const struct forwarding *forwarding)
{
	queue_track(queue, context, device, requested, forwarding->at_driver.properties);
	if (queue && requested & ~CORE_QUEUE_PROPERTIES)
		host_record_unseen_order();
	return queue;
}

cl_command_queue hook_clCreateCommandQueue(cl_context context, cl_device_id device,
					   cl_command_queue_properties properties, cl_int *status)
{
	struct forwarding forwarding;

	forwarding_begin(&forwarding,
			 (struct forwarded_value){FORWARDED_PROPERTIES, .properties = properties},
			 NULL);

	cl_command_queue queue =
		driver()->clCreateCommandQueue(context, device, properties, status);
	forwarding_end();
	return track_queue(queue, context, device, properties, &forwarding);
}

static bool has_unknown_property(const cl_queue_properties *properties)
{
	for (const cl_queue_properties *at = properties; at && *at; at += 2)
		if (*at != CL_QUEUE_PROPERTIES && *at != CL_QUEUE_SIZE &&
		    *at != QUEUE_PRIORITY_KHR && *at != QUEUE_THROTTLE_KHR &&
		    *at != QUEUE_FAMILY_INTEL && *at != QUEUE_INDEX_INTEL)
			return true;
	return false;
}

cl_command_queue
hook_clCreateCommandQueueWithPropertiesKHR(real_clCreateCommandQueueWithPropertiesKHR *real,
					   cl_context context, cl_device_id device,
					   const cl_queue_properties *properties, cl_int *status)
{
	cl_command_queue_properties requested = queue_properties_in(properties);
	struct forwarding forwarding;

	forwarding_begin(&forwarding,
			 (struct forwarded_value){FORWARDED_PROPERTIES, .properties = requested},
			 NULL);

	cl_command_queue queue = real(context, device, properties, status);
	forwarding_end();
	if (queue && has_unknown_property(properties))
		host_record_unseen_order();
	return track_queue(queue, context, device, requested, &forwarding);
}

cl_command_queue hook_clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
							 const cl_queue_properties *properties,
							 cl_int *status)
{
	return hook_clCreateCommandQueueWithPropertiesKHR(
		driver()->clCreateCommandQueueWithProperties, context, device, properties, status);
}

cl_int hook_clSetCommandQueueProperty(cl_command_queue handle,
				      cl_command_queue_properties properties, cl_bool enable,
				      cl_command_queue_properties *old)
{
	HELD struct queue_object *queue = queue_get(handle);
	bool changes_order = queue && properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE &&
			     queue->out_of_order != (enable != CL_FALSE);

	if (changes_order)
		upload_watch_end_for_queue(queue);

	cl_int status = driver()->clSetCommandQueueProperty(handle, properties, enable, old);
	if (!changes_order || status != CL_SUCCESS)
		return status;
	/* Such a change waits for all of the queue's commands. */
	host_record_finish(queue, record_next_id(RECORD_COMMAND));
	queue_change(queue, properties, enable);
	host_after_wait();
	return status;
}

cl_int hook_clRetainCommandQueue(cl_command_queue queue)
{
	object_drop(queue_get(queue));
	object_retain(OBJECT_QUEUE, queue);
	return driver()->clRetainCommandQueue(queue);
}

static void before_release(cl_command_queue handle)
{
	HELD struct queue_object *queue = object_find(OBJECT_QUEUE, handle);

	if (queue && queue->object.handle_refs == 1)
		unrecorded_release(queue);
}

cl_int hook_clReleaseCommandQueue(cl_command_queue queue)
{
	completion_collect();
	callbacks_run_on_caller();
	before_release(queue);
	object_release(OBJECT_QUEUE, queue);
	this_call.callbacks_expected = true;

	cl_int status = driver()->clReleaseCommandQueue(queue);
	this_call.callbacks_expected = false;
	return status;
}

cl_int hook_clFlush(cl_command_queue queue)
{
	callbacks_run_on_caller();
	this_call.callbacks_expected = true;

	cl_int status = driver()->clFlush(queue);
	this_call.callbacks_expected = false;
	completion_collect();
	return status;
}

cl_int hook_clFinish(cl_command_queue handle)
{
	HELD struct queue_object *queue = queue_get(handle);

	upload_watch_end_for_queue(queue);
	callbacks_run_on_caller();

	/*
	 * The id comes first, since clFinish does not cover what other threads queue while it
	 * waits.
	 */
	uint64_t id = record_next_id(RECORD_COMMAND);
	this_call.callbacks_expected = true;
	call_set_cancellable(true);

	cl_int status = driver()->clFinish(handle);
	call_set_cancellable(false);
	this_call.callbacks_expected = false;
	if (queue && status == CL_SUCCESS)
		host_record_finish(queue, id);
	host_after_wait();
	return status;
}
