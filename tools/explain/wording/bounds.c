#include "tools/explain/wording/wording.h"

void word_out_of_bounds(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}

void word_layout_mismatch(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
