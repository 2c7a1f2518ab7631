/* uthash, ending the process as the rest of the command does when memory runs out. */
#pragma once

#include "lib/util/util.h"

#define uthash_fatal(message) must_succeed(0)

#include <uthash.h>
