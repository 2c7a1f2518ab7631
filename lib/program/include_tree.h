/*
 * Lets a compiler see a build's embedded files instead of this machine's. They are written below
 * the scratch folder at their recorded paths, and absolute paths that lead to them are redirected.
 */
#pragma once

#include "lib/base/error.h"
#include "lib/base/flags.h"
#include "lib/store/records.h"

struct include_tree {
	const struct build *build;
	/* What stands for "/", and where the compiler must run. NULL if nothing is embedded. */
	const char *root, *directory;
};

/* Builds that embed the same files share a folder, which lasts until the process ends. */
int include_tree_unpack(struct include_tree *tree, const struct build *build, struct arena *arena,
			struct error *err);
/* A source or header with its #include and #define lines redirected. Line numbers stay. */
struct bytes include_tree_redirect_text(const struct include_tree *tree, struct bytes text,
					struct arena *arena);
struct flags include_tree_redirect_flags(const struct include_tree *tree, struct flags flags,
					 struct arena *arena);
/* A compiler's messages with the recorded paths in them again. */
const char *include_tree_restore_paths(const struct include_tree *tree, const char *log,
				       struct arena *arena);
