/*
 * What OpenCL guarantees about the order of commands. They go in as they were issued, and come out
 * once all that they wait for has come out, each with what is complete before it starts. The two
 * orders differ where a command waits for a user event.
 */
#pragma once

#include "analysis/order/vclock.h"
#include "lib/driver/driver.h"
#include "lib/store/stream.h"

/*
 * Threads can tell each other what they have waited for, and the capture does not show it. And most
 * drivers complete a blocking write before they return, but OpenCL 1.2 only has them copy its data.
 */
enum past_kind {
	/* No thread tells another anything, and such a write is not yet complete. */
	PAST_PROVEN,
	/* It is, and all threads know at once what any of them has learned. */
	PAST_POSSIBLE,
	PAST_KINDS,
};

struct ordered_command {
	const struct streamed_command *command;
	/* The number of the last launch issued before it, or -1. */
	int64_t after_launch;
	/* It is a blocking write to a buffer or an image. */
	bool may_complete_late;
	struct stamp stamp;
	/* Itself, and what is complete before it starts. */
	struct vclock *const *past;
};

typedef int graph_visitor(void *context, const struct ordered_command *ordered);

struct graph;

/* NULL on failure. */
struct graph *graph_open(struct reader *reader, graph_visitor *visit, void *context,
			 struct error *err);
void graph_close(struct graph *graph);

/*
 * Takes every command of the capture in turn. Returns 0; or 1 if the order is too tangled to be
 * followed further in linear time; or -1.
 */
int graph_add(struct graph *graph, const struct streamed_command *command);

/* What some thread has seen complete so far. */
const struct vclock *graph_seen_complete(const struct graph *graph);
/* The number of queued commands that are still waiting for a user event. */
uint64_t graph_blocked_count(const struct graph *graph);
/* For the command that is added next: whether the capture has all those that it waits for. */
bool graph_has_waits(const struct graph *graph, const struct streamed_command *command);

/* Whether the call was rejected, as opposed to a command that was queued and failed. */
static inline bool command_was_refused(const struct streamed_command *command)
{
	return command->state == STATE_FAILED && command->status <= CL_INVALID_VALUE;
}

/* As the application asked: a tool may have changed it, and so hidden a race. */
static inline bool queue_is_out_of_order(const struct queue *queue)
{
	return queue->requested_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}
