/*
 * The way in for an application that uses dlopen() and dlsym() on a loader that will not take the
 * shim as a layer. The application opens the loader that it would have opened anyway, and only the
 * functions that it finds there are wrapped. shim/libc/dlsym.c is the caller.
 */
#pragma once

#include "lib/base/base.h"

/* What dlsym(handle, name) should return to the code at `caller`. The real dlsym() gave `found`. */
EXPORT void *clWrapLookupCLDIVERGE(void *handle, const char *name, void *found, const void *caller);
