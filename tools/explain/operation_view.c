/* Prints a traced operation as a small table, and says whether each side conforms. */
#include "tools/explain/operation_view.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "lib/base/number.h"
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/terminal.h"
#include "tools/view/value.h"

#define MAX_EXPRESSION 72
#define MAX_LABEL 28

static const char *const class_names[] = {
	[OPERATION_CONTRACTION] = "contraction", [OPERATION_ACCURACY] = "accuracy",
	[OPERATION_DENORMAL] = "denormal",	 [OPERATION_REGROUPED] = "regrouped",
	[OPERATION_UNDEFINED] = "undefined",	 [OPERATION_READ] = "read",
	[OPERATION_GEOMETRY] = "geometry",	 [OPERATION_EXACT] = "exact",
	[OPERATION_NON_FINITE] = "non-finite",
};

static const char *const conformance_names[] = {
	[CONFORMANCE_OPEN] = "open",
	[CONFORMANCE_WITHIN] = "within",
	[CONFORMANCE_OUTSIDE] = "outside",
};

struct table {
	const char *indent;
	int width;
};

static void print_label(const struct table *table, const char *label)
{
	char shortened[MAX_LABEL + 1];

	snprintf(shortened, sizeof shortened, "%s", label);
	fputs(table->indent, stdout);
	print_line(stdout, shortened);
	printf("%*s", table->width - (int)strlen(shortened) + 2, "");
}

static void print_heading(const struct table *table, const struct traced_operation *operation)
{
	const uint64_t *id = operation->work_item;
	char shortened[MAX_EXPRESSION + 1];
	int length = snprintf(shortened, sizeof shortened, "%s", operation->expression);

	print_label(table, "operation");
	print_line(stdout, shortened);
	puts(length > MAX_EXPRESSION ? "..." : "");
	print_label(table, "in");
	printf("work-item %" PRIu64, id[0]);
	if (id[1] || id[2])
		printf(",%" PRIu64, id[1]);
	if (id[2])
		printf(",%" PRIu64, id[2]);
	if (operation->repetition)
		printf(", pass %s", number_grouped(operation->repetition + 1).text);
	if (operation->lane >= 0)
		printf(", component %d", operation->lane);
	putchar('\n');
}

/* The operands of a sum of products are labelled with the letters in its name, such as "a*b+c". */
static void print_operands(const struct table *table, const struct traced_operation *operation,
			   const char *const sides[SIDE_COUNT])
{
	bool has_letters = strstr(operation->name, "b*") || strstr(operation->name, "*b");

	if (!operation->operand_count)
		return;
	print_label(table, operation->operand_count > 1 ? "operands" : "operand");
	if (has_letters)
		printf("%s with ", operation->name);
	for (size_t i = 0; i < operation->operand_count; i++) {
		struct typed_number operand = operation->operands[i];

		fputs(i ? ", " : "", stdout);
		if (has_letters)
			printf("%c = ", (int)('a' + i));
		fputs(value_decimal(operand.leaf, operand.bits).text, stdout);
	}
	for (size_t side = 0; side < SIDE_COUNT; side++)
		if (!operation->sides[side].value.leaf || operation->sides[side].is_inferred) {
			fputs(" on ", stdout);
			print_line(stdout, sides[opposite_side(side)]);
		}
	putchar('\n');
}

static void print_result(const struct table *table, const char *side,
			 const struct operation_result *result)
{
	struct typed_number value = result->value;

	if (!value.leaf)
		return;
	print_label(table, side);
	printf("%s (%s)", value_decimal(value.leaf, value.bits).text,
	       value_hex(value.leaf, value.bits).text);
	if (result->bound && value.leaf->kind == TYPE_FLOAT && isfinite(result->error_ulp))
		printf(result->error_ulp < 1000 ? ", off by %.2f ULP" : ", off by %.3g ULP",
		       result->error_ulp);
	if (result->manner)
		printf(", %s", result->manner);
	putchar('\n');
}

static void print_bounds(const struct table *table, const struct traced_operation *operation,
			 const char *const sides[SIDE_COUNT])
{
	const char *first = operation->sides[REFERENCE].bound,
		   *second = operation->sides[OTHER].bound;

	if (!first && !second)
		return;
	print_label(table, "allowed");
	if (!first || !second || strcmp(first, second) == 0) {
		puts(first ? first : second);
		return;
	}
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		print_line(stdout, sides[side]);
		printf(": %s%s", operation->sides[side].bound, side ? "\n" : "; ");
	}
}

/* A side's name comes from the capture, so it is printed with its control characters escaped. */
static void print_side_sentence(const char *side, const char *rest)
{
	print_line(stdout, side);
	fputs(rest, stdout);
}

static void print_conclusion(const struct table *table, const struct traced_operation *operation,
			     const char *const sides[SIDE_COUNT])
{
	const struct operation_result *a = &operation->sides[REFERENCE],
				      *b = &operation->sides[OTHER];
	bool is_outside =
		a->conformance == CONFORMANCE_OUTSIDE || b->conformance == CONFORMANCE_OUTSIDE;
	bool are_within =
		a->conformance == CONFORMANCE_WITHIN && b->conformance == CONFORMANCE_WITHIN;

	if (operation->class != OPERATION_UNDEFINED && !is_outside && !(a->bound && b->bound))
		return;
	print_label(table, "so");
	if (a->is_inferred || b->is_inferred)
		fputs("if both had these operands, ", stdout);
	if (operation->class == OPERATION_UNDEFINED) {
		fputs("the specification gives these operands no result", stdout);
	} else if (is_outside) {
		fputs(colour(COLOUR_BAD), stdout);
		if (a->conformance == b->conformance)
			fputs("both are outside the specification", stdout);
		else
			print_side_sentence(
				sides[b->conformance == CONFORMANCE_OUTSIDE ? OTHER : REFERENCE],
				" is outside the specification");
		fputs(colour(COLOUR_OFF), stdout);
	} else {
		fputs(are_within ? "both are within the specification; "
				 : "neither is shown to break the specification; ",
		      stdout);
		if (a->error_ulp == b->error_ulp)
			fputs("they are equally near", stdout);
		else
			print_side_sentence(sides[b->error_ulp < a->error_ulp ? OTHER : REFERENCE],
					    " is nearer");
	}
	putchar('\n');
}

void print_operation(const struct traced_operation *operation, const char *const sides[SIDE_COUNT],
		     const char *indent)
{
	size_t width =
		MAX(strlen("operation"), MAX(strlen(sides[REFERENCE]), strlen(sides[OTHER])));
	struct table table = {indent, (int)MIN(width, MAX_LABEL)};

	print_heading(&table, operation);
	print_operands(&table, operation, sides);
	if (operation->exact) {
		print_label(&table, "exact");
		puts(operation->exact);
	}
	for (size_t side = 0; side < SIDE_COUNT; side++)
		print_result(&table, sides[side], &operation->sides[side]);
	print_bounds(&table, operation, sides);
	print_conclusion(&table, operation, sides);
}

static json_t *number_json(struct typed_number number)
{
	return must(json_pack("{ss so ss}", "type", number.leaf->name, "value",
			      value_json(number.leaf, number.bits), "bits",
			      value_hex(number.leaf, number.bits).text));
}

static json_t *result_json(const struct operation_result *result)
{
	if (!result->value.leaf)
		return json_null();

	json_t *json = number_json(result->value);
	json_object_set_new(json, "error_ulp",
			    result->bound ? json_double(result->error_ulp) : json_null());
	json_object_set_new(json, "allowed", json_text(result->bound));
	json_object_set_new(json, "conformance", json_text(conformance_names[result->conformance]));
	json_object_set_new(json, "manner", json_text(result->manner));
	json_object_set_new(json, "inferred", json_boolean(result->is_inferred));
	return json;
}

json_t *location_json(const struct source_location *location)
{
	if (!location)
		return json_null();

	struct presumed_line shown = source_location_shown(location);
	return must(json_pack("{so so s{so so} so so so so}", "file", json_text(shown.file), "line",
			      json_unsigned(shown.line), "as_passed", "file",
			      json_text(location->file), "line", json_unsigned(location->line),
			      "text", json_text(location->text), "function",
			      json_text(location->function), "macro", json_text(location->macro),
			      "definition", location_json(location->definition)));
}

json_t *operation_json(const struct traced_operation *operation)
{
	const uint64_t *id = operation->work_item;
	json_t *operands = must(json_array());

	for (size_t i = 0; i < operation->operand_count; i++)
		json_array_append_new(operands, number_json(operation->operands[i]));
	return must(json_pack(
		"{ss so so so s[ooo] so so so so so so}", "kind", class_names[operation->class],
		"name", json_text(operation->name), "expression", json_text(operation->expression),
		"place", location_json(&operation->location), "work_item", json_unsigned(id[0]),
		json_unsigned(id[1]), json_unsigned(id[2]), "repetition",
		json_unsigned(operation->repetition), "component", json_index(operation->lane),
		"operands", operands, "exact", json_text(operation->exact), "reference",
		result_json(&operation->sides[REFERENCE]), "other",
		result_json(&operation->sides[OTHER])));
}
