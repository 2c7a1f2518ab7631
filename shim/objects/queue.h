/* Devices, contexts and command queues. */
#pragma once

#include "lib/driver/driver.h"
#include "shim/commands/gates.h"
#include "shim/commands/pollers.h"
#include "shim/objects/object.h"
#include "shim/snapshots/snapshot_resources.h"

struct device_object {
	struct object object;
	/* The platform's OpenCL version, as opencl_version() gives it. */
	unsigned version;
	/*
	 * Whether the device's memory is the host's, or lies across a bus. A simulator is neither.
	 */
	bool is_cpu, is_remote;
	/*
	 * Oclgrind runs commands inside the call that flushes or waits for them, hangs if they are
	 * gated, cannot be called from two threads, and never calls back for a completed event.
	 */
	bool runs_in_caller;
	/* rusticl 22 may call back in a thread that waits, and with the event's lock held. */
	bool locks_event_in_callback;
	/* The device's kernels may use any of the host's memory. */
	bool has_system_svm;
};

struct context_object {
	struct object object;
	uint64_t id;
	/* clEnqueueMemcpyINTEL and clEnqueueSVMMemcpyARM, once the context has such memory. */
	_Atomic(void *) usm_copy, arm_svm_copy;
	/* Kernels can reach the default device queue without being given it. */
	atomic_bool has_device_queue;
};

struct queue_object {
	struct object object;
	struct device_object *device;
	struct context_object *context;
	atomic_bool out_of_order;
	/* The host has seen every command up to this id complete. */
	_Atomic uint64_t finished_to;
	/*
	 * The gates that any new command inherits, and the gates of all the queue's commands so
	 * far.
	 */
	struct gates inherited, all;
	/* The same for pollers. */
	struct pollers inherited_pollers, all_pollers;
	/* Kept by pending.c. */
	size_t pending_count;
	struct snapshot_resources resources;
	/* Kept by unrecorded.c. */
	_Atomic uint64_t last_unrecorded;
	struct queue_object *next_unrecorded;
};

/* Each returns the object with a hold. Devices and contexts are tracked on first use. */
struct device_object *device_get(cl_device_id handle);
struct context_object *context_get(cl_context handle);
/*
 * Also tracks a queue that an unknown function has made. NULL if the driver does not know it
 * either.
 */
struct queue_object *queue_get(cl_command_queue handle);

/* Whether any device that is tracked so far is a CPU. */
bool devices_include_cpu(void);

void queue_track(cl_command_queue handle, cl_context context, cl_device_id device,
		 cl_command_queue_properties requested, cl_command_queue_properties passed);
/* Call after clSetCommandQueueProperty. The queue's later commands get a new queue record. */
void queue_change(struct queue_object *queue, cl_command_queue_properties properties, bool enable);
/* Whether the process has only ever had one queue, and that queue runs in order. */
bool queue_is_sole_and_in_order(const struct queue_object *queue);
