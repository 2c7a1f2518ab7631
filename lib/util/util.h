/*
 * lib/util: general helpers of the command and its child processes.
 *
 * They know nothing of captures or OpenCL, and rely only on lib/base. Unlike lib/base they may
 * fork, start threads and assert, and they end the process when memory runs out. So the shim must
 * never use them.
 *
 * util.h           must() and APPEND(), for allocations that may not fail
 * map              a hash map that owns its keys and values
 * hash.h           uthash, for tables from which entries are removed
 * notes            remarks for the user, without repeats
 * report_fields.h  declares a struct from a list of its fields, for reports and shards
 * text_buffer.h    builds a text with stdio
 * text_decode      reads UTF-8 and UTF-16 text files
 * text_escape      prints untrusted text without harm to a terminal
 * text_diff        a unified diff of two texts
 * child            a supervised process with time limits
 * wire             the messages between the command and a child
 * task_pool        threads that take turns under one lock
 * scratch          a temporary folder that is always removed
 * free_memory      how much memory the machine and the cgroups have left
 * relocate         finds and rewrites pointers inside data
 */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline _Noreturn void run_out_of_memory(void)
{
	fputs("cldiverge: out of memory\n", stderr);
	_exit(2);
}

static inline void must_succeed(_Bool succeeded)
{
	if (!succeeded)
		run_out_of_memory();
}

/* Returns `allocated`, or ends the process if that is NULL. */
static inline void *must(const void *allocated)
{
	if (!allocated)
		run_out_of_memory();
	return (void *)allocated;
}

/* Lengthens an array that arena_grow() manages, and yields a pointer to the new item. */
#define APPEND(arena, items, count) \
	((items) = must(arena_grow(arena, items, count, sizeof *(items))), &(items)[(count)++])
