/* Reads text files in the encodings that editors write: UTF-8, or UTF-16 with a byte order mark. */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/bytes.h"

/* A NUL must follow the bytes. Returns UTF-8 without a byte order mark, or NULL for binary data. */
const char *text_decode(struct bytes file, struct arena *arena);
