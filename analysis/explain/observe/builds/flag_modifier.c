/* Looks a flag up in the recorded build's flag history. */
#include "analysis/explain/observe/builds/flag_modifier.h"

#include "lib/program/flag_history.h"

/* NULL if the flag is not among the changes, or it is not known what made the change. */
static const char *modifier_of(const struct flag_changes *changes, const struct flag *flag)
{
	for (size_t i = 0; i < changes->count; i++)
		if (flag_equal(&changes->items[i].flag, flag))
			return changes->items[i].by.name;
	return NULL;
}

/* Empty if the capture is damaged. */
static struct flag_history recorded_history(const struct launch_analysis *analysis,
					    struct arena *arena)
{
	struct reader *reader = analysis->explainer->reader;
	struct error ignored;
	const struct build *build = reader_build(reader, analysis->launch->kernel->build, &ignored);

	return build ? flag_history_of(reader_run(reader), analysis->launch->recorded, build, arena)
		     : (struct flag_history){0};
}

struct flag_modifiers flag_modifiers_of(const struct launch_analysis *analysis,
					const struct flag *flag)
{
	struct flag_history history = recorded_history(analysis, analysis->result_arena);

	return (struct flag_modifiers){modifier_of(&history.injected, flag),
				       modifier_of(&history.removed, flag)};
}
