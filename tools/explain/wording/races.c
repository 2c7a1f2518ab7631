#include "tools/explain/wording/wording.h"

const char device_order_title[] = "other orders of the work-items";

void say_device_order(struct wording *wording, const struct device_order_fact *fact)
{
	if (IS_NO(fact))
		say(wording, "The order of the work-items does not matter on %s",
		    wording->sides->check_device);
}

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
