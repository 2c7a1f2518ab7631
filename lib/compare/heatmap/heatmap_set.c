#include "lib/compare/heatmap/heatmap_set.h"

/*
 * The values are checked too, since a diff with --expect compares one argument twice: once for each
 * capture.
 */
static bool is_same_difference(const struct difference *a, const struct difference *b)
{
	const struct comparison *x = &a->comparison, *y = &b->comparison;

	return a->typed_arg.argument == b->typed_arg.argument &&
	       a->typed_arg.access == b->typed_arg.access &&
	       a->typed_arg.offset == b->typed_arg.offset &&
	       x->differing_values == y->differing_values && x->worst.offset == y->worst.offset &&
	       x->worst.other == y->worst.other;
}

static int observe(struct difference_observer *observer, const struct difference *difference,
		   const struct compared_side sides[2], struct difference_filter *filter,
		   struct error *err)
{
	struct heatmap_set *heatmaps = (struct heatmap_set *)observer;

	for (size_t i = 0; i < MIN(heatmaps->judgement->count, MAX_HEATMAPS); i++)
		if (difference->comparison.differing &&
		    is_same_difference(difference, &heatmaps->judgement->differences[i]))
			return heatmap_paint(
				&heatmaps->items[i], array_shape_of(difference, heatmaps->launch),
				heatmaps->max_cells, &difference->comparison, sides,
				difference->typed_arg.size, filter, heatmaps->arena, err);
	return 0;
}

struct heatmap_set heatmap_set_for(const struct command *launch, const struct judgement *judgement,
				   size_t max_cells, struct arena *arena)
{
	return (struct heatmap_set){{observe}, launch, judgement, max_cells, .arena = arena};
}
