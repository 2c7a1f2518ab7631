/* Fills in a signature from its two sources: the outline of the program, and the driver's word. */
#pragma once

#include <jansson.h>

#include "replay/types/types.h"

/* Takes the parameters of a function of an outline, unless the capture contradicts them. */
void signature_from_source(struct signature *signature, const json_t *function,
			   const struct build *build, const struct kernel *kernel,
			   const struct command *launch, struct arena *arena);
/* For when the source has failed. Returns whether the driver had anything to say. */
bool signature_from_driver(struct signature *signature, const struct kernel *kernel,
			   struct arena *arena);
