/*
 * Lets a compiler see a build's embedded files instead of this machine's. They are written below
 * the scratch folder at their recorded paths, and absolute paths that lead to them are redirected.
 */
#pragma once

#include "lib/base/error.h"
#include "lib/base/flags.h"
#include "lib/store/records.h"

struct mirror {
	const struct build *build;
	/* What stands for "/", and where the compiler must run. NULL if nothing is embedded. */
	const char *root, *directory;
};

/* Builds that embed the same files share a folder, which lasts until the process ends. */
int mirror_create(struct mirror *mirror, const struct build *build, struct arena *arena,
		  struct error *err);
/* A source or header with its #include and #define lines redirected. Line numbers stay. */
struct bytes mirror_text(const struct mirror *mirror, struct bytes text, struct arena *arena);
struct flags mirror_flags(const struct mirror *mirror, struct flags flags, struct arena *arena);
/* A compiler's messages with the recorded paths in them again. */
const char *mirror_restore(const struct mirror *mirror, const char *log, struct arena *arena);
