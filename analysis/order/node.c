#include "analysis/order/node.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "lib/base/must.h"

/* How many of its queue's chains a command tries to continue before it starts one. */
#define CHAINS_TRIED 3

struct follower {
	struct node *node;
	struct follower *next;
};

static void free_node(struct nodes *nodes, struct node *node)
{
	struct follower *follower, *next;

	LL_FOREACH_SAFE(node->followers, follower, next)
		free(follower);
	for (size_t view = 0; view < VIEWS; view++) {
		clock_drop(node->past[view]);
		clock_drop(node->absorbed[view]);
	}
	DL_DELETE(nodes->all, node);
	free(node->copy);
	free(node);
}

void nodes_free(struct nodes *nodes)
{
	struct node *node, *next;

	DL_FOREACH_SAFE(nodes->all, node, next)
		free_node(nodes, node);
	clock_drop(nodes->seen);
	arena_free(&nodes->arena);
}

struct node *node_new(struct nodes *nodes, struct chains *chains)
{
	struct node *node = must(malloc(sizeof *node));

	*node = (struct node){.holds = 1, .pending = 1, .chains = chains};
	nodes->held += chains != NULL;
	DL_APPEND(nodes->all, node);
	return node;
}

void node_assign(struct nodes *nodes, struct node **place, struct node *node)
{
	if (node)
		node->holds++;
	if (*place && !--(*place)->holds)
		free_node(nodes, *place);
	*place = node;
}

static bool ends_chain(const struct nodes *nodes, struct stamp stamp)
{
	return stamp.time && nodes->ends[stamp.chain] == stamp.time;
}

static void absorb(struct nodes *nodes, struct node *node, const struct node *earlier)
{
	for (size_t view = 0; view < VIEWS; view++) {
		nodes->steps +=
			clock_join(&node->past[view], earlier->past[view], node->absorbed[view]);
		if (node->gathers) {
			clock_drop(node->absorbed[view]);
			node->absorbed[view] = clock_hold(earlier->past[view]);
		}
	}
	if (earlier->chains == node->chains && ends_chain(nodes, earlier->stamp))
		node->stamp = earlier->stamp;
}

void node_follow(struct nodes *nodes, struct node *node, struct node *earlier)
{
	if (earlier && earlier->pending) {
		struct follower *follower = must(malloc(sizeof *follower));

		follower->node = node;
		LL_PREPEND(earlier->followers, follower);
		node->pending++;
	} else if (earlier) {
		absorb(nodes, node, earlier);
	}
}

void node_learn(struct nodes *nodes, struct node *node, struct clock *seen)
{
	nodes->steps += clock_join(&node->past[VIEW_PROVEN], seen, NULL) +
			clock_join(&node->past[VIEW_POSSIBLE], nodes->seen, NULL);
}

static uint32_t choose_chain(struct nodes *nodes, const struct node *node)
{
	struct chains *chains = node->chains;

	if (ends_chain(nodes, node->stamp))
		return node->stamp.chain;
	for (size_t i = 0; i < MIN(chains->count, CHAINS_TRIED); i++) {
		uint32_t chain = chains->numbers[chains->next_tried++ % chains->count];

		if (clock_has(node->past[VIEW_PROVEN], (struct stamp){chain, nodes->ends[chain]}))
			return chain;
	}
	nodes->ends = must(
		arena_grow(&nodes->arena, nodes->ends, nodes->chain_count, sizeof *nodes->ends));
	chains->numbers = must(
		arena_grow(&nodes->arena, chains->numbers, chains->count, sizeof *chains->numbers));
	return chains->numbers[chains->count++] = nodes->chain_count++;
}

static int place(struct nodes *nodes, struct node *node)
{
	node->stamp = (struct stamp){choose_chain(nodes, node), ++nodes->time};
	nodes->ends[node->stamp.chain] = node->stamp.time;
	nodes->held--;
	if (node->may_be_late)
		nodes->steps += clock_join(node->waiter, node->past[VIEW_PROVEN], NULL);
	for (size_t view = 0; view < VIEWS; view++)
		clock_add(&node->past[view], node->stamp);
	if (!node->command)
		return 0;
	return nodes->visit(nodes->context,
			    &(struct placed_command){node->command, node->after_launch,
						     node->may_be_late, node->stamp, node->past});
}

/* Adds the followers that this sets free to `ready`, the earliest in front. */
static void pass_on(struct nodes *nodes, struct node *node, struct node **ready)
{
	struct follower *follower, *next;

	if (node->waiter && !node->may_be_late)
		nodes->steps += clock_join(node->waiter, node->past[VIEW_PROVEN], NULL);
	if (node->waiter)
		nodes->steps += clock_join(&nodes->seen, node->past[VIEW_POSSIBLE], NULL);
	LL_FOREACH_SAFE(node->followers, follower, next) {
		absorb(nodes, follower->node, node);
		if (!--follower->node->pending)
			LL_PREPEND2(*ready, follower->node, next_ready);
		free(follower);
	}
	node->followers = NULL;
}

static void keep_command(struct node *node)
{
	const struct streamed_command *command = node->command;
	size_t size = command->access_count * sizeof *command->accesses;

	node->copy = must(malloc(sizeof *command + size));
	*node->copy = *command;
	node->copy->accesses = memcpy(node->copy + 1, command->accesses, size);
	node->copy->wait_count = 0;
	node->command = node->copy;
}

int node_release(struct nodes *nodes, struct node *node)
{
	struct node *ready = --node->pending ? NULL : node;

	if (!ready && node->command)
		keep_command(node);
	while (ready) {
		node = ready;
		ready = node->next_ready;
		if (node->chains && place(nodes, node) < 0)
			return -1;
		pass_on(nodes, node, &ready);
		node_assign(nodes, &node, NULL);
	}
	return 0;
}
