/*
 * Reads the tokens of the kernel's body, without a preprocessor. Only `name[...]` is understood.
 * Any other mention of the parameter, such as in a call or a macro, makes the use unknown.
 */
#include "shim/failures/parameter_use.h"

#include <string.h>

#include "shim/objects/tokenizer.h"

#define MAX_ID_VARIABLES 16
#define RANGE_QUERIES "get_global_id get_global_size"

/* A pass over a kernel's body, for one parameter. */
struct body_scan {
	struct bytes name;
	bool has_macros;
	/* The variables that have been computed from get_global_id(). */
	struct bytes ids[MAX_ID_VARIABLES];
	size_t id_count;
	/* What the body does with the parameter. */
	bool loads, stores, loads_first, is_partial, is_unknown;
};

struct expression {
	/* The expression has only names, sums, products and calls such as get_global_id(0). */
	bool is_plain;
	/* The expression depends on the work-item's global id. */
	bool has_id;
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

static bool is_id(const struct body_scan *scan, struct bytes token)
{
	for (size_t i = 0; i < scan->id_count; i++)
		if (bytes_equal(token, scan->ids[i]))
			return true;
	return token_is(token, "get_global_id");
}

/*
 * Moves the tokenizer past the next token among `ends`, or past the bracket that brings *depth, the
 * number of open brackets, to 0.
 */
static struct expression read_expression(const struct body_scan *scan, struct tokenizer *tokenizer,
					 const char *ends, int *depth)
{
	struct expression expression = {.is_plain = true};

	for (struct bytes last = {0}, token; (token = tokenizer_next(tokenizer)).size;
	     last = token) {
		*depth += token_depth_change(token, "( [", ") ]");
		if (!*depth || token_is_among(token, ends))
			break;
		expression.has_id |= is_id(scan, token);
		if (token_is_name(token))
			expression.is_plain &= !comes_next(*tokenizer, "(") ||
					       token_is_among(token, RANGE_QUERIES);
		else
			expression.is_plain &= token_is_among(token, "( ) + *") ||
					       (token_is(last, "(") && comes_next(*tokenizer, ")"));
	}
	return expression;
}

/* Whether each work-item gets a value of its own, as far as the tokens show. */
static bool is_work_item_index(struct expression expression)
{
	return expression.is_plain && expression.has_id;
}

/* The tokenizer stands after `name`. Remembers the name if it is assigned a work-item's index. */
static void follow_assignment(struct body_scan *scan, struct tokenizer tokenizer, struct bytes name)
{
	int depth = 1;

	if (scan->id_count < MAX_ID_VARIABLES && accept_tokens(&tokenizer, "=") &&
	    is_work_item_index(read_expression(scan, &tokenizer, "; ,", &depth)))
		scan->ids[scan->id_count++] = name;
}

/*
 * Moves the tokenizer from `if (` past the condition, if that compares work-items' indices with
 * bounds by `relation`, and joins the comparisons by a doubled `joiner`.
 */
static bool accept_comparisons(const struct body_scan *scan, struct tokenizer *tokenizer,
			       const char *relation, const char *joiner)
{
	struct tokenizer peeked = *tokenizer;
	int depth = 1;

	do {
		if (!is_work_item_index(read_expression(scan, &peeked, relation, &depth)) || !depth)
			return false;
		accept_tokens(&peeked, "=");

		struct expression bound = read_expression(scan, &peeked, joiner, &depth);
		if (!bound.is_plain || bound.has_id)
			return false;
	} while (depth && accept_tokens(&peeked, joiner));
	if (depth)
		return false;
	*tokenizer = peeked;
	return true;
}

static bool return_comes_next(struct tokenizer tokenizer)
{
	accept_tokens(&tokenizer, "{");
	return token_is(tokenizer_next(&tokenizer), "return");
}

/* After `if (`: whether the condition is like `i < n`, or like `i >= n` before a return. */
static bool is_bounds_check(const struct body_scan *scan, struct tokenizer tokenizer)
{
	if (accept_comparisons(scan, &tokenizer, "<", "&"))
		return !return_comes_next(tokenizer);
	return accept_comparisons(scan, &tokenizer, ">", "|") && return_comes_next(tokenizer);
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
static void classify_access(struct body_scan *scan, struct tokenizer tokenizer,
			    const struct bytes before[2])
{
	int depth = 1;

	if (!accept_tokens(&tokenizer, "[") || token_is(before[1], "&") ||
	    (token_is_among(before[1], "+ -") && bytes_equal(before[0], before[1]))) {
		scan->is_unknown = true;
		return;
	}

	bool is_whole = is_work_item_index(read_expression(scan, &tokenizer, "", &depth));
	for (; accept_tokens(&tokenizer, "."); is_whole = false)
		tokenizer_next(&tokenizer);
	if (comes_next(tokenizer, "=") && !comes_next(tokenizer, "==")) {
		scan->stores = true;
		scan->is_partial |= !is_whole;
		return;
	}
	scan->loads = true;
	scan->stores |= is_update(tokenizer);
	scan->is_unknown |= comes_next(tokenizer, "[") || comes_next(tokenizer, "->");

	/* A macro may stand for an assignment's operator, or may assign to its argument. */
	struct bytes next = tokenizer_next(&tokenizer);
	bool is_argument = token_is_among(before[1], "( ,") && token_is_among(next, ") ,");
	scan->is_unknown |= token_is_name(next) || (scan->has_macros && is_argument);
}

/* The tokenizer stands after the body's opening brace. */
static void scan_body(struct body_scan *scan, struct tokenizer tokenizer)
{
	struct bytes before[2] = {0}, token;
	bool has_stored = false;

	for (int depth = 1; depth && (token = tokenizer_next(&tokenizer)).size;) {
		depth += token_depth_change(token, "{", "}");
		if (bytes_equal(token, scan->name) && !token_is(before[1], "."))
			classify_access(scan, tokenizer, before);
		else if (token_is_name(token))
			follow_assignment(scan, tokenizer, token);
		scan->loads_first |= scan->loads && !has_stored;
		has_stored |= scan->stores && token_is(token, ";");
		scan->is_partial |=
			token_is_among(token, "else switch goto ifdef ifndef") ||
			(token_is(before[1], "if") && !is_bounds_check(scan, tokenizer));
		before[0] = before[1];
		before[1] = token;
	}
}

struct declared_parameter {
	/* Empty if the tokens do not show which declaration is the parameter's. */
	struct bytes name;
	bool points_to_const;
};

/* Moves the tokenizer from the start of the kernel's parameter list past its end. */
static struct declared_parameter read_parameters(struct tokenizer *tokenizer, size_t index,
						 size_t count)
{
	struct declared_parameter parameter = {0};
	bool is_const = false, has_directive = false;
	size_t position = 0;
	struct bytes token;

	for (int depth = 1; depth && (token = tokenizer_next(tokenizer)).size;) {
		depth += token_depth_change(token, "(", ")");
		has_directive |= token_is(token, "#");
		if (depth == 1 && token_is(token, ","))
			position++;
		if (depth != 1 || position != index)
			continue;
		if (token_is_name(token) && !token_is(token, "__attribute__"))
			parameter.name = token;
		is_const |= token_is_among(token, "const constant __constant");
		if (token_is(token, "*"))
			parameter.points_to_const = is_const;
	}
	/* An #if or a macro in the list shifts the positions. */
	if (has_directive || position + 1 != count)
		return (struct declared_parameter){0};
	return parameter;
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

/* The same for the options of the program's builds, where -D takes the place of a directive. */
static bool is_in_options(const struct program_object *program, struct bytes word)
{
	bool found = false;

	tracking_lock();
	for (size_t i = 0; i < program->device_count; i++) {
		const struct record_ref *ref = program->devices[i].build;
		const char *options = ref ? ((const struct build *)ref->record)->requested : NULL;

		if (!options || !strstr(options, "-D"))
			continue;

		struct tokenizer tokenizer =
			tokenizer_new((struct bytes){options, strlen(options)});
		for (struct bytes token; (token = tokenizer_next(&tokenizer)).size;)
			found |= !word.size || bytes_equal(token, word);
	}
	tracking_unlock();
	return found;
}

static bool is_in_macro(const struct program_object *program, struct bytes word)
{
	return is_in_directive(tokenizer_new(program->code), word) || is_in_options(program, word);
}

enum parameter_use parameter_use(const struct kernel_object *kernel, size_t index)
{
	const struct program_object *program = (const struct program_object *)kernel->object.parent;
	struct declared_parameter parameter = {0};
	size_t definitions = 0;

	if (program->form != FORM_SOURCE)
		return USE_UNKNOWN;

	struct tokenizer tokenizer = tokenizer_new(program->code), body = tokenizer;
	for (struct bytes token; (token = tokenizer_next(&tokenizer)).size;) {
		if (!token_is(token, kernel->record.name) || !accept_tokens(&tokenizer, "("))
			continue;

		struct declared_parameter candidate =
			read_parameters(&tokenizer, index, kernel->record.parameter_count);
		if (accept_tokens(&tokenizer, "{")) {
			definitions++;
			parameter = candidate;
			body = tokenizer;
		}
	}
	if (definitions == 1 && parameter.points_to_const)
		return USE_READS;
	if (definitions != 1 || !parameter.name.size || is_in_macro(program, parameter.name))
		return USE_UNKNOWN;

	struct body_scan scan = {.name = parameter.name,
				 .has_macros = is_in_macro(program, (struct bytes){0})};
	scan_body(&scan, body);
	if (scan.is_unknown)
		return USE_UNKNOWN;
	if (!scan.stores && !scan.loads)
		return scan.has_macros ? USE_UNKNOWN : USE_NONE;
	if (!scan.stores)
		return USE_READS;
	if (scan.loads)
		return scan.loads_first ? USE_UPDATES : USE_UNKNOWN;
	return scan.is_partial ? USE_STORES_SOME : USE_STORES_ALL;
}
