/* If the application leaves the work-group size open, a probe finds the runtime's choice. */
#include "analysis/explain/observe/ndrange.h"

#include <inttypes.h>

#include "analysis/explain/observe/source_search.h"

static const char size_probe[] =
	"kernel void " PROBE_KERNEL "(global uint *sizes)\n"
	"{\n"
	"	if (!get_global_id(0) && !get_global_id(1) && !get_global_id(2))\n"
	"		for (int d = 0; d < 3; d++)\n"
	"			sizes[d] = get_local_size(d);\n"
	"}\n";

uint64_t ndrange_items(const uint64_t sizes[3], uint64_t dimensions)
{
	uint64_t items = 1;

	for (size_t d = 0; d < dimensions; d++)
		if (__builtin_mul_overflow(items, sizes[d], &items))
			return UINT64_MAX;
	return items;
}

uint64_t ndrange_groups_along(const struct launch *range, size_t d)
{
	return d < range->dimensions && range->local[d] ? range->global[d] / range->local[d] : 1;
}

uint64_t ndrange_groups(const struct launch *range)
{
	uint64_t groups[] = {ndrange_groups_along(range, 0), ndrange_groups_along(range, 1),
			     ndrange_groups_along(range, 2)};

	return ndrange_items(groups, COUNT_OF(groups));
}

const char *ndrange_text(const uint64_t sizes[3], uint64_t dimensions, struct arena *arena)
{
	const char *text = must(arena_printf(arena, "%" PRIu64, sizes[0]));

	for (size_t d = 1; d < dimensions; d++)
		text = must(arena_printf(arena, "%sx%" PRIu64, text, sizes[d]));
	return text;
}

struct launch ndrange_sample(const struct launch *whole, uint64_t groups)
{
	struct launch part = *whole;

	while (ndrange_groups(&part) > MAX(groups, 1)) {
		size_t longest = 0;

		for (size_t d = 1; d < part.dimensions; d++)
			if (ndrange_groups_along(&part, d) > ndrange_groups_along(&part, longest))
				longest = d;
		part.global[longest] =
			(ndrange_groups_along(&part, longest) + 1) / 2 * part.local[longest];
	}
	return part;
}

bool kernel_may_use_groups(const struct launch_analysis *analysis)
{
	return kernel_may_use(analysis, USES_GROUPS);
}

static void probe_local_size(const struct launch_analysis *analysis, const struct setup *setup,
			     struct launch *range)
{
	SCOPED_ARENA(arena);
	uint32_t sizes[3];
	struct launch from_zero = *range;

	memset(from_zero.offset, 0, sizeof from_zero.offset);

	struct execution result = runner_probe(
		analysis->runner, analysis->launch, setup, &(struct variation){.range = &from_zero},
		&(struct probe){size_probe, .data.size = sizeof sizes}, &arena);
	if (!result.outputs)
		return;
	memcpy(sizes, result.outputs->data, sizeof sizes);
	for (size_t d = 0; d < range->dimensions; d++)
		range->local[d] = sizes[d];
}

const struct launch *analysis_range(const struct launch_analysis *analysis, size_t side)
{
	const struct setup *setup = &analysis->sides[side].setup;

	if (analysis->cache->ranges[side])
		return analysis->cache->ranges[side];

	struct launch *range = must(arena_copy(analysis->result_arena,
					       &analysis->launch->command.launch, sizeof *range));
	if (setup->side->local[0])
		memcpy(range->local, setup->side->local, range->dimensions * sizeof *range->local);
	if (!range->local[0] && kernel_may_use_groups(analysis))
		probe_local_size(analysis, setup, range);
	analysis->cache->ranges[side] = range;
	return range;
}
