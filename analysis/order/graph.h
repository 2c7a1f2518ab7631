/*
 * The happens-before graph: what OpenCL guarantees about the order of commands. Commands are added
 * as they were issued. Each is visited, with the clock of what is complete before it starts, once
 * all that it waits for has been visited. The two orders differ where a command waits for a user
 * event.
 */
#pragma once

#include "analysis/order/vclock.h"
#include "lib/driver/driver.h"
#include "lib/store/stream.h"

/*
 * Two things are not in a capture. Host threads can tell each other what they have waited for. And
 * most drivers complete a blocking write before it returns, though OpenCL 1.2 only requires them to
 * copy its data. So each command has two clocks.
 */
enum past_kind {
	/*
	 * No thread tells another anything, and a blocking write is not complete when it returns.
	 */
	PAST_PROVEN,
	/*
	 * A blocking write is complete when it returns, and all threads know at once what any of
	 * them has waited for.
	 */
	PAST_POSSIBLE,
	PAST_KINDS,
};

struct ordered_command {
	const struct streamed_command *command;
	/* The number of the last launch issued before it, or -1. */
	int64_t after_launch;
	/* The command is a blocking write to a buffer or an image. */
	bool may_complete_late;
	struct stamp stamp;
	/* By past_kind: the command itself, and all that is complete before it starts. */
	struct vclock *const *past;
};

typedef int graph_visitor(void *context, const struct ordered_command *ordered);

struct graph;

/* `visit` gets the commands that touch memory. Returns NULL on failure. */
struct graph *graph_open(struct reader *reader, graph_visitor *visit, void *context,
			 struct error *err);
void graph_close(struct graph *graph);

/*
 * Takes every command of the capture in turn. Returns 0; or 1 if the order cannot be followed
 * further in linear time; or -1.
 */
int graph_add(struct graph *graph, const struct streamed_command *command);

/* The commands that any host thread has seen complete so far. */
const struct vclock *graph_seen_complete(const struct graph *graph);
/* The number of queued commands that are still waiting for a user event. */
uint64_t graph_blocked_count(const struct graph *graph);
/*
 * For the command that is added next: whether the capture has all the commands that it waits for.
 */
bool graph_has_waits(const struct graph *graph, const struct streamed_command *command);

/* Whether the call was rejected, as opposed to a command that was queued and failed. */
static inline bool command_was_refused(const struct streamed_command *command)
{
	return command->state == STATE_FAILED && command->status <= CL_INVALID_VALUE;
}

/*
 * Goes by what the application asked for: a tool may have changed the queue, and so hidden a race.
 */
static inline bool queue_is_out_of_order(const struct queue *queue)
{
	return queue->requested_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}
