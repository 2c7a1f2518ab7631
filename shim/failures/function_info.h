/* What each OpenCL function is for, and what the specification calls its parameters. */
#pragma once

enum purpose {
	/* The function queries, retains, releases or hints: no result depends on its success. */
	PURPOSE_INCIDENTAL,
	/* These make an object. Building counts as making a program. */
	PURPOSE_CONTEXT,
	PURPOSE_QUEUE,
	PURPOSE_MEMORY,
	PURPOSE_SAMPLER,
	PURPOSE_PROGRAM,
	PURPOSE_KERNEL,
	PURPOSE_ARGUMENT,
	PURPOSE_LAUNCH,
	PURPOSE_READ,
	/* Includes fills and unmaps. */
	PURPOSE_WRITE,
	PURPOSE_MAP,
	PURPOSE_COPY,
	PURPOSE_WAIT,
	PURPOSE_OTHER,
};

#define MAX_PARAMETERS 14

struct function_info {
	/* Matches the function's name, by fnmatch(). */
	const char *pattern;
	enum purpose purpose;
	/*
	 * Ends in NULL. The parameters after the last name, such as outputs, are not
	 * recorded. With no name at all, every parameter is recorded under its position.
	 */
	const char *parameters[MAX_PARAMETERS + 1];
};

/* Never returns NULL: the last pattern matches every name. */
const struct function_info *function_info_find(const char *name);
