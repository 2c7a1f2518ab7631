#include "lib/compare/picture/gallery.h"

/* With --expect, a diff holds the same argument of both captures against the file. */
static bool is_same(const struct difference *a, const struct difference *b)
{
	const struct comparison *x = &a->comparison, *y = &b->comparison;

	return a->subject.argument == b->subject.argument &&
	       a->subject.access == b->subject.access && a->subject.offset == b->subject.offset &&
	       x->differing_values == y->differing_values && x->worst.offset == y->worst.offset &&
	       x->worst.other == y->worst.other;
}

static int see(struct witness *witness, const struct difference *difference,
	       const struct compared_side sides[2], struct sieve *sieve, struct error *err)
{
	struct gallery *gallery = (struct gallery *)witness;

	for (size_t i = 0; i < MIN(gallery->judgement->count, GALLERY_PICTURES); i++)
		if (difference->comparison.differing &&
		    is_same(difference, &gallery->judgement->differences[i]))
			return picture_paint(&gallery->pictures[i],
					     shape_of(difference, gallery->launch),
					     gallery->most_cells, &difference->comparison, sides,
					     difference->subject.size, sieve, gallery->arena, err);
	return 0;
}

struct gallery gallery_for(const struct command *launch, const struct judgement *judgement,
			   size_t most_cells, struct arena *arena)
{
	return (struct gallery){{see}, launch, judgement, most_cells, .arena = arena};
}
