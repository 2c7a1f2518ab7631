/* Finds the functions that the application would have called without the shim's symbols. */
#pragma once

#include <stdbool.h>

#include "lib/driver/driver.h"

/* Whether an address lies in some module other than the shim. */
bool is_in_other_module(const void *address);
/* Whether an address lies in the shim. */
bool is_in_shim(const void *address);
/* An address in the shim if it was preloaded; NULL if a loader opened it, long after main(). */
const void *preloaded_shim(void);

/*
 * The functions for the module that holds the address `caller`. Any that nothing provides is NULL.
 */
const cl_icd_dispatch *real_functions_for_caller(const void *caller);
/* Makes this thread's next call of real_functions_for_caller() return `functions`. */
void real_functions_override(const cl_icd_dispatch *functions);
/* The functions of a library that is already loaded, and now stays loaded. NULL on failure. */
const cl_icd_dispatch *real_functions_of_library(const char *library);
/*
 * Whether a function other than the shim's has this name in the global scope, or among the
 * dependencies of the module at `caller`, which may be NULL. If not, dlerror() says so.
 */
bool real_function_is_visible(const char *name, const void *caller);
