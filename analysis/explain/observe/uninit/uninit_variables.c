/*
 * Gives private and local memory other contents at the start of the kernel, and then finds the
 * variables whose contents matter. Under Oclgrind, what nothing sets is otherwise zero.
 */
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/explain/observe/subset.h"
#include "analysis/instrument/uninit_vars.h"

/* Oclgrind's compiler takes Clang's options. */
#define AUTO_VAR_INIT_PATTERN "-ftrivial-auto-var-init=pattern"
/* Each is a build and an execution. */
#define MAX_TRIALS 12
/* A noisy result can repeat by chance, so an effect on a real device must show several times. */
#define CONFIRMATIONS 3

/* Words of these bytes are a NaN or -1, and a large number. */
static const uint8_t local_patterns[] = {0xff, 0x4b};

struct variable_search {
	const struct launch_analysis *analysis;
	const struct code *code;
	/* NULL for the check side. */
	const struct oclgrind_run *base;
	bool is_local;
	struct uninit_vars variables;
	/* The result if all these variables start as zero. */
	const struct byte_source *of_zeros;
	unsigned trials;
};

static struct variable_search search_for(const struct launch_analysis *analysis,
					 const struct fact *fact, bool is_local)
{
	struct variable_search search = {
		analysis, .code = analysis_code(analysis, &analysis->check_side.setup, NULL),
		.is_local = is_local};

	if ((uint8_t)fact->question.variant != CONTENTS_ON_CHECK_SIDE) {
		search.base = oclgrind_run_behind(analysis, fact);
		search.of_zeros = search.base->outputs;
	}
	if (search.code)
		search.variables = code_uninit_vars(search.code, is_local, analysis->result_arena);
	return search;
}

static bool *all_variables(const struct variable_search *search)
{
	size_t count = search->variables.count;

	return memset(must(arena_alloc(search->analysis->scratch, count, sizeof(bool))), true,
		      count);
}

static struct program_texts initialised(const struct variable_search *search, const bool *chosen,
					uint8_t byte)
{
	struct arena *arena = search->analysis->scratch;

	if (search->is_local)
		return code_fill_local_vars(search->code, search->variables, chosen, byte, arena);
	return code_zero_private_vars(search->code, search->variables, chosen, false, arena);
}

/* A miscompiled kernel can read memory where its source does not, hence no optimiser. */
static const struct byte_source *run_on_check_side(const struct launch_analysis *analysis,
						   struct program_texts texts)
{
	struct variation variation = {.added_flags = OPT_DISABLE, .texts = texts};

	return texts.count ? analysis_outputs(analysis, &analysis->check_side.setup, &variation)
			   : NULL;
}

static bool differs_from_zeros(const struct variable_search *search, struct program_texts texts)
{
	const struct byte_source *outputs = run_on_check_side(search->analysis, texts);

	return difference_is_beyond_rounding(
		analysis_difference(search->analysis, search->of_zeros, outputs));
}

/*
 * A kernel whose result varies anyway would seem to depend on the contents. "Not measured" unless
 * the zeros keep giving their result, and the other contents do not.
 */
static enum answer confirm_effect(const struct variable_search *search, struct program_texts zeros,
				  struct program_texts others)
{
	for (unsigned i = 0; i < CONFIRMATIONS; i++)
		if (differs_from_zeros(search, zeros) || !differs_from_zeros(search, others))
			return ANSWER_NOT_MEASURED;
	return ANSWER_YES;
}

/* No other compiler has Clang's option, so the source gives the other variables their contents. */
static struct program_texts marked(const struct variable_search *search, const bool *zeroed)
{
	return code_zero_private_vars(search->code, search->variables, zeroed, true,
				      search->analysis->scratch);
}

static const struct byte_source *run_marked(const struct variable_search *search,
					    const bool *zeroed)
{
	return run_on_check_side(search->analysis, marked(search, zeroed));
}

static void mark_on_check_side(struct variable_search *search, struct fact *fact)
{
	const struct launch_analysis *analysis = search->analysis;
	const bool *none =
		must(arena_alloc(analysis->scratch, search->variables.count, sizeof *none));
	const bool *all = all_variables(search);

	search->of_zeros = run_marked(search, all);

	const struct byte_source *of_marks = search->of_zeros ? run_marked(search, none) : NULL;
	if (!of_marks)
		return;
	fact->effect = analysis_difference(analysis, search->of_zeros, of_marks);
	fact->answer = difference_is_beyond_rounding(fact->effect)
			       ? confirm_effect(search, marked(search, all), marked(search, none))
			       : ANSWER_NO;
}

/* A pattern that is taken for an index or a count leads astray. */
static bool newly_strays(const struct oclgrind_run *base, const struct oclgrind_run *rerun)
{
	return oclgrind_find_report(rerun, REPORT_BAD_READ, REPORT_BAD_WRITE) &&
	       !oclgrind_find_report(base, REPORT_BAD_READ, REPORT_BAD_WRITE);
}

static uint64_t line_of_report(const struct launch_analysis *analysis,
			       const struct oclgrind_run *oclgrind)
{
	struct oclgrind_result result = oclgrind_result_of(analysis, oclgrind);
	const struct oclgrind_report *report = reported_uninit(&result);

	return report ? report->entities->location.line : 0;
}

void observe_private_contents(const struct launch_analysis *analysis,
			      struct private_contents_fact *fact)
{
	struct variable_search search = search_for(analysis, &fact->fact, false);
	const struct oclgrind_run *base = search.base;

	bool has_no_variable =
		search.code && code_is_fully_parsed(search.code) && !search.variables.count;
	/* A decision on an uninitialised value is worth a run, whatever the declarations say. */
	if (has_no_variable &&
	    !(base && oclgrind_find_report(base, REPORT_UNINIT_DECIDES, REPORT_UNINIT_DECIDES))) {
		fact->fact.answer = ANSWER_NO;
		return;
	}

	if (!base) {
		if (search.variables.count)
			mark_on_check_side(&search, &fact->fact);
		return;
	}

	/* The checks take most of the time, and an artefact would not go away anyway. */
	struct oclgrind_result known = oclgrind_result_of(analysis, base);
	bool is_artefact = reported_uninit(&known) && reported_uninit(&known)->may_be_artefact;
	struct variation pattern = {.added_flags = AUTO_VAR_INIT_PATTERN};
	struct oclgrind_run set = is_artefact
					  ? oclgrind_repeat_unchecked(analysis, *base, &pattern, 0)
					  : oclgrind_repeat(analysis, *base, &pattern, 0);
	if (newly_strays(base, &set)) {
		fact->fact.answer = ANSWER_YES;
		return;
	}
	/* Oclgrind returns arbitrary values from a bad read. */
	if (!set.outputs || !base->outputs ||
	    oclgrind_find_report(base, REPORT_BAD_READ, REPORT_BAD_READ))
		return;
	fact->fact.effect = analysis_difference(analysis, base->outputs, set.outputs);
	fact->fact.answer = yes_or_no(!analysis_same(analysis, base->outputs, set.outputs));
	fact->ends_reports =
		!is_artefact && !has_no_variable &&
		!oclgrind_find_report(&set, REPORT_UNINIT_STORED, REPORT_UNINIT_DECIDES);

	uint64_t line = line_of_report(analysis, base);
	if (IS_NO(fact) && fact->ends_reports && line) {
		struct oclgrind_run again = oclgrind_repeat(analysis, *base, NULL, 0);

		fact->is_report_steady = line_of_report(analysis, &again) == line;
	}
}

struct filled_run {
	const struct byte_source *outputs;
	bool has_strayed;
};

static struct filled_run run_filled(const struct variable_search *search, const bool *chosen,
				    uint8_t byte)
{
	const struct launch_analysis *analysis = search->analysis;
	struct variation variation = {.texts = initialised(search, chosen, byte)};

	if (!variation.texts.count)
		return (struct filled_run){0};
	if (search->base) {
		struct oclgrind_run run =
			oclgrind_repeat_unchecked(analysis, *search->base, &variation, 0);

		return (struct filled_run){run.outputs, newly_strays(search->base, &run)};
	}
	return (struct filled_run){run_on_check_side(analysis, variation.texts), false};
}

/* Do the contents of the chosen local variables matter? */
static enum answer contents_matter(struct variable_search *search, const bool *chosen,
				   const struct difference **effect)
{
	if (!search->base)
		search->of_zeros = run_filled(search, chosen, 0).outputs;
	for (size_t i = 0; i < COUNT_OF(local_patterns); i++) {
		struct filled_run filled = run_filled(search, chosen, local_patterns[i]);

		*effect = analysis_difference(search->analysis, search->of_zeros, filled.outputs);
		if (!search->base && difference_is_beyond_rounding(*effect))
			return confirm_effect(search, initialised(search, chosen, 0),
					      initialised(search, chosen, local_patterns[i]));
		if (filled.has_strayed || difference_is_beyond_rounding(*effect))
			return ANSWER_YES;
		if (!filled.outputs || !search->of_zeros)
			return ANSWER_NOT_MEASURED;
	}
	return ANSWER_NO;
}

void observe_local_contents(const struct launch_analysis *analysis,
			    struct local_contents_fact *fact)
{
	struct variable_search search = search_for(analysis, &fact->fact, true);

	if (!search.variables.count ||
	    (search.base && oclgrind_find_report(search.base, REPORT_BAD_READ, REPORT_BAD_READ)))
		return;
	fact->device = search.base ? "Oclgrind" : analysis->check_side.name;
	fact->fact.answer = contents_matter(&search, all_variables(&search), &fact->fact.effect);
}

/* With the chosen private variables set to zero, a pattern in the others changes nothing. */
static bool zeros_suffice(void *context, const bool *chosen)
{
	struct variable_search *search = context;
	struct variation variation = {.added_flags = AUTO_VAR_INIT_PATTERN,
				      .texts = initialised(search, chosen, 0)};

	if (!variation.texts.count || search->trials++ >= MAX_TRIALS)
		return false;
	if (!search->base)
		return analysis_same(search->analysis, search->of_zeros,
				     run_marked(search, chosen));

	struct oclgrind_run mended =
		oclgrind_repeat_unchecked(search->analysis, *search->base, &variation, 0);
	return !newly_strays(search->base, &mended) &&
	       analysis_same(search->analysis, search->of_zeros, mended.outputs);
}

/* Local variables are few, and each is tried by itself. */
static bool choose_local(struct variable_search *search, bool *chosen)
{
	size_t count = search->variables.count;
	bool *alone = all_variables(search), has_any = count == 1;
	const struct difference *effect;

	for (size_t i = 0; count > 1 && i < count; i++) {
		memset(alone, false, count);
		alone[i] = true;
		chosen[i] = i < MAX_TRIALS && contents_matter(search, alone, &effect) == ANSWER_YES;
		has_any |= chosen[i];
	}
	return has_any;
}

static bool choose_private(struct variable_search *search, bool *chosen)
{
	if (!search->base)
		search->of_zeros = run_marked(search, chosen);
	if (!zeros_suffice(search, chosen))
		return false;
	subset_minimise(chosen, search->variables.count, zeros_suffice, search);
	/* Otherwise some of those that are left may be innocent. */
	return search->trials <= MAX_TRIALS;
}

/* No patch reaches into a macro, but a variable that is initialised from itself is plain to see. */
static bool choose_own_readers(const struct variable_search *search, bool *chosen)
{
	bool has_any = false;

	for (size_t i = 0; i < search->variables.count; i++) {
		chosen[i] = search->variables.items[i].own_read;
		has_any |= chosen[i];
	}
	return has_any;
}

void observe_uninit_variables(const struct launch_analysis *analysis,
			      struct uninit_variables_fact *fact)
{
	bool is_local = fact->fact.question.variant & UNINIT_IN_LOCAL_MEMORY, can_patch = true;
	struct variable_search search = search_for(analysis, &fact->fact, is_local);
	bool *chosen = all_variables(&search);
	struct uninit_variable *named = NULL;

	if (!search.variables.count)
		return;
	fact->fact.answer = yes_or_no(is_local ? choose_local(&search, chosen)
					       : choose_private(&search, chosen) ||
							 choose_own_readers(&search, chosen));
	if (!IS_YES(fact))
		return;
	for (size_t i = 0; i < search.variables.count; i++) {
		const struct uninit_var *variable = &search.variables.items[i];

		if (!chosen[i])
			continue;
		if (!named)
			fact->fact.location =
				code_uninit_read(search.code, variable, analysis->result_arena);
		*APPEND(analysis->result_arena, named, fact->count) = (struct uninit_variable){
			variable->name, variable->location, variable->own_read};
		/* Another launch may give the argument another size. */
		can_patch &= !variable->argument_size;
		/* Such an initialiser means another variable of that name, and not zero. */
		can_patch &= !variable->own_read;
	}
	fact->variables = named;
	if (can_patch && (!is_local || run_filled(&search, chosen, 0).outputs))
		fact->remedy = (struct remedy){
			true,
			.patch = source_patch(analysis, NULL, initialised(&search, chosen, 0))};
}
