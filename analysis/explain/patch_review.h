/*
 * An experiment verifies a change on one build, but the user applies its patch to a source from
 * which the application may make other builds, with other macros or types.
 */
#pragma once

#include "analysis/explain/explainer.h"

/*
 * Tries each new patch on every other build that has the patched text, with the first launch of
 * each kernel. A patch that harms one, or spells out a macro, is withdrawn. One that cannot be
 * tried on all stays, but is no longer verified.
 */
void review_patches(struct explainer *explainer, const struct findings *findings);
