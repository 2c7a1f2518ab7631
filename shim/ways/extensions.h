/* Extension functions point straight into the driver, so the application gets wrappers instead. */
#pragma once

#include <stdbool.h>

/* Whether the application could have put a command that has no hook into a command buffer. */
bool extensions_have_unknown_commands(void);
