/*
 * One observer for each entry point, which all the wrappers in intercept/ call. An observer makes
 * the call, through the function's hook if there is one, and tells failures_observe() how the call
 * ended.
 */
#pragma once

#include "shim/hooks/hooks.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DECLARE_OBSERVER(name, result, ...) result observe_##name(__VA_ARGS__);
#define DECLARE_EXTENSION_OBSERVER(name, result, ...) \
	result observe_##name(real_##name *real, __VA_ARGS__);
/* NOLINTEND(bugprone-macro-parentheses) */

ENTRY_POINTS(DECLARE_OBSERVER, DECLARE_OBSERVER)
EXTENSION_POINTS(DECLARE_EXTENSION_OBSERVER)
