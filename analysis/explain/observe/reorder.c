/* Compares the usual order with the reversed orders of id_remap.h, all from one build. */
#include "analysis/explain/observe/reorder.h"

#include "analysis/explain/observe/oclgrind.h"
#include "lib/base/number.h"

struct reordering reorder_on_check_side(const struct launch_analysis *analysis,
					struct variation base)
{
	SCOPED_ARENA(arena);
	const struct launch *range = &analysis->launch->command.launch;
	enum remap_order strongest = id_remap_strongest_order(analysis, range);
	struct reordering reordering = {.device = analysis->check_side.name};
	const struct byte_source *usual = NULL;

	if (ndrange_items(range->global, range->dimensions) == 1)
		return reordering;
	if (!strongest)
		reordering.reason = "its work-groups are not all of one size";
	for (enum remap_order at = REMAP_USUAL; at <= strongest && !reordering.difference; at++) {
		struct variation variation = base;

		id_remap_apply(&variation, at, range, range, NULL, &arena);

		struct execution result =
			analysis_execute(analysis, &analysis->check_side.setup, &variation, &arena);
		if (result.reason) {
			reordering.reason = analysis_printf(analysis, "%s", result.reason);
			break;
		}
		if (usual)
			reordering.difference =
				analysis_difference(analysis, usual, result.outputs);
		else
			usual = result.outputs;
		/* Work-groups that wait for earlier ones would hang when those run last. */
		base.limit_ns = time_limit_after(result.duration_ns);
	}
	return reordering;
}

struct reordering reorder_on_oclgrind(const struct launch_analysis *analysis,
				      const struct variation *variation)
{
	enum remap_order strongest =
		id_remap_strongest_order(analysis, &analysis_oclgrind_run(analysis)->whole);
	struct reordering reordering = {.device = "Oclgrind"};

	if (!strongest) {
		reordering.reason = "its work-groups are not all of one size";
		return reordering;
	}

	struct oclgrind_run usual = oclgrind_rerun_unchecked(analysis, variation, REMAP_USUAL);
	reordering.reason = usual.reason;
	for (enum remap_order at = strongest;
	     at > REMAP_USUAL && !reordering.reason && !reordering.difference; at--) {
		struct oclgrind_run other = oclgrind_rerun_unchecked(analysis, variation, at);

		reordering.reason = other.reason;
		reordering.difference = analysis_difference(analysis, usual.outputs, other.outputs);
	}
	return reordering;
}
