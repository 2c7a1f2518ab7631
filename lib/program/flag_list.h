/* Lists of flags, for code that ends the process when memory runs out. */
#pragma once

#include "lib/base/flags.h"

/* Parses an options string, which may be NULL. */
struct flags flags_of(const char *options, struct arena *arena);
void flags_push(struct flags *flags, struct flag flag, struct arena *arena);
/* The `flags` that `others` lacks. Each of `others` cancels one occurrence only. */
struct flags flags_subtract(struct flags flags, struct flags others, struct arena *arena);
