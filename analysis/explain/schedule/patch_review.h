/*
 * Checks a remedy's patch against the capture's other builds. An experiment verifies a change on
 * one build, but the application may build the same source with other macros or types.
 */
#pragma once

#include "analysis/explain/observe/explainer.h"

/*
 * Tries each new patch on every other build that has the patched text, with the first launch of
 * each kernel. A patch that harms a build, or expands a macro, is withdrawn. A patch that cannot be
 * tried on every build stays, but is no longer verified.
 */
void review_patches(struct explainer *explainer, const struct findings *findings);
