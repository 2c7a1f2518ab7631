/* The events that the application holds. */
#pragma once

#include "shim/objects/queue.h"

struct event_object {
	struct object object;
	/*
	 * The id of the command that made the event. For a user event, this is also its gate's id.
	 */
	uint64_t command;
	/* NULL for a user event. */
	struct queue_object *queue;
	struct gates gates;
	struct pollers pollers;
	/* The thread that last learned of its completion; 0 if none has. */
	_Atomic uint64_t seen_by;
	/* If the event stands for a command buffer that the shim ran: the first command's event. */
	cl_event first_command_event;
};

void event_track(cl_event handle, uint64_t command, struct queue_object *queue, struct gates gates,
		 struct pollers pollers);
/*
 * Whether the application already knows of the event's completion, or controls it as a user event.
 */
bool event_completion_is_expected(const struct event_object *event);
