#include "shim/ways/extensions.h"

#include <stdatomic.h>
#include <string.h>

#include "base/macro.h"
#include "shim/capture/session.h"
#include "shim/hooks/hooks.h"
#include "shim/snapshots/ledger.h"
#include "shim/ways/parameters.h"

/* Each platform has its own function, and only the wrapper's address can tell them apart. */
#define PLATFORMS 6

struct extension {
	const char *name;
	void *wrappers[PLATFORMS];
	_Atomic(void *) *reals;
};

static _Atomic(const cl_icd_dispatch *) core;
static atomic_bool has_unknown_commands;

#define WRAPPER(slot, name, result, ...) \
	static result name##_##slot(PARAMETERS(__VA_ARGS__)) \
	{ \
		real_##name *real = (real_##name *)name##_reals[slot]; \
		if (!call_enter(core, #name, false)) \
			return real(ARGUMENTS(__VA_ARGS__)); \
		result answer = hook_##name(real, ARGUMENTS(__VA_ARGS__)); \
		call_leave(); \
		return answer; \
	}
#define WRAPPERS(name, ...) \
	static _Atomic(void *) name##_reals[PLATFORMS]; \
	WRAPPER(0, name, __VA_ARGS__) \
	WRAPPER(1, name, __VA_ARGS__) \
	WRAPPER(2, name, __VA_ARGS__) \
	WRAPPER(3, name, __VA_ARGS__) \
	WRAPPER(4, name, __VA_ARGS__) \
	WRAPPER(5, name, __VA_ARGS__)
#define ENTRY(name, ...) \
	{#name, {name##_0, name##_1, name##_2, name##_3, name##_4, name##_5}, name##_reals},

EXTENSION_POINTS(WRAPPERS)

static const struct extension extensions[] = {EXTENSION_POINTS(ENTRY)};

static void *wrap_as(const struct extension *extension, void *real)
{
	core = driver();
	for (size_t slot = 0; slot < PLATFORMS; slot++) {
		void *present = NULL;

		if (atomic_compare_exchange_strong(&extension->reals[slot], &present, real) ||
		    present == real)
			return extension->wrappers[slot];
	}
	session_stop("too many platforms offer the same extension function");
	return real;
}

static void *wrap(const char *name, void *real)
{
	if (!name || !real)
		return real;
	for (size_t i = 0; i < COUNT_OF(extensions); i++)
		if (strcmp(name, extensions[i].name) == 0)
			return wrap_as(&extensions[i], real);
	/* A barrier needs no hook, since the commands of a buffer are run one after another. */
	if (strncmp(name, "clCommand", strlen("clCommand")) == 0 &&
	    strcmp(name, "clCommandBarrierWithWaitListKHR") != 0)
		has_unknown_commands = true;
	if (strncmp(name, "clEnqueue", strlen("clEnqueue")) == 0)
		ledger_distrust_always();
	return real;
}

bool extensions_have_unknown_commands(void)
{
	return has_unknown_commands;
}

void *hook_clGetExtensionFunctionAddress(const char *name)
{
	return wrap(name, driver()->clGetExtensionFunctionAddress(name));
}

void *hook_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
	return wrap(name, driver()->clGetExtensionFunctionAddressForPlatform(platform, name));
}
