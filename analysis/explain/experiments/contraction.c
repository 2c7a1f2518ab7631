/* The control for contraction: a*b+c and mad() may be rounded once or twice. */
#include "analysis/explain/experiments/fp_control.h"

static bool fits(const struct traced_operation *operation)
{
	return operation->class == OPERATION_CONTRACTION;
}

static void offer(struct fp_options *options)
{
	const struct fp_change pragma = {.preamble = NO_CONTRACTION};

	if (has_site(options, SITE_FUSABLE))
		offer_change(options, 0, pragma);
	offer_edits(options, 0, SITE_MAD, EDIT_FUSE);

	/* For a source that switches contraction on itself. */
	offer_edits(options, 1, SITE_FUSABLE, EDIT_SPLIT);
	offer_edits(options, 1, SITE_MAD, EDIT_SPLIT);

	/* Without the recording device, each way that it may have computed mad() must be tried. */
	if (!options->analysis->sides[REFERENCE].setup.target) {
		offer_edits(options, 2, SITE_MAD, EDIT_FUSE);
		offer_edits(options, 3, SITE_MAD, EDIT_SPLIT);
		/* A compiler that fuses across statements obeys only a file-wide pragma. */
		offer_edits(options, 4, SITE_MAD, EDIT_SPLIT);
		if (options->alternatives[4].count)
			offer_change(options, 4, pragma);
	}
}

static bool has_worked(const struct fp_behaviour *own, const struct fp_behaviour *other)
{
	(void)other;
	return !own->fuses;
}

const struct fp_control contraction_control = {
	CAUSE_CONTRACTION,
	"Contraction",
	"One side fuses a*b+c into a single rounding where the other rounds twice. OpenCL allows "
	"both.",
	fits,
	offer,
	.has_worked = has_worked,
};
