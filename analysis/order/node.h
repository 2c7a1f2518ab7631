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
struct node {
	struct node *prev, *next, *next_ready;
	size_t holds;
	/* How many things it still waits for. At 0, `past` is final. */
	size_t pending;
	struct follower *followers;
	struct clock *past[VIEWS];
	/* If it `gathers` many clocks: those that it took in last. */
	bool gathers;
	struct clock *absorbed[VIEWS];
	/* Of its queue, if it is a queued command. */
	struct chains *chains;
	/* While it is pending, the end of a chain that it might continue. */
	struct stamp stamp;
	/* The command, if it touches memory; `copy` once that has to outlast its visit. */
	const struct streamed_command *command;
	struct streamed_command *copy;
	int64_t after_launch;
	bool may_be_late;
	/* What a thread has seen, if that thread waits for this. */
	struct clock **waiter;
};

/* Zeroed but for its visitor, it is empty. */
struct nodes {
	graph_visitor *visit;
	void *context;
	struct node *all;
	/* What any thread has seen. */
	struct clock *seen;
	/* For each chain, the time of its last command. */
	uint32_t *ends;
	uint32_t chain_count, time;
	/* Queued commands that are pending. */
	uint64_t held;
	uint64_t steps;
	struct arena arena;
};

void nodes_free(struct nodes *nodes);

/* It is pending until node_release(), and lasts that long without a hold. */
struct node *node_new(struct nodes *nodes, struct chains *chains);
/* Makes *place a hold on `node`, in place of the one that it was. Either may be NULL. */
void node_assign(struct nodes *nodes, struct node **place, struct node *node);

/* `earlier` may be NULL. */
void node_follow(struct nodes *nodes, struct node *node, struct node *earlier);
/* It comes after what a thread has `seen`. */
void node_learn(struct nodes *nodes, struct node *node, struct clock *seen);
/* It waits for nothing more. Visits whatever that sets free, and returns -1 if a visit does. */
int node_release(struct nodes *nodes, struct node *node);
