/* The rule of non-finite may blame a flag, and then words that finding too. */
#pragma once

#include "tools/explain/wording/wording.h"

/* Returns false if the finding of build-flag is another rule's. */
bool word_flag_behind_non_finite(struct wording *wording, const struct finding *finding);
