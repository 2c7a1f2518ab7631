/* Threads the extra parameters through declarations and calls, token by token. */
#include "analysis/instrument/instrumenter.h"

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

	for (long depth = 1; depth && (token = scan_nonblank(&scanner)).kind;)
		depth += nesting_change(token, "(", ")");
	return token;
}

/* Adds a parameter or an argument. The scanner is just past the function's name. */
static void add_item(struct instrumenter *instrumenter, struct scanner scanner, const char *item,
		     bool is_last)
{
	if (!token_is(scan_nonblank(&scanner), "("))
		return;

	struct scanner ahead = scanner;
	struct token first = scan_nonblank(&ahead);
	size_t inside = syntax_offset(instrumenter->syntax, scanner.at);
	if (token_is(first, ")"))
		splice_insert(&instrumenter->splices, inside, item);
	else if (token_is(first, "void") && token_is(peek_nonblank(ahead), ")"))
		splice_token(instrumenter->syntax, &instrumenter->splices, first, item);
	else if (is_last)
		splice_insert(
			&instrumenter->splices,
			syntax_offset(instrumenter->syntax, closing_parenthesis(scanner).text),
			arena_printf(instrumenter->arena, ", %s", item));
	else
		splice_insert(&instrumenter->splices, inside,
			      arena_printf(instrumenter->arena, "%s, ", item));
}

static bool is_kernel(const struct syntax *syntax, const struct syntax_function *function)
{
	return strcmp(function->name, syntax->kernel->name) == 0;
}

/*
 * Other kernels that this one calls become plain functions, since a kernel cannot take a private
 * pointer.
 */
static void add_parameter(struct instrumenter *instrumenter, const struct syntax_function *function)
{
	const struct syntax *syntax = instrumenter->syntax;
	struct scanner head = syntax_scan(syntax, function->begin, function->name_offset);
	struct scanner rest = syntax_scan(syntax, function->name_offset, function->end);

	scan_nonblank(&rest);
	if (is_kernel(syntax, function)) {
		add_item(instrumenter, rest, "__global uint *cld_buffer", true);
		return;
	}
	for (struct token token; (token = scan_nonblank(&head)).kind;)
		if (token_is_among(token, "kernel __kernel"))
			splice_token(instrumenter->syntax, &instrumenter->splices, token, "");
	add_item(instrumenter, rest, "cld_state *cld_s", false);
}

/*
 * Puts cld_end() before a `return`, which the scanner has just passed. The statement may have an
 * expression: a call of a void function.
 */
static void end_before_return(struct instrumenter *instrumenter, struct scanner scanner,
			      struct token word)
{
	struct token token;

	for (long depth = 0;
	     (token = scan_nonblank(&scanner)).kind && (depth || !token_is(token, ";"));)
		depth += nesting_change(token, "(", ")");
	splice_token(instrumenter->syntax, &instrumenter->splices, word, "do { ");
	splice_token(instrumenter->syntax, &instrumenter->splices, token,
		     "; cld_end(cld_s); return; } while (0);");
}

static void pass_state(struct instrumenter *instrumenter, const struct syntax_function *function)
{
	struct scanner body =
		syntax_scan(instrumenter->syntax, function->body_begin, function->end);
	struct token before = token_of("");

	for (struct token token; (token = scan_nonblank(&body)).kind; before = token) {
		/* A function's name after a type's name is a prototype, not a call. */
		bool is_call =
			before.kind != TOKEN_NAME || token_is_among(before, "return else do");

		if (token_is(peek_nonblank(body), "(") &&
		    syntax_function_named(instrumenter->syntax, token))
			add_item(instrumenter, body, is_call ? "cld_s" : "cld_state *cld_s", false);
		else if (function == instrumenter->syntax->kernel && token_is(token, "return"))
			end_before_return(instrumenter, body, token);
	}
}

/*
 * The offset after the body's leading pragmas, since FP_CONTRACT must come first in its block. A
 * pragma for a loop stays with its loop.
 */
static size_t first_statement(const struct syntax *syntax, const struct syntax_function *function)
{
	struct scanner body = syntax_scan(syntax, function->body_begin + 1, function->end);

	for (;;) {
		struct scanner ahead = body;
		struct token token = scan_nonblank(&ahead), pragma = token;

		if (token_is(token, "_Pragma")) {
			scan_nonblank(&ahead);
			pragma = scan_nonblank(&ahead);
			scan_nonblank(&ahead);
		} else if (token.kind != TOKEN_DIRECTIVE) {
			break;
		}
		if (token_contains(pragma, "unroll") || token_contains(pragma, "loop"))
			break;
		body = ahead;
	}
	return syntax_offset(syntax, body.at);
}

void instrumenter_begin(struct instrumenter *instrumenter, const struct code *code,
			const char *runtime, struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;

	*instrumenter = (struct instrumenter){.syntax = syntax,
					      .splices.arena = arena,
					      .start = code->preprocessed.pieces->begin,
					      .opening = first_statement(syntax, syntax->kernel),
					      .arena = arena};
	fprintf(text_buffer_open(&instrumenter->definitions), "%s%s", extensions, runtime);
	for (size_t i = 0; i < syntax->function_count; i++) {
		const struct syntax_function *function = &syntax->functions[i];
		struct token name = token_of(function->name);

		if (syntax_function_named(syntax, name))
			add_parameter(instrumenter, function);
		if (function->body)
			pass_state(instrumenter, function);
		else if (function->body_begin)
			splice_replace(&instrumenter->splices, function->body_begin, function->end,
				       ";");
	}
	splice_insert(&instrumenter->splices, instrumenter->opening,
		      "\ncld_state cld_own, *cld_s = &cld_own; cld_begin(cld_s, cld_buffer);\n");
	splice_insert(&instrumenter->splices, syntax->kernel->end - 1, "cld_end(cld_s);");
}

bool instrumenter_must_define(struct instrumenter *instrumenter, const char *name)
{
	for (size_t i = 0; i < instrumenter->defined_count; i++)
		if (strcmp(instrumenter->defined[i], name) == 0)
			return false;
	*APPEND(instrumenter->arena, instrumenter->defined, instrumenter->defined_count) = name;
	return true;
}

struct bytes instrumenter_end(struct instrumenter *instrumenter)
{
	struct bytes text = instrumenter->syntax->text;
	const char *definitions =
		text_buffer_close(&instrumenter->definitions, instrumenter->arena).data;
	const char *body =
		splices_apply(&instrumenter->splices, text, instrumenter->start, text.size).data;
	const char *whole =
		must(arena_printf(instrumenter->arena, "%.*s%s%s", (int)instrumenter->start,
				  (const char *)text.data, definitions, body));

	return (struct bytes){whole, strlen(whole)};
}

const char *instrumenter_lane(const struct instrumenter *instrumenter, unsigned lane,
			      unsigned lanes)
{
	return lanes > 1 ? must(arena_printf(instrumenter->arena, ".s%x", lane)) : "";
}
