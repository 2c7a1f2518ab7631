/*
 * The included files of a build whose source or include paths the SIDE options change.
 *
 * A replay normally takes every included file from the capture. But whoever gives --source is
 * testing the files as they are now, and whoever adds an include path means files that the capture
 * lacks. The tree may have moved since the recording, so a file is looked for in this order:
 *
 * 1. beside the --source file, or by the end of its recorded path below a folder above that file;
 * 2. in the working directory, if it lay below the application's;
 * 3. at its recorded path;
 * 4. in the capture.
 */
#pragma once

#include "base/flags.h"
#include "replay/common/notes.h"
#include "replay/setting/side.h"

/*
 * A copy of `build` with the files that `edit`, or else its own source, includes under `flags`.
 * Without an edit, captured files are kept and only new ones are read.
 */
const struct build *with_current_headers(const struct build *build, const struct source_edit *edit,
					 struct flags flags, struct notes *notes,
					 struct arena *arena);
