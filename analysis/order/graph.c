#include "analysis/order/graph.h"

#include <stdlib.h>

#include "analysis/order/node.h"
#include "lib/util/hash.h"

/* What the joining of clocks may cost. */
#define STEPS_AT_FIRST 20000000
#define STEPS_PER_COMMAND 2048

struct thread {
	uint64_t id;
	struct clock *seen;
	UT_hash_handle hh;
};

/* A queue. */
struct line {
	uint64_t id;
	bool out_of_order;
	/* What any new command waits for. */
	struct node *barrier;
	/* If it is out of order: follows all its commands, and is released when one is needed. */
	struct node *all;
	struct chains chains;
	UT_hash_handle hh;
};

/* Kept for as long as later commands name it. */
struct event {
	uint64_t id, uses;
	struct node *node;
	/* A user event that has yet to be set. */
	bool unset;
	UT_hash_handle hh;
};

struct graph {
	struct reader *reader;
	struct nodes nodes;
	struct thread *threads;
	struct line *lines;
	struct event *events;
	/* As stream_waited_ids() gives them. */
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
	for (struct thread *thread = graph->threads; thread; thread = thread->hh.next)
		clock_drop(thread->seen);
	HASH_CLEAR(hh, graph->threads);
	HASH_CLEAR(hh, graph->lines);
	HASH_CLEAR(hh, graph->events);
	for (struct event *next; events; events = next) {
		next = events->hh.next;
		free(events);
	}
	nodes_free(&graph->nodes);
	free(graph->waited);
	free(graph);
}

static struct thread *thread_of(struct graph *graph, uint64_t id)
{
	struct thread *thread;

	HASH_FIND(hh, graph->threads, &id, sizeof id, thread);
	if (!thread) {
		thread = must(arena_alloc(&graph->nodes.arena, 1, sizeof *thread));
		thread->id = id;
		HASH_ADD(hh, graph->threads, id, sizeof id, thread);
	}
	return thread;
}

static struct node *new_gathering(struct graph *graph)
{
	struct node *node = node_new(&graph->nodes, NULL);

	node->gathers = true;
	return node;
}

static struct line *line_of(struct graph *graph, uint64_t id)
{
	struct line *line;

	HASH_FIND(hh, graph->lines, &id, sizeof id, line);
	if (line)
		return line;

	const struct queue *queue = reader_queue(graph->reader, id, graph->err);
	if (!queue)
		return NULL;
	line = must(arena_alloc(&graph->nodes.arena, 1, sizeof *line));
	*line = (struct line){.id = id, .out_of_order = queue_is_out_of_order(queue)};
	line->all = line->out_of_order ? new_gathering(graph) : NULL;
	HASH_ADD(hh, graph->lines, id, sizeof id, line);
	return line;
}

/* How many later commands wait for this one. */
static uint64_t count_uses(struct graph *graph, uint64_t id)
{
	uint64_t uses = 0;

	while (graph->next_waited < graph->waited_count && graph->waited[graph->next_waited] <= id)
		uses += graph->waited[graph->next_waited++] == id;
	return uses;
}

static void add_event(struct graph *graph, const struct streamed_command *command, uint64_t uses,
		      struct node *node)
{
	struct event *event = must(malloc(sizeof *event));

	*event = (struct event){command->id, uses, .unset = command->kind == COMMAND_USER_EVENT};
	node_assign(&graph->nodes, &event->node, node);
	HASH_ADD(hh, graph->events, id, sizeof event->id, event);
}

static struct event *find_event(const struct graph *graph, uint64_t id)
{
	struct event *event;

	HASH_FIND(hh, graph->events, &id, sizeof id, event);
	return event;
}

static void use_up(struct graph *graph, struct event *event)
{
	if (--event->uses)
		return;
	node_assign(&graph->nodes, &event->node, NULL);
	HASH_DEL(graph->events, event);
	free(event);
}

static void follow_waits(struct graph *graph, struct node *node,
			 const struct streamed_command *command)
{
	for (size_t i = 0; i < command->wait_count; i++) {
		struct event *event = find_event(graph, command->waits[i]);

		if (event) {
			node_follow(&graph->nodes, node, event->node);
			use_up(graph, event);
		}
	}
}

static int set_event(struct graph *graph, const struct streamed_command *command)
{
	struct event *event = command->wait_count ? find_event(graph, command->waits[0]) : NULL;
	struct node *node = event && event->unset ? event->node : NULL;

	if (event) {
		event->unset = false;
		use_up(graph, event);
	}
	if (!node)
		return 0;
	node_learn(&graph->nodes, node, thread_of(graph, command->thread)->seen);
	return node_release(&graph->nodes, node);
}

static int follow_whole_queue(struct graph *graph, struct node *node, struct line *line)
{
	struct node *so_far = line->all;

	line->all = new_gathering(graph);
	node_follow(&graph->nodes, line->all, so_far);
	node_follow(&graph->nodes, node, so_far);
	return node_release(&graph->nodes, so_far);
}

static int join_queue(struct graph *graph, struct node *node, struct line *line,
		      const struct streamed_command *command)
{
	enum command_kind kind = command->kind;
	bool after_all =
		kind == COMMAND_FINISH ||
		((kind == COMMAND_MARKER || kind == COMMAND_BARRIER) && !command->wait_count);

	node_follow(&graph->nodes, node, line->barrier);
	if (line->out_of_order && after_all && follow_whole_queue(graph, node, line) < 0)
		return -1;
	if (kind == COMMAND_FINISH)
		return 0;
	if (line->out_of_order)
		node_follow(&graph->nodes, line->all, node);
	if (!line->out_of_order || kind == COMMAND_BARRIER)
		node_assign(&graph->nodes, &line->barrier, node);
	return 0;
}

/* Returns 1, 0 or -1. A blocking copy to SVM or USM is complete when it returns. */
static int may_be_late(struct graph *graph, const struct streamed_command *command)
{
	struct memory memory;

	if (command->kind != COMMAND_WRITE || !command->blocking || !command->access_count ||
	    !command->queue)
		return 0;
	if (reader_memory(graph->reader, command->accesses[0].memory, &memory, graph->err) < 0)
		return -1;
	return memory.kind == MEMORY_BUFFER || memory.kind == MEMORY_IMAGE;
}

static int add_node(struct graph *graph, const struct streamed_command *command, uint64_t uses)
{
	struct thread *thread = thread_of(graph, command->thread);
	struct line *line = NULL;
	int late = may_be_late(graph, command);

	if (late < 0 || (command->queue && !(line = line_of(graph, command->queue))))
		return -1;

	struct node *node = node_new(
		&graph->nodes, line && command->kind != COMMAND_FINISH ? &line->chains : NULL);
	if (command->access_count && command->state != STATE_FAILED)
		node->command = command;
	node->after_launch = graph->last_launch;
	node->may_be_late = late;
	if (command->blocking || command->kind == COMMAND_WAIT)
		node->waiter = &thread->seen;
	if (line && join_queue(graph, node, line, command) < 0)
		return -1;
	follow_waits(graph, node, command);
	node_learn(&graph->nodes, node, thread->seen);
	if (uses)
		add_event(graph, command, uses, node);
	return node_release(&graph->nodes, node);
}

int graph_add(struct graph *graph, const struct streamed_command *command)
{
	uint64_t uses = count_uses(graph, command->id);
	int result = 0;

	if (++graph->commands == UINT32_MAX ||
	    graph->nodes.steps > STEPS_AT_FIRST + graph->commands * STEPS_PER_COMMAND)
		return 1;
	/* Nothing can race with a creation, since nothing has the handle yet. */
	if (command->kind == COMMAND_CREATE || (command_was_refused(command) && !uses))
		return 0;
	if (command->kind == COMMAND_SET_EVENT)
		result = set_event(graph, command);
	else if (command->kind != COMMAND_USER_EVENT)
		result = add_node(graph, command, uses);
	else if (uses)
		add_event(graph, command, uses, node_new(&graph->nodes, NULL));
	if (command->kind == COMMAND_LAUNCH)
		graph->last_launch = command->launch;
	return result;
}

const struct clock *graph_seen(const struct graph *graph)
{
	return graph->nodes.seen;
}

uint64_t graph_held(const struct graph *graph)
{
	return graph->nodes.held;
}

bool graph_has_waits(const struct graph *graph, const struct streamed_command *command)
{
	for (size_t i = 0; i < command->wait_count; i++)
		if (!find_event(graph, command->waits[i]))
			return false;
	return true;
}
