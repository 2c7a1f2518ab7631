#include "tools/explain/wording/wording.h"

void word_uninitialized_memory(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
