#include "analysis/order/item_value.h"

#include <float.h>

#include "lib/clc/types/value.h"

/*
 * Unknown for a denormal, on which devices differ, and for what is not finite, which fast math may
 * change.
 */
static struct item_value real(double value)
{
	if (value == 0 || (fabs(value) >= FLT_MIN && fabs(value) <= FLT_MAX))
		return (struct item_value){VALUE_FLOAT, .real = value};
	return unknown;
}

struct item_value item_value_read(const struct tree_node *type, struct bytes bytes, uint64_t offset)
{
	if (!bytes.data || !type->size || offset > bytes.size || type->size > bytes.size - offset)
		return unknown;

	const uint8_t *at = (const uint8_t *)bytes.data + offset;
	if (type->type == TREE_VECTOR || type->type == TREE_RECORD)
		return (struct item_value){VALUE_BYTES, .bytes = {at, type->size}};
	if (type->type == TREE_FLOAT)
		return real(value_number(type_scalar(TYPE_FLOAT, type->size),
					 load_word(at, type->size)));
	return item_value_convert(type, number((int64_t)load_word(at, type->size)));
}

static struct item_value convert_real(const struct tree_node *to, double value)
{
	if (to->type == TREE_FLOAT)
		return real(to->size == sizeof(float) ? (double)(float)value : value);
	if (to->type == TREE_BOOL)
		return number(value != 0);
	if (fabs(value) > INT32_MAX)
		return unknown;

	/* Converting a float that is out of the integer's range gives an undefined value. */
	struct item_value whole = item_value_convert(to, number((int64_t)value));
	return whole.number == (int64_t)value ? whole : unknown;
}

struct item_value item_value_convert(const struct tree_node *to, struct item_value value)
{
	uint64_t unused_bits = 64 - 8 * MIN(MAX(to->size, 1), 8);

	if (value.kind == VALUE_BYTES)
		return value.bytes.size == to->size ? value : unknown;
	if (value.kind == VALUE_FLOAT)
		return real(value.real).kind ? convert_real(to, value.real) : unknown;
	if (value.kind != VALUE_INTEGER)
		return unknown;
	switch (to->type) {
	case TREE_BOOL:
		return number(value.number != 0);
	case TREE_SIGNED:
		return number((int64_t)((uint64_t)value.number << unused_bits) >> unused_bits);
	case TREE_UNSIGNED:
		return number((int64_t)((uint64_t)value.number << unused_bits >> unused_bits));
	case TREE_FLOAT:
		return value.number == (int16_t)value.number ? real((double)value.number) : unknown;
	default:
		return unknown;
	}
}

static bool is_shift(const char *word)
{
	return word[0] == word[1] && (*word == '<' || *word == '>');
}

static bool is_comparison(const char *word)
{
	return *word && strchr("<>=!", *word) && !is_shift(word);
}

/* `order` is negative, 0 or positive as the left operand is less, equal or greater. */
static struct item_value compare(const char *word, int order)
{
	bool allows_equal = word[1] == '=';

	if (*word == '=' || *word == '!')
		return number((order == 0) == (*word == '='));
	if (order == 0)
		return number(allows_equal);
	return number(*word == '<' ? order < 0 : order > 0);
}

/* `type` is that of the left operand. `word` may end in the '=' of a compound assignment. */
static struct item_value calculate(const char *word, const struct tree_node *type, int64_t a,
				   int64_t b)
{
	uint64_t x = (uint64_t)a, y = (uint64_t)b;
	bool is_unsigned = type->type == TREE_UNSIGNED;
	/* A compound assignment may divide in another type than that of its variable. */
	bool can_divide = b > 0 && (a >= 0 || (!is_unsigned && !strchr(word, '=')));

	if (is_comparison(word))
		return compare(word, is_unsigned ? (x > y) - (x < y) : (a > b) - (a < b));
	if (is_shift(word) && (a < 0 || y >= 8 * type->size))
		return unknown;
	if (is_shift(word))
		return number((int64_t)(*word == '<' ? x << y : x >> y));
	switch (*word) {
	case '+':
		return number((int64_t)(x + y));
	case '-':
		return number((int64_t)(x - y));
	case '*':
		return number((int64_t)(x * y));
	case '/':
		return can_divide ? number(a / b) : unknown;
	case '%':
		return can_divide ? number(a % b) : unknown;
	case '&':
		return number(a & b);
	case '|':
		return number(a | b);
	case '^':
		return number(a ^ b);
	default:
		return unknown;
	}
}

static bool is_zero(struct item_value value)
{
	return value.kind == VALUE_INTEGER && !value.number;
}

struct item_value item_value_calculate(const struct tree_node *node, struct item_value a,
				       struct item_value b)
{
	if (a.kind == VALUE_FLOAT && b.kind == VALUE_FLOAT && is_comparison(node->word))
		return compare(node->word, (a.real > b.real) - (a.real < b.real));
	if (a.kind == VALUE_INTEGER && b.kind == VALUE_INTEGER)
		return item_value_convert(
			node, calculate(node->word, node->children, a.number, b.number));
	/*
	 * get_group_id(0) * get_local_size(0) is 0 in the first work-group, even if the size is
	 * unknown.
	 */
	return tree_node_is(node, "*") && (is_zero(a) || is_zero(b)) ? number(0) : unknown;
}

static struct item_value call_work_item_function(const struct tree_node *call,
						 struct item_value dimension,
						 const struct launch *range,
						 const uint64_t *position)
{
	uint64_t d = (uint64_t)dimension.number;

	if (dimension.kind != VALUE_INTEGER)
		return unknown;

	bool is_used = d < MIN(range->dimensions, COUNT_OF(range->global));
	uint64_t global = is_used ? range->global[d] : 1, local = is_used ? range->local[d] : 1;
	uint64_t offset = is_used ? range->offset[d] : 0, at = is_used ? position[d] : 0;
	bool has_groups = local && global % local == 0;
	const struct {
		const char *name;
		bool is_known;
		uint64_t value;
	} answers[] = {
		{"get_global_size", true, global},
		{"get_global_offset", true, offset},
		{"get_global_id", true, offset + at},
		{"get_local_size", has_groups, local},
		{"get_num_groups", has_groups, global / MAX(local, 1)},
		{"get_local_id", local || !at, at % MAX(local, 1)},
		{"get_group_id", local || !at, at / MAX(local, 1)},
	};
	for (size_t i = 0; i < COUNT_OF(answers); i++)
		if (tree_node_is(call, answers[i].name) && answers[i].is_known)
			return number((int64_t)answers[i].value);
	return unknown;
}

/* Returns `a` if the comparison `a word b` holds, else `b`. */
static struct item_value pick_if(const char *word, const struct tree_node *call,
				 struct item_value a, struct item_value b)
{
	return calculate(word, call, a.number, b.number).number ? a : b;
}

static struct item_value call_arithmetic(const struct tree_node *call,
					 const struct item_value values[3])
{
	if (values[0].kind != VALUE_INTEGER)
		return unknown;
	if (tree_node_is(call, "abs") && call->children[1].type == TREE_SIGNED)
		return values[0].number < 0 ? calculate("-", call, 0, values[0].number) : values[0];
	if (tree_node_begins(call, "convert_") && !strstr(call->word, "_sat"))
		return values[0];
	if (values[1].kind != VALUE_INTEGER)
		return unknown;
	if (tree_node_is(call, "min") || tree_node_is(call, "max"))
		return pick_if(tree_node_is(call, "min") ? "<" : ">", call, values[0], values[1]);

	struct item_value product = calculate("*", call, values[0].number, values[1].number);
	if (values[2].kind != VALUE_INTEGER)
		return tree_node_is(call, "mul24") ? product : unknown;
	if (tree_node_is(call, "clamp"))
		return pick_if("<", call, pick_if(">", call, values[0], values[1]), values[2]);
	if (tree_node_is(call, "select"))
		return values[2].number ? values[1] : values[0];
	return tree_node_is(call, "mad24") ? calculate("+", call, product.number, values[2].number)
					   : unknown;
}

struct item_value item_value_of_builtin(const struct tree_node *call,
					const struct item_value values[3],
					const struct launch *range, const uint64_t *position)
{
	return item_value_convert(
		call, tree_node_begins(call, "get_")
			      ? call_work_item_function(call, values[0], range, position)
			      : call_arithmetic(call, values));
}
