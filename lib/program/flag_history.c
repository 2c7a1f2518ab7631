/* The five steps of flag_history.h, and how each change is attributed to a modifier. */
#include "lib/program/flag_history.h"

#include <string.h>

#include "lib/program/flag_order.h"
#include "lib/program/quirks.h"
#include "lib/program/reported_flags.h"
#include "lib/util/util.h"

struct history_builder {
	const struct run *run;
	const struct device *device;
	const struct build *build;
	struct flag_history history;
	struct arena *arena;
};

struct flag_change *flag_changes_add(struct flag_changes *changes, struct flag flag,
				     struct modifier by, struct arena *arena)
{
	struct flag_change *change = APPEND(arena, changes->items, changes->count);

	*change = (struct flag_change){flag, .by = by};
	return change;
}

static void add_injected(struct history_builder *builder, struct flags flags, struct modifier by)
{
	for (size_t i = 0; i < flags.count; i++) {
		flag_changes_add(&builder->history.injected, flags.items[i], by, builder->arena);
		flags_push(&builder->history.effective, flags.items[i], builder->arena);
	}
}

static const char *intercept_variable(const struct history_builder *builder)
{
	return builder->build->step == STEP_LINK ? "CLI_AppendLinkOptions"
						 : "CLI_AppendBuildOptions";
}

/* The options that the Intercept Layer appends. NULL if it is absent, or appends nothing. */
static const char *intercept_options(const struct history_builder *builder)
{
	const char *options = run_variable(builder->run, intercept_variable(builder));

	if (!options || !*options ||
	    !detection_exists(builder->run, DETECTED_INTERCEPT_LAYER, NULL))
		return NULL;
	return options;
}

static struct modifier intercept_modifier(const struct history_builder *builder)
{
	return (struct modifier){LEVEL_LIBRARY,
				 must(arena_printf(builder->arena, INTERCEPT_LAYER " (%s)",
						   intercept_variable(builder)))};
}

/* The detected tool that can have added or removed `flag`, or else `fallback`. */
static struct modifier modifier_of_flag(const struct history_builder *builder,
					const struct flag *flag, struct modifier fallback)
{
	struct flags appended = flags_of(intercept_options(builder), builder->arena);

	if (flags_contain(&appended, flag))
		return intercept_modifier(builder);

	struct modifier modifier = modifier_in_process(builder->run, DETECTED_OPTIONS_HOOK,
						       flag->text, builder->arena);
	return modifier.name ? modifier : fallback;
}

static void attribute_changes(struct history_builder *builder, struct flag_changes *changes,
			      struct flags flags, struct modifier fallback)
{
	for (size_t i = 0; i < flags.count; i++)
		flag_changes_add(changes, flags.items[i],
				 modifier_of_flag(builder, &flags.items[i], fallback),
				 builder->arena);
}

/*
 * If the application opens its loader with dlopen(), the Intercept Layer gets calls before the shim
 * does. The requested flags then end in that tool's options, which are taken off here.
 */
static void split_off_intercept_options(struct history_builder *builder)
{
	size_t cursor = 0;
	const char *path = detection_next(builder->run, DETECTED_INTERCEPT_LAYER, &cursor);
	struct flags *requested = &builder->history.requested;
	struct flags appended = flags_of(intercept_options(builder), builder->arena);
	struct flags passed = flags_of(builder->build->passed, builder->arena);

	if (!path || !detection_exists(builder->run, DETECTED_IN_FRONT, path) || !appended.count ||
	    appended.count > requested->count)
		return;

	/*
	 * If that many flags were added behind the shim, the Intercept Layer acted there instead.
	 */
	struct flags added_later = flags_subtract(passed, *requested, builder->arena);
	if (added_later.count >= appended.count)
		return;
	for (size_t i = 0, first = requested->count - appended.count; i < appended.count; i++)
		if (!flag_equal(&requested->items[first + i], &appended.items[i]))
			return;
	requested->count -= appended.count;
}

/* Lists nothing if a moved flag is listed as added: repeating a flag also changes the order. */
static void attribute_reordering(struct history_builder *builder, struct modifier fallback)
{
	struct flag_history *history = &builder->history;
	struct flags moved =
		flags_reordered(history->effective, history->requested, builder->arena);

	for (size_t i = 0; i < history->injected.count; i++)
		if (flags_contain(&moved, &history->injected.items[i].flag))
			return;
	for (size_t i = 0; i < moved.count; i++) {
		struct modifier by = modifier_of_flag(builder, &moved.items[i], fallback);
		struct flag_change *change =
			flag_changes_add(&history->injected, moved.items[i], by, builder->arena);

		change->is_moved = true;
	}
}

static void compare_passed_flags(struct history_builder *builder)
{
	static const struct modifier unseen = {LEVEL_UNKNOWN, "a library or layer in the process"};
	const struct build *build = builder->build;
	struct flag_history *history = &builder->history;
	struct arena *arena = builder->arena;

	history->requested = flags_of(build->requested, arena);
	history->effective = flags_of(build->passed ? build->passed : build->requested, arena);
	split_off_intercept_options(builder);
	attribute_changes(builder, &history->injected,
			  flags_subtract(history->effective, history->requested, arena), unseen);
	attribute_changes(builder, &history->removed,
			  flags_subtract(history->requested, history->effective, arena), unseen);
	attribute_reordering(builder, unseen);
}

static void add_variable_flags(struct history_builder *builder)
{
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *options = flag_variable_options_for(
			variable, builder->device, run_variable(builder->run, variable->name));
		struct modifier by = {LEVEL_VARIABLE, variable->name};

		if (!options || !(variable->steps & 1u << builder->build->step))
			continue;
		if (is_under_oclgrind_launcher(builder->run))
			by.name = must(arena_printf(builder->arena,
						    "%s (the oclgrind launcher's --build-options)",
						    by.name));
		add_injected(builder, flags_of(options, builder->arena), by);
	}
}

/* If the shim was not loaded as a layer, only the driver's report shows what tools changed. */
static void compare_reported_flags(struct history_builder *builder)
{
	struct flag_history *history = &builder->history;
	struct arena *arena = builder->arena;
	struct reported_flags_diff diff =
		reported_flags_diff(builder->device, builder->build, history->effective, arena);
	struct modifier below = modifier_below(builder->run, arena);
	bool passed_is_unknown = !builder->build->passed;

	for (size_t i = 0; i < diff.extra.count; i++) {
		struct flag *flag = &diff.extra.items[i];
		struct modifier adder =
			passed_is_unknown ? modifier_of_flag(builder, flag, below) : below;

		add_injected(builder, (struct flags){flag, 1}, adder);
	}

	/*
	 * Drivers omit flags from their reports, so a flag counts as removed only if a tool was
	 * seen.
	 */
	struct modifier by =
		passed_is_unknown
			? modifier_in_process(builder->run, DETECTED_OPTIONS_HOOK, "", arena)
			: below;
	struct flags lost = {0};
	if (!by.name || by.level == LEVEL_DRIVER)
		return;
	for (size_t i = 0; i < diff.missing.count; i++) {
		if (!flags_contain(&history->requested, &diff.missing.items[i]))
			continue;
		flag_changes_add(&history->removed, diff.missing.items[i], by, arena);
		flags_push(&lost, diff.missing.items[i], arena);
	}
	history->effective = flags_subtract(history->effective, lost, arena);
}

/*
 * The probe runs without the driver's variables. If the run had a variable for a probed flag, that
 * variable overrode the driver's configuration file, and the probe's result does not apply.
 */
static void add_probed_flags(struct history_builder *builder)
{
	struct flags found =
		flags_of(detection_for_id(builder->run, DETECTED_PROBED_FLAGS, builder->device->id),
			 builder->arena);

	for (size_t i = 0; i < found.count; i++) {
		const struct flag_variable *variable =
			flag_variable_for_switch(builder->device, &found.items[i]);
		struct modifier by = {LEVEL_DRIVER, "a setting that the driver does not report"};

		if (variable && run_variable(builder->run, variable->name))
			continue;
		if (variable)
			by.name = must(arena_printf(builder->arena, "%s (such as %s in its %s)",
						    by.name, variable->name, variable->file));
		add_injected(builder, (struct flags){&found.items[i], 1}, by);
	}
}

static bool comes_from_variable(const struct flag_history *history, const struct flag *flag)
{
	for (size_t i = 0; i < history->injected.count; i++)
		if (history->injected.items[i].by.level == LEVEL_VARIABLE &&
		    flag_equal(&history->injected.items[i].flag, flag))
			return true;
	return false;
}

static bool is_discarded(const struct history_builder *builder, const struct flag *flag)
{
	enum flag_handling handling = flag_handling(builder->device, flag);

	return handling == HANDLING_DISCARDED || (handling == HANDLING_ONLY_BY_VARIABLE &&
						  !comes_from_variable(&builder->history, flag));
}

static void drop_ignored(struct history_builder *builder)
{
	struct flag_history *history = &builder->history;
	struct modifier by = {LEVEL_DRIVER, builder->device->platform};
	struct flags kept = {0};

	for (size_t i = 0; i < history->injected.count; i++)
		history->injected.items[i].is_ignored =
			is_discarded(builder, &history->injected.items[i].flag);
	for (size_t i = 0; i < history->effective.count; i++) {
		const struct flag *flag = &history->effective.items[i];

		if (!is_discarded(builder, flag)) {
			flags_push(&kept, *flag, builder->arena);
		} else if (flags_contain(&history->requested, flag)) {
			struct flag_change *change =
				flag_changes_add(&history->removed, *flag, by, builder->arena);

			change->is_ignored = true;
		}
	}
	history->effective = kept;
}

static bool define_same_macro(const struct flag *a, const struct flag *b)
{
	if (strcmp(a->name, "-D") != 0 || strcmp(b->name, "-D") != 0 || !a->value || !b->value)
		return false;

	size_t length = strcspn(a->value, "=(");
	return length == strcspn(b->value, "=(") && strncmp(a->value, b->value, length) == 0;
}

static void find_requested(const struct flag_history *history, struct flag_change *change)
{
	for (size_t i = 0; i < history->requested.count; i++) {
		const struct flag *requested = &history->requested.items[i];

		if (flag_equal(requested, &change->flag) ||
		    define_same_macro(requested, &change->flag))
			change->requested = requested;
	}
}

struct flag_history flag_history_of(const struct run *run, const struct device *device,
				    const struct build *build, struct arena *arena)
{
	struct history_builder builder = {run, device, build, .arena = arena};

	compare_passed_flags(&builder);
	add_variable_flags(&builder);
	/* For a link or a binary, drivers report the flags of earlier steps as well. */
	if (build->form == FORM_SOURCE || build->form == FORM_IL) {
		compare_reported_flags(&builder);
		add_probed_flags(&builder);
		drop_ignored(&builder);
	}
	for (size_t i = 0; i < builder.history.injected.count; i++)
		find_requested(&builder.history, &builder.history.injected.items[i]);
	return builder.history;
}
