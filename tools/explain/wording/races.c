#include "tools/explain/wording/wording.h"

void word_data_race(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}

void word_execution_order(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
