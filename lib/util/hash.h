/* uthash, ending the process as the rest of the command does when memory runs out. */
#pragma once

#include "lib/base/must.h"

#define uthash_fatal(message) must_succeed(0)

#include <uthash.h>
