/* Finds calls of printf in SPIR-V, where printf is a numbered instruction and has no name. */
#pragma once

#include "lib/store/records.h"

/*
 * Whether a SPIR-V module anywhere in `code` lets the kernel reach printf. If `kernel` is NULL or
 * not an entry point of the module, every function counts.
 */
bool spirv_reaches_printf(struct bytes code, const char *kernel);
