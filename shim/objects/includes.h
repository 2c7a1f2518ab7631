/*
 * Embeds the files that a source's #include lines can reach. It errs towards too many: every
 * branch of an #if counts, and every definition of a macro that names a file.
 */
#pragma once

#include "base/arena.h"
#include "store/records.h"

/* Adds INPUT_FILE and INPUT_DIRECTORY inputs. */
void includes_embed(struct build *build, struct arena *arena);
