#include "replay/sequence/option_check.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/program/flag_history.h"
#include "lib/program/flag_order.h"
#include "lib/program/program.h"
#include "lib/program/quirks.h"
#include "lib/util/map.h"
#include "lib/util/util.h"
#include "replay/runner/kernel_probe.h"
#include "replay/sequence/lookahead.h"

/* What the options have matched so far, in all captures. */
struct matches {
	const struct selection *selection;
	const struct side *side;
	/* For each range, pattern and dropped flag: whether it has matched. */
	bool *ranges, *globs, *drops;
	bool selects_any;
	/* Whether any selected launch gets other flags, or would but for a tool's change. */
	bool changes_any, tool_made_same_change;
	uint64_t last_launch;

	/* The current capture, and a struct kernel_match for each of its kernels, by id. */
	struct reader *reader;
	struct map kernels;
};

struct kernel_match {
	bool is_known, is_selected, gets_other_flags;
	/* The options would change the application's flags, but a tool had made that change. */
	bool tool_made_same_change;
};

static bool adjusts_recorded_flags(const struct side *side)
{
	return !side->replaces_flags &&
	       (side->dropped.count || side->added.count || side->preset == PRESET_DEBUGGER);
}

/* Notes the parts of --drop-flags that match one of `flags`. Returns whether any does. */
static bool match_drops(struct matches *matches, struct flags flags)
{
	const struct flags *dropped = &matches->side->dropped;
	bool any = false;

	for (size_t i = 0; i < dropped->count; i++) {
		for (size_t j = 0; j < flags.count; j++) {
			if (flag_is_dropped_by(&flags.items[j], &dropped->items[i])) {
				matches->drops[i] = true;
				any = true;
			}
		}
	}
	return any;
}

static bool side_alters_flags(const struct side *side, const struct device *device,
			      enum build_step step, struct flags flags)
{
	SCOPED_ARENA(arena);
	struct flags changed = side_flags(side, device, step, flags, &arena);

	return flags_differing(changed, flags, &arena).count ||
	       flags_differing(flags, changed, &arena).count;
}

static int match_builds(struct matches *matches, const struct kernel *kernel,
			struct kernel_match *match, struct error *err)
{
	struct program program;

	if (program_of_kernel(&program, matches->reader, kernel, err) < 0)
		return -1;
	for (size_t i = 0; i < program.count; i++) {
		SCOPED_ARENA(arena);
		const struct build *build = program.builds[i];
		const struct device *device = reader_device(matches->reader, build->device, err);

		if (!device)
			return -1;

		struct flag_history history =
			flag_history_of(reader_run(matches->reader), device, build, &arena);

		match_drops(matches, history.effective);
		/* A flag that a tool or the driver removed can be dropped once it is put back. */
		if (matches->side->without_injected)
			match_drops(matches, history.requested);
		if (side_alters_flags(matches->side, device, build->step, history.effective))
			match->gets_other_flags = true;
		else if (side_alters_flags(matches->side, device, build->step, history.requested))
			match->tool_made_same_change = true;
	}
	return 0;
}

/* NULL if the capture is damaged. */
static const struct kernel_match *match_kernel(struct matches *matches, uint64_t id)
{
	const struct selection *selection = matches->selection;
	struct kernel_match *match = MAP_GET(&matches->kernels, id, struct kernel_match);
	struct error ignored;

	if (match->is_known)
		return match;

	const struct kernel *kernel = reader_kernel(matches->reader, id, &ignored);

	if (!kernel || (adjusts_recorded_flags(matches->side) &&
			match_builds(matches, kernel, match, &ignored) < 0))
		return NULL;
	for (size_t i = 0; i < selection->glob_count; i++)
		matches->globs[i] |= selection_has_kernel(
			&(struct selection){.globs = &selection->globs[i], .glob_count = 1},
			kernel->name);
	match->is_selected = selection_has_kernel(selection, kernel->name);
	match->is_known = true;
	return match;
}

static int match_launch(void *context, const struct launch_entry *launch)
{
	struct matches *matches = context;
	const struct selection *selection = matches->selection;
	const struct kernel_match *kernel = match_kernel(matches, launch->kernel);

	if (!kernel)
		return -1;
	for (size_t i = 0; i < selection->range_count; i++)
		matches->ranges[i] |= selection->ranges[i].first <= launch->number &&
				      launch->number <= selection->ranges[i].last;
	if (kernel->is_selected && selection_has_launch(selection, launch->number)) {
		matches->selects_any = true;
		matches->changes_any |= kernel->gets_other_flags;
		matches->tool_made_same_change |= kernel->tool_made_same_change;
	}
	matches->last_launch = MAX(matches->last_launch, launch->number);
	return 0;
}

/* False if the capture cannot be read. */
static bool match_capture(struct matches *matches, const char *path)
{
	struct error ignored;

	matches->reader = reader_open(path, &ignored);
	matches->kernels = (struct map){0};

	bool is_read = matches->reader &&
		       reader_scan_launches(matches->reader, match_launch, matches, &ignored) == 0;
	map_free(&matches->kernels);
	reader_close(matches->reader);
	return is_read;
}

/* --drop-flags also applies to --flags, and to the flags in this process's variables. */
static void match_own_flags(struct matches *matches, struct arena *arena)
{
	match_drops(matches, matches->side->flags);
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *flags = flag_variable_options(variable, getenv(variable->name));

		matches->changes_any |= match_drops(matches, flags_of(flags, arena));
	}
}

static int fail_for_range(const struct matches *matches, struct launch_range range,
			  struct error *err)
{
	if (range.first > matches->last_launch)
		return fail(err, "--launches names %" PRIu64 ", but the last launch is %" PRIu64,
			    range.first, matches->last_launch);
	return fail(err, "--launches names %" PRIu64 ", which was not recorded", range.first);
}

static bool only_adjusts_flags(const struct side *side)
{
	return adjusts_recorded_flags(side) && side->preset != PRESET_PROFILER &&
	       !side->without_injected && !side->edit_count && !side->local[0] && !side->device &&
	       !side->icd;
}

static int fail_if_unmatched(const struct matches *matches, struct error *err)
{
	const struct selection *selection = matches->selection;
	const struct flags *dropped = &matches->side->dropped;

	for (size_t i = 0; i < selection->range_count; i++)
		if (!matches->ranges[i])
			return fail_for_range(matches, selection->ranges[i], err);
	for (size_t i = 0; i < selection->glob_count; i++)
		if (!matches->globs[i])
			return fail(err, "--kernel %s matches no launch", selection->globs[i]);
	for (size_t i = 0; i < dropped->count; i++)
		if (!matches->drops[i])
			return fail(err, "--drop-flags: %s took effect in no build",
				    dropped->items[i].text);
	if (!matches->changes_any && (matches->tool_made_same_change || dropped->count) &&
	    only_adjusts_flags(matches->side))
		return fail(err, "the options change the flags of no selected launch; 'cldiverge "
				 "audit' shows those that took effect");
	return 0;
}

int check_options_match(char *const *paths, size_t count, const struct selection *selection,
			const struct side *side, struct error *err)
{
	static const struct side unchanged;
	SCOPED_ARENA(arena);
	struct matches matches = {selection, .side = side ? side : &unchanged};

	if (selection_is_everything(selection) && !matches.side->dropped.count &&
	    !adjusts_recorded_flags(matches.side))
		return 0;
	matches.ranges = must(arena_alloc(&arena, selection->range_count, sizeof(bool)));
	matches.globs = must(arena_alloc(&arena, selection->glob_count, sizeof(bool)));
	matches.drops = must(arena_alloc(&arena, matches.side->dropped.count, sizeof(bool)));
	match_own_flags(&matches, &arena);
	for (size_t i = 0; i < count; i++)
		if (!match_capture(&matches, paths[i]))
			return 0;
	/* Each subcommand has its own message for a selection that matches nothing at all. */
	return matches.selects_any ? fail_if_unmatched(&matches, err) : 0;
}

static bool has_unused_rule(const struct compare_options *options)
{
	struct error ignored;

	return compare_options_check_used(options, &ignored) < 0;
}

/* False if no launch was looked at, or if the arguments of one that was are not all known. */
static bool mark_rules_of_capture(const char *path, const struct selection *selection,
				  const struct compare_options *options)
{
	struct error ignored;
	struct reader *reader = reader_open(path, &ignored);

	if (!reader)
		return false;

	struct types *types = types_open(reader, probe_list_kernels);
	struct lookahead lookahead = {reader, .selection = selection};
	bool has_seen_any = false, has_missed = false;
	while (has_unused_rule(options)) {
		struct upcoming_command *item;
		int found = lookahead_take(&lookahead, &item, &ignored);

		if (found < 0)
			has_missed = true;
		if (found <= 0)
			break;
		has_seen_any = true;
		if (compare_options_mark_used(options, types, &item->command, &ignored) < 0 ||
		    item->command.state != STATE_DONE)
			has_missed = true;
	}
	lookahead_free(&lookahead);
	types_close(types);
	reader_close(reader);
	return has_seen_any && !has_missed;
}

bool mark_matching_rules(char *const *paths, size_t count, const struct selection *selection,
			 const struct compare_options *options)
{
	bool is_sure = true;

	for (size_t i = 0; i < count && has_unused_rule(options); i++)
		is_sure &= mark_rules_of_capture(paths[i], selection, options);
	return is_sure;
}

int check_rules_match(char *const *paths, size_t count, const struct selection *selection,
		      const struct compare_options *options, struct error *err)
{
	int status = 0;

	if (mark_matching_rules(paths, count, selection, options))
		status = compare_options_check_used(options, err);
	compare_options_forget_used(options);
	return status;
}
