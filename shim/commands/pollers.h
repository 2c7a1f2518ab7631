/*
 * A poller is a launch whose kernel may run until another command writes to its memory. If the shim
 * queued that other command behind the poller, or behind anything that waits for the poller,
 * neither would end. So each command carries the set of pollers that the application has ordered it
 * after, and the shim adds a dependency only if that brings no further poller into the set.
 *
 * All these functions need the tracking lock.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define POLLERS_LISTED 6

struct poller {
	uint64_t id;
	/*
	 * The poller's queue if that is in order, else NULL. A poller on such a queue also stands
	 * for the earlier pollers there.
	 */
	const void *in_order_queue;
};

struct pollers {
	struct poller listed[POLLERS_LISTED];
	unsigned count;
	/* Stands for the oldest pollers, which did not fit: any id up to this may be in the set. */
	uint64_t up_to;
};

void pollers_add(struct pollers *pollers, struct poller poller);
void pollers_join(struct pollers *pollers, const struct pollers *more);
bool pollers_include(const struct pollers *pollers, struct poller poller);
