#include "replay/runner/side.h"

#include <stdlib.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/clc/printf/printf_usage.h"
#include "lib/driver/describe.h"
#include "lib/program/flag_history.h"
#include "lib/program/flag_order.h"
#include "lib/program/quirks.h"
#include "lib/util/text_decode.h"
#include "lib/util/util.h"

#define SOURCE_MAX_SIZE MIB(256)
#define TIMEOUT_MAX_S 1e9

const char *const preset_names[] = {"none", "debugger", "profiler"};

/* The last entry is for the drivers that reject -g, such as Oclgrind and rusticl. */
static const struct {
	const char *platform, *debugger, *profiler;
} presets[] = {
	{"AMD", "-g -O0", "-g"},
	{"Intel", "-g -cl-opt-disable", "-g"},
	{"NVIDIA", "-g -cl-opt-disable", "-g"},
	{PLATFORM_POCL, "-g -cl-opt-disable", "-g"},
	{"", "-cl-opt-disable", ""},
};

/* These flags decide what a link produces, so --flags keeps them. */
static const char library_flags[] = "-create-library -enable-link-options";
static const char link_flags[] = "-cl-denorms-are-zero -cl-no-signed-zeros -cl-finite-math-only "
				 "-cl-unsafe-math-optimizations -cl-fast-relaxed-math";

int side_set_preset(struct side *side, const char *text, struct error *err)
{
	for (side->preset = PRESET_DEBUGGER; side->preset <= PRESET_PROFILER; side->preset++)
		if (strcmp(text, preset_names[side->preset]) == 0)
			return 0;
	return fail(err, "--as takes debugger or profiler, not '%s'", text);
}

int side_add_source(struct side *side, const char *text, struct arena *arena, struct error *err)
{
	struct source_edit edit = {.path = text};
	const char *rest = text;
	uint64_t program;

	if (number_scan(&rest, &program) && *rest == '=') {
		if (!program)
			return fail(err, "--source %s: programs count from 1", text);
		edit = (struct source_edit){.path = rest + 1, .program = program};
	}
	edit.text.data = file_read(edit.path, SOURCE_MAX_SIZE, &edit.text.size, arena, err);
	if (!edit.text.data)
		return fail(err, "--source %s", err->text);

	const char *decoded = text_decode(edit.text, arena);
	if (decoded)
		edit.text = (struct bytes){decoded, strlen(decoded)};
	if (!edit.text.size)
		return fail(err, "--source %s: the file is empty", edit.path);
	*APPEND(arena, side->edits, side->edit_count) = edit;
	return 0;
}

int side_set_local_size(struct side *side, const char *text, struct error *err)
{
	const char *at = text;

	side->local[1] = side->local[2] = 1;
	for (size_t i = 0; i < COUNT_OF(side->local); i++) {
		if (!number_scan(&at, &side->local[i]) || !side->local[i] ||
		    side->local[i] > UINT32_MAX)
			break;
		if (!*at)
			return 0;
		if (*at++ != ',')
			break;
	}
	return fail(err, "--local-size takes one to three positive numbers, as in 16,16, not '%s'",
		    text);
}

int side_set_timeout(struct side *side, const char *text, struct error *err)
{
	char *end;
	double seconds = strtod(text, &end);

	if (*end || !(seconds > 0 && seconds <= TIMEOUT_MAX_S))
		return fail(err, "--timeout takes a positive number of seconds, not '%s'", text);
	side->timeout_ns = MAX((uint64_t)(seconds * (double)NS_PER_S), 1);
	return 0;
}

static bool is_same_up_to_value(const char *text, const char *stem)
{
	size_t length = strlen(stem);

	return strncmp(text, stem, length) == 0 && text[length] == '=';
}

bool flag_is_dropped_by(const struct flag *flag, const struct flag *dropped)
{
	if (flag_equal(flag, dropped))
		return true;
	if (flag->value && dropped->value)
		return strcmp(flag->name, dropped->name) == 0 &&
		       is_same_up_to_value(flag->value, dropped->value);
	return is_same_up_to_value(flag->name, dropped->name);
}

const char *side_preset_flags(const struct side *side, const struct device *device)
{
	size_t i = 0;

	if (side->preset == PRESET_NONE)
		return "";
	while (!device_is_from(device, presets[i].platform))
		i++;
	return side->preset == PRESET_DEBUGGER ? presets[i].debugger : presets[i].profiler;
}

static bool is_kept(const struct side *side, const struct flag *flag)
{
	for (size_t i = 0; i < side->dropped.count; i++)
		if (flag_is_dropped_by(flag, &side->dropped.items[i]))
			return false;
	return true;
}

static struct flags without_dropped(const struct side *side, struct flags all, struct arena *arena)
{
	struct flags kept = {0};

	for (size_t i = 0; i < all.count; i++)
		if (is_kept(side, &all.items[i]))
			must_succeed(flags_append(&kept, all.items[i], arena));
	return kept;
}

/* With `allowed`, appends only the flags that it lists. */
static void append(struct flags *flags, struct flags more, const char *allowed, struct arena *arena)
{
	for (size_t i = 0; i < more.count; i++)
		if (!allowed || has_word(allowed, more.items[i].name))
			must_succeed(flags_append(flags, more.items[i], arena));
}

/*
 * The flags that a side may add to a link. A link that makes a library takes no flags for
 * arithmetic, and PoCL takes them in no link at all.
 */
static const char *allowed_in_link(const struct device *device, struct flags recorded)
{
	for (size_t i = 0; i < recorded.count; i++)
		if (has_word(library_flags, recorded.items[i].name))
			return "";
	return device_is_from(device, PLATFORM_POCL) ? "" : link_flags;
}

struct flags side_flags(const struct side *side, const struct device *device, enum build_step step,
			struct flags recorded, struct arena *arena)
{
	const char *allowed = step == STEP_LINK ? allowed_in_link(device, recorded) : NULL;
	struct flags start = {0}, preset = {0};

	append(&start, recorded, side->replaces_flags ? library_flags : NULL, arena);
	append(&start, side->flags, allowed, arena);

	struct flags flags = without_dropped(side, start, arena);
	must_succeed(flags_parse(&preset, side_preset_flags(side, device), arena));
	append(&flags, preset, allowed, arena);
	append(&flags, side->added, allowed, arena);
	return flags;
}

/* A driver puts a variable's flags last, where they would win over those that the user adds. */
static struct flags without_overridden(const struct side *side, struct flags all,
				       struct arena *arena)
{
	struct flags kept = {0};

	for (size_t i = 0; i < all.count; i++) {
		bool is_overridden = false;

		for (size_t j = 0; j < side->added.count; j++)
			is_overridden |= flag_overrides(&side->added.items[j], &all.items[i]);
		if (!is_overridden)
			must_succeed(flags_append(&kept, all.items[i], arena));
	}
	return kept;
}

static void trim_variable(const struct side *side, const struct flag_variable *variable,
			  const char *value)
{
	SCOPED_ARENA(arena);
	struct flags all = flags_of(variable->flag ? variable->flag : value, &arena);
	struct flags kept = {0};

	if (!side->replaces_flags && !side->without_injected)
		kept = without_dropped(side, all, &arena);
	kept = without_overridden(side, kept, &arena);
	if (kept.count == all.count)
		return;
	/* A switch is set to 0: unsetting it would let the driver's configuration file decide. */
	if (kept.count)
		must_succeed(setenv(variable->name, must(flags_join(&kept, &arena)), true) == 0);
	else if (variable->flag)
		must_succeed(setenv(variable->name, "0", true) == 0);
	else
		unsetenv(variable->name);
}

void side_trim_variables(const struct side *side)
{
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++)
		trim_variable(side, variable, getenv(variable->name));
}

bool side_changes_flags(const struct side *side)
{
	return side->without_injected || side->replaces_flags || side->added.count ||
	       side->dropped.count || side->preset;
}

bool side_changes_launches(const struct side *side)
{
	return side_changes_flags(side) || side->edit_count || side->local[0];
}

bool side_adds_printf(const struct side *side)
{
	bool adds = flags_have_printf(&side->flags) || flags_have_printf(&side->added);

	for (size_t i = 0; i < side->edit_count; i++)
		adds |= text_has_printf(side->edits[i].text);
	return adds;
}
