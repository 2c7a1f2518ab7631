/*
 * A poller is a launch whose kernel may run until another command writes to its memory. If the
 * shim queued that command behind the poller, or behind anything that waits for the poller, neither
 * would end. So each command carries the set of pollers that the application has put it after, and
 * the shim adds only such order as brings in no further one.
 *
 * The tracking lock is held for all of these.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define POLLERS_LISTED 6

struct poller {
	uint64_t id;
	/* Its queue if that runs in order, so that it stands for the earlier ones there; or NULL.
	 */
	const void *in_order_queue;
};

struct pollers {
	struct poller listed[POLLERS_LISTED];
	unsigned count;
	/* The oldest did not fit: any poller up to this id may be in the set. */
	uint64_t up_to;
};

void pollers_add(struct pollers *pollers, struct poller poller);
void pollers_join(struct pollers *pollers, const struct pollers *more);
bool pollers_include(const struct pollers *pollers, struct poller poller);
