#include "replay/sequence/unmatched.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/must.h"
#include "lib/program/account.h"
#include "lib/program/drivers.h"
#include "lib/program/flag_order.h"
#include "lib/program/program.h"
#include "lib/util/map.h"

struct search {
	const struct selection *selection;
	const struct side *side;
	/* For each range, pattern and dropped flag: whether it has matched. */
	bool *ranges, *globs, *drops;
	/* Of the selected launches: whether there is one, and the sum of their kernel_match. */
	bool selects_any, changes_any, tool_was_first;
	uint64_t last_launch;

	/* For the capture in hand. The map has a struct kernel_match for each kernel's id. */
	struct reader *reader;
	struct map kernels;
};

struct kernel_match {
	bool is_known, is_selected, gets_other_flags;
	/* The options would change the application's flags, but a tool had made that change. */
	bool tool_was_first;
};

static bool adjusts_recorded_flags(const struct side *side)
{
	return !side->replaces_flags &&
	       (side->dropped.count || side->added.count || side->preset == PRESET_DEBUGGER);
}

/* Returns whether any of the flags is dropped. */
static bool match_drops(struct search *search, struct flags flags)
{
	const struct flags *dropped = &search->side->dropped;
	bool any = false;

	for (size_t i = 0; i < dropped->count; i++)
		for (size_t j = 0; j < flags.count; j++)
			if (flag_is_dropped_by(&flags.items[j], &dropped->items[i]))
				any = search->drops[i] = true;
	return any;
}

static bool side_alters(const struct side *side, const struct device *device, enum build_step step,
			struct flags flags)
{
	SCOPED_ARENA(arena);
	struct flags changed = side_flags(side, device, step, flags, &arena);

	return flags_differing(changed, flags, &arena).count ||
	       flags_differing(flags, changed, &arena).count;
}

static int match_builds(struct search *search, const struct kernel *kernel,
			struct kernel_match *match, struct error *err)
{
	struct program program;

	if (program_gather(&program, search->reader, kernel, err) < 0)
		return -1;
	for (size_t i = 0; i < program.count; i++) {
		SCOPED_ARENA(arena);
		const struct build *build = program.builds[i];
		const struct device *device = reader_device(search->reader, build->device, err);

		if (!device)
			return -1;

		struct account account =
			build_account(reader_run(search->reader), device, build, &arena);

		match_drops(search, account.effective);
		/* What a tool or the driver had removed can be dropped only once it is put back. */
		if (search->side->without_injected)
			match_drops(search, account.requested);
		if (side_alters(search->side, device, build->step, account.effective))
			match->gets_other_flags = true;
		else if (side_alters(search->side, device, build->step, account.requested))
			match->tool_was_first = true;
	}
	return 0;
}

static const struct kernel_match *match_kernel(struct search *search, uint64_t id)
{
	const struct selection *selection = search->selection;
	struct kernel_match *match = MAP_GET(&search->kernels, id, struct kernel_match);
	struct error ignored;

	if (match->is_known)
		return match;

	const struct kernel *kernel = reader_kernel(search->reader, id, &ignored);

	if (!kernel || (adjusts_recorded_flags(search->side) &&
			match_builds(search, kernel, match, &ignored) < 0))
		return NULL;
	for (size_t i = 0; i < selection->glob_count; i++)
		search->globs[i] |= selection_has_kernel(
			&(struct selection){.globs = &selection->globs[i], .glob_count = 1},
			kernel->name);
	match->is_selected = selection_has_kernel(selection, kernel->name);
	match->is_known = true;
	return match;
}

static int match_launch(void *context, const struct launch_entry *launch)
{
	struct search *search = context;
	const struct selection *selection = search->selection;
	const struct kernel_match *kernel = match_kernel(search, launch->kernel);

	if (!kernel)
		return -1;
	for (size_t i = 0; i < selection->range_count; i++)
		search->ranges[i] |= selection->ranges[i].first <= launch->number &&
				     launch->number <= selection->ranges[i].last;
	if (kernel->is_selected && selection_has_launch(selection, launch->number)) {
		search->selects_any = true;
		search->changes_any |= kernel->gets_other_flags;
		search->tool_was_first |= kernel->tool_was_first;
	}
	search->last_launch = MAX(search->last_launch, launch->number);
	return 0;
}

/* False if the capture cannot be read. */
static bool match_capture(struct search *search, const char *path)
{
	struct error ignored;

	search->reader = reader_open(path, &ignored);
	search->kernels = (struct map){0};

	bool is_read = search->reader &&
		       reader_scan_launches(search->reader, match_launch, search, &ignored) == 0;
	map_free(&search->kernels);
	reader_close(search->reader);
	return is_read;
}

/* --drop-flags also applies to --flags, and to what drivers would take from this process. */
static void match_own_flags(struct search *search, struct arena *arena)
{
	match_drops(search, search->side->flags);
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *flags = flag_variable_holds(variable, getenv(variable->name));

		search->changes_any |= match_drops(search, flags_of(flags, arena));
	}
}

static int refuse_range(const struct search *search, struct launch_range range, struct error *err)
{
	if (range.first > search->last_launch)
		return fail(err, "--launches names %" PRIu64 ", but the last launch is %" PRIu64,
			    range.first, search->last_launch);
	return fail(err, "--launches names %" PRIu64 ", which was not recorded", range.first);
}

static bool only_adjusts_flags(const struct side *side)
{
	return adjusts_recorded_flags(side) && side->preset != PRESET_PROFILER &&
	       !side->without_injected && !side->edit_count && !side->local[0] && !side->device &&
	       !side->icd;
}

static int refuse(const struct search *search, struct error *err)
{
	const struct selection *selection = search->selection;
	const struct flags *dropped = &search->side->dropped;

	for (size_t i = 0; i < selection->range_count; i++)
		if (!search->ranges[i])
			return refuse_range(search, selection->ranges[i], err);
	for (size_t i = 0; i < selection->glob_count; i++)
		if (!search->globs[i])
			return fail(err, "--kernel %s matches no launch", selection->globs[i]);
	for (size_t i = 0; i < dropped->count; i++)
		if (!search->drops[i])
			return fail(err, "--drop-flags: %s took effect in no build",
				    dropped->items[i].text);
	if (!search->changes_any && (search->tool_was_first || dropped->count) &&
	    only_adjusts_flags(search->side))
		return fail(err, "the options change the flags of no selected launch; 'cldiverge "
				 "audit' shows those that took effect");
	return 0;
}

int refuse_unmatched(char *const *paths, size_t count, const struct selection *selection,
		     const struct side *side, struct error *err)
{
	static const struct side unchanged;
	SCOPED_ARENA(arena);
	struct search search = {selection, .side = side ? side : &unchanged};

	if (selection_is_everything(selection) && !search.side->dropped.count &&
	    !adjusts_recorded_flags(search.side))
		return 0;
	search.ranges = must(arena_alloc(&arena, selection->range_count, sizeof(bool)));
	search.globs = must(arena_alloc(&arena, selection->glob_count, sizeof(bool)));
	search.drops = must(arena_alloc(&arena, search.side->dropped.count, sizeof(bool)));
	match_own_flags(&search, &arena);
	for (size_t i = 0; i < count; i++)
		if (!match_capture(&search, paths[i]))
			return 0;
	/* Each command has its own words for a selection that matches nothing at all. */
	return search.selects_any ? refuse(&search, err) : 0;
}
