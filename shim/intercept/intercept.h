/*
 * This folder gets the application's OpenCL calls to the shim. There are four ways in:
 *
 * symbols.c         exports the OpenCL functions, for LD_PRELOAD.
 * layer.c           is a layer of the ICD loader, for applications that use dlopen() and dlsym().
 * dlsym_lookup.c    serves those applications where the loader has no layers.
 * extensions.c      wraps the functions that the application fetches from the driver.
 *
 * Each generates a wrapper for every function in lib/driver/entry_points.h. A wrapper calls
 * call_enter(), the function's observer (failures/observers.h) and call_leave().
 *
 * One call can pass the shim three times: as a symbol, and as a layer on either side of the user's
 * own layers. The first pass records the call. The later ones only report what the tools in between
 * did to its build options, source or queue properties.
 *
 * real_functions.c  finds the loader's functions, which the symbols forward to.
 * preload_order.c   puts the shim first in LD_PRELOAD.
 * layer_list.c      puts the shim's two layers around the user's in OPENCL_LAYERS.
 * outer_layer.c     is the small library that provides the second layer.
 * forwarding.c      follows a call's arguments through those layers.
 * other_tools.c     detects other libraries and layers that intercept OpenCL.
 *
 * This header has the macros that turn a list of parameter types into named parameters, or into the
 * matching arguments. The names count down to a1, so that the last parameter always has one name.
 */
#pragma once

#define PARAMETERS(...) EACH(AS_PARAMETER, __VA_ARGS__)
#define ARGUMENTS(...) EACH(AS_ARGUMENT, __VA_ARGS__)
#define LAST_ARGUMENT a1

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define AS_PARAMETER(type, name) type name
#define AS_ARGUMENT(type, name) name
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
#define EACH(f, ...) SEVENTEENTH(__VA_ARGS__, EACH16, EACH15, EACH14, EACH13, EACH12, EACH11, \
	EACH10, EACH9, EACH8, EACH7, EACH6, EACH5, EACH4, EACH3, EACH2, EACH1, )(f, __VA_ARGS__)
#define SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, chosen, ...) chosen
/* clang-format on */
#define EACH1(f, type) f(type, a1)
#define EACH2(f, type, ...) f(type, a2), EACH1(f, __VA_ARGS__)
#define EACH3(f, type, ...) f(type, a3), EACH2(f, __VA_ARGS__)
#define EACH4(f, type, ...) f(type, a4), EACH3(f, __VA_ARGS__)
#define EACH5(f, type, ...) f(type, a5), EACH4(f, __VA_ARGS__)
#define EACH6(f, type, ...) f(type, a6), EACH5(f, __VA_ARGS__)
#define EACH7(f, type, ...) f(type, a7), EACH6(f, __VA_ARGS__)
#define EACH8(f, type, ...) f(type, a8), EACH7(f, __VA_ARGS__)
#define EACH9(f, type, ...) f(type, a9), EACH8(f, __VA_ARGS__)
#define EACH10(f, type, ...) f(type, a10), EACH9(f, __VA_ARGS__)
#define EACH11(f, type, ...) f(type, a11), EACH10(f, __VA_ARGS__)
#define EACH12(f, type, ...) f(type, a12), EACH11(f, __VA_ARGS__)
#define EACH13(f, type, ...) f(type, a13), EACH12(f, __VA_ARGS__)
#define EACH14(f, type, ...) f(type, a14), EACH13(f, __VA_ARGS__)
#define EACH15(f, type, ...) f(type, a15), EACH14(f, __VA_ARGS__)
#define EACH16(f, type, ...) f(type, a16), EACH15(f, __VA_ARGS__)
