#include "replay/runner/build/build_notes.h"

#include "lib/program/build_source.h"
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
