#pragma once

#include <jansson.h>

#include "store/records.h"

/*
 * Parses a build from source in a child process with limits on time and memory, and returns its
 * outline (see outline.h). Whatever goes wrong becomes the outline's problem.
 */
json_t *parse_build(const struct run *run, const struct device *device, const struct build *build);
