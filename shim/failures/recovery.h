/* Decides whether the application recovered from a failed call. */
#pragma once

#include "shim/failures/entries.h"

void recovery_after_failure(const struct finished_call *call, struct failure_entry *entry);
void recovery_after_success(const struct finished_call *call);
void recovery_reset_in_child(void);
