/* Everything that `show FILE LAUNCH` says, gathered before any of it is printed. */
#pragma once

#include "lib/compare/launch_compare.h"
#include "lib/program/host_place.h"

struct view_options {
	/* For --type. */
	struct compare_options compare_options;
	/*
	 * The elements to list. Without `has_first`, they start at the first element that changed.
	 */
	bool has_first;
	uint64_t first, count;
};

struct argument_view {
	/* NULL for memory that no argument names. */
	const struct argument *argument;
	const struct parameter_type *parameter;
	/* "buffer", "value", "local", "null"... */
	const char *kind;
	/*
	 * The remaining members are for recorded memory. For other arguments, `typed_arg.type` is
	 * NULL.
	 */
	struct typed_arg typed_arg;
	uint64_t elements;
	bool has_result;
	/*
	 * If `has_result`: the number of elements that changed; or, in a light capture, the size of
	 * the chunks that changed.
	 */
	uint64_t changed, unmeasured_bytes;
	/* The listed elements, from `first` on. `data` is NULL where the bytes are unknown. */
	uint64_t first;
	struct bytes before, after;
};

struct launch_view {
	struct command command;
	const struct run *run;
	/* NULL if the capture does not say where the host program made the launch. */
	const struct host_place *place;
	const struct kernel *kernel;
	const struct device *device;
	const struct signature *signature;
	/*
	 * The kernel's build, and then the build that compiled its source, if that is another one.
	 */
	const struct build *builds[2];
	size_t build_count;
	/* `data` is NULL if the capture has no source. */
	struct bytes source;
	struct argument_view *arguments;
	size_t argument_count;
};

/* The caller has set `view->command`. */
int launch_view_fill(struct launch_view *view, struct types *types,
		     const struct view_options *options, struct arena *arena, struct error *err);
/* The type of an argument that is passed by value; bytes if the type is unknown. */
const struct type *argument_value_type(const struct argument_view *view, struct arena *arena);
/* "normalized coordinates, clamp, linear" */
const char *sampler_text(const struct argument *argument, struct arena *arena);
