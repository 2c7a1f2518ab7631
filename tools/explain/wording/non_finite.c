#include "tools/explain/wording/wording.h"

void word_non_finite(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
