/* How much more memory this process can take. */
#pragma once

#include <stdint.h>

/*
 * In bytes: the least that the machine, the process's cgroup and each cgroup above it have left.
 * UINT64_MAX if unknown. `root` goes before /proc and /sys, and is "" except in tests.
 */
uint64_t free_memory(const char *root);
