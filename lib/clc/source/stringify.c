#include "lib/clc/source/stringify.h"

#include "lib/clc/math_function.h"
#include "lib/util/text_buffer.h"

struct pass {
	struct stringifier *stringifier;
	const struct program_text *text;
	const char *start;
	FILE *out;
	/* The start of the text that is in no piece yet. */
	const char *plain;
	/* Lines have been counted up to `counted`, which is in line `line`. */
	const char *counted;
	size_t line;
};

static struct span span_of(const struct pass *pass, const char *begin, const char *end)
{
	return (struct span){pass->text, (size_t)(begin - pass->start),
			     (size_t)(end - pass->start)};
}

static size_t add_piece(struct pass *pass, const char *begin, const char *end, bool is_expanded)
{
	struct stringifier *stringifier = pass->stringifier;

	*APPEND(stringifier->arena, stringifier->pieces, stringifier->piece_count) =
		(struct piece){.source = span_of(pass, begin, end), .is_expanded = is_expanded};
	return stringifier->piece_count - 1;
}

static void end_plain(struct pass *pass, const char *end)
{
	if (end > pass->plain)
		fprintf(pass->out, "__cld_piece(%zu, )\n",
			add_piece(pass, pass->plain, end, false));
	pass->plain = end;
}

static void put_marker(struct pass *pass, struct token token, struct token macro)
{
	struct stringifier *stringifier = pass->stringifier;

	fprintf(pass->out, " " MARKER_PREFIX "%zu ", stringifier->marker_count);
	*APPEND(stringifier->arena, stringifier->markers,
		stringifier->marker_count) = (struct token_marker){
		.source = span_of(pass, token.text, token.text + token.length), .macro = macro};
}

/*
 * No marker goes where ## or # could apply to it, which includes the start of a macro's argument.
 */
static bool takes_marker(const struct pass *pass, struct token before, struct token token,
			 struct token after)
{
	if (token_is(before, "##") || token_is(before, "#") || token_is(after, "##"))
		return false;
	if (token.kind == TOKEN_NAME)
		return token_is(after, "(") && !macros_has(pass->stringifier->macros, token) &&
		       math_function_named(token.text, token.length);
	return token_is_among(token, "+ - * / = += -= *= /= ;") && !token_is_among(before, "( ,");
}

/* The space after an operator keeps a-b from becoming a--1 in a string. */
static void copy_with_markers(struct pass *pass, struct scanner scanner, struct token macro)
{
	struct token before = {TOKEN_END, "", 0};

	for (struct token token; (token = scan_token(&scanner)).kind;) {
		bool is_word = token.kind != TOKEN_SPACE && token.kind != TOKEN_COMMENT;
		bool is_marked =
			is_word && takes_marker(pass, before, token, peek_nonblank(scanner));

		if (is_marked)
			put_marker(pass, token, macro);
		fwrite(token.text, 1, token.length, pass->out);
		if (is_marked || token_is_among(token, "+ -"))
			fputc(' ', pass->out);
		if (is_word)
			before = token;
	}
}

/* Steps over a list in parentheses, if it is one that can stand inside a macro's argument. */
static bool skip_arguments(struct scanner *scanner)
{
	struct scanner ahead = *scanner;
	long depth = 1, conditionals = 0;

	if (!token_is(scan_nonblank(&ahead), "("))
		return false;
	for (struct token token; depth && (token = scan_nonblank(&ahead)).kind;) {
		if (token_is(token, "("))
			depth++;
		else if (token_is(token, ")"))
			depth--;
		if (token.kind != TOKEN_DIRECTIVE)
			continue;

		struct token keyword = peek_nonblank(scanner_of_directive(token));
		if (token_is_among(keyword, "if ifdef ifndef"))
			conditionals++;
		else if (conditionals && token_is(keyword, "endif"))
			conditionals--;
		else if (!conditionals || !token_is_among(keyword, "elif else"))
			return false;
	}
	if (depth || conditionals)
		return false;
	*scanner = ahead;
	return true;
}

static void put_use(struct pass *pass, struct scanner *scanner, struct token name)
{
	while (skip_arguments(scanner))
		continue;
	end_plain(pass, name.text);
	for (; pass->counted < name.text; pass->counted++)
		if (*pass->counted == '\n')
			pass->line++;
	fprintf(pass->out, "#line %zu\n__cld_piece(%zu, ", pass->line,
		add_piece(pass, name.text, scanner->at, true));
	copy_with_markers(pass, (struct scanner){name.text, scanner->at, false}, (struct token){0});
	fputs(")\n", pass->out);
	pass->plain = scanner->at;
}

static void put_if_macro(struct pass *pass, struct scanner *scanner, struct token token)
{
	if (token.kind == TOKEN_NAME && (macros_has(pass->stringifier->macros, token) ||
					 token_is_among(token, "__LINE__ __COUNTER__")))
		put_use(pass, scanner, token);
}

static void put_directive(struct pass *pass, struct token directive)
{
	struct scanner line = scanner_of_directive(directive);
	struct token keyword = scan_nonblank(&line), name = scan_nonblank(&line);

	/*
	 * A pragma stays in the text for the device's compiler. That would expand the macros in
	 * most pragmas, so they are expanded here.
	 */
	if (token_is(keyword, "pragma") && !token_is_among(name, "once push_macro pop_macro")) {
		for (struct token token;
		     !token_is(name, "OPENCL") && (token = scan_nonblank(&line)).kind;)
			put_if_macro(pass, &line, token);
		return;
	}
	end_plain(pass, directive.text);
	if (token_is(keyword, "define") &&
	    !macros_is_used_by_directive(pass->stringifier->macros, name)) {
		fwrite(directive.text, 1, (size_t)(line.at - directive.text), pass->out);
		copy_with_markers(pass, line, name);
	} else {
		fwrite(directive.text, 1, directive.length, pass->out);
	}
	fputs("\n\n", pass->out);
	/*
	 * An #undef also stays in the text, since the device's compiler may have a macro of that
	 * name too.
	 */
	if (!token_is(keyword, "undef"))
		pass->plain = directive.text + directive.length;
}

struct bytes stringify_text(struct stringifier *stringifier, const struct program_text *text)
{
	struct scanner scanner = scanner_of_file(text->bytes);
	struct text_buffer buffer;
	struct pass pass = {
		.stringifier = stringifier,
		.text = text,
		.start = scanner.at,
		.out = text_buffer_open(&buffer),
		.plain = scanner.at,
		.counted = scanner.at,
		.line = 1,
	};

	for (struct token token; (token = scan_nonblank(&scanner)).kind;)
		if (token.kind == TOKEN_DIRECTIVE)
			put_directive(&pass, token);
		else
			put_if_macro(&pass, &scanner, token);
	end_plain(&pass, scanner.end);
	return text_buffer_close(&buffer, stringifier->arena);
}
