/* Text files as editors and Windows save them. */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/bytes.h"

/* Takes bytes with a NUL after them. Returns UTF-8 without a byte order mark; NULL for no text. */
const char *text_decode(struct bytes file, struct arena *arena);
