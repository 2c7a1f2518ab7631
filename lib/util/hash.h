/* uthash, set up to end the process when memory runs out. Prefer lib/util/map.h where it fits. */
#pragma once

#include "lib/util/util.h"

#define uthash_fatal(message) must_succeed(0)

#include <uthash.h>
