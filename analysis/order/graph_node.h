/*
 * The nodes of the graph. A node is pending while it waits for others. When it no longer does, its
 * command is stamped and visited, and its clocks are passed on to its successors.
 */
#pragma once

#include "analysis/order/graph.h"
#include "lib/base/arena.h"

/* The chains (see vclock.h) of one queue. */
struct chains {
	uint32_t *numbers;
	size_t count, next_tried;
};

/* A command, a user event, or a join node: all that an out-of-order queue has been given so far. */
struct graph_node {
	struct graph_node *prev, *next, *next_ready;
	size_t references;
	/*
	 * How many nodes this one still waits for, and 1 until it is released. At 0, `past` is
	 * final.
	 */
	size_t pending;
	struct successor *successors;
	struct vclock *past[PAST_KINDS];
	/*
	 * A join node takes in many similar clocks, and keeps the last ones to speed up
	 * vclock_join().
	 */
	bool is_join;
	struct vclock *last_joined[PAST_KINDS];
	/* The chains of the command's queue; NULL unless the node is a queued command. */
	struct chains *chains;
	/* While the node is pending, this is the end of a chain that it might continue. */
	struct stamp stamp;
	/* The command, if it touches memory. If the node stays pending, this points to `copy`. */
	const struct streamed_command *command;
	struct streamed_command *copy;
	int64_t after_launch;
	bool may_complete_late;
	/* If a host thread waits for this node: the clock of what that thread has seen complete. */
	struct vclock **waiter;
};

/* Set `visit` and `context`, and zero the rest. */
struct node_set {
	graph_visitor *visit;
	void *context;
	struct graph_node *all;
	/* What any host thread has seen complete. */
	struct vclock *seen;
	/* For each chain, the time of its last command. */
	uint32_t *ends;
	uint32_t chain_count, time;
	/* The number of queued commands that are pending. */
	uint64_t blocked;
	uint64_t steps;
	struct arena arena;
};

void node_set_free(struct node_set *nodes);

/*
 * The node is pending at least until graph_node_release(), and lives that long without a reference.
 */
struct graph_node *graph_node_new(struct node_set *nodes, struct chains *chains);
/* Makes *slot a reference to `node`, and drops the reference that was there. Either may be NULL. */
void graph_node_assign(struct node_set *nodes, struct graph_node **slot, struct graph_node *node);

/* Makes `node` wait for `earlier`, which may be NULL. */
void graph_node_depend_on(struct node_set *nodes, struct graph_node *node,
			  struct graph_node *earlier);
/* Makes `node` come after all that its host thread has `seen` complete. */
void graph_node_add_seen(struct node_set *nodes, struct graph_node *node, struct vclock *seen);
/*
 * Declares that the node has all its dependencies. Visits every command that stops being pending,
 * and returns -1 if a visit does.
 */
int graph_node_release(struct node_set *nodes, struct graph_node *node);
