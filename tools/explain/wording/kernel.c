/* Whether the kernel repeats its result, and what it uses. */
#include "tools/explain/wording/wording.h"

const char repeatability_title[] = "repeated runs";
const char kernel_use_title[] = "reading the source";

static const char *steady_text(const struct repeatability_fact *fact, size_t side)
{
	return fact->has_second_process[side] ? "give the same bits, also in another process"
					      : "in one process give the same bits";
}

void say_repeatability(struct wording *wording, const struct repeatability_fact *fact)
{
	const struct sides_fact *sides = wording->sides;

	if (IS_NO(fact) && fact->repeats[OTHER] &&
	    (sides->is_same_device ||
	     (fact->repeats[REFERENCE] &&
	      fact->has_second_process[REFERENCE] == fact->has_second_process[OTHER]))) {
		say(wording, "Repeated runs %s", steady_text(fact, OTHER));
		return;
	}
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		const char *name = sides->is_same_device ? sides->check_device : sides->names[side];

		if (fact->is_noisy[side])
			say(wording, "On %s the result changes from run to run", name);
		else if (fact->varies_by_process[side])
			say(wording, "On %s the result changes from process to process", name);
		else if (fact->repeats[side] && !sides->is_same_device)
			say(wording, "Repeated runs on %s %s", name, steady_text(fact, side));
	}
}

/* Rules only steer by this fact. */
void say_kernel_use(struct wording *wording, const struct kernel_use_fact *fact)
{
	(void)wording;
	(void)fact;
}
