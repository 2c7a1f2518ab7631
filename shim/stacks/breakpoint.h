/* Stops the application for a debugger, at the command or failed call that the user has named. */
#pragma once

#include "lib/base/shim_settings.h"

/* Does nothing unless this is the breakpoint. No lock may be held. */
void breakpoint_pass(enum breakpoint_kind kind, uint64_t number);
