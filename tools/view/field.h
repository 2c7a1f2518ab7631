/* Lines of the form "Label   text". */
#pragma once

#include <stdio.h>

#include "lib/base/arena.h"
#include "lib/store/records.h"

/* The text is escaped. */
void print_labelled(FILE *out, const char *label, const char *text);
/* The same on stdout. */
void print_field(const char *label, const char *format, ...) PRINTF(2, 3);
/* Cut to at most `limit` bytes, the last three of which are then dots. */
const char *abridged(const char *text, size_t limit, struct arena *arena);
/* "1 launch", "1,024 launches" */
const char *counted(uint64_t count, const char *one, const char *many, struct arena *arena);
/* "1024x768" */
const char *dimensions_text(const uint64_t *sizes, uint64_t dimensions, struct arena *arena);
/* "global 1024x768, local 16x16" */
const char *geometry_text(const struct launch *launch, struct arena *arena);
/* Name, platform and driver. */
const char *device_text(const struct device *device, struct arena *arena);
