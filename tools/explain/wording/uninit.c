#include "tools/explain/wording/wording.h"

const char stale_local_title[] = "other contents of local memory";

void say_stale_local(struct wording *wording, const struct stale_local_fact *fact)
{
	if (IS_NO(fact))
		say(wording, "What an earlier kernel left in local memory does not matter on %s",
		    fact->device);
	else if (IS_YES(fact) && fact->unoptimised == ANSWER_NO)
		say(wording,
		    "On %s the result depends on stale local memory, which the unoptimised build "
		    "never reads",
		    fact->device);
	else if (IS_YES(fact))
		say(wording,
		    "On %s the result changes with what an earlier kernel left in local memory",
		    fact->device);
}

void word_uninitialized_memory(struct wording *wording, const struct finding *finding)
{
	(void)wording; /* STUB */
	(void)finding;
}
