#include "tools/explain/wording/wording.h"

void word_undefined_operation(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
