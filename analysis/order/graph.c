#include "analysis/order/graph.h"

#include <stdlib.h>

#include "analysis/order/graph_node.h"
#include "lib/util/hash.h"
#include "lib/util/map.h"

/* The budget for joining clocks. */
#define INITIAL_STEPS 20000000
#define STEPS_PER_COMMAND 2048

struct queue_state {
	bool out_of_order;
	/* The node that any new command waits for. */
	struct graph_node *barrier;
	/*
	 * Of an out-of-order queue: a join node that depends on all its commands. It is released,
	 * and replaced, when a command has to wait for them all.
	 */
	struct graph_node *all;
	struct chains chains;
};

/* The event of a command. It is kept until the last command that waits for it has been added. */
struct event {
	uint64_t id, waiters;
	struct graph_node *node;
	/* A user event that has yet to be set. */
	bool is_pending;
	UT_hash_handle hh;
};

struct graph {
	struct reader *reader;
	struct node_set nodes;
	/* By id: the clock of what a host thread has seen complete, and a `struct queue_state`. */
	struct map threads, queues;
	struct event *events;
	/* The ids in all wait lists, in ascending order. */
	uint64_t *waited;
	size_t waited_count, next_waited;
	int64_t last_launch;
	uint64_t commands;
	struct error *err;
};

struct graph *graph_open(struct reader *reader, graph_visitor *visit, void *context,
			 struct error *err)
{
	struct graph *graph = must(malloc(sizeof *graph));

	*graph = (struct graph){
		reader, {.visit = visit, .context = context}, .last_launch = -1, .err = err};
	if (stream_waited_ids(reader, &graph->waited, &graph->waited_count, err) == 0)
		return graph;
	graph_close(graph);
	return NULL;
}

void graph_close(struct graph *graph)
{
	if (!graph)
		return;

	struct event *events = graph->events;
	for (struct vclock **seen = map_first(&graph->threads); seen; seen = map_next(seen))
		vclock_unref(*seen);
	map_free(&graph->threads);
	map_free(&graph->queues);
	HASH_CLEAR(hh, graph->events);
	for (struct event *next; events; events = next) {
		next = events->hh.next;
		free(events);
	}
	node_set_free(&graph->nodes);
	free(graph->waited);
	free(graph);
}

static struct vclock **seen_by(struct graph *graph, uint64_t thread)
{
	return MAP_GET(&graph->threads, thread, struct vclock *);
}

static struct graph_node *new_join_node(struct graph *graph)
{
	struct graph_node *node = graph_node_new(&graph->nodes, NULL);

	node->is_join = true;
	return node;
}

static struct queue_state *find_queue(struct graph *graph, uint64_t id)
{
	struct queue_state *state = MAP_FIND(&graph->queues, id);

	if (state)
		return state;

	const struct queue *queue = reader_queue(graph->reader, id, graph->err);
	if (!queue)
		return NULL;
	state = MAP_GET(&graph->queues, id, struct queue_state);
	state->out_of_order = queue_is_out_of_order(queue);
	if (state->out_of_order)
		state->all = new_join_node(graph);
	return state;
}

/* How many later commands wait for the command `id`. Ids must be asked for in ascending order. */
static uint64_t count_waiters(struct graph *graph, uint64_t id)
{
	uint64_t waiters = 0;

	for (; graph->next_waited < graph->waited_count && graph->waited[graph->next_waited] <= id;
	     graph->next_waited++)
		if (graph->waited[graph->next_waited] == id)
			waiters++;
	return waiters;
}

static void add_event(struct graph *graph, const struct streamed_command *command, uint64_t waiters,
		      struct graph_node *node)
{
	struct event *event = must(malloc(sizeof *event));

	*event = (struct event){command->id, waiters,
				.is_pending = command->kind == COMMAND_USER_EVENT};
	graph_node_assign(&graph->nodes, &event->node, node);
	HASH_ADD(hh, graph->events, id, sizeof event->id, event);
}

static struct event *find_event(const struct graph *graph, uint64_t id)
{
	struct event *event;

	HASH_FIND(hh, graph->events, &id, sizeof id, event);
	return event;
}

static void drop_waiter(struct graph *graph, struct event *event)
{
	if (--event->waiters)
		return;
	graph_node_assign(&graph->nodes, &event->node, NULL);
	HASH_DEL(graph->events, event);
	free(event);
}

static void follow_waits(struct graph *graph, struct graph_node *node,
			 const struct streamed_command *command)
{
	for (size_t i = 0; i < command->wait_count; i++) {
		struct event *event = find_event(graph, command->waits[i]);

		if (event) {
			graph_node_depend_on(&graph->nodes, node, event->node);
			drop_waiter(graph, event);
		}
	}
}

static int set_event(struct graph *graph, const struct streamed_command *command)
{
	struct event *event = command->wait_count ? find_event(graph, command->waits[0]) : NULL;
	struct graph_node *node = event && event->is_pending ? event->node : NULL;

	if (event) {
		event->is_pending = false;
		drop_waiter(graph, event);
	}
	if (!node)
		return 0;
	graph_node_add_seen(&graph->nodes, node, *seen_by(graph, command->thread));
	return graph_node_release(&graph->nodes, node);
}

static int follow_whole_queue(struct graph *graph, struct graph_node *node,
			      struct queue_state *state)
{
	struct graph_node *so_far = state->all;

	state->all = new_join_node(graph);
	graph_node_depend_on(&graph->nodes, state->all, so_far);
	graph_node_depend_on(&graph->nodes, node, so_far);
	return graph_node_release(&graph->nodes, so_far);
}

static int add_to_queue(struct graph *graph, struct graph_node *node, struct queue_state *state,
			const struct streamed_command *command)
{
	enum command_kind kind = command->kind;
	bool after_all =
		kind == COMMAND_FINISH ||
		((kind == COMMAND_MARKER || kind == COMMAND_BARRIER) && !command->wait_count);

	graph_node_depend_on(&graph->nodes, node, state->barrier);
	if (state->out_of_order && after_all && follow_whole_queue(graph, node, state) < 0)
		return -1;
	if (kind == COMMAND_FINISH)
		return 0;
	if (state->out_of_order)
		graph_node_depend_on(&graph->nodes, state->all, node);
	if (!state->out_of_order || kind == COMMAND_BARRIER)
		graph_node_assign(&graph->nodes, &state->barrier, node);
	return 0;
}

/*
 * Whether the command may still run after its blocking call has returned: 1, 0 or -1. A blocking
 * copy to SVM or USM may not.
 */
static int may_complete_late(struct graph *graph, const struct streamed_command *command)
{
	struct memory memory;

	if (command->kind != COMMAND_WRITE || !command->blocking || !command->access_count ||
	    !command->queue)
		return 0;
	if (reader_memory(graph->reader, command->accesses[0].memory, &memory, graph->err) < 0)
		return -1;
	return memory.kind == MEMORY_BUFFER || memory.kind == MEMORY_IMAGE;
}

static int add_node(struct graph *graph, const struct streamed_command *command, uint64_t waiters)
{
	struct vclock **seen = seen_by(graph, command->thread);
	struct queue_state *state = NULL;
	int late = may_complete_late(graph, command);

	if (late < 0)
		return -1;
	if (command->queue) {
		state = find_queue(graph, command->queue);
		if (!state)
			return -1;
	}

	struct graph_node *node = graph_node_new(
		&graph->nodes, state && command->kind != COMMAND_FINISH ? &state->chains : NULL);
	if (command->access_count && command->state != STATE_FAILED)
		node->command = command;
	node->after_launch = graph->last_launch;
	node->may_complete_late = late;
	if (command->blocking || command->kind == COMMAND_WAIT)
		node->waiter = seen;
	if (state && add_to_queue(graph, node, state, command) < 0)
		return -1;
	follow_waits(graph, node, command);
	graph_node_add_seen(&graph->nodes, node, *seen);
	if (waiters)
		add_event(graph, command, waiters, node);
	return graph_node_release(&graph->nodes, node);
}

int graph_add(struct graph *graph, const struct streamed_command *command)
{
	uint64_t waiters = count_waiters(graph, command->id);
	int result = 0;

	if (++graph->commands == UINT32_MAX ||
	    graph->nodes.steps > INITIAL_STEPS + graph->commands * STEPS_PER_COMMAND)
		return 1;
	/* Nothing can race with the creation of an object, since nothing has its handle yet. */
	if (command->kind == COMMAND_CREATE || (command_was_refused(command) && !waiters))
		return 0;
	if (command->kind == COMMAND_SET_EVENT)
		result = set_event(graph, command);
	else if (command->kind != COMMAND_USER_EVENT)
		result = add_node(graph, command, waiters);
	else if (waiters)
		add_event(graph, command, waiters, graph_node_new(&graph->nodes, NULL));
	if (command->kind == COMMAND_LAUNCH)
		graph->last_launch = command->launch;
	return result;
}

const struct vclock *graph_seen_complete(const struct graph *graph)
{
	return graph->nodes.seen;
}

uint64_t graph_blocked_count(const struct graph *graph)
{
	return graph->nodes.blocked;
}

bool graph_has_waits(const struct graph *graph, const struct streamed_command *command)
{
	for (size_t i = 0; i < command->wait_count; i++)
		if (!find_event(graph, command->waits[i]))
			return false;
	return true;
}
