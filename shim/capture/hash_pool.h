/* Threads that help to hash and copy large memory: one core cannot use all of its bandwidth. */
#pragma once

#include <stddef.h>

typedef void hash_pool_task(void *context, size_t index);

/* Runs the task for every index below `count`, in any order; alone if that is few, or must. */
void hash_pool_run(hash_pool_task *task, void *context, size_t count);
/* In a forked child. */
void hash_pool_reset_in_child(void);
