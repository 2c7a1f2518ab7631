/* The nodes of a graph, which pass their clocks on to those that wait for them. */
#pragma once

#include "analysis/order/graph.h"
#include "lib/base/arena.h"

/* The chains of one queue. */
struct chains {
	uint32_t *numbers;
	size_t count, next_tried;
};

/* A command, a user event, or all that an out-of-order queue has been given. */
struct graph_node {
	struct graph_node *prev, *next, *next_ready;
	size_t references;
	/* How many things it still waits for. At 0, `past` is final. */
	size_t pending;
	struct successor *successors;
	struct vclock *past[PAST_KINDS];
	/* If it `is_join` many clocks: those that it took in last. */
	bool is_join;
	struct vclock *last_joined[PAST_KINDS];
	/* Of its queue, if it is a queued command. */
	struct chains *chains;
	/* While it is pending, the end of a chain that it might continue. */
	struct stamp stamp;
	/* The command, if it touches memory; `copy` once that has to outlast its visit. */
	const struct streamed_command *command;
	struct streamed_command *copy;
	int64_t after_launch;
	bool may_complete_late;
	/* What a thread has seen, if that thread waits for this. */
	struct vclock **waiter;
};

/* Zeroed but for its visitor, it is empty. */
struct node_set {
	graph_visitor *visit;
	void *context;
	struct graph_node *all;
	/* What any thread has seen. */
	struct vclock *seen;
	/* For each chain, the time of its last command. */
	uint32_t *ends;
	uint32_t chain_count, time;
	/* Queued commands that are pending. */
	uint64_t blocked;
	uint64_t steps;
	struct arena arena;
};

void node_set_free(struct node_set *nodes);

/* It is pending until graph_node_release(), and lasts that long without a hold. */
struct graph_node *graph_node_new(struct node_set *nodes, struct chains *chains);
/* Makes *place a hold on `node`, in place of the one that it was. Either may be NULL. */
void graph_node_assign(struct node_set *nodes, struct graph_node **place, struct graph_node *node);

/* `earlier` may be NULL. */
void graph_node_depend_on(struct node_set *nodes, struct graph_node *node,
			  struct graph_node *earlier);
/* It comes after what a thread has `seen`. */
void graph_node_add_seen(struct node_set *nodes, struct graph_node *node, struct vclock *seen);
/* It waits for nothing more. Visits whatever that sets free, and returns -1 if a visit does. */
int graph_node_release(struct node_set *nodes, struct graph_node *node);
