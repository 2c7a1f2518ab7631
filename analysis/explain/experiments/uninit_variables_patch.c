/* Finds which private variables are used uninitialised, by initialising subsets of them. */
#include <inttypes.h>

#include "analysis/explain/experiments/uninit_variables.h"
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/explain/observe/subset.h"
#include "analysis/instrument/uninit_vars.h"

/* Each is a run under Oclgrind. */
#define MAX_TRIALS 10

struct search {
	const struct launch_analysis *analysis;
	const struct uninit_var *variables;
	size_t count;
	unsigned trials;
};

bool may_have_uninit_variable(const struct launch_analysis *analysis)
{
	const struct code *code = source_check_code(analysis);
	size_t count;

	return !code || !code_is_fully_parsed(code) ||
	       code_uninit_vars(code, &count, analysis->scratch);
}

/* From the last to the first, so that the offsets stay right. */
static struct program_texts initialised(const struct search *search, const bool *chosen)
{
	struct arena *arena = search->analysis->scratch;
	struct program_texts texts = {0};

	for (size_t i = search->count; i--;) {
		const struct uninit_var *variable = &search->variables[i];

		if (!chosen[i])
			continue;

		const struct program_text *known =
			program_texts_find(&texts, variable->text->build, variable->text->name);
		struct program_text *text = known ? &texts.items[known - texts.items]
						  : APPEND(arena, texts.items, texts.count);
		if (!known)
			*text = *variable->text;
		if (variable->offset <= text->bytes.size)
			text->bytes = text_splice(text->bytes,
						  (const char *)text->bytes.data + variable->offset,
						  0, variable->initialiser, arena);
	}
	return texts;
}

/* Under Oclgrind, what nothing sets is zero; so the result must be that of the plain run. */
static bool suffice(void *context, const bool *chosen)
{
	struct search *search = context;
	const struct launch_analysis *analysis = search->analysis;

	if (search->trials++ >= MAX_TRIALS)
		return false;

	struct variation variation = {.added_flags = AUTO_VAR_INIT_PATTERN,
				      .texts = initialised(search, chosen)};
	struct oclgrind_run mended = oclgrind_rerun_unchecked(analysis, &variation, 0);
	return analysis_same(analysis, analysis->shared->oclgrind->outputs, mended.outputs);
}

static void name_them(const struct search *search, const bool *chosen, struct finding *finding)
{
	const struct launch_analysis *analysis = search->analysis;
	struct string_set names = {0};

	for (size_t i = 0; i < search->count; i++)
		if (chosen[i])
			string_set_add(&names,
				       analysis_printf(analysis, "%s (line %" PRIu64 ")",
						       search->variables[i].name,
						       search->variables[i].location.line),
				       analysis->scratch);

	const char *list = string_set_join(&names, analysis->scratch);
	finding->summary = analysis_printf(analysis, "The kernel uses %s before setting %s.", list,
					   names.count > 1 ? "them" : "it");
	finding->remedy = (struct remedy){
		"Set the right value first. With this patch, other contents of private memory "
		"change nothing under Oclgrind.",
		true, .patch = source_patch(analysis, NULL, initialised(search, chosen))};
}

void find_uninit_variables(const struct launch_analysis *analysis, struct finding *finding)
{
	const struct code *code = source_check_code(analysis);
	struct search search = {.analysis = analysis};
	bool any = false;

	if (!code)
		return;
	search.variables = code_uninit_vars(code, &search.count, analysis->scratch);

	bool *chosen = must(arena_alloc(analysis->scratch, search.count, sizeof *chosen));
	for (size_t i = 0; i < search.count; i++)
		any |= chosen[i] = search.variables[i].text;
	if (!any || !suffice(&search, chosen))
		return;
	subset_minimise(chosen, search.count, suffice, &search);
	/* Some of those that are left may be innocent. */
	if (search.trials <= MAX_TRIALS && runner_time_left(analysis->runner))
		name_them(&search, chosen, finding);
}
