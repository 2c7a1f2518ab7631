/* Tracks events, with the gates and pollers that a command inherits by waiting for one. */
#include "shim/objects/event.h"

#include "shim/call.h"

static void destroy_event(void *object)
{
	struct event_object *event = object;

	if (event->first_command_event)
		driver()->clReleaseEvent(event->first_command_event);
	object_drop(event->queue);
}

void event_track(cl_event handle, uint64_t command, struct queue_object *queue, struct gates gates,
		 struct pollers pollers)
{
	struct event_object *event = object_new(OBJECT_EVENT, sizeof *event, handle);

	if (!event)
		return;
	event->object.destroy = destroy_event;
	event->command = command;
	event->queue = object_hold(queue);
	event->gates = gates;
	event->pollers = pollers;
	object_register(event);
}

bool event_completion_is_expected(const struct event_object *event)
{
	return !event->queue || event->seen_by || event->command <= event->queue->finished_to;
}
