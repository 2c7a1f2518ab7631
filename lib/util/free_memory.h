/* How much more memory this process can take. */
#pragma once

#include <stdint.h>

/*
 * The least number of bytes that the machine, the process's cgroup or any cgroup above that has
 * left. UINT64_MAX if unknown. `root` is prepended to /proc and /sys, and is "" except in tests.
 */
uint64_t free_memory(const char *root);
