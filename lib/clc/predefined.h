/*
 * Finds out which macros a device's compiler defines by itself. The probe is a program with one
 * empty kernel for each macro, inside an #ifdef of that macro: the kernels that exist after the
 * build are the answer. Nothing is run on the device.
 */
#pragma once

#include "lib/clc/compile_unit.h"
#include "lib/clc/conditions.h"

/* A program to build, and the kernels to look for in it. */
struct kernel_query {
	const struct device *device;
	/* The library of the device's driver; with NULL, all installed drivers are searched. */
	const char *library;
	const char *source, *options;
	const char **kernels;
	size_t kernel_count;
};

/*
 * Builds the program and sets exists[i] for each of the kernels. Returns false if this machine
 * lacks the device, or the build fails.
 */
typedef bool kernel_lister(const struct kernel_query *query, bool *exists);

/* The answers so far. Set `list_kernels` and zero the rest. */
struct predefined {
	/* NULL if no compiler can be asked. */
	kernel_lister *list_kernels;
	struct map compilers;
};

/*
 * Returns answers, as conditions_find() takes them, for all the unknown macros of `conditions`.
 * Returns NULL if the unit's compiler cannot be asked, or fails.
 */
const struct map *predefined_ask(struct predefined *predefined, const struct compile_unit *unit,
				 const struct conditions *conditions);
void predefined_free(struct predefined *predefined);
