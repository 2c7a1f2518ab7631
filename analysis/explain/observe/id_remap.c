/*
 * Writes the preamble that remaps the ids. What varies between executions of one build travels in
 * the launch's real global offset, which the kernel no longer sees.
 */
#include "analysis/explain/observe/id_remap.h"

#include <inttypes.h>

#include "analysis/explain/observe/source_search.h"

/*
 * The real offset is four times the first group of a window, plus the enum remap_order in dimension
 * 0.
 */
static const char remap_source[] =
	"#if __OPENCL_C_VERSION__ >= 120\n"
	"#define CLD_SIZE static inline size_t\n"
	"#else\n"
	"#define CLD_SIZE size_t\n"
	"#endif\n"
	"CLD_SIZE cld_flip(size_t cld_order, size_t id, size_t count)\n"
	"{ return get_global_offset(0) % 4 >= cld_order ? count - 1 - id : id; }\n"
	"CLD_SIZE cld_groups(uint d) { return CLD_GROUPS(d) ? CLD_GROUPS(d) : get_num_groups(d); "
	"}\n"
	"CLD_SIZE cld_size(uint d) { return cld_groups(d) * get_local_size(d); }\n"
	"CLD_SIZE cld_local(uint d) { return cld_flip(3, get_local_id(d), get_local_size(d)); }\n"
	"CLD_SIZE cld_group(uint d)\n"
	"{\n"
	"	size_t stride = CLD_STRIDE(d), count = stride ? CLD_RUNNING(d) : "
	"get_num_groups(d);\n"
	"	size_t id = stride ? get_group_id(get_work_dim() - 1) / stride % count\n"
	"		: get_group_id(d);\n"
	"	id = cld_flip(2, id, count);\n"
	"	return id + get_global_offset(d) / 4 +\n"
	"		(2 * id < count ? CLD_FIRST_SHIFT(d) : CLD_LAST_SHIFT(d));\n"
	"}\n"
	"CLD_SIZE cld_item(uint d) { return cld_group(d) * get_local_size(d) + cld_local(d); }\n"
	"CLD_SIZE cld_offset(uint d) { return CLD_OFFSET(d); }\n"
	"CLD_SIZE cld_global(uint d) { return cld_item(d) + cld_offset(d); }\n"
	"#define get_num_groups cld_groups\n"
	"#define get_global_size cld_size\n"
	"#define get_local_id cld_local\n"
	"#define get_group_id cld_group\n"
	"#define get_global_offset cld_offset\n"
	"#define get_global_id cld_global\n"
	"#define get_global_linear_id() "
	"(cld_item(0) + cld_size(0) * (cld_item(1) + cld_size(1) * cld_item(2)))\n"
	"#define get_local_linear_id() "
	"(cld_local(0) + get_local_size(0) * (cld_local(1) + get_local_size(1) * cld_local(2)))\n";

enum remap_order id_remap_strongest_order(const struct launch_analysis *analysis,
					  const struct launch *whole)
{
	for (size_t d = 0; d < whole->dimensions; d++)
		if (whole->local[d] && whole->global[d] % whole->local[d])
			return 0;
	/* With these, a work-item could see its real position in its group. */
	if (kernel_may_use(analysis, USES_SUB_GROUPS | USES_GROUP_SCANS))
		return REMAP_GROUPS_REVERSED;
	return REMAP_ALL_REVERSED;
}

static const char *table_macro(const char *name, const uint64_t values[3], struct arena *arena)
{
	return must(arena_printf(arena,
				 "#define %s(d) ((size_t)((d) == 0 ? %" PRIu64
				 "UL : (d) == 1 ? %" PRIu64 "UL : (d) == 2 ? %" PRIu64 "UL : 0))\n",
				 name, values[0], values[1], values[2]));
}

/*
 * The lower and upper halves of the part each shift just far enough to contain their end of the
 * focus.
 */
uint64_t id_remap_group(const struct launch *whole, const struct launch *part,
			const struct group_focus *focus, size_t d, uint64_t id)
{
	uint64_t running = ndrange_groups_along(part, d), half = (running + 1) / 2;
	uint64_t left_out = ndrange_groups_along(whole, d) - running;
	uint64_t low = focus ? MIN(focus->first[d], focus->last[d]) : 0;
	uint64_t high = focus ? MAX(focus->first[d], focus->last[d]) : UINT64_MAX;
	uint64_t shift = MIN(low - MIN(low, half - 1), left_out);

	if (id < half)
		return id + shift;
	return id + MAX(MIN(high - MIN(high, half), left_out), shift);
}

/*
 * Oclgrind's race detector derives a work-item's group from its linear id. That is right only if
 * the groups are stacked along the last dimension; otherwise it misses races between some of them.
 */
static const char *stack_groups(struct launch *range, bool is_wanted, struct arena *arena)
{
	uint64_t running[3] = {0}, strides[3] = {0}, groups = 1;

	for (size_t d = 0; is_wanted && d < range->dimensions; d++) {
		strides[d] = groups;
		running[d] = ndrange_groups_along(range, d);
		groups *= running[d];
		range->global[d] = range->local[d];
	}
	if (is_wanted)
		range->global[range->dimensions - 1] *= groups;
	return must(arena_printf(arena, "%s%s", table_macro("CLD_RUNNING", running, arena),
				 table_macro("CLD_STRIDE", strides, arena)));
}

void id_remap_apply(struct variation *variation, enum remap_order order, const struct launch *whole,
		    const struct launch *part, const struct group_focus *focus, struct arena *arena)
{
	struct launch *range = must(arena_copy(arena, part, sizeof *part));
	uint64_t groups[3] = {0}, first[3] = {0}, last[3] = {0}, offset[3] = {0};

	for (size_t d = 0; d < whole->dimensions; d++) {
		uint64_t end = ndrange_groups_along(part, d) - 1;

		first[d] = id_remap_group(whole, part, focus, d, 0);
		last[d] = id_remap_group(whole, part, focus, d, end) - end;
		groups[d] = whole->local[d] ? ndrange_groups_along(whole, d) : 0;
		offset[d] = whole->offset[d];
		range->offset[d] = d ? 0 : order;
	}
	variation->range = range;
	variation->dropped_flags = must(arena_printf(
		arena, "-Werror %s", variation->dropped_flags ? variation->dropped_flags : ""));
	variation->preamble = must(arena_printf(
		arena, "%s%s%s%s%s%s%s", variation->preamble ? variation->preamble : "",
		stack_groups(range, order == REMAP_STACKED, arena),
		table_macro("CLD_GROUPS", groups, arena),
		table_macro("CLD_FIRST_SHIFT", first, arena),
		table_macro("CLD_LAST_SHIFT", last, arena),
		table_macro("CLD_OFFSET", offset, arena), remap_source));
}

void id_remap_window(struct variation *variation, const struct launch *whole,
		     const uint64_t from[3], const uint64_t counts[3], struct arena *arena)
{
	struct launch *range = must(arena_copy(arena, whole, sizeof *range));

	id_remap_apply(variation, REMAP_USUAL, whole, whole, NULL, arena);
	for (size_t d = 0; d < whole->dimensions; d++) {
		range->offset[d] = variation->range->offset[d] + 4 * from[d];
		range->global[d] = counts[d] * whole->local[d];
	}
	variation->range = range;
}
