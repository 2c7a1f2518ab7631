#include "replay/runner/compile/build_notes.h"

#include "lib/program/build_source.h"
#include "lib/program/driver_settings.h"
#include "lib/program/quirks.h"

void note_ineffective_flags(struct notes *notes, const struct recipe *recipe, struct flags recorded)
{
	const struct device *device = &recipe->name.target->device;

	if (recipe->form == FORM_BINARY || recipe->form == FORM_BUILTIN)
		return;
	for (size_t i = 0; i < recipe->flags.count; i++) {
		const struct flag *flag = &recipe->flags.items[i];

		if (device_ignores_flag(device, flag))
			notes_add(notes, "%s ignores %s", device->platform, flag->name);
		if (recipe->form == FORM_IL && !flags_contain(&recorded, flag))
			notes_add(notes,
				  "SPIR-V is already past the preprocessor and front end, so "
				  "new flags may not change it");
	}
}

void note_flag_variables(struct notes *notes, const struct target *target)
{
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *flags = flag_variable_options_for(variable, &target->device,
							      getenv(variable->name));

		if (flags)
			notes_add(notes,
				  "%s is set, so the driver adds %s to what it compiles here",
				  variable->name, flags);
	}
}

static void note_injected_flags(struct notes *notes, const struct recipe *recipe,
				const struct flag_history *history)
{
	SCOPED_ARENA(arena);
	struct flags kept = {0};

	for (size_t i = 0; i < history->injected.count; i++) {
		const struct flag *flag = &history->injected.items[i].flag;

		if (!flags_contain(&history->requested, flag) &&
		    flags_contain(&recipe->flags, flag))
			must_succeed(flags_append(&kept, *flag, &arena));
	}
	if (kept.count)
		notes_add(notes, "the flags include %s, which a tool or driver had added",
			  (char *)must(flags_join(&kept, &arena)));
}

static void note_replaced_source(struct notes *notes, const struct run *run,
				 const struct recipe *recipe)
{
	const struct build *build = recipe->used;

	if (detection_for_id(run, DETECTED_REPLACED_SOURCE, build->program))
		notes_add(notes,
			  "a tool had replaced the source by code that was not captured; the "
			  "application's own source was built instead");
	else if (build->swapped_code.data && recipe->code.data == build->swapped_code.data)
		notes_add(notes, "the source is not the application's, but what a tool made of it");
}

static void note_missing_settings(struct notes *notes, const struct run *run,
				  const struct device *device)
{
	for (size_t i = 0; i < run->variable_count; i++) {
		const struct variable *variable = &run->variables[i];
		const char *meaning = driver_setting_meaning(run, device, variable->name);
		/*
		 * The intercept layer's settings do nothing here, since a worker calls the driver
		 * directly.
		 */
		bool is_intercept_layers = strncmp(variable->name, "CLI_", strlen("CLI_")) == 0;
		const char *now = getenv(variable->name);

		if (meaning && variable->value &&
		    (!now || strcmp(now, variable->value) != 0 || is_intercept_layers))
			notes_add(notes, "only the recording had %s=%s, which %s", variable->name,
				  variable->value, meaning);
	}
}

void note_injections(struct notes *notes, const struct run *run, const struct device *device,
		     const struct recipe *recipe, const struct flag_history *history)
{
	if (recipe->form == FORM_BINARY || recipe->form == FORM_BUILTIN)
		return;
	note_injected_flags(notes, recipe, history);
	note_replaced_source(notes, run, recipe);
	note_missing_settings(notes, run, device);
}
