/* Colours and a progress bar, which appear only on a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/util/text_escape.h"

enum colour {
	COLOUR_OFF,
	COLOUR_BOLD,
	COLOUR_DIM,
	COLOUR_GOOD,
	COLOUR_WARNING,
	COLOUR_BAD,
};

/* The escape sequence for stdout; "" unless that is a terminal and NO_COLOR is unset or empty. */
const char *colour(enum colour colour);

/* Draws a bar on stderr if that is a terminal, ten times a second at most. */
void progress_show(const char *label, uint64_t done, uint64_t total);
void progress_clear(void);
