/*
 * Probes the drivers of a recording for hidden flags, and stores the results in its captures.
 * `record` does this as soon as the application has ended, when the drivers are still set up as the
 * application found them.
 */
#pragma once

#include <stddef.h>

/*
 * A capture that cannot be read or written is left as it is. This function replaces the process's
 * environment with that of each capture, and loads the drivers that it names.
 */
void recording_probe(const char *const *paths, size_t count);
