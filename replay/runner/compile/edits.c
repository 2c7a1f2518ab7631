#include "replay/runner/compile/edits.h"

#include <ctype.h>
#include <inttypes.h>

#include "lib/program/build_source.h"
#include "lib/util/map.h"

/* A build that a selected launch depends on, and that launch's kernel. */
struct candidate {
	const struct build *build;
	const struct kernel *kernel;
};

struct candidates {
	/* Of struct candidate, by build. */
	struct map all;
	struct reader *reader;
};

static int add_candidate(struct candidates *candidates, uint64_t id, const struct kernel *kernel,
			 struct error *err)
{
	struct candidate *candidate = MAP_GET(&candidates->all, id, struct candidate);

	if (!candidate->build)
		*candidate = (struct candidate){reader_build(candidates->reader, id, err), kernel};
	return candidate->build ? 0 : -1;
}

static int find_candidates(struct candidates *candidates, const struct survey *survey,
			   struct error *err)
{
	for (const struct surveyed_build *seen = map_first(&survey->builds); seen;
	     seen = map_next(seen))
		if (seen->selected && add_candidate(candidates, seen->id, seen->selected, err) < 0)
			return -1;
	/* The loop also visits the candidates that it adds. */
	for (const struct candidate *at = map_first(&candidates->all); at; at = map_next(at)) {
		const struct build *build = at->build;

		if (build->origin && add_candidate(candidates, build->origin, at->kernel, err) < 0)
			return -1;
		for (size_t i = 0; i < build->input_count; i++)
			if (build->inputs[i].role == INPUT_OBJECT &&
			    add_candidate(candidates, build->inputs[i].reference, at->kernel, err) <
				    0)
				return -1;
	}
	return 0;
}

static bool is_name_character(char character)
{
	return isalnum((unsigned char)character) || character == '_';
}

static bool mentions(struct bytes source, const char *name)
{
	const char *text = source.data;
	size_t length = strlen(name);

	for (const char *at = text; length && (at = strstr(at, name)); at += length)
		if ((at == text || !is_name_character(at[-1])) && !is_name_character(at[length]))
			return true;
	return false;
}

static bool has_same_code(const struct build *a, const struct build *b)
{
	struct bytes left = build_source(a), right = build_source(b);

	return left.data && right.data && bytes_equal(left, right);
}

static bool may_be_replaced(const struct candidate *candidate, const struct source_edit *edit,
			    bool by_kernel)
{
	const struct build *build = candidate->build;

	if (build->form == FORM_LINKED)
		return false;
	if (edit->program)
		return build->program == edit->program;
	if (build->origin)
		return false;
	return !by_kernel || (mentions(edit->text, candidate->kernel->name) &&
			      (build->form != FORM_SOURCE ||
			       mentions(build_source(build), candidate->kernel->name)));
}

/* The build that the edit replaces; NULL if none may be meant, or several with different code. */
static const struct build *only_match(const struct candidates *candidates,
				      const struct source_edit *edit, bool by_kernel)
{
	const struct build *match = NULL;

	for (const struct candidate *at = map_first(&candidates->all); at; at = map_next(at)) {
		if (!may_be_replaced(at, edit, by_kernel))
			continue;
		if (match && !edit->program && !has_same_code(match, at->build))
			return NULL;
		match = at->build;
	}
	return match;
}

static int refuse_edit(const struct candidates *candidates, const struct source_edit *edit,
		       struct error *err)
{
	const char *separator = "";

	if (edit->program)
		error_set(err, "--source: no selected launch has source in program %" PRIu64 ";",
			  edit->program);
	else
		error_set(err, "--source %s could replace several programs;", edit->path);
	error_set(err, "%s give PROGRAM=FILE with one of", err->text);
	for (const struct candidate *at = map_first(&candidates->all); at; at = map_next(at)) {
		if (at->build->form == FORM_LINKED)
			continue;
		error_set(err, "%s%s %" PRIu64 " (%s)", err->text, separator, at->build->program,
			  at->kernel->name);
		separator = ",";
	}
	return -1;
}

static int resolve_one(struct edits *edits, size_t index, const struct candidates *candidates,
		       struct error *err)
{
	const struct source_edit *edit = &edits->side->edits[index];
	const struct build *match = only_match(candidates, edit, false);

	if (!match)
		match = only_match(candidates, edit, true);
	if (!match)
		return refuse_edit(candidates, edit, err);
	if (edits_find(edits, match))
		return fail(err, "--source is given twice for program %" PRIu64, match->program);
	edits->replaced[index] = match;
	return 0;
}

int edits_resolve(struct edits *edits, const struct side *side, struct reader *reader,
		  const struct survey *survey, struct arena *arena, struct error *err)
{
	struct candidates candidates = {.reader = reader};
	int result = side->edit_count ? find_candidates(&candidates, survey, err) : 0;

	*edits = (struct edits){
		side, must(arena_alloc(arena, side->edit_count, sizeof(const struct build *)))};
	for (size_t i = 0; i < side->edit_count && result == 0; i++)
		result = resolve_one(edits, i, &candidates, err);
	map_free(&candidates.all);
	return result;
}

const struct source_edit *edits_find(const struct edits *edits, const struct build *build)
{
	for (size_t i = 0; i < edits->side->edit_count && edits->replaced[i]; i++) {
		const struct source_edit *edit = &edits->side->edits[i];

		if (edit->program ? build->program == edit->program
				  : has_same_code(build, edits->replaced[i]))
			return edit;
	}
	return NULL;
}
