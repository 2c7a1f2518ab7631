#include "replay/sequence/injection.h"

#include "lib/program/flag_history.h"
#include "lib/program/flag_meaning.h"
#include "lib/program/program.h"

static bool may_change_results(const struct flag_changes *changes)
{
	for (size_t i = 0; i < changes->count; i++)
		if (!changes->items[i].is_ignored &&
		    flag_meaning(&changes->items[i].flag)->effect != EFFECT_NONE)
			return true;
	return false;
}

/*
 * Looks at all builds behind the kernel, because its own may be a link or a binary, which tools
 * leave alone.
 */
static bool has_injected_change(struct reader *reader, const struct device *device,
				const struct kernel *kernel)
{
	struct program program;
	struct error ignored;

	if (program_of_kernel(&program, reader, kernel, &ignored) < 0)
		return false;
	for (size_t i = 0; i < program.count; i++) {
		SCOPED_ARENA(arena);
		const struct build *build = program.builds[i];
		struct flag_history history =
			flag_history_of(reader_run(reader), device, build, &arena);

		if (may_change_results(&history.injected) || may_change_results(&history.removed) ||
		    build->swapped_code.data)
			return true;
	}
	return false;
}

static bool names_other_device(const struct side *side, const struct catalog *catalog,
			       const struct device *recorded)
{
	struct error ignored;

	if (!side->device && !side->icd)
		return false;

	const struct target *target = side->device ? catalog_find(catalog, side->device, &ignored)
						   : catalog_default(catalog, recorded, &ignored);
	return !target || !device_is_same(recorded, &target->device);
}

bool side_undo_injection(struct side *side, struct reader *reader, const struct survey *survey,
			 const struct catalog *catalog)
{
	bool is_needed = false;

	if (side->keeps_injected || side_changes_launches(side))
		return false;
	for (const struct surveyed_build *at = map_first(&survey->builds); at; at = map_next(at)) {
		struct error ignored;

		if (!at->selected)
			continue;

		const struct device *recorded = reader_device(reader, at->build->device, &ignored);
		if (!recorded || names_other_device(side, catalog, recorded))
			return false;
		is_needed = is_needed || has_injected_change(reader, recorded, at->selected);
	}
	side->without_injected = is_needed;
	return is_needed;
}
