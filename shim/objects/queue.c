/* Describes devices, contexts and queues, and recognises the drivers that need special care. */
#include "shim/objects/queue.h"

#include "lib/driver/describe.h"
#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"

#define DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL 0x4194

static atomic_uint queues_made;
static atomic_bool has_cpu;

/* Two threads may describe one object at once. Returns the one that was registered, with a hold. */
static void *register_unless_known(struct object *object)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&mutex);
	struct object *winner = object_find(object->kind, object->handle);
	if (winner) {
		object_drop(object);
	} else {
		winner = object_hold(object);
		journal_publish(object->ref);
		object_register(object);
	}
	pthread_mutex_unlock(&mutex);
	return winner;
}

static bool has_system_svm(cl_device_id handle, const struct device *record)
{
	cl_bitfield usm = 0;

	if (strstr(record->extensions, "cl_intel_unified_shared_memory"))
		driver()->clGetDeviceInfo(handle, DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL,
					  sizeof usm, &usm, NULL);
	return usm || record->svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
}

bool devices_include_cpu(void)
{
	return has_cpu;
}

struct device_object *device_get(cl_device_id handle)
{
	struct device_object *device = object_find(OBJECT_DEVICE, handle);
	struct device record = {0};
	SCOPED_ARENA(arena);

	if (device || !handle)
		return device;
	if (!oom_check(describe_device(driver(), handle, &record, &arena)))
		return NULL;
	device = object_new(OBJECT_DEVICE, sizeof *device, handle);
	if (!device)
		return NULL;
	device->version = opencl_version(record.platform_version);
	device->runs_in_caller = strcmp(record.platform, "Oclgrind") == 0;
	device->locks_event_in_callback = strcmp(record.platform, "rusticl") == 0;
	device->is_cpu = record.type & CL_DEVICE_TYPE_CPU && !device->runs_in_caller;
	device->is_remote = !(record.type & CL_DEVICE_TYPE_CPU);
	device->has_system_svm = has_system_svm(handle, &record);
	if (device->is_cpu)
		has_cpu = true;
	device->object.ref = record_ref_new(RECORD_DEVICE, &record);
	return register_unless_known(&device->object);
}

struct context_object *context_get(cl_context handle)
{
	static _Atomic uint64_t contexts;
	struct context_object *context = object_find(OBJECT_CONTEXT, handle);

	if (context)
		return context;
	context = object_new(OBJECT_CONTEXT, sizeof *context, handle);
	if (!context)
		return NULL;
	context->id = ++contexts;
	return register_unless_known(&context->object);
}

static void destroy_queue(void *object)
{
	struct queue_object *queue = object;

	snapshot_resources_close(queue);
	object_drop(queue->device);
	object_drop(queue->context);
}

static struct queue_object *queue_new(cl_command_queue handle, cl_context context,
				      cl_device_id device, cl_command_queue_properties requested,
				      cl_command_queue_properties passed)
{
	struct queue_object *queue = object_new(OBJECT_QUEUE, sizeof *queue, handle);
	cl_command_queue_properties properties = passed;

	if (!queue)
		return NULL;
	queue->object.destroy = destroy_queue;
	queue->device = device_get(device);
	queue->context = context_get(context);
	if (!queue->device || !queue->context) {
		object_drop(queue);
		return NULL;
	}
	/*
	 * Trust the query only if no tool is known to have changed the properties, since such a
	 * tool may answer with what the application asked for.
	 */
	if (passed == requested)
		driver()->clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties,
						&properties, NULL);
	if (requested & CL_QUEUE_ON_DEVICE)
		queue->context->has_device_queue = true;
	queue->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

	SCOPED_ARENA(arena);
	struct queue record = {
		.context = queue->context->id,
		.device = record_ref_id(queue->device->object.ref),
		.requested_properties = requested,
		.properties = properties,
		.context_properties = describe_context(driver(), context, &arena),
	};
	oom_check(!arena.failed);
	queue->object.ref = record_ref_new(RECORD_QUEUE, &record);
	record_ref_add_dependency(queue->object.ref, queue->device->object.ref);
	queues_made++;
	return queue;
}

void queue_track(cl_command_queue handle, cl_context context, cl_device_id device,
		 cl_command_queue_properties requested, cl_command_queue_properties passed)
{
	struct queue_object *queue = queue_new(handle, context, device, requested, passed);

	if (queue)
		journal_publish(queue->object.ref);
	object_register(queue);
}

struct queue_object *queue_get(cl_command_queue handle)
{
	struct queue_object *queue = object_find(OBJECT_QUEUE, handle);
	__auto_type get_info = driver()->clGetCommandQueueInfo;
	cl_command_queue_properties properties;
	cl_context context;
	cl_device_id device;

	if (queue || !handle)
		return queue;

	/* A handle of another kind is the application's mistake, and must stay tracked as it is. */
	HELD struct object *other = object_find(OBJECT_ANY, handle);
	if ((other && other->kind != OBJECT_QUEUE) ||
	    get_info(handle, CL_QUEUE_CONTEXT, sizeof context, &context, NULL) != CL_SUCCESS ||
	    get_info(handle, CL_QUEUE_DEVICE, sizeof device, &device, NULL) != CL_SUCCESS ||
	    get_info(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL) !=
		    CL_SUCCESS)
		return NULL;
	queue = queue_new(handle, context, device, properties, properties);
	return queue ? register_unless_known(&queue->object) : NULL;
}

void queue_change(struct queue_object *queue, cl_command_queue_properties properties, bool enable)
{
	struct record_ref *old = queue->object.ref;

	if (!old)
		return;

	struct queue record = *(struct queue *)old->record;
	uint64_t set = enable ? properties : 0;
	record.id = 0;
	record.requested_properties = (record.requested_properties & ~properties) | set;
	record.properties = (record.properties & ~properties) | set;

	struct record_ref *ref = record_ref_new(RECORD_QUEUE, &record);
	if (!ref)
		return;
	/* Pending commands still refer to the old record. */
	record_ref_add_dependency(ref, old);
	record_ref_drop(old);
	queue->object.ref = ref;
	queue->out_of_order = record.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
	queues_made++;
}

bool queue_is_sole_and_in_order(const struct queue_object *queue)
{
	return queues_made == 1 && !queue->out_of_order;
}
