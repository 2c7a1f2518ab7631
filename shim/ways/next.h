/* Finds the functions that the application would have called without the shim's symbols. */
#pragma once

#include "base/opencl.h"

/* `caller` is any address in the calling module. Functions that nothing provides are NULL. */
const cl_icd_dispatch *next_functions(const void *caller);
