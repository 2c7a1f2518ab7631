#include "tools/explain/wording/wording.h"

void word_host_input(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}

void word_host_choice(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
