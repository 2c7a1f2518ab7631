/* Threads that help to hash and copy large memory, since one core cannot use all its bandwidth. */
#pragma once

#include <stddef.h>

typedef void hash_pool_task(void *context, size_t index);

/*
 * Runs the task for every index below `count`, in any order, and returns when all are done. The
 * caller does all the work itself if there are few indices or the pool is busy.
 */
void hash_pool_run(hash_pool_task *task, void *context, size_t count);
void hash_pool_reset_in_child(void);
