/* The tables that say, by name, what an unknown function may do. */
#include "shim/commands/unknown_calls.h"

#include <fnmatch.h>

#include "shim/call.h"
#include "shim/commands/completion.h"
#include "shim/commands/host.h"
#include "shim/commands/launch.h"
#include "shim/commands/pending.h"
#include "shim/commands/upload_watch.h"
#include "shim/failures/failures.h"
#include "shim/snapshots/digest_cache.h"

/* No vendor's error code lies below this. */
#define LOWEST_ERROR (-9999)

#define KIND(kind) (1u << (kind))
#define INPUTS \
	(KIND(OBJECT_PROGRAM) | KIND(OBJECT_KERNEL) | KIND(OBJECT_MEMORY) | \
	 KIND(OBJECT_COMMAND_BUFFER))
#define SURROUNDINGS (KIND(OBJECT_DEVICE) | KIND(OBJECT_CONTEXT) | KIND(OBJECT_QUEUE))

static const char *const harmless[] = {
	"clGet*Info*",
	"clGetDeviceIDs*",
	"clGetSupported*",
	"clGetKernelSuggestedLocalWorkSize*",
	"clGetKernelMaxConcurrentWorkGroupCountINTEL",
	"clGetSVMSuggestedTypeIndexKHR",
	"clIcd*",
	"clLogMessagesTo*APPLE",
	"clSetPerfHintQCOM",
	"clSetPerformanceConfigurationINTEL",
	"cl*Tracing*INTEL",
	/* Only waiting for a semaphore and signalling it matter, and those functions have hooks. */
	"clCreateSemaphoreWithPropertiesKHR",
	"clRe*Semaphore*KHR",
	"clGetSemaphoreHandleForTypeKHR",
	/* The shim runs a command buffer's commands one by one, and skips mutable launches. */
	"clCommandBarrierWithWaitListKHR",
	"clUpdateMutableCommandsKHR",
};

/* What a call may do. The first pattern that matches the function's name counts. */
static const struct call_rule {
	const char *pattern;
	/*
	 * The kinds of object that it may change for good, if among its first `examined` arguments.
	 */
	unsigned changes;
	unsigned examined;
	bool may_run_kernels;
	/* The function certainly returns a status, and has done nothing if that is an error. */
	bool can_be_refused;
} rules[] = {
	/* What such a command writes to memory shows in the next launch's snapshot. */
	{"clEnqueue*", KIND(OBJECT_PROGRAM), UNKNOWN_ARGUMENTS, true, true},
	{"clSet*", INPUTS | SURROUNDINGS, 2, false, true},
	{"clGet*", INPUTS, 2, false, false},
	{"clCreate*", INPUTS, 2, false, false},
	{"clImport*", INPUTS, 2, false, false},
	{"clRetain*", 0, 0, false, false},
	{"clRelease*", 0, 0, false, false},
	{"cl*Alloc*", 0, 0, false, false},
	/*
	 * Another function that is given a queue most likely waits or flushes, and leaves it as is.
	 */
	{"*", INPUTS | KIND(OBJECT_DEVICE) | KIND(OBJECT_CONTEXT), 2, true, false},
};

static atomic_bool has_unknown_pointers;

void unknown_pointers_mark(void)
{
	has_unknown_pointers = true;
}

bool unknown_pointers_exist(void)
{
	return has_unknown_pointers;
}

bool unknown_call_is_harmless(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(harmless); i++)
		if (fnmatch(harmless[i], name, 0) == 0)
			return true;
	return false;
}

uint64_t unknown_call_begin(void)
{
	unknown_pointers_mark();
	upload_watch_end_all();
	completion_drain(NULL);
	digest_cache_distrust();

	uint64_t gate = host_record_unseen_order();
	tracking_lock();
	gate_close(gate);
	tracking_unlock();
	return gate;
}

void unknown_work_record(cl_command_queue own_queue, cl_kernel kernel)
{
	/* A launch's record needs a queue. A process that has none cannot have run a kernel. */
	HELD struct queue_object *queue =
		own_queue ? queue_get(own_queue) : object_find_any(OBJECT_QUEUE);
	struct command_object *cmd =
		queue ? launch_new_unknown(queue->object.handle, kernel) : NULL;
	struct event_args events = {0};

	if (!cmd)
		return;
	/* The call's wait list is unknown, so a marker behind the call acts as its queue's gate. */
	cmd->is_gate = own_queue != NULL;
	command_begin(cmd, &events);
	if (own_queue)
		driver()->clEnqueueMarker(own_queue, events.event);
	command_end(cmd, CL_SUCCESS);
}

static void *handle_among(void *const *arguments, size_t count, enum object_kind kind)
{
	for (size_t i = 0; i < count; i++) {
		HELD struct object *object = object_find(kind, arguments[i]);

		if (object)
			return arguments[i];
	}
	return NULL;
}

/*
 * The error code in a returned value. CL_SUCCESS if there is none, or the value may be a pointer.
 */
static cl_int status_in(const struct call_rule *rule, uint64_t returned)
{
	cl_int status = (cl_int)returned;
	bool is_status =
		rule->can_be_refused || returned >> 32 == 0 || returned >> 32 == UINT32_MAX;

	return is_status && status < 0 && status >= LOWEST_ERROR ? status : CL_SUCCESS;
}

void unknown_call_end(uint64_t gate, void *const arguments[UNKNOWN_ARGUMENTS], uintptr_t returned)
{
	const struct call_rule *rule = rules;

	while (fnmatch(rule->pattern, this_call.name, 0) != 0)
		rule++;
	tracking_lock();
	pending_open_gate(gate, false);
	tracking_unlock();
	/*
	 * If the call has waited, the application may now free memory that the shim is still
	 * reading.
	 */
	completion_drain(NULL);
	digest_cache_distrust();

	cl_int status = status_in(rule, returned);
	failures_observe_unknown(arguments, MAX(rule->examined, 1), status);
	if (status != CL_SUCCESS && rule->can_be_refused)
		return;

	for (size_t i = 0; i < rule->examined; i++) {
		HELD struct object *object = object_find(OBJECT_ANY, arguments[i]);

		if (object && rule->changes & KIND(object->kind))
			object->changed_by = this_call.name;
	}
	if (rule->may_run_kernels) {
		pending_doubt_all();
		unknown_work_record(handle_among(arguments, rule->examined, OBJECT_QUEUE),
				    handle_among(arguments, rule->examined, OBJECT_KERNEL));
	}
	host_after_wait();
}
