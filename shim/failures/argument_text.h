/* Turns a failed call's arguments into text. */
#pragma once

#include "lib/store/failed_call.h"
#include "shim/failures/failures.h"

/* Fills in the record's arguments. Host addresses are left out: they differ from run to run. */
void argument_text_fill(const struct finished_call *call, struct failed_call *record,
			struct arena *arena);
/* Returns "64" or "{16, 4}", for a `count` of 1 to 3. NULL when memory runs out. */
const char *sizes_text(const size_t *sizes, size_t count, struct arena *arena);
