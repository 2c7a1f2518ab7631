/* Names the rule or limit that a failed call broke. */
#pragma once

#include "shim/failures/failures.h"

/*
 * Returns a text such as "8192 items; the device allows 4096". Returns NULL unless the call's
 * arguments are seen to break a rule that fits its status: the driver's reason is never guessed.
 */
const char *cause_of_failure(const struct finished_call *call, struct arena *arena);
/* The part of cause_of_failure() that deals with launches. */
const char *cause_of_refused_launch(const struct finished_call *call, struct arena *arena);
