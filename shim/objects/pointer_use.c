/*
 * Every star of the source is judged by the tokens around it. A star that declares a pointer member
 * or a name for a pointer type counts only if the host's data can have that type. Many programs
 * keep their pointer arguments in a private struct, and that holds no address from the data.
 */
#include "shim/objects/pointer_use.h"

#include "shim/objects/tokens.h"

#define NAMES_REMEMBERED 128

#define SHARED_SPACES "global __global constant __constant"
#define PLAIN_WORDS "const volatile restrict __restrict __restrict__ private __private"
#define QUALIFIERS PLAIN_WORDS " generic __generic " SHARED_SPACES
#define WIDE_INTEGERS "long ulong size_t ptrdiff_t intptr_t uintptr_t int64_t uint64_t"

/* The latest names of some kind, in a ring. */
struct names {
	struct bytes items[NAMES_REMEMBERED];
	size_t count;
};

/* A walk over one text. */
struct walk {
	struct lexer lexer;
	struct bytes last, token;
	bool in_typedef, in_directive, awaits_members;
	/* The depth of #if; the depth of the one that tests __cplusplus, in a program that is C. */
	int conditions, cxx_condition;
	bool is_c, in_cxx_branch;
	/* The depths of the braces of structs and unions, of square brackets and of parentheses. */
	int members, brackets, parentheses;
	/* What the declaration has had so far: an address space, and a 64-bit integer type. */
	bool has_shared_space, has_wide_integer;
	/* The words before the token include one that may stand for an address space. */
	bool follows_other_word;
	/* The macro that is being defined. */
	struct bytes macro;
	/* Stands behind the `struct`, `union` or `class` of the outermost definition. */
	struct lexer aggregate;
	bool is_union;
	/* That struct has been found never to hold data. */
	bool is_private;
	struct names pointers, integers;
};

static void names_add(struct names *names, struct bytes name)
{
	names->items[names->count++ % NAMES_REMEMBERED] = name;
}

static bool names_have(const struct names *names, struct bytes name)
{
	for (size_t i = 0; i < MIN(names->count, NAMES_REMEMBERED); i++)
		if (bytes_equal(names->items[i], name))
			return true;
	return false;
}

static struct bytes next_except(struct lexer *lexer, const char *words)
{
	struct bytes token = next_token(lexer);

	while (token_is_among(token, words))
		token = next_token(lexer);
	return token;
}

static void follow_aggregates(struct walk *walk)
{
	struct bytes last = walk->last, token = walk->token;

	/* A function's body follows one ')', and a struct's at most the "))" of an attribute. */
	if (walk->awaits_members && token_is(last, ")") && token_is(token, "{") &&
	    ((const char *)last.data)[-1] != ')')
		walk->awaits_members = false;
	if (token_is(token, "{") && (walk->awaits_members || walk->members))
		walk->members++;
	else if (token_is(token, "}") && walk->members)
		walk->members--;
	if (token_is_among(token, "{ ; = *"))
		walk->awaits_members = false;
	if (!token_is_among(token, "struct union class"))
		return;
	walk->awaits_members = true;
	if (!walk->members) {
		walk->aggregate = walk->lexer;
		walk->is_private = false;
		walk->is_union = token_is(token, "union");
	}
}

static void follow_declarations(struct walk *walk)
{
	struct bytes last = walk->last, token = walk->token;

	walk->follows_other_word =
		token_is_name(last) && (walk->follows_other_word ||
					!token_is_among(last, PLAIN_WORDS " struct static inline"));
	if (!token_is_name(token) && !token_is(token, "*"))
		walk->has_shared_space = false;
	/* A comma goes on to another variable of the same type, or to the next parameter. */
	if (!token_is_name(token) && !token_is_among(token, walk->parentheses ? "*" : "* ,"))
		walk->has_wide_integer = false;
	if (walk->has_wide_integer && token_is_name(token) && !token_is_among(token, QUALIFIERS))
		names_add(&walk->integers, token);
	walk->has_shared_space |= token_is_among(token, SHARED_SPACES);
	walk->has_wide_integer |= token_is_among(token, WIDE_INTEGERS);
	if (token_is(token, "[") && token_is_name(last))
		names_add(&walk->pointers, last);
}

static void follow_conditions(struct walk *walk)
{
	bool is_directive = token_is(walk->last, "#");
	bool is_cxx = walk->cxx_condition && walk->cxx_condition == walk->conditions;

	if (is_directive && token_is_among(walk->token, "if ifdef ifndef")) {
		walk->conditions++;
	} else if (is_directive && token_is_among(walk->token, "else elif") && is_cxx) {
		walk->in_cxx_branch = !walk->in_cxx_branch;
		if (!walk->in_cxx_branch)
			walk->cxx_condition = 0;
	} else if (is_directive && token_is(walk->token, "endif")) {
		walk->conditions--;
		if (is_cxx) {
			walk->in_cxx_branch = false;
			walk->cxx_condition = 0;
		}
	} else if (walk->is_c && !walk->cxx_condition && token_is(walk->token, "__cplusplus") &&
		   token_is_among(walk->last, "ifdef ifndef")) {
		walk->cxx_condition = walk->conditions;
		walk->in_cxx_branch = token_is(walk->last, "ifdef");
	}
}

/* Text 0 is the source, and the headers follow. */
static struct walk walk_of(const struct build *build, size_t text)
{
	return (struct walk){.lexer = lexer_of(text ? build->inputs[text - 1].data : build->code),
			     .is_c = !build->requested || !strstr(build->requested, "++")};
}

/* False at the end of the text. */
static bool advance(struct walk *walk)
{
	do {
		walk->last = walk->token;
		walk->token = next_token(&walk->lexer);
		if (walk->lexer.starts_line || token_is(walk->token, "#"))
			walk->in_directive = token_is(walk->token, "#");
		if (walk->in_directive)
			follow_conditions(walk);
	} while (walk->in_cxx_branch && walk->token.size);

	struct bytes token = walk->token;
	if (token_is(walk->last, "define"))
		walk->macro = token;
	if (token_is_among(token, "typedef ;"))
		walk->in_typedef = token_is(token, "typedef");
	walk->brackets += token_is(token, "[") - token_is(token, "]");
	walk->parentheses += token_is(token, "(") - token_is(token, ")");
	follow_aggregates(walk);
	follow_declarations(walk);
	return token.size;
}

/* Whether the test holds at some token of the source or of its headers. */
static bool occurs(const struct build *build, bool (*test)(const struct walk *, struct bytes),
		   struct bytes name)
{
	for (size_t i = 0; i <= build->input_count; i++) {
		struct walk walk = walk_of(build, i);

		while (advance(&walk))
			if (test(&walk, name))
				return true;
	}
	return false;
}

static bool is_member_access(const struct walk *walk, struct bytes member)
{
	return bytes_equal(walk->token, member) && token_is_among(walk->last, ". >");
}

/* `name` is the very token that defines the name. */
static bool is_use_of(const struct walk *walk, struct bytes name)
{
	return bytes_equal(walk->token, name) && walk->token.data != name.data;
}

/* Where a type can get into the data without being named: by `void *` or by token pasting. */
static bool hides_types(const struct walk *walk)
{
	return (token_is(walk->last, "void") && token_is(walk->token, "*")) ||
	       (token_is(walk->last, "#") && token_is(walk->token, "#"));
}

static bool is_part_of_another_type(const struct walk *walk)
{
	return walk->members || walk->in_typedef || walk->in_directive || token_is(walk->last, "<");
}

/* All but private variables and pointers to them may give the struct to data. */
static bool exposes_struct(const struct walk *walk, struct bytes name)
{
	if (!is_use_of(walk, name))
		return hides_types(walk);

	struct lexer lexer = walk->lexer;
	struct bytes next = next_except(&lexer, PLAIN_WORDS);
	/* In `typedef struct S {...} S;` each name is no use of the other. */
	if (token_is(next, "{") ||
	    (walk->in_typedef && !walk->members && token_is(walk->last, "}")))
		return false;

	struct bytes after = next_except(&lexer, PLAIN_WORDS);
	bool is_parameter = walk->parentheses && token_is_name(next);
	return is_part_of_another_type(walk) || walk->follows_other_word || is_parameter ||
	       token_is_among(after, token_is(next, "*") ? ") * >" : "*");
}

/* All but variables and parameters may give the pointer type to data. */
static bool exposes_pointer_type(const struct walk *walk, struct bytes name)
{
	if (!is_use_of(walk, name))
		return hides_types(walk);

	struct lexer lexer = walk->lexer;
	struct bytes next = next_except(&lexer, PLAIN_WORDS);
	/* A macro's arguments. */
	if (token_is(next, "(")) {
		while (next.size && !token_is(next, ")"))
			next = next_token(&lexer);
		next = next_except(&lexer, PLAIN_WORDS);
	}
	return is_part_of_another_type(walk) || !token_is_name(next) ||
	       !token_is_among(next_token(&lexer), ", ) = ;");
}

static bool data_may_have_type(const struct build *build, struct bytes name,
			       bool (*exposes)(const struct walk *, struct bytes))
{
	const char *options = build->requested ? build->requested : "";

	/* Another object of a linked program may be the one that is given the data. */
	return build->step != STEP_BUILD || !token_is_name(name) ||
	       memmem(options, strlen(options), name.data, name.size) ||
	       occurs(build, exposes, name);
}

/* Goes by the struct's tag, and by the names behind its closing brace. */
static bool data_may_have_struct(const struct build *build, const struct walk *walk)
{
	struct lexer lexer = walk->aggregate;
	int depth = 0;

	if (walk->is_union || walk->members > 1 || walk->in_directive)
		return true;
	for (struct bytes token;
	     (token = next_token(&lexer)).size && (depth || !token_is(token, ";"));) {
		depth += token_is_among(token, "{ (") - token_is_among(token, "} )");
		if (!depth && token_is_name(token) && !token_is(token, "__attribute__") &&
		    data_may_have_type(build, token, exposes_struct))
			return true;
	}
	return false;
}

/* `lexer` stands behind a cast to a pointer. */
static enum pointer_use judge_cast(const struct walk *walk, struct lexer lexer)
{
	struct bytes name = next_except(&lexer, "(");
	bool is_loaded = token_is(name, "*");

	if (is_loaded)
		name = next_except(&lexer, "(");
	if (!token_is_name(name))
		return is_loaded ? POINTERS_CAST : POINTERS_NONE;

	/* Follows subscripts and members to the operand's last name. */
	struct bytes next;
	for (int depth = 0; (next = next_token(&lexer)).size;) {
		depth += token_is(next, "[");
		is_loaded |= depth > 0;
		if (depth) {
			depth -= token_is(next, "]");
		} else if (token_is(next, ".") ||
			   (token_is(next, "-") && lexer.at < lexer.end && *lexer.at == '>')) {
			name = next_except(&lexer, ">");
			is_loaded = false;
		} else {
			break;
		}
	}
	if (!is_loaded && names_have(&walk->pointers, name))
		return POINTERS_NONE;
	/* Another cast to a pointer is judged by itself. */
	while (token_is_name(next))
		next = next_token(&lexer);
	if (token_is(next, "*") && token_is(next_token(&lexer), ")"))
		return POINTERS_NONE;
	return names_have(&walk->integers, name) ? POINTERS_FROM_INTEGERS : POINTERS_CAST;
}

static enum pointer_use in_types_if(bool holds)
{
	return holds ? POINTERS_IN_TYPES : POINTERS_NONE;
}

/* `found` spares the search for a second type. */
static enum pointer_use judge_star(const struct build *build, struct walk *walk,
				   enum pointer_use found)
{
	struct lexer lexer = walk->lexer;
	struct bytes next = next_token(&lexer);
	bool is_qualified = token_is_among(next, QUALIFIERS);
	bool starts_line = lexer.starts_line;

	while (token_is_among(next, QUALIFIERS) && !(walk->in_directive && starts_line)) {
		next = next_token(&lexer);
		starts_line = lexer.starts_line;
	}
	if (walk->in_directive && (starts_line || !next.size))
		return in_types_if(found & POINTERS_IN_TYPES ||
				   data_may_have_type(build, walk->macro, exposes_pointer_type));
	/* In `a * *b` the stars stand apart. */
	if (token_is(next, "*"))
		return in_types_if(is_qualified || walk->has_shared_space ||
				   next.data == walk->lexer.at);
	if (token_is_among(next, ") >"))
		return judge_cast(walk, lexer);
	if (walk->brackets || !token_is_name(next))
		return POINTERS_NONE;
	names_add(&walk->pointers, next);
	if (found & POINTERS_IN_TYPES)
		return POINTERS_NONE;
	if (walk->in_typedef && !walk->members)
		return in_types_if(data_may_have_type(build, next, exposes_pointer_type));

	struct bytes after = next_token(&lexer);
	/* A macro that declares a member. */
	if (walk->in_directive && !walk->members)
		return in_types_if(walk->has_shared_space && token_is(after, ";"));
	bool is_member =
		walk->members && (walk->has_shared_space || token_is_name(after) ||
				  token_is_among(after, "; , [") || token_is(walk->last, "("));
	if (!is_member || (walk->is_private && walk->members == 1) ||
	    !occurs(build, is_member_access, next))
		return POINTERS_NONE;
	walk->is_private = !data_may_have_struct(build, walk);
	return in_types_if(!walk->is_private);
}

static enum pointer_use judge_source(const struct build *build)
{
	bool packs = false;
	enum pointer_use use = POINTERS_NONE;

	for (size_t i = 0; i <= build->input_count; i++) {
		struct walk walk = walk_of(build, i);

		while (advance(&walk)) {
			packs |= token_is_among(walk.token, "pack packed __packed__");
			if (token_is(walk.token, "*"))
				use |= judge_star(build, &walk, use);
		}
	}
	return packs && use & POINTERS_IN_TYPES ? use | POINTERS_UNALIGNED : use;
}

enum pointer_use pointer_use_of(const struct note *note)
{
	if (!note || note->kind != RECORD_BUILD)
		return POINTERS_NONE;

	const struct build *build = note->record;
	enum pointer_use use = build->form == FORM_SOURCE ? judge_source(build) : POINTERS_NONE;

	if (build->form == FORM_IL || (build->form == FORM_BINARY && !build->origin))
		use = POINTERS_NO_SOURCE;
	/* The objects that were linked, or the build that a binary came from. */
	for (size_t i = 0; i < note->need_count; i++)
		use |= pointer_use_of(note->needs[i]);
	return use;
}
