#include "replay/program/globals.h"

/* All builds with one key, so that the source is parsed once for them. */
struct program_use {
	struct digest key;
	const struct recipe *first;
	bool is_examined, has_globals;
	UT_hash_handle hh;
};

int build_has_globals(struct types *types, const struct build *build, struct error *err)
{
	const char *name = NULL;
	/* The source knows best: drivers count constant tables too, or count nothing. */
	int known = types_mutable_variable(types, build->id, &name, err);

	if (known < 0)
		return -1;
	return known ? name != NULL : build->globals_size > 0;
}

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
	struct build_history *history;

	HASH_FIND(hh, globals->histories, &build, sizeof build, history);
	if (history)
		return history;
	history = must(arena_alloc(&globals->arena, 1, sizeof *history));
	history->build = build;
	HASH_ADD(hh, globals->histories, build, sizeof build, history);

	HASH_FIND(hh, globals->programs, &recipe->key, sizeof recipe->key, history->program);
	if (!history->program) {
		struct program_use *program =
			must(arena_alloc(&globals->arena, 1, sizeof *program));

		*program = (struct program_use){recipe->key, .first = recipe};
		HASH_ADD(hh, globals->programs, key, sizeof program->key, program);
		history->program = program;
		return history;
	}

	int exist = globals_exist(globals, history, err);
	if (exist > 0) {
		struct digest pair[] = {recipe->key, digest_of(&build, sizeof build)};

		recipe->key = digest_of(pair, sizeof pair);
	}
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
	HASH_CLEAR(hh, globals->programs);
	HASH_CLEAR(hh, globals->histories);
	arena_free(&globals->arena);
}
