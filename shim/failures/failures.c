#include "shim/failures/failures.h"

#include <string.h>

#include "base/opencl.h"
#include "shim/capture/journal.h"
#include "shim/failures/entries.h"
#include "shim/failures/recovery.h"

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
		recovery_after_success(call);
	} else if (is_needless(call)) {
		entry_count(call, true);
	} else {
		recovery_after_failure(call, entry_count(call, false));
	}
	entries_commit_news();
}

void failures_forget(void)
{
	recovery_forget();
	entries_forget();
}
