#include "replay/explain/schedule.h"

#include <inttypes.h>

#include "replay/explain/source.h"

/* The real offset carries the schedule. */
static const char macros[] =
	"#if __OPENCL_C_VERSION__ >= 120\n"
	"#define CLD_SIZE static inline size_t\n"
	"#else\n"
	"#define CLD_SIZE size_t\n"
	"#endif\n"
	"CLD_SIZE cld_flip(size_t schedule, size_t id, size_t count)\n"
	"{ return get_global_offset(0) >= schedule ? count - 1 - id : id; }\n"
	"CLD_SIZE cld_groups(uint d) { return get_num_groups(d) + CLD_LEFT_OUT(d); }\n"
	"CLD_SIZE cld_size(uint d) { return cld_groups(d) * get_local_size(d); }\n"
	"CLD_SIZE cld_local(uint d) { return cld_flip(3, get_local_id(d), get_local_size(d)); }\n"
	"CLD_SIZE cld_group(uint d)\n"
	"{\n"
	"	size_t id = cld_flip(2, get_group_id(d), get_num_groups(d));\n"
	"	return 2 * id < get_num_groups(d) ? id : id + CLD_LEFT_OUT(d);\n"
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

static const char size_probe[] =
	"kernel void " PROBE_KERNEL "(global uint *sizes)\n"
	"{\n"
	"	if (!get_global_id(0) && !get_global_id(1) && !get_global_id(2))\n"
	"		for (int d = 0; d < 3; d++)\n"
	"			sizes[d] = get_local_size(d);\n"
	"}\n";

/* Functions that reveal the real place of a work-item in its group. */
static const char *const revealing[] = {
	"sub_group", "work_group_scan", "work_group_broadcast", "asm(", "asm ", "asm__"};

uint64_t range_items(const uint64_t sizes[3], uint64_t dimensions)
{
	uint64_t items = 1;

	for (size_t d = 0; d < dimensions; d++)
		if (__builtin_mul_overflow(items, sizes[d], &items))
			return UINT64_MAX;
	return items;
}

static uint64_t groups_along(const struct launch *range, size_t d)
{
	return d < range->dimensions && range->local[d] ? range->global[d] / range->local[d] : 1;
}

uint64_t range_groups(const struct launch *range)
{
	uint64_t groups[] = {groups_along(range, 0), groups_along(range, 1),
			     groups_along(range, 2)};

	return range_items(groups, COUNT_OF(groups));
}

const char *range_text(const uint64_t sizes[3], uint64_t dimensions, struct arena *arena)
{
	const char *text = must(arena_printf(arena, "%" PRIu64, sizes[0]));

	for (size_t d = 1; d < dimensions; d++)
		text = must(arena_printf(arena, "%sx%" PRIu64, text, sizes[d]));
	return text;
}

struct launch range_sample(const struct launch *whole, uint64_t groups)
{
	struct launch part = *whole;

	while (range_groups(&part) > MAX(groups, 1)) {
		size_t longest = 0;

		for (size_t d = 1; d < part.dimensions; d++)
			if (groups_along(&part, d) > groups_along(&part, longest))
				longest = d;
		part.global[longest] = (groups_along(&part, longest) + 1) / 2 * part.local[longest];
	}
	return part;
}

bool looks_at_groups(const struct inquiry *inquiry)
{
	return !inquiry->texts.count || source_mentions(inquiry, "local") ||
	       source_mentions(inquiry, "group") || source_mentions(inquiry, "barrier");
}

static void ask_for_local_size(struct inquiry *inquiry, const struct setup *setup,
			       struct launch *range)
{
	SCOPED_ARENA(arena);
	uint32_t sizes[3];
	struct launch from_zero = *range;

	memset(from_zero.offset, 0, sizeof from_zero.offset);

	struct lab_result result = lab_probe(
		inquiry->lab, &inquiry->specimen, setup, &(struct variation){.range = &from_zero},
		&(struct probe){size_probe, .data.size = sizeof sizes}, &arena);
	if (!result.outputs)
		return;
	memcpy(sizes, result.outputs->data, sizeof sizes);
	for (size_t d = 0; d < range->dimensions; d++)
		range->local[d] = sizes[d];
}

const struct launch *inquiry_range(struct inquiry *inquiry, size_t party)
{
	const struct setup *setup = &inquiry->parties[party].setup;

	if (inquiry->ranges[party])
		return inquiry->ranges[party];

	struct launch *range =
		must(arena_copy(inquiry->keep, &inquiry->specimen.command.launch, sizeof *range));
	if (setup->side->local[0])
		memcpy(range->local, setup->side->local, range->dimensions * sizeof *range->local);
	if (!range->local[0] && looks_at_groups(inquiry))
		ask_for_local_size(inquiry, setup, range);
	return inquiry->ranges[party] = range;
}

enum schedule schedule_boldest(const struct inquiry *inquiry, const struct launch *whole)
{
	for (size_t d = 0; d < whole->dimensions; d++)
		if (whole->local[d] && whole->global[d] % whole->local[d])
			return 0;
	for (size_t i = 0; i < COUNT_OF(revealing); i++)
		if (source_mentions(inquiry, revealing[i]))
			return SCHEDULE_GROUPS_REVERSED;
	return SCHEDULE_ALL_REVERSED;
}

static const char *table_macro(const char *name, const uint64_t values[3], struct arena *arena)
{
	return must(arena_printf(arena,
				 "#define %s(d) ((size_t)((d) == 0 ? %" PRIu64
				 "UL : (d) == 1 ? %" PRIu64 "UL : (d) == 2 ? %" PRIu64 "UL : 0))\n",
				 name, values[0], values[1], values[2]));
}

void schedule_apply(struct variation *variation, enum schedule schedule, const struct launch *whole,
		    const struct launch *part, struct arena *arena)
{
	struct launch *range = must(arena_copy(arena, part, sizeof *part));
	uint64_t left_out[3] = {0}, offset[3] = {0};

	for (size_t d = 0; d < whole->dimensions; d++) {
		left_out[d] = groups_along(whole, d) - groups_along(part, d);
		offset[d] = whole->offset[d];
		range->offset[d] = d ? 0 : schedule;
	}
	variation->range = range;
	variation->dropped_flags = must(arena_printf(
		arena, "-Werror %s", variation->dropped_flags ? variation->dropped_flags : ""));
	variation->preamble =
		must(arena_printf(arena, "%s%s%s%s", variation->preamble ? variation->preamble : "",
				  table_macro("CLD_LEFT_OUT", left_out, arena),
				  table_macro("CLD_OFFSET", offset, arena), macros));
}

struct reordering reorder_at_home(struct inquiry *inquiry)
{
	SCOPED_ARENA(arena);
	const struct launch *range = &inquiry->specimen.command.launch;
	enum schedule boldest = schedule_boldest(inquiry, range);
	struct reordering reordering = {.device = inquiry->home.name};
	const struct byte_source *usual = NULL;
	uint64_t limit_ns = 0;

	if (!boldest)
		reordering.obstacle = "its work-groups are not all of one size";
	for (enum schedule at = SCHEDULE_USUAL; at <= boldest && !reordering.difference; at++) {
		struct variation variation = {.limit_ns = limit_ns};

		schedule_apply(&variation, at, range, range, &arena);

		struct lab_result result =
			inquiry_run(inquiry, &inquiry->home.setup, &variation, &arena);
		if (result.failure) {
			reordering.obstacle = phrase(inquiry, "%s", result.failure);
			break;
		}
		if (usual)
			reordering.difference = inquiry_difference(inquiry, usual, result.outputs);
		else
			usual = result.outputs;
		/* Work-groups that wait for earlier ones never end when those come last. */
		limit_ns = patience_for(result.duration_ns);
	}
	return reordering;
}
