/* The --budget option. */
#pragma once

#include "base/error.h"

int budget_parse(const char *text, uint64_t *budget_ns, struct error *err);
