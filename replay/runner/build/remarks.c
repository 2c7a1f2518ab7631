#include "replay/runner/build/remarks.h"

#include "lib/program/build_source.h"
#include "lib/program/driver_settings.h"

static void note_flags(struct notes *notes, const struct recipe *recipe,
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

static void note_source(struct notes *notes, const struct run *run, const struct recipe *recipe)
{
	const struct build *build = recipe->used;

	if (detection_for_id(run, DETECTED_REPLACED_SOURCE, build->program))
		notes_add(notes,
			  "a tool had replaced the source by code that was not captured; the "
			  "application's own source was built instead");
	else if (build->swapped_code.data && recipe->code.data == build->swapped_code.data)
		notes_add(notes, "the source is not the application's, but what a tool made of it");
}

static void note_settings(struct notes *notes, const struct run *run, const struct device *device)
{
	for (size_t i = 0; i < run->variable_count; i++) {
		const struct variable *variable = &run->variables[i];
		const char *meaning = driver_setting_meaning(run, device, variable->name);
		/* A replay calls the driver directly. */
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
	note_flags(notes, recipe, history);
	note_source(notes, run, recipe);
	note_settings(notes, run, device);
}
