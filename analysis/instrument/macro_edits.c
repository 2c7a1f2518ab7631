/*
 * Finds where a token of a macro's expansion was written. The source is matched with the expansion
 * token by token. A macro's use or a parameter matches any balanced run of tokens, and if the
 * sought token lies in that run, the search goes on in the macro's definition or in the argument. A
 * name may be defined in several branches; the definition that matches is taken to be the live one.
 */
#include "analysis/instrument/code_private.h"
#include "lib/util/util.h"

/* Matching backtracks, so it gives up after this many steps. */
#define MAX_STEPS 200000
#define MAX_DEPTH 16

/* Source text, and what its parameters stand for if it is a macro's body. */
struct pattern {
	const struct program_text *text;
	struct scanner scanner;
	/* Both are just past their opening parenthesis. `caller` is NULL if there are none. */
	struct scanner parameters, arguments;
	const struct pattern *caller;
	unsigned depth;
};

struct search {
	const struct code *code;
	/* The sought token of the expansion. */
	const char *sought;
	struct span found;
	unsigned steps;
};

static bool match(struct search *search, struct pattern pattern, struct scanner expansion);

/* Steps over one item of a list and the comma or parenthesis after it, which is returned. */
static struct token skip_item(struct scanner *scanner)
{
	struct token token;

	for (long depth = 0;
	     (token = scan_nonblank(scanner)).kind && (depth || !token_is_among(token, ", )"));)
		depth += nesting_change(token, "(", ")");
	return token;
}

/* Sets *argument to what a parameter stands for. False if the name is no parameter. */
static bool find_argument(const struct pattern *pattern, struct token name,
			  struct pattern *argument)
{
	struct scanner parameters = pattern->parameters, arguments = pattern->arguments;

	while (pattern->caller) {
		const char *begin = arguments.at;
		struct token end = skip_item(&arguments);

		if (tokens_are_equal(peek_nonblank(parameters), name) && end.kind) {
			*argument = *pattern->caller;
			argument->scanner = (struct scanner){begin, end.text, false};
			return true;
		}
		if (!token_is(skip_item(&parameters), ","))
			break;
	}
	return false;
}

/* Matches a run with each definition of the macro whose name `use` has just passed. */
static bool match_definitions(struct search *search, const struct pattern *use, struct token name,
			      struct scanner run)
{
	const struct program_texts *texts = &search->code->texts;

	for (size_t i = 0; i < texts->count && use->depth < MAX_DEPTH; i++) {
		struct scanner file = scanner_of_file(texts->items[i].bytes);

		for (struct token token; (token = scan_token(&file)).kind;) {
			if (token.kind != TOKEN_DIRECTIVE)
				continue;

			struct pattern body = {&texts->items[i], scanner_of_directive(token),
					       .depth = use->depth + 1};
			if (!token_is(scan_nonblank(&body.scanner), "define") ||
			    !tokens_are_equal(scan_nonblank(&body.scanner), name))
				continue;
			if (body.scanner.at < body.scanner.end && *body.scanner.at == '(') {
				body.caller = use;
				body.arguments = use->scanner;
				scan_nonblank(&body.arguments);
				scan_nonblank(&body.scanner);
				body.parameters = body.scanner;
				while (token_is(skip_item(&body.scanner), ","))
					;
			}
			if (match(search, body, run))
				return true;
		}
	}
	return false;
}

/* The pattern has just passed a name that the expansion does not have. */
static bool match_name(struct search *search, struct pattern pattern, struct token name,
		       struct scanner expansion)
{
	struct pattern argument, rest = pattern;
	bool is_parameter = find_argument(&pattern, name, &argument);
	const char *begin = expansion.at;

	if (!is_parameter && token_is(peek_nonblank(rest.scanner), "(")) {
		scan_nonblank(&rest.scanner);
		while (token_is(skip_item(&rest.scanner), ","))
			;
	}
	for (long depth = 0; depth >= 0;) {
		struct scanner run = {begin, expansion.at, false};

		if (!depth && match(search, rest, expansion)) {
			if (search->sought < run.at || search->sought >= run.end)
				return true;
			if (is_parameter ? match(search, argument, run)
					 : match_definitions(search, &pattern, name, run))
				return true;
		}

		struct token token = scan_nonblank(&expansion);
		if (!token.kind)
			break;
		depth += nesting_change(token, "(", ")");
	}
	return false;
}

static bool match(struct search *search, struct pattern pattern, struct scanner expansion)
{
	while (search->steps++ < MAX_STEPS) {
		struct token token = scan_nonblank(&pattern.scanner),
			     expanded = peek_nonblank(expansion);
		struct pattern argument;

		if (token.kind == TOKEN_NAME && (!tokens_are_equal(token, expanded) ||
						 find_argument(&pattern, token, &argument)))
			return match_name(search, pattern, token, expansion);
		if (!token.kind || !expanded.kind || !tokens_are_equal(token, expanded))
			return !token.kind && !expanded.kind;
		if (expanded.text == search->sought) {
			size_t begin =
				(size_t)(token.text - (const char *)pattern.text->bytes.data);

			search->found = (struct span){pattern.text, begin, begin + token.length};
		}
		scan_nonblank(&expansion);
	}
	return false;
}

/* Where the token at an offset of the preprocessed text was written; `text` is NULL if unknown. */
static struct span find_token(const struct code *code, struct token token)
{
	size_t offset = syntax_offset(&code->syntax, token.text);
	const struct piece *piece = preprocessed_piece_at(&code->preprocessed, offset);
	const char *source = piece->source.text->bytes.data;
	struct search search = {code, .sought = token.text};
	struct pattern use = {piece->source.text, .scanner = {source + piece->source.begin,
							      source + piece->source.end, false}};

	if (!piece->is_expanded) {
		size_t begin = piece->source.begin + offset - piece->begin;

		return (struct span){piece->source.text, begin, begin + token.length};
	}
	return match(&search, use, syntax_scan(&code->syntax, piece->begin, piece->end))
		       ? search.found
		       : (struct span){0};
}

static struct token token_before(const struct code *code, size_t offset)
{
	const struct piece *piece = preprocessed_piece_at(&code->preprocessed, offset - 1);
	struct scanner scanner = syntax_scan(&code->syntax, piece->begin, offset);
	struct token last = {TOKEN_END, scanner.at, 0};

	for (struct token token; (token = scan_nonblank(&scanner)).kind;)
		last = token;
	return last;
}

/* An insertion that closes a parenthesis belongs to the token before it, and any other to the next.
 */
static struct span find_splice(const struct code *code, const struct splice *splice)
{
	struct token first =
		peek_nonblank(syntax_scan(&code->syntax, splice->begin, code->syntax.text.size));
	bool closes = *splice->text && splice->text[strlen(splice->text) - 1] == ')' &&
		      *splice->text != '(';
	struct span span;

	if (splice->begin == splice->end && closes) {
		span = find_token(code, token_before(code, splice->end));
		return (struct span){span.text, span.end, span.end};
	}
	span = find_token(code, first);
	if (splice->begin == splice->end)
		return (struct span){span.text, span.begin, span.begin};

	struct span last = find_token(code, token_before(code, splice->end));
	if (last.text != span.text || last.end < span.begin)
		return (struct span){0};
	return (struct span){span.text, span.begin, last.end};
}

/* Several uses of a macro lead to the same place in its definition. */
static void add_once(struct splices *splices, struct span span, const char *text)
{
	for (size_t i = 0; i < splices->count; i++)
		if (splices->items[i].begin == span.begin && splices->items[i].end == span.end &&
		    strcmp(splices->items[i].text, text) == 0)
			return;
	splice_replace(splices, span.begin, span.end, text);
}

struct program_texts code_apply_splices_to_macros(const struct code *code, struct splices *edits,
						  struct arena *arena)
{
	struct splices *by_text = must(arena_alloc(arena, code->texts.count, sizeof *by_text));
	struct program_texts changed = {
		must(arena_alloc(arena, code->texts.count, sizeof(struct program_text))), 0};

	for (size_t i = 0; i < edits->count; i++) {
		struct span span = find_splice(code, &edits->items[i]);

		if (!span.text)
			return changed;

		struct splices *splices = &by_text[span.text - code->texts.items];
		splices->arena = arena;
		add_once(splices, span, edits->items[i].text);
	}
	for (size_t i = 0; i < code->texts.count; i++) {
		struct program_text text = code->texts.items[i];

		if (!by_text[i].count)
			continue;
		text.bytes = splices_apply(&by_text[i], text.bytes, 0, text.bytes.size);
		changed.items[changed.count++] = text;
	}
	return changed;
}
