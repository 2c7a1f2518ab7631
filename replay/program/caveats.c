#include "replay/program/caveats.h"

#include "replay/device/drivers.h"
#include "replay/program/sources.h"

void note_build_caveats(struct notes *notes, const struct recipe *recipe, struct flags recorded)
{
	if (recipe->form == FORM_BINARY || recipe->form == FORM_BUILTIN)
		return;
	for (size_t i = 0; i < recipe->flags.count; i++) {
		const struct flag *flag = &recipe->flags.items[i];

		if (device_ignores(&recipe->name.target->device, flag))
			notes_add(notes, "Oclgrind ignores %s", flag->name);
		if (recipe->form == FORM_IL && !flags_contain(&recorded, flag))
			notes_add(notes,
				  "SPIR-V is already past the preprocessor and front end, so "
				  "new flags may not change it");
	}
}

void note_embedded_files(struct notes *notes, const struct build *build)
{
	for (size_t i = 0; i < build->input_count; i++)
		if (build->inputs[i].role == INPUT_FILE || build->inputs[i].role == INPUT_HEADER)
			notes_add(notes, "included files come from the capture; to change or add "
					 "one, paste it into the file of --source");
}

void note_flag_variables(struct notes *notes, const struct target *target)
{
	for (const struct flag_variable *variable = flag_variables; variable->name; variable++) {
		const char *flags =
			flag_variable_adds(variable, &target->device, getenv(variable->name));

		if (flags)
			notes_add(notes,
				  "%s is set, so the driver adds %s to what it compiles here",
				  variable->name, flags);
	}
}

static int has_dropped(const struct recipes *recipes, const struct recipe *recipe,
		       const struct flag *dropped, struct error *err)
{
	SCOPED_ARENA(arena);
	const struct side *side = recipes->edits->side;
	const struct device *device = reader_device(recipes->reader, recipe->used->device, err);

	if (!device)
		return -1;

	struct flags flags = side->replaces_flags ? side->flags
						  : build_flags(reader_run(recipes->reader), device,
								recipe->used, &arena);
	for (size_t i = 0; i < flags.count; i++)
		if (flag_is_dropped_by(&flags.items[i], dropped))
			return 1;
	return 0;
}

int note_unused_drops(const struct recipes *recipes, struct error *err)
{
	const struct flags *dropped = &recipes->edits->side->dropped;

	for (size_t i = 0; i < dropped->count; i++) {
		int found = 0;

		for (const struct recipe *at = recipes->all; at && !found; at = at->hh.next)
			found = has_dropped(recipes, at, &dropped->items[i], err);
		if (found < 0)
			return -1;
		if (!found)
			notes_add(recipes->notes, "--drop-flags changed nothing: no build had %s",
				  dropped->items[i].text);
	}
	return 0;
}
