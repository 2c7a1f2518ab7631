/* Finds the pointer parameters that a kernel only stores through. */
#pragma once

#include "lib/clc/libclang.h"

/*
 * Whether the function does nothing with a pointer parameter but store through it, and advance it.
 * Any other mention, even a harmless one, makes this false.
 */
bool parameter_is_write_only(CXCursor function, CXCursor parameter);
