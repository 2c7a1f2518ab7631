/*
 * The included files of a build whose source or include paths the SIDE options change.
 *
 * A replay normally takes every included file from the capture. But whoever gives --source is
 * testing the files as they are now, and whoever adds an include path means files that the capture
 * lacks. The tree may have moved since the recording, so a file is looked for in this order:
 *
 * 1. by the end of its recorded path, below the --source file's folder or one above it;
 * 2. in the working directory, if it lay below the application's;
 * 3. at its recorded path;
 * 4. beside the --source file;
 * 5. in the capture.
 *
 * A file beside the --source file may be unrelated to the header of that name. It is preferred to
 * the results of 1 to 3 only if it looks like the user's copy: either the other file also lies
 * beside a source with the --source file's name, or only the copy is newer than the capture.
 * Otherwise it is unknown which file the user means, so a launch that matches has not tested the
 * edit.
 */
#pragma once

#include "lib/base/flags.h"
#include "lib/util/notes.h"
#include "replay/runner/compile/edits.h"

/* Whether `build` includes a file that an edited program includes too. */
bool shares_header_with_edit(const struct build *build, const struct edits *edits);

/*
 * A copy of `build` with the files that its edit, or else its own source, includes under `flags`.
 * Captured files that no edited program includes are kept. `capture` is the capture's path.
 * Sets *untested if a file that may be the user's edited copy was passed over.
 */
const struct build *with_current_headers(const struct build *build, const struct edits *edits,
					 struct flags flags, const char *capture,
					 const char **untested, struct notes *notes,
					 struct arena *arena);
