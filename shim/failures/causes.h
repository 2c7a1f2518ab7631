/* The rule or limit that a failed call broke. */
#pragma once

#include "shim/failures/failures.h"

/*
 * "8192 items in a work-group; the device allows 4096". NULL unless the call's arguments are seen
 * to break a rule that fits its status: the driver's reason is never guessed.
 */
const char *cause_of_failure(const struct finished_call *call, struct arena *arena);
/* The same, for a launch. */
const char *cause_of_refused_launch(const struct finished_call *call, struct arena *arena);
