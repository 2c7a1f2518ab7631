/*
 * Classifies every star of the source by the tokens around it. A star that declares a pointer
 * member, or a name for a pointer type, counts only if the host's data can have that type. Many
 * programs keep their pointer arguments in a private struct, which holds no address from the data.
 */
#include "shim/objects/pointer_use.h"

#include "shim/objects/tokenizer.h"

#define NAMES_REMEMBERED 128

#define SHARED_SPACES "global __global constant __constant"
#define PLAIN_WORDS "const volatile restrict __restrict __restrict__ private __private"
#define QUALIFIERS PLAIN_WORDS " generic __generic " SHARED_SPACES
#define WIDE_INTEGERS "long ulong size_t ptrdiff_t intptr_t uintptr_t int64_t uint64_t"

/* The most recent names of one kind, in a ring buffer. */
struct names {
	struct bytes items[NAMES_REMEMBERED];
	size_t count;
};

/* The state of a pass over the source, or over one header. */
struct scan {
	struct tokenizer tokenizer;
	struct bytes last, token;
	bool in_typedef, in_directive, awaits_members;
	/* The current depth of #if; and, in a C program, the depth of the #if on __cplusplus. */
	int conditions, cxx_condition;
	bool is_c, in_cxx_branch;
	/* The current depths of struct and union braces, of square brackets and of parentheses. */
	int members, brackets, parentheses;
	/*
	 * Whether the declaration so far has had a shared address space, and a 64-bit integer type.
	 */
	bool has_shared_space, has_wide_integer;
	/* The words before the token include one that may stand for an address space. */
	bool follows_other_word;
	/* The macro that is being defined. */
	struct bytes macro;
	/* Stands just after the `struct`, `union` or `class` of the outermost definition. */
	struct tokenizer aggregate;
	bool is_union;
	/* That struct has been found never to be the type of the host's data. */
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

static struct bytes next_except(struct tokenizer *tokenizer, const char *words)
{
	struct bytes token = tokenizer_next(tokenizer);

	while (token_is_among(token, words))
		token = tokenizer_next(tokenizer);
	return token;
}

static void follow_aggregates(struct scan *scan)
{
	struct bytes last = scan->last, token = scan->token;

	/*
	 * A function's body follows a single ')'; a struct's follows at most an attribute's "))".
	 */
	if (scan->awaits_members && token_is(last, ")") && token_is(token, "{") &&
	    ((const char *)last.data)[-1] != ')')
		scan->awaits_members = false;
	if (token_is(token, "{") && (scan->awaits_members || scan->members))
		scan->members++;
	else if (token_is(token, "}") && scan->members)
		scan->members--;
	if (token_is_among(token, "{ ; = *"))
		scan->awaits_members = false;
	if (!token_is_among(token, "struct union class"))
		return;
	scan->awaits_members = true;
	if (!scan->members) {
		scan->aggregate = scan->tokenizer;
		scan->is_private = false;
		scan->is_union = token_is(token, "union");
	}
}

static void follow_declarations(struct scan *scan)
{
	struct bytes last = scan->last, token = scan->token;

	scan->follows_other_word =
		token_is_name(last) && (scan->follows_other_word ||
					!token_is_among(last, PLAIN_WORDS " struct static inline"));
	if (!token_is_name(token) && !token_is(token, "*"))
		scan->has_shared_space = false;
	/* A comma goes on to another variable of the same type, or to the next parameter. */
	if (!token_is_name(token) && !token_is_among(token, scan->parentheses ? "*" : "* ,"))
		scan->has_wide_integer = false;
	if (scan->has_wide_integer && token_is_name(token) && !token_is_among(token, QUALIFIERS))
		names_add(&scan->integers, token);
	scan->has_shared_space |= token_is_among(token, SHARED_SPACES);
	scan->has_wide_integer |= token_is_among(token, WIDE_INTEGERS);
	if (token_is(token, "[") && token_is_name(last))
		names_add(&scan->pointers, last);
}

static void follow_conditions(struct scan *scan)
{
	bool is_directive = token_is(scan->last, "#");
	bool is_cxx = scan->cxx_condition && scan->cxx_condition == scan->conditions;

	if (is_directive && token_is_among(scan->token, "if ifdef ifndef")) {
		scan->conditions++;
	} else if (is_directive && token_is_among(scan->token, "else elif") && is_cxx) {
		scan->in_cxx_branch = !scan->in_cxx_branch;
		if (!scan->in_cxx_branch)
			scan->cxx_condition = 0;
	} else if (is_directive && token_is(scan->token, "endif")) {
		scan->conditions--;
		if (is_cxx) {
			scan->in_cxx_branch = false;
			scan->cxx_condition = 0;
		}
	} else if (scan->is_c && !scan->cxx_condition && token_is(scan->token, "__cplusplus") &&
		   token_is_among(scan->last, "ifdef ifndef")) {
		scan->cxx_condition = scan->conditions;
		scan->in_cxx_branch = token_is(scan->last, "ifdef");
	}
}

/* Text 0 is the source, and the headers follow. */
static struct scan scan_new(const struct build *build, size_t text)
{
	return (struct scan){
		.tokenizer = tokenizer_new(text ? build->inputs[text - 1].data : build->code),
		.is_c = !build->requested || !strstr(build->requested, "++")};
}

/* Moves to the next token. Returns false at the end of the text. */
static bool advance(struct scan *scan)
{
	do {
		scan->last = scan->token;
		scan->token = tokenizer_next(&scan->tokenizer);
		if (scan->tokenizer.starts_line || token_is(scan->token, "#"))
			scan->in_directive = token_is(scan->token, "#");
		if (scan->in_directive)
			follow_conditions(scan);
	} while (scan->in_cxx_branch && scan->token.size);

	struct bytes token = scan->token;
	if (token_is(scan->last, "define"))
		scan->macro = token;
	if (token_is_among(token, "typedef ;"))
		scan->in_typedef = token_is(token, "typedef");
	scan->brackets += token_depth_change(token, "[", "]");
	scan->parentheses += token_depth_change(token, "(", ")");
	follow_aggregates(scan);
	follow_declarations(scan);
	return token.size;
}

/* Whether the test holds at some token of the source or of its headers. */
static bool occurs(const struct build *build, bool (*test)(const struct scan *, struct bytes),
		   struct bytes name)
{
	for (size_t i = 0; i <= build->input_count; i++) {
		struct scan scan = scan_new(build, i);

		while (advance(&scan))
			if (test(&scan, name))
				return true;
	}
	return false;
}

static bool is_member_access(const struct scan *scan, struct bytes member)
{
	return bytes_equal(scan->token, member) && token_is_among(scan->last, ". >");
}

/* Whether the token is a use of `name`, which points at the token that defines the name. */
static bool is_use_of(const struct scan *scan, struct bytes name)
{
	return bytes_equal(scan->token, name) && scan->token.data != name.data;
}

/* Whether a type could get into the data here without being named: by `void *` or token pasting. */
static bool hides_types(const struct scan *scan)
{
	return (token_is(scan->last, "void") && token_is(scan->token, "*")) ||
	       (token_is(scan->last, "#") && token_is(scan->token, "#"));
}

static bool is_part_of_another_type(const struct scan *scan)
{
	return scan->members || scan->in_typedef || scan->in_directive || token_is(scan->last, "<");
}

/*
 * Whether the data may have the struct's type here. Only private variables, and pointers to them,
 * are known to be harmless.
 */
static bool exposes_struct(const struct scan *scan, struct bytes name)
{
	if (!is_use_of(scan, name))
		return hides_types(scan);

	struct tokenizer tokenizer = scan->tokenizer;
	struct bytes next = next_except(&tokenizer, PLAIN_WORDS);
	/* In `typedef struct S {...} S;` neither name is a use of the other. */
	if (token_is(next, "{") ||
	    (scan->in_typedef && !scan->members && token_is(scan->last, "}")))
		return false;

	struct bytes after = next_except(&tokenizer, PLAIN_WORDS);
	bool is_parameter = scan->parentheses && token_is_name(next);
	return is_part_of_another_type(scan) || scan->follows_other_word || is_parameter ||
	       token_is_among(after, token_is(next, "*") ? ") * >" : "*");
}

/* Whether the data may have the pointer type here. Only variables and parameters are harmless. */
static bool exposes_pointer_type(const struct scan *scan, struct bytes name)
{
	if (!is_use_of(scan, name))
		return hides_types(scan);

	struct tokenizer tokenizer = scan->tokenizer;
	struct bytes next = next_except(&tokenizer, PLAIN_WORDS);
	/* Skips a macro's arguments. */
	if (token_is(next, "(")) {
		while (next.size && !token_is(next, ")"))
			next = tokenizer_next(&tokenizer);
		next = next_except(&tokenizer, PLAIN_WORDS);
	}
	return is_part_of_another_type(scan) || !token_is_name(next) ||
	       !token_is_among(tokenizer_next(&tokenizer), ", ) = ;");
}

static bool data_may_have_type(const struct build *build, struct bytes name,
			       bool (*exposes)(const struct scan *, struct bytes))
{
	const char *options = build->requested ? build->requested : "";

	/* In a linked program, another object may be the one that is given the data. */
	return build->step != STEP_BUILD || !token_is_name(name) ||
	       memmem(options, strlen(options), name.data, name.size) ||
	       occurs(build, exposes, name);
}

/* Checks the uses of the struct's tag, and of the names after its closing brace. */
static bool data_may_have_struct(const struct build *build, const struct scan *scan)
{
	struct tokenizer tokenizer = scan->aggregate;
	int depth = 0;

	if (scan->is_union || scan->members > 1 || scan->in_directive)
		return true;
	for (struct bytes token;
	     (token = tokenizer_next(&tokenizer)).size && (depth || !token_is(token, ";"));) {
		depth += token_depth_change(token, "{ (", "} )");
		if (!depth && token_is_name(token) && !token_is(token, "__attribute__") &&
		    data_may_have_type(build, token, exposes_struct))
			return true;
	}
	return false;
}

/* `tokenizer` stands just after a cast to a pointer. */
static enum pointer_use classify_cast(const struct scan *scan, struct tokenizer tokenizer)
{
	struct bytes name = next_except(&tokenizer, "(");
	bool is_loaded = token_is(name, "*");

	if (is_loaded)
		name = next_except(&tokenizer, "(");
	if (!token_is_name(name))
		return is_loaded ? POINTERS_CAST : POINTERS_NONE;

	/* Follows subscripts and members to the operand's last name. */
	struct bytes next;
	for (int depth = 0; (next = tokenizer_next(&tokenizer)).size;) {
		if (token_is(next, "["))
			depth++;
		is_loaded |= depth > 0;
		if (depth) {
			if (token_is(next, "]"))
				depth--;
		} else if (token_is(next, ".") ||
			   (token_is(next, "-") && tokenizer.at < tokenizer.end &&
			    *tokenizer.at == '>')) {
			name = next_except(&tokenizer, ">");
			is_loaded = false;
		} else {
			break;
		}
	}
	if (!is_loaded && names_have(&scan->pointers, name))
		return POINTERS_NONE;
	/* If the operand is itself a cast to a pointer, that cast is classified on its own. */
	while (token_is_name(next))
		next = tokenizer_next(&tokenizer);
	if (token_is(next, "*") && token_is(tokenizer_next(&tokenizer), ")"))
		return POINTERS_NONE;
	return names_have(&scan->integers, name) ? POINTERS_FROM_INTEGERS : POINTERS_CAST;
}

static enum pointer_use in_types_if(bool holds)
{
	return holds ? POINTERS_IN_TYPES : POINTERS_NONE;
}

/* `found` has the bits so far. Once it has POINTERS_IN_TYPES, no further type is searched for. */
static enum pointer_use classify_star(const struct build *build, struct scan *scan,
				      enum pointer_use found)
{
	struct tokenizer tokenizer = scan->tokenizer;
	struct bytes next = tokenizer_next(&tokenizer);
	bool is_qualified = token_is_among(next, QUALIFIERS);
	bool starts_line = tokenizer.starts_line;

	while (token_is_among(next, QUALIFIERS) && !(scan->in_directive && starts_line)) {
		next = tokenizer_next(&tokenizer);
		starts_line = tokenizer.starts_line;
	}
	if (scan->in_directive && (starts_line || !next.size))
		return in_types_if(found & POINTERS_IN_TYPES ||
				   data_may_have_type(build, scan->macro, exposes_pointer_type));
	/* A pointer to a pointer has its stars together, unlike the product `a * *b`. */
	if (token_is(next, "*"))
		return in_types_if(is_qualified || scan->has_shared_space ||
				   next.data == scan->tokenizer.at);
	if (token_is_among(next, ") >"))
		return classify_cast(scan, tokenizer);
	if (scan->brackets || !token_is_name(next))
		return POINTERS_NONE;
	names_add(&scan->pointers, next);
	if (found & POINTERS_IN_TYPES)
		return POINTERS_NONE;
	if (scan->in_typedef && !scan->members)
		return in_types_if(data_may_have_type(build, next, exposes_pointer_type));

	struct bytes after = tokenizer_next(&tokenizer);
	/* A macro that declares a member. */
	if (scan->in_directive && !scan->members)
		return in_types_if(scan->has_shared_space && token_is(after, ";"));
	bool is_member =
		scan->members && (scan->has_shared_space || token_is_name(after) ||
				  token_is_among(after, "; , [") || token_is(scan->last, "("));
	if (!is_member || (scan->is_private && scan->members == 1) ||
	    !occurs(build, is_member_access, next))
		return POINTERS_NONE;
	scan->is_private = !data_may_have_struct(build, scan);
	return in_types_if(!scan->is_private);
}

static enum pointer_use classify_source(const struct build *build)
{
	bool packs = false;
	enum pointer_use use = POINTERS_NONE;

	for (size_t i = 0; i <= build->input_count; i++) {
		struct scan scan = scan_new(build, i);

		while (advance(&scan)) {
			packs |= token_is_among(scan.token, "pack packed __packed__");
			if (token_is(scan.token, "*"))
				use |= classify_star(build, &scan, use);
		}
	}
	return packs && use & POINTERS_IN_TYPES ? use | POINTERS_UNALIGNED : use;
}

enum pointer_use pointer_use_of(const struct record_ref *ref)
{
	if (!ref || ref->kind != RECORD_BUILD)
		return POINTERS_NONE;

	const struct build *build = ref->record;
	enum pointer_use use = build->form == FORM_SOURCE ? classify_source(build) : POINTERS_NONE;

	if (build->form == FORM_IL || (build->form == FORM_BINARY && !build->origin))
		use = POINTERS_NO_SOURCE;
	/* The objects that were linked, or the build that a binary came from. */
	for (size_t i = 0; i < ref->dependency_count; i++)
		use |= pointer_use_of(ref->dependencies[i]);
	return use;
}
