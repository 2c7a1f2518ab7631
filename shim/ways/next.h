/* Finds the functions that the application would have called without the shim's symbols. */
#pragma once

#include <stdbool.h>

#include "base/opencl.h"

/* Whether an address lies in some module other than the shim. */
bool is_foreign(const void *address);

/* `caller` is any address in the calling module. Functions that nothing provides are NULL. */
const cl_icd_dispatch *next_functions(const void *caller);
