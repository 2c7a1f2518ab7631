/* Tests whether the sides agree once calls that ask for a directed rounding round to nearest. */
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/instrument/code.h"

/* Each call that is tried alone costs a build. */
#define MAX_SINGLE_CALLS 4

struct directed_calls {
	struct token *names;
	size_t count;
};

static struct directed_calls find_calls(const struct syntax *syntax, struct arena *arena)
{
	struct directed_calls calls = {0};

	for (size_t i = 0; i < syntax->function_count; i++) {
		const struct syntax_function *function = &syntax->functions[i];

		if (!function->is_reached || !function->body_begin)
			continue;

		struct scanner scanner = syntax_scan(syntax, function->body_begin, function->end);
		for (struct token token; (token = scan_nonblank(&scanner)).kind;)
			if (is_directed_rounding(token) && !syntax_function_named(syntax, token))
				*APPEND(arena, calls.names, calls.count) = token;
	}
	return calls;
}

static bool try_calls(const struct launch_analysis *analysis, const struct code *code,
		      struct directed_calls calls, struct nearest_rounding_fact *fact)
{
	SCOPED_ARENA(arena);
	const struct syntax *syntax = code_syntax(code);
	struct splices splices = {.arena = &arena};

	for (size_t i = 0; i < calls.count; i++) {
		size_t begin = syntax_offset(syntax, calls.names[i].text);
		size_t length = calls.names[i].length;

		splice_replace(
			&splices, begin, begin + length,
			must(arena_printf(&arena, "%.*se", (int)length - 1, calls.names[i].text)));
	}

	struct variation variation = {
		.texts = code_apply_splices(code, &splices, analysis->result_arena)};
	struct execution result =
		analysis_execute(analysis, &analysis->sides[OTHER].setup, &variation, &arena);
	if (!result.outputs)
		return false;

	enum agreement agreement =
		analysis_agreement(analysis, analysis->sides[REFERENCE].outputs, result.outputs);
	/* The sides may have agreed but for rounding before the change. */
	if (agreement < AGREEMENT_TOLERANCE)
		return false;
	fact->fact.answer = ANSWER_YES;
	fact->fact.location = code_location(code, syntax_offset(syntax, calls.names->text),
					    analysis->result_arena);
	fact->function =
		analysis_printf(analysis, "%.*s", (int)calls.names->length, calls.names->text);
	fact->call_count = calls.count;
	fact->remedy = (struct remedy){.is_verified = true,
				       .agreement = agreement,
				       .patch = source_patch(analysis, NULL, variation.texts)};
	return true;
}

void observe_nearest_rounding(const struct launch_analysis *analysis,
			      struct nearest_rounding_fact *fact)
{
	const struct code *code = source_check_code(analysis);

	if (!code || !analysis->difference)
		return;

	struct directed_calls calls = find_calls(code_syntax(code), analysis->scratch);
	fact->fact.answer = ANSWER_NO;
	for (size_t i = 0; i < MIN(calls.count, MAX_SINGLE_CALLS); i++)
		if (try_calls(analysis, code, (struct directed_calls){&calls.names[i], 1}, fact))
			return;
	if (calls.count > 1)
		try_calls(analysis, code, calls, fact);
}
