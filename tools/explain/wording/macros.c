#include "tools/explain/wording/wording.h"

void word_device_macro(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
