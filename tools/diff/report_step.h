/* One launch or one read of a diff: how it differs, where that comes from, and where it goes. */
#pragma once

#include <stdio.h>

#include "tools/diff/wording.h"

/* All that is known of a launch when diff_next() gives it. */
void print_diff_launch(FILE *out, const struct diff_wording *wording,
		       const struct diff_launch *launch);

enum diff_detail {
	/* The difference in one line, and its origin. */
	DETAIL_BRIEF,
	/* And what else differs, and the first read that saw it. */
	DETAIL_CHANGES,
	/* And all the numbers. */
	DETAIL_NUMBERS,
	/* And every input, and how the sources differ. */
	DETAIL_ALL,
};

/* These are for a diff that has come to its end. */
int print_highlight(FILE *out, const struct diff_wording *wording, const char *title,
		    const struct diff_launch *launch, enum diff_detail detail, struct error *err);
/* A read and what it saw, in one sentence. NULL on failure. */
const char *read_text(const struct diff_wording *wording, uint32_t step, struct error *err);
