/* Reads from the source which operations a device may round as it likes. */
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/observe.h"

#define MAX_OBSTACLES 20

void observe_inexact_sites(const struct launch_analysis *analysis, struct inexact_sites_fact *fact)
{
	const struct instrumented_pair *instrumented = analysis_instrumented_pair(analysis);
	bool is_absent = !analysis->sides[REFERENCE].setup.target;
	size_t count, inexact = 0;
	const struct site *sites = instrumented_pair_sites(instrumented, &count);

	if (instrumented->reason)
		return;
	fact->converts_pixels = surely_uses(analysis_kernel_use(analysis), USES_FLOAT_IMAGES);
	for (const struct site *site = sites; site < sites + count; site++) {
		bool is_fusable = site->kind == SITE_FUSABLE || site->kind == SITE_MAD;

		if (is_fusable) {
			fact->has_fusable = true;
		} else {
			fact->fact.location = site->location;
			inexact++;
		}
		if ((is_absent || !(is_fusable || site_edit_applies(site, EDIT_WIDEN))) &&
		    fact->obstacle_count < MAX_OBSTACLES)
			*APPEND(analysis->result_arena, fact->obstacles, fact->obstacle_count) =
				(struct rounding_site){site->name, site->type, site->location};
	}
	if (inexact != 1 || fact->converts_pixels)
		fact->fact.location = (struct source_location){0};
	fact->fact.answer = yes_or_no(inexact || fact->converts_pixels);
}
