/* What compilers.c words for other causes than miscompile. */
#pragma once

#include "tools/explain/wording/wording.h"

/* For a finding with FORM_BROKEN_ASSUMPTION. */
void word_broken_assumption(struct wording *wording, const struct finding *finding);
/* Sets the remedy to that of a workaround fact, after an opening clause, which may be empty. */
void word_workaround(struct wording *wording, const struct remedy *remedy, const char *opening);
