/* Sorts out the failures that cannot matter, and passes the others to recovery.c. */
#include "shim/failures/failures.h"

#include <string.h>

#include "shim/call.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"
#include "shim/failures/entries.h"
#include "shim/failures/recovery.h"
#include "shim/objects/object.h"

static const struct call_value *find_value(const struct finished_call *call, const char *parameter)
{
	const char *const *names = call->function->parameters;

	for (size_t i = 0; i < call->value_count && names[i]; i++)
		if (strcmp(names[i], parameter) == 0)
			return &call->values[i];
	return NULL;
}

bool call_has(const struct finished_call *call, const char *parameter)
{
	return find_value(call, parameter) != NULL;
}

uint64_t call_number(const struct finished_call *call, const char *parameter)
{
	const struct call_value *value = find_value(call, parameter);

	return value ? value->bits : 0;
}

void *call_pointer(const struct finished_call *call, const char *parameter)
{
	return (void *)(uintptr_t)call_number(call, parameter);
}

static bool is_zero(const struct finished_call *call, const char *parameter)
{
	return call_has(call, parameter) && !call_number(call, parameter);
}

/* Some drivers refuse an empty buffer, transfer, range or list of events; others do nothing. */
static bool asks_for_nothing(const struct finished_call *call)
{
	const size_t *range = call_pointer(call, "global_work_size");
	uint64_t dimensions = call_number(call, "work_dim");

	for (size_t i = 0; range && dimensions <= 3 && i < dimensions; i++)
		if (!range[i])
			return true;
	return is_zero(call, "size") || is_zero(call, "num_events");
}

static bool is_needless(const struct finished_call *call)
{
	return call->function->purpose == PURPOSE_INCIDENTAL ||
	       call->status == CL_DEVICE_NOT_FOUND || asks_for_nothing(call);
}

void failures_observe(const struct finished_call *call)
{
	if (!journal_is_open())
		return;
	if (!call->failed) {
		/*
		 * The outcome of a build with a callback comes later, by failures_observe_build().
		 */
		if (failures_are_unresolved && !call_pointer(call, "pfn_notify"))
			recovery_after_success(call);
	} else if (is_needless(call)) {
		entry_count(call, true);
	} else {
		recovery_after_failure(call, entry_count(call, false));
	}
	entries_commit_unrecovered();
	entries_pass_breakpoint();
}

void failures_observe_build(const char *name, cl_program program, const char *options,
			    cl_int status, struct record_ref *site)
{
	static const struct function_info build = {NULL, PURPOSE_PROGRAM, {"program", "options"}};
	const struct call_value values[] = {{(uintptr_t)program, true}, {(uintptr_t)options, true}};

	failures_observe(&(struct finished_call){name, &build, status != CL_SUCCESS, status, values,
						 COUNT_OF(values), site});
}

void failures_observe_unknown(void *const *arguments, size_t count, cl_int status)
{
	static const char *const parameters[] = {
		[OBJECT_DEVICE] = "device",	  [OBJECT_CONTEXT] = "context",
		[OBJECT_QUEUE] = "command_queue", [OBJECT_MEMORY] = "memobj",
		[OBJECT_PROGRAM] = "program",	  [OBJECT_KERNEL] = "kernel"};
	struct function_info function = {.purpose = PURPOSE_OTHER};
	struct call_value values[MAX_PARAMETERS];
	struct finished_call call = {this_call.name, &function, status != CL_SUCCESS, status,
				     .values = values};

	for (size_t i = 0; i < MIN(count, MAX_PARAMETERS); i++) {
		HELD struct object *object = object_find(OBJECT_ANY, arguments[i]);
		const char *name = object && object->kind < COUNT_OF(parameters)
					   ? parameters[object->kind]
					   : NULL;

		if (name && !call_has(&call, name)) {
			function.parameters[call.value_count] = name;
			values[call.value_count++] =
				(struct call_value){(uintptr_t)arguments[i], true};
		}
	}
	if (function_info_find(call.name)->purpose == PURPOSE_INCIDENTAL)
		function.purpose = PURPOSE_INCIDENTAL;
	else if (call_has(&call, "command_queue") && call_has(&call, "kernel"))
		function.purpose = PURPOSE_LAUNCH;
	else if (call_has(&call, "command_queue") && call_has(&call, "memobj"))
		function.purpose = PURPOSE_WRITE;
	failures_observe(&call);
}

void failures_observe_command(const struct command *command, const char *kernel)
{
	struct failed_call record = {
		.call = command->call,
		.status = command->status,
		.kernel = kernel,
		.cause = FAILED_AT_EXECUTION,
		.launches_before = command->launch.number < 0 ? session_launches_made()
							      : (uint64_t)command->launch.number,
		.thread = command->thread,
		.site = command->site,
		.command = command->id,
	};
	struct failure_entry *entry = journal_is_open() ? entry_count_record(record, false) : NULL;

	tracking_lock();
	if (entry)
		entry_add_unrecovered(entry, 1);
	tracking_unlock();
}

void failures_reset_in_child(void)
{
	recovery_reset_in_child();
	entries_reset_in_child();
}
