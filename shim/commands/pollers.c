/* Sets of pollers with a fixed size. A set that overflows errs towards including a poller. */
#include "shim/commands/pollers.h"

#include "lib/base/base.h"

static bool covers(struct poller a, struct poller b)
{
	return a.id == b.id ||
	       (a.in_order_queue && a.in_order_queue == b.in_order_queue && a.id > b.id);
}

bool pollers_include(const struct pollers *pollers, struct poller poller)
{
	for (unsigned i = 0; i < pollers->count; i++)
		if (covers(pollers->listed[i], poller))
			return true;
	return poller.id <= pollers->up_to;
}

void pollers_add(struct pollers *pollers, struct poller poller)
{
	struct poller *oldest = &poller;

	if (pollers_include(pollers, poller))
		return;
	for (unsigned i = 0; i < pollers->count; i++) {
		struct poller *listed = &pollers->listed[i];

		if (covers(poller, *listed)) {
			*listed = poller;
			return;
		}
		if (listed->id < oldest->id)
			oldest = listed;
	}
	if (pollers->count < POLLERS_LISTED) {
		pollers->listed[pollers->count++] = poller;
		return;
	}
	pollers->up_to = MAX(pollers->up_to, oldest->id);
	*oldest = poller;
}

void pollers_join(struct pollers *pollers, const struct pollers *more)
{
	for (unsigned i = 0; i < more->count; i++)
		pollers_add(pollers, more->listed[i]);
	pollers->up_to = MAX(pollers->up_to, more->up_to);
}
