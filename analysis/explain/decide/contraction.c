/* One side fuses a product into a sum, and the other rounds both. */
#include "analysis/explain/decide/rounding.h"

/* Whether fusing is the only freedom that the kernel leaves to a device that cannot be asked. */
static bool can_only_fuse(struct decision *decision)
{
	const struct sides_fact *sides = decision->sides;
	const struct inexact_sites_fact *sites = ask_inexact_sites(decision, 0);

	return !sides->can_run[REFERENCE] && !sides->is_expected_file && IS_NO(sites) &&
	       sites->has_fusable && traced_freedom(decision) == FREEDOMS;
}

void decide_contraction(struct decision *decision)
{
	if (!rounding_is_testable(decision) ||
	    conclude_from_fix(decision, CAUSE_CONTRACTION, FREEDOM_CONTRACTION))
		return;
	if (rounding_remains_plausible(decision) &&
	    (traced_freedom(decision) == FREEDOM_CONTRACTION || can_only_fuse(decision)))
		conclude_without_fix(decision, CAUSE_CONTRACTION);
}
