#include "tools/explain/wording/wording.h"

void word_failed_call(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
