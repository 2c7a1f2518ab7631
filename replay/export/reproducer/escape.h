/* Text from a capture, in forms that cannot become code or leave a folder. */
#pragma once

#include "lib/base/arena.h"

/* At most 48 letters, digits and underscores, for the end of an identifier or of a file's name. */
const char *escape_word(const char *text, struct arena *arena);
/* A string literal. A long one goes on over several lines. */
const char *escape_string(const char *text, struct arena *arena);
/* A whole comment, on one line. */
const char *escape_comment(const char *text, struct arena *arena);
