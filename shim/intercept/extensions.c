/*
 * A function from clGetExtensionFunctionAddress points straight into the driver, so the application
 * gets a thunk instead. Each thunk stands for one route: one function of one platform. The thunk
 * sets the thread's current route, and jumps to the wrapper that calls the function's hook. A
 * function without a hook gets the wrapper for unknown calls.
 *
 * Thunks know no signatures. They take and pass on all the argument registers, integer and
 * floating-point, and more stack slots than any OpenCL function uses.
 */
#include <stddef.h>
#include <string.h>

#include "shim/capture/session.h"
#include "shim/commands/unknown_calls.h"
#include "shim/failures/observers.h"
#include "shim/intercept/intercept.h"
#include "shim/objects/object.h"

/* clang-format off */
#define EIGHT(f, type, p) f(type, p##0), f(type, p##1), f(type, p##2), f(type, p##3), \
	f(type, p##4), f(type, p##5), f(type, p##6), f(type, p##7)
#define ANY(f) EIGHT(f, void *, a), EIGHT(f, void *, b), EIGHT(f, void *, c), EIGHT(f, double, d)

/* The routes' numbers are written in octal. */
#define ROUTES_8(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)
#define ROUTES_64(f, n) ROUTES_8(f, n##0) ROUTES_8(f, n##1) ROUTES_8(f, n##2) ROUTES_8(f, n##3) \
	ROUTES_8(f, n##4) ROUTES_8(f, n##5) ROUTES_8(f, n##6) ROUTES_8(f, n##7)
#define ROUTES(f) ROUTES_64(f, 00) ROUTES_64(f, 01) ROUTES_64(f, 02) ROUTES_64(f, 03) \
	ROUTES_64(f, 04) ROUTES_64(f, 05) ROUTES_64(f, 06) ROUTES_64(f, 07)
/* clang-format on */
#define ROUTE_COUNT 512

typedef uintptr_t any_function(ANY(AS_PARAMETER));

struct route {
	void *real;
	any_function *wrapper;
	/* The loader's functions, with `real` in place of the core function that it stands for. */
	cl_icd_dispatch driver;
	char name[];
};

/* Filled in order, under the tracking lock. */
static const struct route *routes[ROUTE_COUNT];
/* The route of the thunk that this thread has just passed. */
static _Thread_local const struct route *current_route;

__attribute__((noinline)) static uintptr_t call_route(ANY(AS_PARAMETER))
{
	return current_route->wrapper(ANY(AS_ARGUMENT));
}

#define THUNK(number) \
	static uintptr_t thunk_##number(ANY(AS_PARAMETER)) \
	{ \
		current_route = routes[number]; \
		return call_route(ANY(AS_ARGUMENT)); \
	}
#define LIST_THUNK(number) thunk_##number,

ROUTES(THUNK)

static any_function *const thunks[ROUTE_COUNT] = {ROUTES(LIST_THUNK)};

#define WRAPPER(function, result, hook_call, ...) \
	static result wrap_##function(PARAMETERS(__VA_ARGS__)) \
	{ \
		__typeof__(wrap_##function) *real = current_route->real; \
		if (!call_enter(&current_route->driver, current_route->name, false)) \
			return real(ARGUMENTS(__VA_ARGS__)); \
		result returned = hook_call; \
		call_leave(); \
		return returned; \
	}
#define CORE_WRAPPER(name, result, ...) \
	WRAPPER(name, result, observe_##name(ARGUMENTS(__VA_ARGS__)), __VA_ARGS__)
#define EXTENSION_WRAPPER(name, result, ...) \
	WRAPPER(name, result, observe_##name(real, ARGUMENTS(__VA_ARGS__)), __VA_ARGS__)

ENTRY_POINTS(CORE_WRAPPER, CORE_WRAPPER)
EXTENSION_POINTS(EXTENSION_WRAPPER)

static void wrap_clSVMFree(cl_context context, void *pointer)
{
	if (call_enter(&current_route->driver, current_route->name, false)) {
		hook_clSVMFree(context, pointer);
		call_leave();
	} else {
		current_route->driver.clSVMFree(context, pointer);
	}
}

/* The real call is made outside the hook, so that OpenCL calls made from inside it are recorded. */
static uintptr_t wrap_unknown(ANY(AS_PARAMETER))
{
	const struct route *route = current_route;
	any_function *real = route->real;

	if (!call_enter(&route->driver, route->name, false))
		return real(ANY(AS_ARGUMENT));

	uint64_t gate = unknown_call_begin();
	call_leave();

	uintptr_t returned = real(ANY(AS_ARGUMENT));
	call_enter(&route->driver, route->name, false);
	unknown_call_end(gate, (void *[UNKNOWN_ARGUMENTS]){a0, a1, a2}, returned);
	call_leave();
	return returned;
}

struct known_function {
	const char *name;
	/* NULL for a function that needs no wrapper. */
	void *wrapper;
	/* The offset of a core function in the dispatch table; -1 for any other function. */
	ptrdiff_t offset;
};

#define ALIAS(name, core) {#name, wrap_##core, offsetof(cl_icd_dispatch, core)},
#define CORE(name, ...) ALIAS(name, name)
#define EXTENSION(name, ...) {#name, wrap_##name, -1},

/* clang-format off */
static const struct known_function known_functions[] = {
	ENTRY_POINTS(CORE, CORE)
	CORE(clSVMFree, )
	{"clUnloadCompiler", NULL, -1},
	EXTENSION_POINTS(EXTENSION)
	EXTENSION_ALIASES(ALIAS)
};
/* clang-format on */

static struct known_function look_up(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(known_functions); i++)
		if (strcmp(name, known_functions[i].name) == 0)
			return known_functions[i];
	return (struct known_function){name, unknown_call_is_harmless(name) ? NULL : wrap_unknown,
				       -1};
}

static struct route *route_new(struct known_function function, void *real)
{
	size_t size = strlen(function.name) + 1;
	struct route *route = oom_checked(malloc(sizeof *route + size));

	if (!route)
		return NULL;
	*route = (struct route){real, function.wrapper, *driver()};
	memcpy(route->name, function.name, size);
	if (function.offset >= 0)
		memcpy((char *)&route->driver + function.offset, &real, sizeof real);
	return route;
}

/* Takes over the route. Returns its thunk, or that of an equal route; NULL if no thunk is left. */
static void *thunk_for(struct route *route)
{
	size_t number = 0;

	tracking_lock();
	while (number < ROUTE_COUNT && routes[number] &&
	       (routes[number]->real != route->real ||
		strcmp(routes[number]->name, route->name) != 0))
		number++;
	if (number < ROUTE_COUNT && !routes[number])
		routes[number] = route;
	else
		free(route);
	tracking_unlock();
	if (number < ROUTE_COUNT)
		return thunks[number];
	session_stop("the application fetched too many extension functions");
	return NULL;
}

static void *wrap(const char *name, void *real)
{
	if (!name || !real)
		return real;

	struct known_function function = look_up(name);
	struct route *route = function.wrapper ? route_new(function, real) : NULL;
	void *thunk = route ? thunk_for(route) : NULL;
	return thunk ? thunk : real;
}

void *hook_clGetExtensionFunctionAddress(const char *name)
{
	return wrap(name, driver()->clGetExtensionFunctionAddress(name));
}

void *hook_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
	return wrap(name, driver()->clGetExtensionFunctionAddressForPlatform(platform, name));
}
