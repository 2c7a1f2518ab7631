#include "tools/explain/wording/wording.h"

void word_denormals(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}

void word_contraction(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}

void word_math_accuracy(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
