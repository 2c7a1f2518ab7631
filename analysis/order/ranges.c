#include "analysis/order/ranges.h"

#include <stdlib.h>

#include "lib/base/macro.h"
#include "lib/store/digest.h"

struct search {
	uint64_t start, end;
	range_visitor *visit;
	void *context;
	bool ended;
};

static int compare(const struct range *a, const struct range *b)
{
	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return (a->tag > b->tag) - (a->tag < b->tag);
}

struct range *ranges_find(struct range *set, const struct range *key)
{
	for (int order; set && (order = compare(key, set));)
		set = order < 0 ? set->left : set->right;
	return set;
}

static struct range *measured(struct range *range)
{
	range->reach = MAX(range->end, MAX(range->left ? range->left->reach : 0,
					   range->right ? range->right->reach : 0));
	return range;
}

/* All of `low` come before all of `high`. */
static struct range *merged(struct range *low, struct range *high)
{
	if (!low || !high)
		return low ? low : high;
	if (low->priority > high->priority) {
		low->right = merged(low->right, high);
		return measured(low);
	}
	high->left = merged(low, high->left);
	return measured(high);
}

static void split(struct range *set, const struct range *key, struct range **low,
		  struct range **high)
{
	if (!set) {
		*low = *high = NULL;
	} else if (compare(set, key) < 0) {
		split(set->right, key, &set->right, high);
		*low = measured(set);
	} else {
		split(set->left, key, low, &set->left);
		*high = measured(set);
	}
}

void ranges_add(struct range **set, struct range *range)
{
	struct range *low, *high;

	/* By address, which a crafted capture cannot choose so as to make the tree deep. */
	range->priority = checksum_add(0, &range, sizeof range);
	range->left = range->right = NULL;
	split(*set, range, &low, &high);
	*set = merged(merged(low, measured(range)), high);
}

static struct range *searched(struct range *set, struct search *search)
{
	enum range_fate fate = RANGE_KEPT;

	if (!set || set->reach <= search->start || search->ended)
		return set;
	set->left = searched(set->left, search);
	if (set->start < search->end && !search->ended) {
		if (set->end > search->start)
			fate = search->visit(search->context, set);
		search->ended = fate == RANGE_LAST;
		set->right = searched(set->right, search);
	}
	if (fate != RANGE_FREED)
		return measured(set);

	struct range *rest = merged(set->left, set->right);
	free(set);
	return rest;
}

void ranges_search(struct range **set, uint64_t start, uint64_t end, range_visitor *visit,
		   void *context)
{
	*set = searched(*set, &(struct search){start, end, visit, context, false});
}
