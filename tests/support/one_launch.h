/* A capture with one launch of a kernel `k`, all of whose memory is one access. */
#pragma once

#include "lib/compare/launch_compare.h"

#define MAX_ARGUMENTS 32

struct launch_plan {
	const char *source, *flags;
	/* ARG_BUFFER, ARG_POINTER or ARG_IMAGE; `size` 0 stands for the rest of the memory. */
	struct argument arguments[MAX_ARGUMENTS];
	size_t count;
	/* What the driver said, if anything. */
	struct parameter parameters[MAX_ARGUMENTS];
	/* The memory before and after the launch. */
	struct bytes memory;
	struct image image;
	/* Of memory behind an ARG_POINTER. */
	uint64_t address;
};

struct one_launch {
	struct reader *reader;
	struct types *types;
	struct command command;
	struct arena arena;
};

/* Closes the one before. Arguments that the plan leaves zeroed are the whole memory. */
struct one_launch *one_launch_open(const struct launch_plan *plan);
/* For cmocka_run_group_tests(). */
int one_launch_close(void **state);
