/*
 * Changes float types to wide types in declarations and casts.
 *
 * libclang does not say where a type is spelled, so this works on tokens. A series of names begins
 * a declaration or a cast, and its type becomes wide unless one of the names is `global` or
 * `constant`. A typedef or a struct may be needed in both widths, so each gets a wide twin.
 */
#include "analysis/instrument/wide/widen_private.h"

#define FLOAT_TYPES "float float2 float3 float4 float8 float16"
#define NARROW_SPACES "global __global constant __constant"

struct text_range {
	size_t begin, end;
};

struct renamer {
	const struct syntax *syntax;
	/* The typedefs and tags that have twins. */
	struct twin {
		struct token name;
		bool is_tag;
	} * twins;
	size_t twin_count;
	/* The typedefs and the definitions of structs, in the order of the text. */
	struct text_range *definitions;
	size_t definition_count;
	/* For each offset of the text: whether a type there may change. */
	bool *may_change;
	struct arena *arena;
};

static bool is_tag_keyword(struct token token)
{
	return token_is_among(token, "struct union");
}

static bool has_twin(const struct renamer *renamer, struct token name, bool is_tag)
{
	for (const struct twin *at = renamer->twins; at < renamer->twins + renamer->twin_count;
	     at++)
		if (at->is_tag == is_tag && tokens_are_equal(at->name, name))
			return true;
	return false;
}

static void skip_group(struct scanner *scanner, const char *open, const char *close)
{
	long depth = 0;

	for (struct token token; (token = scan_nonblank(scanner)).kind;) {
		depth += nesting_change(token, open, close);
		if (!depth)
			return;
	}
}

/* The next token that is not part of an attribute. */
static struct token next_word(struct scanner *scanner)
{
	struct token token = scan_nonblank(scanner);

	while (token_is_among(token, "__attribute__ __attribute")) {
		skip_group(scanner, "(", ")");
		token = scan_nonblank(scanner);
	}
	return token;
}

static struct token peek_next(struct scanner scanner)
{
	return next_word(&scanner);
}

static void rename_word(const struct renamer *renamer, struct splices *splices, struct token word)
{
	const char *prefix = TWIN;
	size_t dropped = 0;

	if (token_is_among(word, FLOAT_TYPES)) {
		prefix = "cld_wide";
		dropped = strlen("float");
	}
	splice_token(renamer->syntax, splices, word,
		     arena_printf(renamer->arena, "%s%.*s", prefix, (int)(word.length - dropped),
				  word.text + dropped));
}

/* Reads a series of names. Returns the type name to change, of length 0 if there is none. */
static struct token read_specifiers(const struct renamer *renamer, struct scanner *scanner)
{
	struct token type = {0}, before = {0};
	bool is_narrow = false;

	while (peek_next(*scanner).kind == TOKEN_NAME) {
		struct token word = next_word(scanner);

		is_narrow |= token_is_among(word, NARROW_SPACES);
		if (!type.length && (token_is_among(word, FLOAT_TYPES) ||
				     has_twin(renamer, word, is_tag_keyword(before))))
			type = word;
		before = word;
	}
	return is_narrow ? (struct token){0} : type;
}

/* If `may_change` is NULL, every type in the range may change. */
static void rename_types(const struct renamer *renamer, struct text_range range,
			 const bool *may_change, struct splices *splices)
{
	struct scanner scanner = syntax_scan(renamer->syntax, range.begin, range.end);

	for (;;) {
		struct token type = read_specifiers(renamer, &scanner), next = next_word(&scanner);

		if (type.length &&
		    (!may_change || may_change[syntax_offset(renamer->syntax, type.text)]))
			rename_word(renamer, splices, type);
		if (!next.kind)
			return;
		if (token_is_among(next, ". ->"))
			next_word(&scanner);
	}
}

/*
 * The scanner is just past `first`. If a typedef or a struct definition begins there, skips to its
 * end and returns true.
 */
static bool skip_definition(struct scanner *scanner, struct token first)
{
	struct scanner ahead = *scanner;

	if (is_tag_keyword(first)) {
		if (next_word(&ahead).kind != TOKEN_NAME)
			return false;
		if (token_is(peek_next(ahead), "{"))
			skip_group(&ahead, "{", "}");
		if (!token_is(peek_next(ahead), ";"))
			return false;
	} else if (!token_is(first, "typedef")) {
		return false;
	}
	for (struct token token; (token = peek_nonblank(ahead)).kind && !token_is(token, ";");)
		skip_group(&ahead, "{", "}");
	scan_nonblank(&ahead);
	*scanner = ahead;
	return true;
}

static void find_definitions(struct renamer *renamer)
{
	const struct syntax *syntax = renamer->syntax;
	struct scanner scanner = scanner_of_file(syntax->text);

	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		if (!skip_definition(&scanner, token))
			continue;
		*APPEND(renamer->arena, renamer->definitions, renamer->definition_count) =
			(struct text_range){syntax_offset(syntax, token.text),
					    syntax_offset(syntax, scanner.at)};
	}
}

/* Adds the names that a definition declares to the twins, and changes them in `splices`. */
static void rename_declared(struct renamer *renamer, struct text_range definition,
			    struct splices *splices)
{
	struct scanner scanner = syntax_scan(renamer->syntax, definition.begin, definition.end);
	struct token before = {0};
	long braces = 0, brackets = 0;

	for (struct token word; (word = next_word(&scanner)).kind; before = word) {
		struct token after = peek_next(scanner);
		bool is_tag = is_tag_keyword(before);

		braces += nesting_change(word, "{", "}");
		brackets += nesting_change(word, "[", "]");
		if (word.kind != TOKEN_NAME || is_tag_keyword(word) ||
		    !(is_tag ? token_is(after, "{")
			     : !braces && !brackets && token_is_among(after, "; , [ )")))
			continue;
		rename_word(renamer, splices, word);
		if (has_twin(renamer, word, is_tag))
			continue;
		*APPEND(renamer->arena, renamer->twins, renamer->twin_count) =
			(struct twin){word, is_tag};
	}
}

/* The definition of the wide twin; NULL if the definition has no float that could change. */
static const char *twin_text(struct renamer *renamer, struct text_range definition)
{
	struct splices splices = {renamer->arena, NULL, 0};

	rename_types(renamer, definition, NULL, &splices);
	if (!splices.count)
		return NULL;
	rename_declared(renamer, definition, &splices);
	return splices_apply(&splices, renamer->syntax->text, definition.begin, definition.end)
		.data;
}

static void set_may_change(struct renamer *renamer, size_t begin, size_t end, bool may_change)
{
	memset(renamer->may_change + begin, may_change, MAX(begin, end) - begin);
}

/* A typedef may name a struct that is defined later, so this repeats until no new twin appears. */
static void declare_twins(struct renamer *renamer, struct splices *splices)
{
	for (size_t known = SIZE_MAX; known != renamer->twin_count;) {
		known = renamer->twin_count;
		for (size_t i = 0; i < renamer->definition_count; i++)
			twin_text(renamer, renamer->definitions[i]);
	}
	for (size_t i = 0; i < renamer->definition_count; i++) {
		struct text_range definition = renamer->definitions[i];
		const char *twin = twin_text(renamer, definition);

		set_may_change(renamer, definition.begin, definition.end, false);
		if (twin)
			splice_insert(splices, definition.end, twin);
	}
}

static void mark_function(struct renamer *renamer, const struct syntax_function *function)
{
	bool is_kernel = strcmp(function->name, renamer->syntax->kernel->name) == 0;

	set_may_change(renamer, function->begin, function->end, function->is_reached);
	for (size_t i = 0; is_kernel && i < function->parameter_count; i++)
		if (!function->parameters[i].is_pointer)
			set_may_change(renamer, function->parameters[i].begin,
				       function->parameters[i].end, false);
}

void widen_type_names(struct widener *widener)
{
	const struct syntax *syntax = widener->syntax;
	struct renamer renamer = {syntax,
				  .may_change = must(arena_alloc(
					  widener->arena, syntax->text.size + 1, sizeof(bool))),
				  .arena = widener->arena};

	for (size_t i = 0; i < syntax->function_count; i++)
		mark_function(&renamer, &syntax->functions[i]);
	/* A variable may have the name of a type. */
	for (size_t i = 0; i < syntax->node_count; i++)
		if (syntax->nodes[i]->is_static || syntax->nodes[i]->kind == CXCursor_DeclRefExpr)
			set_may_change(&renamer, syntax->nodes[i]->begin, syntax->nodes[i]->end,
				       false);
	find_definitions(&renamer);
	declare_twins(&renamer, widener->splices);
	rename_types(&renamer, (struct text_range){0, syntax->text.size}, renamer.may_change,
		     widener->splices);
}
