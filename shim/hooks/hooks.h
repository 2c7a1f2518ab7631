/*
 * One hook for each HOOKED entry point. A hook makes the real call, through driver() or, for an
 * extension, through `real`, and records around it.
 */
#pragma once

#include "lib/base/base.h"
#include "lib/driver/entry_points.h"
#include "shim/call.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DECLARE_HOOK(name, result, ...) result hook_##name(__VA_ARGS__);
#define DECLARE_NOTHING(...)
#define DECLARE_EXTENSION_HOOK(name, result, ...) \
	typedef result real_##name(__VA_ARGS__); \
	result hook_##name(real_##name *real, __VA_ARGS__);
/* NOLINTEND(bugprone-macro-parentheses) */

ENTRY_POINTS(DECLARE_HOOK, DECLARE_NOTHING)
EXTENSION_POINTS(DECLARE_EXTENSION_HOOK)
void hook_clSVMFree(cl_context, void *);
