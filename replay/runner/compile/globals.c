#include "replay/runner/compile/globals.h"

/* Shared by all builds with the same key, so that their source is parsed only once. */
struct program_use {
	const struct recipe *first;
	bool is_examined, has_globals;
};

int globals_exist(struct globals *globals, const struct build_history *history, struct error *err)
{
	struct program_use *program = history->program;

	if (program->is_examined)
		return program->has_globals;

	int exist = build_has_globals(globals->types, program->first->recorded, err);
	if (exist < 0)
		return -1;
	program->is_examined = true;
	program->has_globals = exist;
	globals->any_found |= program->has_globals;
	return program->has_globals;
}

struct build_history *globals_history(struct globals *globals, struct recipe *recipe,
				      struct error *err)
{
	uint64_t build = recipe->recorded->id;
	struct build_history *history = MAP_GET(&globals->histories, build, struct build_history);

	if (history->program)
		return history;
	history->build = build;
	history->program = MAP_GET(&globals->programs, recipe->key, struct program_use);
	if (!history->program->first) {
		history->program->first = recipe;
		return history;
	}

	int exist = globals_exist(globals, history, err);
	if (exist > 0)
		digest_fold(&recipe->key, &build, sizeof build);
	return exist < 0 ? NULL : history;
}

int globals_are_stale(struct globals *globals, const struct build_history *history, uint64_t launch,
		      struct error *err)
{
	if (!history->has_gap && !survey_omits_earlier(globals->survey, history->build, launch))
		return 0;
	return globals_exist(globals, history, err);
}

void globals_free(struct globals *globals)
{
	map_free(&globals->programs);
	map_free(&globals->histories);
}
