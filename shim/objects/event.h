/* The events that the application holds. */
#pragma once

#include "shim/objects/queue.h"

struct event_object {
	struct object object;
	/* The command that made it, which for a user event is also its gate. */
	uint64_t command;
	/* NULL for a user event. */
	struct queue_object *queue;
	struct gates gates;
	struct pollers pollers;
	/* The thread that last learned of its completion; 0 if none has. */
	_Atomic uint64_t seen_by;
	/*
	 * If it stands for a command buffer that was run piece by piece: the first piece's event.
	 */
	cl_event first_command_event;
};

void event_track(cl_event handle, uint64_t command, struct queue_object *queue, struct gates gates,
		 struct pollers pollers);
/* Whether the application has reason to expect that the event is complete, if it is. */
bool event_completion_is_expected(const struct event_object *event);
