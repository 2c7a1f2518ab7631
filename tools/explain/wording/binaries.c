/* stale-binary. */
#include "tools/explain/wording/wording.h"

const char fresh_build_title[] = "whether a binary is stale, by a fresh build";

void say_fresh_build(struct wording *wording, const struct fresh_build_fact *fact)
{
	if (IS_NO(fact))
		say(wording, "A fresh build gives what the loaded binary does");
	if (!IS_YES(fact))
		return;
	say(wording, "On %s the binary gives the recorded result, and %s another",
	    wording->sides->check_device,
	    fact->is_users_source ? "the source of --source" : "the source that it came from");
	if (fact->added_flags && fact->dropped_flags)
		say(wording, "It was loaded with %s, but had been built with %s", fact->added_flags,
		    fact->dropped_flags);
	else if (fact->added_flags)
		say(wording, "It was loaded with %s, but had been built without that",
		    fact->added_flags);
}

void word_stale_binary(struct wording *wording, const struct finding *finding)
{
	(void)finding;
	wording->summary = "The application loaded a binary that does not compute what a fresh "
			   "build of the source does.";
	wording->remedy = "Empty the application's cache of binaries, and key it by source, flags "
			  "and driver version. The fresh build was run in the binary's place.";
}
