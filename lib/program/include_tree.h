/*
 * Lets a compiler see a build's embedded files instead of this machine's.
 *
 * The files are written under a root in the scratch folder, each at its recorded path. Relative
 * paths work once the compiler runs in the copy of the recorded directory. Absolute paths to
 * embedded files, in the source and in the flags, get the root put in front of them.
 */
#pragma once

#include "lib/base/error.h"
#include "lib/base/flags.h"
#include "lib/store/records.h"

struct include_tree {
	const struct build *build;
	/*
	 * The folder that stands for "/", and the one to compile in. NULL if nothing is embedded.
	 */
	const char *root, *directory;
};

/* Builds that embed the same files share a root, which lasts until the process ends. */
int include_tree_unpack(struct include_tree *tree, const struct build *build, struct arena *arena,
			struct error *err);
/* Redirects the paths in the #include and #define lines of a text. Line numbers do not change. */
struct bytes include_tree_redirect_text(const struct include_tree *tree, struct bytes text,
					struct arena *arena);
struct flags include_tree_redirect_flags(const struct include_tree *tree, struct flags flags,
					 struct arena *arena);
/* Removes the root from a compiler's messages, so that they show the recorded paths. */
const char *include_tree_restore_paths(const struct include_tree *tree, const char *log,
				       struct arena *arena);
