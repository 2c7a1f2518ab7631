#include "analysis/order/graph_node.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "lib/util/util.h"

/* How many of its queue's chains a command tries to continue before it starts a new one. */
#define CHAINS_TRIED 3

struct successor {
	struct graph_node *node;
	struct successor *next;
};

static void free_node(struct node_set *nodes, struct graph_node *node)
{
	struct successor *successor, *next;

	LL_FOREACH_SAFE(node->successors, successor, next)
		free(successor);
	for (size_t kind = 0; kind < PAST_KINDS; kind++) {
		vclock_unref(node->past[kind]);
		vclock_unref(node->last_joined[kind]);
	}
	DL_DELETE(nodes->all, node);
	free(node->copy);
	free(node);
}

void node_set_free(struct node_set *nodes)
{
	struct graph_node *node, *next;

	DL_FOREACH_SAFE(nodes->all, node, next)
		free_node(nodes, node);
	vclock_unref(nodes->seen);
	arena_free(&nodes->arena);
}

struct graph_node *graph_node_new(struct node_set *nodes, struct chains *chains)
{
	struct graph_node *node = must(malloc(sizeof *node));

	*node = (struct graph_node){.references = 1, .pending = 1, .chains = chains};
	if (chains)
		nodes->blocked++;
	DL_APPEND(nodes->all, node);
	return node;
}

void graph_node_assign(struct node_set *nodes, struct graph_node **slot, struct graph_node *node)
{
	if (node)
		node->references++;
	if (*slot && !--(*slot)->references)
		free_node(nodes, *slot);
	*slot = node;
}

static bool ends_chain(const struct node_set *nodes, struct stamp stamp)
{
	return stamp.time && nodes->ends[stamp.chain] == stamp.time;
}

static void join_past(struct node_set *nodes, struct graph_node *node,
		      const struct graph_node *earlier)
{
	for (size_t kind = 0; kind < PAST_KINDS; kind++) {
		nodes->steps += vclock_join(&node->past[kind], earlier->past[kind],
					    node->last_joined[kind]);
		if (node->is_join) {
			vclock_unref(node->last_joined[kind]);
			node->last_joined[kind] = vclock_ref(earlier->past[kind]);
		}
	}
	if (earlier->chains == node->chains && ends_chain(nodes, earlier->stamp))
		node->stamp = earlier->stamp;
}

void graph_node_depend_on(struct node_set *nodes, struct graph_node *node,
			  struct graph_node *earlier)
{
	assert(node->pending);
	if (earlier && earlier->pending) {
		struct successor *successor = must(malloc(sizeof *successor));

		successor->node = node;
		LL_PREPEND(earlier->successors, successor);
		node->pending++;
	} else if (earlier) {
		join_past(nodes, node, earlier);
	}
}

void graph_node_add_seen(struct node_set *nodes, struct graph_node *node, struct vclock *seen)
{
	nodes->steps += vclock_join(&node->past[PAST_PROVEN], seen, NULL) +
			vclock_join(&node->past[PAST_POSSIBLE], nodes->seen, NULL);
}

static uint32_t choose_chain(struct node_set *nodes, const struct graph_node *node)
{
	struct chains *chains = node->chains;

	if (ends_chain(nodes, node->stamp))
		return node->stamp.chain;
	for (size_t i = 0; i < MIN(chains->count, CHAINS_TRIED); i++) {
		uint32_t chain = chains->numbers[chains->next_tried++ % chains->count];

		if (vclock_has(node->past[PAST_PROVEN], (struct stamp){chain, nodes->ends[chain]}))
			return chain;
	}

	uint32_t chain = nodes->chain_count;
	*APPEND(&nodes->arena, nodes->ends, nodes->chain_count) = 0;
	*APPEND(&nodes->arena, chains->numbers, chains->count) = chain;
	return chain;
}

static int stamp_and_visit(struct node_set *nodes, struct graph_node *node)
{
	node->stamp = (struct stamp){choose_chain(nodes, node), ++nodes->time};
	nodes->ends[node->stamp.chain] = node->stamp.time;
	nodes->blocked--;
	/* The thread then knows what came before the write, but not that the write is complete. */
	if (node->may_complete_late)
		nodes->steps += vclock_join(node->waiter, node->past[PAST_PROVEN], NULL);
	for (size_t kind = 0; kind < PAST_KINDS; kind++)
		vclock_add(&node->past[kind], node->stamp);
	if (!node->command)
		return 0;
	return nodes->visit(nodes->context,
			    &(struct ordered_command){node->command, node->after_launch,
						      node->may_complete_late, node->stamp,
						      node->past});
}

/*
 * Passes the clocks on. Successors that stop being pending are added to `ready`, the earliest in
 * front.
 */
static void notify_successors(struct node_set *nodes, struct graph_node *node,
			      struct graph_node **ready)
{
	struct successor *successor, *next;

	if (node->waiter && !node->may_complete_late)
		nodes->steps += vclock_join(node->waiter, node->past[PAST_PROVEN], NULL);
	if (node->waiter)
		nodes->steps += vclock_join(&nodes->seen, node->past[PAST_POSSIBLE], NULL);
	LL_FOREACH_SAFE(node->successors, successor, next) {
		join_past(nodes, successor->node, node);
		if (!--successor->node->pending)
			LL_PREPEND2(*ready, successor->node, next_ready);
		free(successor);
	}
	node->successors = NULL;
}

static void copy_command(struct graph_node *node)
{
	const struct streamed_command *command = node->command;
	size_t size = command->access_count * sizeof *command->accesses;

	node->copy = must(malloc(sizeof *command + size));
	*node->copy = *command;
	node->copy->accesses = memcpy(node->copy + 1, command->accesses, size);
	node->copy->wait_count = 0;
	node->command = node->copy;
}

int graph_node_release(struct node_set *nodes, struct graph_node *node)
{
	struct graph_node *ready = NULL;

	assert(node->pending);
	node->pending--;
	if (!node->pending)
		ready = node;
	else if (node->command)
		copy_command(node);
	while (ready) {
		node = ready;
		ready = node->next_ready;
		if (node->chains && stamp_and_visit(nodes, node) < 0)
			return -1;
		notify_successors(nodes, node, &ready);
		graph_node_assign(nodes, &node, NULL);
	}
	return 0;
}
