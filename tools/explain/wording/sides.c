/* What is being compared. */
#include "tools/explain/wording/wording.h"

const char sides_title[] = "a comparison with other flags";

void say_sides(struct wording *wording, const struct sides_fact *fact)
{
	if (fact->crash)
		say(wording, "On %s, %s", fact->names[OTHER], fact->crash);
	if (fact->unreproduced_reason)
		say(wording, "The launch cannot be run again as recorded: %s",
		    fact->unreproduced_reason);
	else if (fact->is_unreproduced)
		say(wording, "Run again as recorded, the launch steadily gives another result "
			     "than it did in the application");
	else if (!fact->can_run[REFERENCE] && !fact->is_expected_file)
		say(wording, "The recording device is not here, so only %s could be varied",
		    fact->names[OTHER]);
}
