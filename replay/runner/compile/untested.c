#include "replay/runner/compile/untested.h"

#include "lib/program/build_source.h"
#include "lib/program/flag_meaning.h"
#include "lib/program/quirks.h"

/* The specification tells drivers to ignore these flags for a program made from SPIR-V. */
static bool is_for_front_end(const struct flag *flag)
{
	return flag_meaning(flag)->effect == EFFECT_SOURCE ||
	       strcmp(flag->name, "-cl-single-precision-constant") == 0;
}

static bool was_recorded(const struct flag_history *history, const struct flag *flag)
{
	for (size_t i = 0; i < history->injected.count; i++)
		if (flag_equal(&history->injected.items[i].flag, flag))
			return true;
	return flags_contain(&history->requested, flag);
}

/* Recorded flags do not count: the device would ignore them for the application too. */
static const char *ignored_flag(const struct side *side, const struct recipe *recipe,
				const struct flag_history *history, struct arena *arena)
{
	const struct device *device = &recipe->name.target->device;
	struct flags flags = flags_of(must(flags_join(&recipe->flags, arena)), arena);

	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		must_succeed(flags_parse(
			&flags, flag_variable_options_for(variable, device, getenv(variable->name)),
			arena));
	for (size_t i = 0; i < flags.count; i++) {
		const struct flag *flag = &flags.items[i];

		if (was_recorded(history, flag) && !flags_contain(&side->added, flag))
			continue;
		if (device_ignores_flag(device, flag))
			return arena_printf(arena, "%s ignores %s", device->platform, flag->name);
		if (recipe->form == FORM_IL && is_for_front_end(flag))
			return arena_printf(arena, "%s cannot change SPIR-V", flag->text);
	}
	return NULL;
}

/* A flag that a driver adds of its own accord can be removed only if the driver has a switch. */
static const char *persisting_flag(const struct device *recorded, const struct recipe *recipe,
				   const struct flag_history *history, struct arena *arena)
{
	const struct device *device = &recipe->name.target->device;

	for (size_t i = 0; i < history->injected.count && device_is_same(recorded, device); i++) {
		const struct flag_change *change = &history->injected.items[i];

		if (change->by.level == LEVEL_DRIVER && !change->is_ignored &&
		    flag_meaning(&change->flag)->effect != EFFECT_NONE &&
		    !flags_contain(&recipe->flags, &change->flag) &&
		    !flag_variable_for_switch(device, &change->flag))
			return arena_printf(
				arena, "the driver itself had added %s, and may do so again here",
				change->flag.text);
	}
	return NULL;
}

static const char *unseen_tool(const struct run *run, const struct side *side, struct arena *arena)
{
	const char *tool = modifier_in_front(run, LEVEL_UNKNOWN, arena).name;

	if (!side->without_injected || !tool)
		return NULL;
	return arena_printf(
		arena, "%s had the calls before cldiverge, so what it changed may remain", tool);
}

const char *untested_change(const struct run *run, const struct device *recorded,
			    const struct side *side, const struct recipe *recipe,
			    const struct flag_history *history, struct arena *arena)
{
	if (recipe->form == FORM_BINARY || recipe->form == FORM_BUILTIN)
		return NULL;

	const char *change = ignored_flag(side, recipe, history, arena);
	if (!change)
		change = persisting_flag(recorded, recipe, history, arena);
	if (!change)
		change = unseen_tool(run, side, arena);
	must_succeed(!arena->failed);
	return change;
}
