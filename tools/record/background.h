/*
 * Finds processes that the command leaves running, such as a daemon. They go on being recorded.
 * `record` does not wait for them to end, since a server may be waiting for what the caller does
 * next.
 */
#pragma once

#include <stdint.h>
#include <sys/types.h>

/* Gives the recording's processes a moment to end. Returns one that is still running, or 0. */
pid_t background_process(uint64_t recording);
