/* Generates the observers from the lists of entry points. */
#include "shim/failures/observers.h"

#include <string.h>

#include "shim/call.h"
#include "shim/failures/failures.h"
#include "shim/intercept/intercept.h"

/* clang-format off */
#define IS_POINTER(value) _Generic(value, int: false, unsigned: false, unsigned long: false, \
				   unsigned long long: false, default: true)
#define AS_VALUE(type, name) {(uint64_t)(intptr_t)(name), IS_POINTER(name)}
/* Where the last parameter is errcode_ret, the address of that argument; else NULL. */
#define ERRCODE_ARGUMENT _Generic(LAST_ARGUMENT, cl_int *: &LAST_ARGUMENT, default: NULL)
/* clang-format on */

/* `returned` is a status, or else an object or NULL. `code` is what errcode_ret received. */
static inline bool has_failed(struct call_value returned, cl_int code)
{
	/* A link that fails may still return its program, for the log. */
	return returned.is_pointer ? !returned.bits || code == CL_LINK_PROGRAM_FAILURE
				   : returned.bits != CL_SUCCESS;
}

static void report_call(const char *name, _Atomic(const struct function_info *) *cached,
			struct call_value returned, cl_int code, struct finished_call call)
{
	call.failed = has_failed(returned, code);
	call.status = CL_SUCCESS;
	if (call.failed)
		call.status = returned.is_pointer ? code : (cl_int)returned.bits;
	if (!*cached)
		*cached = function_info_find(name);
	call.name = this_call.name;
	call.function = *cached;
	/* A lookup that returns NULL for an absent extension function is no error. */
	if (call.status || call.function->purpose != PURPOSE_INCIDENTAL)
		failures_observe(&call);
}

/*
 * The body of an observer. If the application passes NULL for errcode_ret, the shim passes its own.
 */
#define OBSERVE(name, result, the_call, ...) \
	static _Atomic(const struct function_info *) function; \
	cl_int own_code = CL_SUCCESS, **errcode = ERRCODE_ARGUMENT; \
	if (errcode && !*errcode) \
		*errcode = &own_code; \
	result returned = the_call; \
	const struct call_value returned_value = AS_VALUE(result, returned); \
	cl_int code = errcode ? **errcode : CL_SUCCESS; \
	if (!has_failed(returned_value, code) && !failures_are_unresolved) \
		return returned; \
	const struct call_value values[] = {EACH(AS_VALUE, __VA_ARGS__)}; \
	report_call(#name, &function, returned_value, code, \
		    (struct finished_call){.values = values, .value_count = COUNT_OF(values)}); \
	return returned;
#define CORE(name, result, callee, ...) \
	result observe_##name(PARAMETERS(__VA_ARGS__)) \
	{ \
		OBSERVE(name, result, callee(ARGUMENTS(__VA_ARGS__)), __VA_ARGS__) \
	}
#define HOOKED(name, result, ...) CORE(name, result, hook_##name, __VA_ARGS__)
#define PASSED(name, result, ...) CORE(name, result, driver()->name, __VA_ARGS__)
#define EXTENSION(name, result, ...) \
	result observe_##name(real_##name *real, PARAMETERS(__VA_ARGS__)) \
	{ \
		OBSERVE(name, result, hook_##name(real, ARGUMENTS(__VA_ARGS__)), __VA_ARGS__) \
	}

ENTRY_POINTS(HOOKED, PASSED)
EXTENSION_POINTS(EXTENSION)
