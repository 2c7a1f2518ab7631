/* Finds the functions that the application would have called without the shim's symbols. */
#pragma once

#include <stdbool.h>

#include "base/opencl.h"

/* Whether an address lies in some module other than the shim. */
bool is_foreign(const void *address);
/* An address in the shim if it was preloaded; NULL if a loader opened it, long after main(). */
const void *preloaded_shim(void);

/* `caller` is any address in the calling module. Functions that nothing provides are NULL. */
const cl_icd_dispatch *next_functions(const void *caller);
