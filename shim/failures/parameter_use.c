/*
 * Reads the tokens of the kernel's body, without a preprocessor. Only `name[...]` is understood.
 * Any other mention of the parameter, such as in a call or a macro, makes the use unknown.
 */
#include "shim/failures/parameter_use.h"

#include <string.h>

#include "shim/objects/tokenizer.h"

struct parameter_accesses {
	bool loads, stores, loads_first, is_partial, is_unknown;
};

/* Moves the tokenizer past `expected`, a string of one-character tokens, if those come next. */
static bool accept_tokens(struct tokenizer *tokenizer, const char *expected)
{
	struct tokenizer peeked = *tokenizer;

	for (; *expected; expected++)
		if (!bytes_equal(tokenizer_next(&peeked), (struct bytes){expected, 1}))
			return false;
	*tokenizer = peeked;
	return true;
}

static bool comes_next(struct tokenizer tokenizer, const char *expected)
{
	return accept_tokens(&tokenizer, expected);
}

/*
 * Moves the tokenizer past the bracket that closes the open one. Returns whether there were only
 * names, calls such as get_global_id(0), and `operators` on the way.
 */
static bool skip_plain_expression(struct tokenizer *tokenizer, const char *operators)
{
	bool is_plain = true;
	int depth = 1;

	for (struct bytes last = {0}, token; (token = tokenizer_next(tokenizer)).size;
	     last = token) {
		depth += token_depth_change(token, "( [", ") ]");
		if (!depth)
			break;
		is_plain &= token_is_name(token) || token_is_among(token, "( )") ||
			    token_is_among(token, operators) ||
			    (token_is(last, "(") && comes_next(*tokenizer, ")"));
	}
	return is_plain;
}

/* After `if (`: whether the condition is like `i < n`, or like `i >= n` before a return. */
static bool is_bounds_check(struct tokenizer tokenizer)
{
	struct tokenizer inverted = tokenizer;

	if (skip_plain_expression(&tokenizer, "< &"))
		return true;

	struct tokenizer start = inverted;
	if (!skip_plain_expression(&inverted, "> = |") ||
	    memmem(start.at, (size_t)(inverted.at - start.at), "==", 2))
		return false;
	accept_tokens(&inverted, "{");
	return token_is(tokenizer_next(&inverted), "return");
}

static bool is_update(struct tokenizer tokenizer)
{
	static const char *const operators[] = {
		"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"};

	for (size_t i = 0; i < COUNT_OF(operators); i++)
		if (comes_next(tokenizer, operators[i]))
			return true;
	return false;
}

/*
 * The tokenizer stands after a mention of the parameter. `before` has the two tokens before that.
 */
static void classify_access(struct tokenizer tokenizer, const struct bytes before[2],
			    bool has_macros, struct parameter_accesses *accesses)
{
	if (!accept_tokens(&tokenizer, "[") || token_is(before[1], "&") ||
	    (token_is_among(before[1], "+ -") && bytes_equal(before[0], before[1]))) {
		accesses->is_unknown = true;
		return;
	}

	bool is_whole = skip_plain_expression(&tokenizer, "+ *");
	for (; accept_tokens(&tokenizer, "."); is_whole = false)
		tokenizer_next(&tokenizer);
	if (comes_next(tokenizer, "=") && !comes_next(tokenizer, "==")) {
		accesses->stores = true;
		accesses->is_partial |= !is_whole;
		return;
	}
	accesses->loads = true;
	accesses->stores |= is_update(tokenizer);
	/* A macro may assign to its argument. */
	accesses->is_unknown |= comes_next(tokenizer, "[") || comes_next(tokenizer, "->") ||
				(has_macros && token_is_among(before[1], "( ,") &&
				 (comes_next(tokenizer, ")") || comes_next(tokenizer, ",")));
}

static struct parameter_accesses scan_body(struct tokenizer tokenizer, struct bytes name,
					   bool has_macros)
{
	struct parameter_accesses accesses = {0};
	struct bytes before[2] = {0}, token;
	bool has_stored = false;

	for (int depth = 1; depth && (token = tokenizer_next(&tokenizer)).size;) {
		depth += token_depth_change(token, "{", "}");
		if (bytes_equal(token, name) && !token_is(before[1], "."))
			classify_access(tokenizer, before, has_macros, &accesses);
		accesses.loads_first |= accesses.loads && !has_stored;
		has_stored |= accesses.stores && token_is(token, ";");
		accesses.is_partial |= token_is_among(token, "else switch goto") ||
				       (token_is(before[1], "if") && !is_bounds_check(tokenizer));
		before[0] = before[1];
		before[1] = token;
	}
	return accesses;
}

/*
 * Moves the tokenizer from the start of a parameter list past its end. Returns the name at `index`.
 */
static struct bytes parameter_name(struct tokenizer *tokenizer, size_t index, bool *points_to_const)
{
	struct bytes name = {0}, token;
	bool is_const = false;
	size_t position = 0;

	for (int depth = 1; depth && (token = tokenizer_next(tokenizer)).size;) {
		depth += token_depth_change(token, "(", ")");
		if (depth == 1 && token_is(token, ","))
			position++;
		if (depth != 1 || position != index)
			continue;
		if (token_is_name(token))
			name = token;
		is_const |= token_is_among(token, "const constant __constant");
		if (token_is(token, "*"))
			*points_to_const = is_const;
	}
	return name;
}

/* Whether a directive has the token `word`; with an empty `word`, whether there is a directive. */
static bool is_in_directive(struct tokenizer tokenizer, struct bytes word)
{
	bool is_directive = false;

	for (struct bytes token; (token = tokenizer_next(&tokenizer)).size;) {
		is_directive = token_is(token, "#") || (is_directive && !tokenizer.starts_line);
		if (is_directive && (!word.size || bytes_equal(token, word)))
			return true;
	}
	return false;
}

enum parameter_use parameter_use(const struct kernel_object *kernel, size_t index)
{
	const struct program_object *program = (const struct program_object *)kernel->object.parent;
	struct bytes name = {0};
	size_t definitions = 0;
	bool points_to_const = false;

	if (program->form != FORM_SOURCE)
		return USE_UNKNOWN;

	struct tokenizer start = tokenizer_new(program->code), tokenizer = start, body = start;
	for (struct bytes token; (token = tokenizer_next(&tokenizer)).size;) {
		if (!token_is(token, kernel->record.name) || !accept_tokens(&tokenizer, "("))
			continue;

		struct bytes candidate = parameter_name(&tokenizer, index, &points_to_const);
		if (accept_tokens(&tokenizer, "{")) {
			definitions++;
			name = candidate;
			body = tokenizer;
		}
	}
	if (definitions == 1 && points_to_const)
		return USE_READS;
	if (definitions != 1 || !name.size || is_in_directive(start, name))
		return USE_UNKNOWN;

	bool has_macros = is_in_directive(start, (struct bytes){0});
	struct parameter_accesses accesses = scan_body(body, name, has_macros);
	if (accesses.is_unknown)
		return USE_UNKNOWN;
	if (!accesses.stores && !accesses.loads)
		return has_macros ? USE_UNKNOWN : USE_NONE;
	if (!accesses.stores)
		return USE_READS;
	if (accesses.loads)
		return accesses.loads_first ? USE_UPDATES : USE_UNKNOWN;
	return accesses.is_partial ? USE_STORES_SOME : USE_STORES_ALL;
}
