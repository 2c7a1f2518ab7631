/* Builds a timeline's steps, uses and root objects from the commands of its capture. */
#pragma once

#include "analysis/diff/timeline.h"

int timeline_load(struct timeline *timeline, struct error *err);
