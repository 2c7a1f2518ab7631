/* What `record` does and says once the command has ended. */
#pragma once

#include "lib/base/shim_settings.h"
#include "tools/record/application.h"
#include "tools/record/capture_files.h"

/*
 * Leaves each capture as one file, notes in it how its process died, and tells the user what there
 * is. `switched_off` says whether `record` has disabled the caches of binaries. False if a
 * selection matched nothing.
 */
bool report_recording(struct capture_files captures, struct application_end ending,
		      const struct shim_settings *settings, bool switched_off);
