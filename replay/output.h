/* Writes a replay as a capture of its own. */
#pragma once

#include "replay/replayer.h"

struct output_options {
	const char *path;
	bool force;
	/* The SELECT options as typed, or NULL. */
	const char *launches, *kernels;
};

struct output;

/* NULL on failure. */
struct output *output_create(const struct output_options *options, struct reader *reader,
			     const struct builder *builder, struct error *err);
int output_add(struct output *output, const struct launch_result *result, struct error *err);
/* Frees it. `stop_reason` says why the replay ended early, or is NULL. */
int output_close(struct output *output, const char *stop_reason, struct error *err);
