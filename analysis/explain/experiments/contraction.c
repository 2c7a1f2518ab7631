/* a*b+c and mad() may be rounded once or twice. */
#include "analysis/explain/experiments/levers.h"

static bool fits(const struct operation *operation)
{
	return operation->class == OPERATION_CONTRACTION;
}

static void offer(struct options *options)
{
	const struct measure pragma = {.preamble = NO_CONTRACTION};

	if (has_site(options, SITE_FUSABLE))
		offer_measure(options, 0, pragma);
	offer_edits(options, 0, SITE_MAD, TREAT_FUSE);

	/* For a source that switches contraction on itself. */
	offer_edits(options, 1, SITE_FUSABLE, TREAT_SPLIT);
	offer_edits(options, 1, SITE_MAD, TREAT_SPLIT);

	/* A recording cannot be changed, so its way with mad() has to be hit upon. */
	if (!options->inquiry->parties[REFERENCE].setup.target) {
		offer_edits(options, 2, SITE_MAD, TREAT_FUSE);
		offer_edits(options, 3, SITE_MAD, TREAT_SPLIT);
		/* One that fuses across statements heeds only a pragma for the whole file. */
		offer_edits(options, 4, SITE_MAD, TREAT_SPLIT);
		if (options->ways[4].count)
			offer_measure(options, 4, pragma);
	}
}

static bool has_worked(const struct habits *own, const struct habits *other)
{
	(void)other;
	return !own->fuses;
}

const struct lever contraction_lever = {
	CAUSE_CONTRACTION,
	"Contraction",
	"One side fuses a*b+c into a single rounding where the other rounds twice. OpenCL allows "
	"both.",
	fits,
	offer,
	.has_worked = has_worked,
};
