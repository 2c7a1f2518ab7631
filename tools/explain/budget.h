/* The --budget option, which `explain` and `report` share. */
#pragma once

#include <stddef.h>

#include "lib/base/error.h"

int budget_parse(const char *text, uint64_t *budget_ns, struct error *err);
/* An equal part of the time up to `deadline_ns` for each of `count` processes; never 0. */
uint64_t budget_share(uint64_t deadline_ns, size_t count);
