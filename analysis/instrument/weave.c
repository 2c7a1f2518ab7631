#include "analysis/instrument/weave.h"

static const char extensions[] = "#ifdef cl_khr_fp64\n"
				 "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
				 "#endif\n"
				 "#ifdef cl_khr_fp16\n"
				 "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
				 "#endif\n";

/* The scanner is just past the opening parenthesis. */
static struct token closing_parenthesis(struct scanner scanner)
{
	struct token token = {0};

	for (long depth = 1; depth && (token = scan_word(&scanner)).kind;)
		depth += token_is(token, "(") - token_is(token, ")");
	return token;
}

/* The scanner is just past the name of a function that is declared or called. */
static void add_item(struct weave *weave, struct scanner scanner, const char *item, bool is_last)
{
	if (!token_is(scan_word(&scanner), "("))
		return;

	struct scanner ahead = scanner;
	struct token first = scan_word(&ahead);
	size_t inside = syntax_offset(weave->syntax, scanner.at);
	if (token_is(first, ")"))
		splice_insert(&weave->splices, inside, item);
	else if (token_is(first, "void") && token_is(peek_word(ahead), ")"))
		splice_word(weave->syntax, &weave->splices, first, item);
	else if (is_last)
		splice_insert(&weave->splices,
			      syntax_offset(weave->syntax, closing_parenthesis(scanner).text),
			      arena_printf(weave->arena, ", %s", item));
	else
		splice_insert(&weave->splices, inside, arena_printf(weave->arena, "%s, ", item));
}

static bool is_kernel(const struct syntax *syntax, const struct routine *routine)
{
	return strcmp(routine->name, syntax->kernel->name) == 0;
}

/* A kernel that another one calls could not take a private pointer. */
static void add_parameter(struct weave *weave, const struct routine *routine)
{
	const struct syntax *syntax = weave->syntax;
	struct scanner head = syntax_scan(syntax, routine->begin, routine->name_offset);
	struct scanner rest = syntax_scan(syntax, routine->name_offset, routine->end);

	scan_word(&rest);
	if (is_kernel(syntax, routine)) {
		add_item(weave, rest, "__global uint *cld_buffer", true);
		return;
	}
	for (struct token token; (token = scan_word(&head)).kind;)
		if (token_is_among(token, "kernel __kernel"))
			splice_word(weave->syntax, &weave->splices, token, "");
	add_item(weave, rest, "cld_state *cld_s", false);
}

/* The scanner is just past the word. A kernel may return the result of a void function. */
static void end_before_return(struct weave *weave, struct scanner scanner, struct token word)
{
	struct token token;

	for (long depth = 0;
	     (token = scan_word(&scanner)).kind && (depth || !token_is(token, ";"));)
		depth += token_is(token, "(") - token_is(token, ")");
	splice_word(weave->syntax, &weave->splices, word, "do { ");
	splice_word(weave->syntax, &weave->splices, token,
		    "; cld_end(cld_s); return; } while (0);");
}

static void pass_state(struct weave *weave, const struct routine *routine)
{
	struct scanner body = syntax_scan(weave->syntax, routine->body_begin, routine->end);
	struct token before = token_of("");

	for (struct token token; (token = scan_word(&body)).kind; before = token) {
		/* After the name of a type, it is a prototype. */
		bool is_call =
			before.kind != TOKEN_NAME || token_is_among(before, "return else do");

		if (token_is(peek_word(body), "(") && syntax_routine_named(weave->syntax, token))
			add_item(weave, body, is_call ? "cld_s" : "cld_state *cld_s", false);
		else if (routine == weave->syntax->kernel && token_is(token, "return"))
			end_before_return(weave, body, token);
	}
}

/* The pragma on contraction has to stay first in its block. */
static size_t first_statement(const struct syntax *syntax, const struct routine *routine)
{
	struct scanner body = syntax_scan(syntax, routine->body_begin + 1, routine->end);

	for (;;) {
		struct scanner ahead = body;
		struct token token = scan_word(&ahead), pragma = token;

		if (token_is(token, "_Pragma")) {
			scan_word(&ahead);
			pragma = scan_word(&ahead);
			scan_word(&ahead);
		} else if (token.kind != TOKEN_DIRECTIVE) {
			break;
		}
		if (token_contains(pragma, "unroll") || token_contains(pragma, "loop"))
			break;
		body = ahead;
	}
	return syntax_offset(syntax, body.at);
}

void weave_begin(struct weave *weave, const struct code *code, const char *runtime,
		 struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;

	*weave = (struct weave){.syntax = syntax,
				.splices.arena = arena,
				.start = code->flat.pieces->begin,
				.opening = first_statement(syntax, syntax->kernel),
				.arena = arena};
	fprintf(buffer_open(&weave->definitions), "%s%s", extensions, runtime);
	for (size_t i = 0; i < syntax->routine_count; i++) {
		const struct routine *routine = &syntax->routines[i];
		struct token name = token_of(routine->name);

		if (syntax_routine_named(syntax, name))
			add_parameter(weave, routine);
		if (routine->body)
			pass_state(weave, routine);
		else if (routine->body_begin)
			splice_replace(&weave->splices, routine->body_begin, routine->end, ";");
	}
	splice_insert(&weave->splices, weave->opening,
		      "\ncld_state cld_own, *cld_s = &cld_own; cld_begin(cld_s, cld_buffer);\n");
	splice_insert(&weave->splices, syntax->kernel->end - 1, "cld_end(cld_s);");
}

bool weave_needs(struct weave *weave, const char *name)
{
	for (size_t i = 0; i < weave->defined_count; i++)
		if (strcmp(weave->defined[i], name) == 0)
			return false;
	*APPEND(weave->arena, weave->defined, weave->defined_count) = name;
	return true;
}

struct bytes weave_end(struct weave *weave)
{
	struct bytes text = weave->syntax->text;
	const char *definitions = buffer_close(&weave->definitions, weave->arena).data;
	const char *whole = must(arena_printf(
		weave->arena, "%.*s%s%s", (int)weave->start, (const char *)text.data, definitions,
		(const char *)splices_apply(&weave->splices, text, weave->start, text.size).data));

	return (struct bytes){whole, strlen(whole)};
}

const char *weave_lane(const struct weave *weave, unsigned lane, unsigned lanes)
{
	return lanes > 1 ? must(arena_printf(weave->arena, ".s%x", lane)) : "";
}
