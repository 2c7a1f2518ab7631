/* What `record` says once the command has ended. */
#pragma once

#include "lib/base/shim_settings.h"
#include "tools/record/application.h"
#include "tools/record/capture_files.h"

/*
 * Tells the user what was recorded. On the way it rolls back the journal of each capture whose
 * process died, and stores the cause of death there. `disabled_caches` says whether `record` turned
 * off any cache of binaries. Returns false if a selection matched no launch.
 */
bool report_recording(struct capture_files captures, struct application_end end,
		      const struct shim_settings *settings, bool disabled_caches);
