#include "analysis/order/intervals.h"

#include <stdlib.h>

#include "lib/base/base.h"
#include "lib/store/digest.h"

struct search {
	uint64_t start, end;
	interval_visitor *visit;
	void *context;
	bool ended;
};

static int compare(const struct interval *a, const struct interval *b)
{
	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return (a->tag > b->tag) - (a->tag < b->tag);
}

struct interval *intervals_find(struct interval *set, const struct interval *key)
{
	while (set) {
		int order = compare(key, set);

		if (!order)
			break;
		set = order < 0 ? set->left : set->right;
	}
	return set;
}

static struct interval *update_max_end(struct interval *interval)
{
	interval->max_end = interval->end;
	if (interval->left)
		interval->max_end = MAX(interval->max_end, interval->left->max_end);
	if (interval->right)
		interval->max_end = MAX(interval->max_end, interval->right->max_end);
	return interval;
}

/* Every interval of `low` must come before every interval of `high`. */
static struct interval *merge(struct interval *low, struct interval *high)
{
	if (!low || !high)
		return low ? low : high;
	if (low->priority > high->priority) {
		low->right = merge(low->right, high);
		return update_max_end(low);
	}
	high->left = merge(low, high->left);
	return update_max_end(high);
}

static void split(struct interval *set, const struct interval *key, struct interval **low,
		  struct interval **high)
{
	if (!set) {
		*low = *high = NULL;
	} else if (compare(set, key) < 0) {
		split(set->right, key, &set->right, high);
		*low = update_max_end(set);
	} else {
		split(set->left, key, low, &set->left);
		*high = update_max_end(set);
	}
}

void intervals_add(struct interval **set, struct interval *interval)
{
	struct interval *low, *high;

	/*
	 * The priority comes from the address, which a crafted capture cannot choose so as to make
	 * the tree deep.
	 */
	interval->priority = checksum_add(0, &interval, sizeof interval);
	interval->left = interval->right = NULL;
	split(*set, interval, &low, &high);
	*set = merge(merge(low, update_max_end(interval)), high);
}

/* Returns the new root of the subtree. */
static struct interval *search_subtree(struct interval *set, struct search *search)
{
	enum interval_action action = INTERVAL_KEEP;

	if (!set || set->max_end <= search->start || search->ended)
		return set;
	set->left = search_subtree(set->left, search);
	if (set->start < search->end && !search->ended) {
		if (set->end > search->start)
			action = search->visit(search->context, set);
		search->ended = action == INTERVAL_STOP;
		set->right = search_subtree(set->right, search);
	}
	if (action != INTERVAL_FREE)
		return update_max_end(set);

	struct interval *rest = merge(set->left, set->right);
	free(set);
	return rest;
}

void intervals_search(struct interval **set, uint64_t start, uint64_t end, interval_visitor *visit,
		      void *context)
{
	*set = search_subtree(*set, &(struct search){start, end, visit, context, false});
}
