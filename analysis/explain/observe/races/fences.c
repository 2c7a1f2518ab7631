/*
 * Gives barriers the fences that they lack, and has Oclgrind check again. The calls are found among
 * the tokens of the unexpanded source, so that one in a macro is changed where it is written.
 */
#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/races/sync_patch.h"
#include "analysis/explain/observe/subset.h"
#include "analysis/instrument/patcher.h"

/* Each is a run under Oclgrind. */
#define MAX_TRIALS 12

#define BARRIERS "barrier work_group_barrier"
#define MEMORY_FENCES "mem_fence read_mem_fence write_mem_fence"

struct fence_call {
	/* The change runs from the function's name to the end of its first argument. */
	struct text_edit edit;
	bool has_no_fence;
};

struct fence_search {
	const struct launch_analysis *analysis;
	struct oclgrind_run base, last_run;
	/* The names of the functions to change, and the flags that their calls must have. */
	const char *functions, *fence;
	struct fence_call *calls;
	size_t count;
	unsigned trials;
};

/* Reads up to the ',' or ')' that ends a call's first argument. Of length 0 if there is none. */
static struct token first_argument(struct scanner scanner)
{
	struct token argument = {0}, token;
	long depth = 0;

	if (!token_is(scan_nonblank(&scanner), "("))
		return argument;
	while ((token = scan_nonblank(&scanner)).kind) {
		if (!depth && token_is_among(token, ", )"))
			return argument;
		depth += nesting_change(token, "(", ")");
		if (!argument.text)
			argument.text = token.text;
		argument.length = (size_t)(token.text - argument.text) + token.length;
	}
	return (struct token){0};
}

static void add_call(struct fence_search *search, const struct program_text *text,
		     struct token name, struct token argument)
{
	static const char *const flags[] = {"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"};
	struct arena *arena = search->analysis->scratch;
	bool is_barrier = token_is_among(name, BARRIERS), has_no_fence = token_is(argument, "0");
	const char *given = must(arena_copy(arena, argument.text, argument.length)),
		   *wanted = given;

	for (size_t i = 0; i < COUNT_OF(flags); i++)
		if (strstr(search->fence, flags[i]) && !strstr(given, flags[i]))
			wanted = must(arena_printf(arena, "%s | %s", wanted, flags[i]));
	if (is_barrier && wanted == given)
		return;
	if (!is_barrier)
		name = (struct token){name.kind, name.text, 0};

	const char *start = text->bytes.data;
	struct span span = {text, (size_t)(name.text - start),
			    (size_t)(argument.text - start) + argument.length};
	const char *call = must(arena_printf(arena, "%.*s%s(%s", (int)name.length, name.text,
					     is_barrier ? "" : "barrier",
					     has_no_fence ? search->fence : wanted));
	*APPEND(arena, search->calls, search->count) =
		(struct fence_call){{span, call}, has_no_fence};
}

static void find_calls_in(struct fence_search *search, const struct program_text *text,
			  struct scanner scanner)
{
	for (struct token token, before = {0}; (token = scan_nonblank(&scanner)).kind;
	     before = token) {
		if (token.kind == TOKEN_DIRECTIVE)
			find_calls_in(search, text, scanner_of_directive(token));
		else if (token_is_among(token, search->functions) &&
			 !token_is_among(before, "define void") && first_argument(scanner).length)
			add_call(search, text, token, first_argument(scanner));
	}
}

static struct fence_search search_for(const struct launch_analysis *analysis,
				      const struct fact *fact, const char *functions)
{
	struct fence_search search = {analysis, *oclgrind_run_behind(analysis, fact),
				      .functions = functions};

	search.base.checks_uninit = false;
	search.fence = fence_for_races(&search.base);
	for (size_t i = 0; i < analysis->texts.count; i++)
		find_calls_in(&search, &analysis->texts.items[i],
			      scanner_of_file(analysis->texts.items[i].bytes));
	return search;
}

/* `chosen` may be NULL for all calls. */
static struct program_texts changed_texts(const struct fence_search *search, const bool *chosen)
{
	struct arena *arena = search->analysis->scratch;
	struct text_edit *edits = NULL;
	size_t count = 0;

	for (size_t i = 0; i < search->count; i++)
		if (!chosen || chosen[i])
			*APPEND(arena, edits, count) = search->calls[i].edit;
	return text_edits_apply(edits, count, arena);
}

static bool ends_races(void *context, const bool *chosen)
{
	struct fence_search *search = context;

	if (!search->count || search->trials++ >= MAX_TRIALS)
		return false;
	search->last_run =
		oclgrind_repeat(search->analysis, search->base,
				&(struct variation){.texts = changed_texts(search, chosen)}, 0);
	return is_in_order(&search->base, &search->last_run);
}

void observe_full_fences(const struct launch_analysis *analysis, struct full_fences_fact *fact)
{
	struct fence_search search = search_for(analysis, &fact->fact, BARRIERS);

	if (!search.count)
		return;

	bool is_free_of_races = ends_races(&search, NULL);
	if (search.last_run.reason)
		return;
	fact->fact.answer = yes_or_no(is_free_of_races);
	fact->result = oclgrind_result_of(analysis, &search.last_run);
	for (size_t i = 0; i < search.count; i++)
		fact->has_fenceless_barrier |= search.calls[i].has_no_fence;
}

void observe_fence_patch(const struct launch_analysis *analysis, struct fence_patch_fact *fact)
{
	bool is_about_barriers = !(fact->fact.question.variant & FENCES_AS_BARRIERS);
	struct fence_search search =
		search_for(analysis, &fact->fact, is_about_barriers ? BARRIERS : MEMORY_FENCES);
	bool *chosen = must(arena_alloc(analysis->scratch, search.count, sizeof *chosen));
	size_t first = 0;

	/* For barriers, the question full_fences has tried the whole set. */
	fact->fact.answer =
		yes_or_no(search.count && (is_about_barriers || ends_races(&search, NULL)));
	if (!IS_YES(fact))
		return;
	memset(chosen, true, search.count);
	subset_minimise(chosen, search.count, ends_races, &search);
	while (!chosen[first])
		first++;

	struct span span = search.calls[first].edit.span;
	fact->fact.location = source_location_at(span.text, span.begin, analysis->result_arena);
	fact->had_no_fence = search.calls[first].has_no_fence;
	fact->is_minimal = search.trials <= MAX_TRIALS;
	fact->patch = sync_patch_on_sides(analysis, changed_texts(&search, chosen));
}
