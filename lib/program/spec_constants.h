/* The specialisation constants of a build from SPIR-V. */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"

/* "1=0x00000009 4=0x01", in the order of their ids; or "none". */
const char *spec_constants_text(const struct build *build, struct arena *arena);
