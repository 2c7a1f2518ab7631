#include "tools/explain/wording/wording.h"

void word_build_flag(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
