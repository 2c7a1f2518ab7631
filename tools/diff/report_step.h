/* One launch or read of a diff as text: how it differs, why, and which read saw the difference. */
#pragma once

#include <stdio.h>

#include "tools/diff/wording.h"

/* Prints everything that is known of a launch when diff_next() returns it. */
void print_diff_launch(FILE *out, const struct diff_wording *wording,
		       const struct diff_launch *launch);

/* Each level adds to the one before. */
enum diff_detail {
	/* The difference in one line, and its origin. */
	DETAIL_BRIEF,
	/* The worst input, what else changed, and the first read that saw the difference. */
	DETAIL_CHANGES,
	/* All measures of the difference. */
	DETAIL_NUMBERS,
	/* Every input and change, and a diff of the sources. */
	DETAIL_ALL,
};

/* These need a diff that has reached its end. */
int print_highlight(FILE *out, const struct diff_wording *wording, const char *title,
		    const struct diff_launch *launch, enum diff_detail detail, struct error *err);
/* A read and what it saw, in one sentence. NULL on failure. */
const char *read_text(const struct diff_wording *wording, uint32_t step, struct error *err);
