/*
 * Copies launches into a new capture, with what they refer to and nothing else. The result is what
 * `record` would have made with the same selection. Records keep their ids, and launches their
 * numbers.
 */
#pragma once

#include "replay/export/launch_iter.h"
#include "replay/sequence/result/output_file.h"

struct subset;

/* The file is made with the first launch. NULL if the path is taken. */
struct subset *subset_open(const struct output_options *options, struct launch_iter *iter,
			   struct error *err);
int subset_add(struct subset *subset, const struct selected_launch *selected, struct error *err);
/* As output_file_close(), and frees the subset. `stop_reason` says why launches are missing. */
int subset_close(struct subset *subset, const char *stop_reason, bool has_failed,
		 struct error *err);
