/*
 * Writes a replay as a capture of its own, for -o. That capture holds the launches with their
 * inputs and results, and the devices and builds that the replay used. It has no other commands.
 */
#pragma once

#include "replay/sequence/replayer.h"
#include "replay/sequence/result/output_file.h"

struct output_capture;

/* NULL on failure. */
struct output_capture *output_capture_create(const struct output_options *options,
					     struct reader *reader, const struct builder *builder,
					     struct error *err);
int output_capture_add(struct output_capture *output, const struct launch_result *result,
		       struct error *err);
/* Frees the output. `stop_reason` says why the replay ended early, or is NULL. */
int output_capture_close(struct output_capture *output, const char *stop_reason, struct error *err);
