/* Builds a program on a recorded device, on behalf of lib/clc, to see which kernels it has. */
#pragma once

#include "lib/clc/predefined.h"

/* The kernel_lister for types_open(). The program is built in a process of its own. */
bool probe_list_kernels(const struct kernel_query *query, bool *exists);
