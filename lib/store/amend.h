/*
 * Adds to a capture what only `record` knows, once the application has ended. A capture that cannot
 * be written is left as it is, since it is valid without these facts.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Stores how the process of an unsealed capture died. The process must no longer be running. */
void amend_ending(const char *path, const char *ending);
/* Stores the run's `exit_status`. The process must no longer be running. */
void amend_exit_status(const char *path, int status);

/*
 * If this is the first capture of its recording, stores how many other captures have launches, so
 * that a reader notices when one is missing. `lost` processes could write no capture, and count as
 * missing from the start. False when memory runs out.
 */
bool amend_later_launchers(const char *path, uint64_t lost);
