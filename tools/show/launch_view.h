/* Everything that `show FILE LAUNCH` says, gathered before any of it is printed. */
#pragma once

#include "lib/compare/launch_compare.h"

struct view_options {
	/* For --type. */
	struct compare_options compare_options;
	/* The elements to list. Without a first one, they start at the first that changed. */
	bool has_first;
	uint64_t first, count;
};

struct argument_view {
	/* NULL for memory that no argument names. */
	const struct argument *argument;
	const struct parameter_type *parameter;
	/* "buffer", "value", "local", "null"... */
	const char *kind;
	/* The rest is for memory that was recorded; else the subject has no type. */
	struct typed_arg typed_arg;
	uint64_t elements;
	bool has_result;
	/* With a result: the elements that changed; or in a light capture, bytes of changed chunks.
	 */
	uint64_t changed, unmeasured_bytes;
	/* The elements listed, from `first` on. Either side may be unknown. */
	uint64_t first;
	struct bytes before, after;
};

struct launch_view {
	struct command command;
	const struct run *run;
	const struct kernel *kernel;
	const struct device *device;
	const struct signature *signature;
	/* The kernel's build; then, after a link or a binary, the one that compiled its source. */
	const struct build *builds[2];
	size_t build_count;
	/* NULL if the capture has none. */
	struct bytes source;
	struct argument_view *arguments;
	size_t argument_count;
};

/* The command must be there already. */
int launch_view_fill(struct launch_view *view, struct types *types,
		     const struct view_options *options, struct arena *arena, struct error *err);
/* The type of a value that is passed as it is; bytes if that is unknown. */
const struct type *argument_value_type(const struct argument_view *view, struct arena *arena);
/* "normalized coordinates, clamp, linear" */
const char *sampler_text(const struct argument *argument, struct arena *arena);
