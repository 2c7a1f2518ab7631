/*
 * Steps through both logs together. A value that differs while its operands agree is an origin; any
 * other differing value only inherits the difference. With one log there is nothing to compare, so
 * every operation that leaves the device a choice is a possible origin.
 */
#include "analysis/instrument/trace/log_compare.h"

#include <assert.h>

#include "analysis/instrument/numeric/conformance.h"
#include "analysis/instrument/trace/log_operation.h"
#include "lib/clc/types/value.h"
#include "lib/util/util.h"

/* How often one operation in a loop is checked against the specification. */
#define MAX_CHECKS_PER_NODE 64
/* A relative difference that no single rounding causes. */
#define AMPLIFIED 1e-3

struct log_comparer {
	const struct log_pair *logs;
	struct log_reader readers[SIDE_COUNT];
	struct fp_rules rules[SIDE_COUNT];
	/* For each side and node. */
	unsigned *check_counts[SIDE_COUNT];
	const struct syntax_node *origins[MAX_ORIGINS];
	struct log_result found;
	struct arena *arena;
};

static struct side_value value_on(const struct log_comparer *comparer, size_t side, uint64_t bits)
{
	return (struct side_value){side, bits, &comparer->rules[side],
				   .follows_undefined = comparer->found.trace.undefined != NULL};
}

static void add_result(const struct log_comparer *comparer, struct traced_operation *operation,
		       size_t side, const struct log_reader *reader, uint64_t bits)
{
	log_operation_add_result(operation, reader, value_on(comparer, side, bits),
				 comparer->arena);
}

/* The operation at a side's current entry, with that side's result. */
static struct traced_operation *describe_operation(const struct log_comparer *comparer, size_t side)
{
	const struct log_reader *reader = &comparer->readers[side];
	struct traced_operation *operation = log_operation_describe(reader, comparer->arena);

	add_result(comparer, operation, side, reader, reader->bits);
	return operation;
}

static struct traced_operation *describe_on_both_sides(const struct log_comparer *comparer)
{
	struct traced_operation *operation = describe_operation(comparer, REFERENCE);

	add_result(comparer, operation, OTHER, &comparer->readers[OTHER],
		   comparer->readers[OTHER].bits);
	return operation;
}

static bool is_new_origin(const struct log_comparer *comparer, const struct syntax_node *node)
{
	size_t count = comparer->found.trace.origin_count;

	for (size_t i = 0; i < count; i++)
		if (comparer->origins[i] == node)
			return false;
	return count < MAX_ORIGINS;
}

static void add_origin(struct log_comparer *comparer, const struct log_reader *reader,
		       const struct traced_operation *operation)
{
	struct log_result *found = &comparer->found;

	if (!found->trace.first) {
		found->trace.first = operation;
		found->node = reader->node;
		found->barriers = reader->entries[reader->at].barriers;
	}
	assert(found->trace.origin_count < MAX_ORIGINS);
	comparer->origins[found->trace.origin_count] = reader->node;
	found->trace.origins[found->trace.origin_count++] = operation;
}

/* Steps to a side's next value, and records the first integer operation that is undefined. */
static bool next_value(struct log_comparer *comparer, size_t side)
{
	struct log_reader *reader = &comparer->readers[side];
	struct trace *trace = &comparer->found.trace;

	if (!log_reader_next(reader))
		return false;
	if (trace->undefined || reader->node->leaf->kind == TYPE_FLOAT)
		return true;

	struct computation computation = log_reader_computation(reader);
	EXACT(exact);
	if (exact_result(&computation, 0, exact) == EXACT_UNDEFINED)
		trace->undefined = describe_operation(comparer, side);
	return true;
}

static bool violates_specification(struct log_comparer *comparer, size_t side)
{
	const struct log_reader *reader = &comparer->readers[side];
	unsigned *count = &comparer->check_counts[side][reader->node->number];
	struct traced_operation operation = {0};
	SCOPED_ARENA(scratch);

	if (comparer->found.trace.violation ||
	    (*count)++ >= MAX_CHECKS_PER_NODE * reader->node->lanes)
		return false;
	log_operation_add_result(&operation, reader, value_on(comparer, side, reader->bits),
				 &scratch);
	return operation.sides[side].conformance == CONFORMANCE_OUTSIDE;
}

static bool operands_agree(const struct log_comparer *comparer)
{
	struct computation a = log_reader_computation(&comparer->readers[REFERENCE]),
			   b = log_reader_computation(&comparer->readers[OTHER]);
	bool is_whole = a.formula.kind > FORMULA_CONVERSION ||
			(a.formula.function && a.formula.function->geometry);

	if (!a.is_complete || !b.is_complete || a.formula.kind == FORMULA_READ)
		return false;
	for (size_t i = 0; i < a.formula.operand_count; i++)
		if (is_whole ? memcmp(a.operands[i].bits, b.operands[i].bits,
				      sizeof a.operands[i].bits) != 0
			     : operand_bits(&a, i) != operand_bits(&b, i))
			return false;
	return true;
}

static bool are_far(struct typed_number a, struct typed_number b)
{
	double x = value_number(a.leaf, a.bits), y = value_number(b.leaf, b.bits);

	return a.leaf->kind != TYPE_FLOAT || !(fabs(x - y) <= AMPLIFIED * fmax(fabs(x), fabs(y)));
}

/*
 * Whether a and b differ in a worse way than the first origin did. Near zero, one rounding is
 * already a large relative difference; then only a differing integer or decision counts.
 */
static bool amplifies(const struct traced_operation *first, struct typed_number a,
		      struct typed_number b)
{
	struct typed_number was = first->sides[REFERENCE].value;

	if (a.leaf->kind != TYPE_FLOAT)
		return was.leaf->kind == TYPE_FLOAT;
	return are_far(a, b) && !are_far(was, first->sides[OTHER].value);
}

static void classify_difference(struct log_comparer *comparer)
{
	const struct log_reader *a = &comparer->readers[REFERENCE], *b = &comparer->readers[OTHER];
	struct trace *trace = &comparer->found.trace;
	bool is_origin = !trace->first || operands_agree(comparer);

	if (is_origin && is_new_origin(comparer, a->node))
		add_origin(comparer, a, describe_on_both_sides(comparer));
	for (size_t side = 0; side < SIDE_COUNT; side++)
		if (violates_specification(comparer, side))
			trace->violation = is_origin ? describe_on_both_sides(comparer)
						     : describe_operation(comparer, side);
	if (!is_origin && !trace->amplifier &&
	    amplifies(trace->first, (struct typed_number){a->node->leaf, a->bits},
		      (struct typed_number){b->node->leaf, b->bits}))
		trace->amplifier = describe_on_both_sides(comparer);
}

/* The sides' preprocessed texts can differ where the devices' macros do. */
static bool have_same_text(const struct log_reader *a, const struct log_reader *b)
{
	size_t length = a->node->end - a->node->begin;

	return a->lane == b->lane && length == b->node->end - b->node->begin &&
	       memcmp((const char *)a->code->preprocessed.text.data + a->node->begin,
		      (const char *)b->code->preprocessed.text.data + b->node->begin, length) == 0;
}

static bool are_same_operation(const struct log_reader *a, const struct log_reader *b)
{
	return a->node->leaf == b->node->leaf && a->node->kind == b->node->kind &&
	       have_same_text(a, b);
}

/*
 * Whether the same expression has different precisions, as when only one side has
 * -cl-single-precision-constant.
 */
static bool is_retyped(const struct log_reader *a, const struct log_reader *b)
{
	return a->node->leaf != b->node->leaf && node_is_real(a->node) && node_is_real(b->node) &&
	       have_same_text(a, b);
}

static bool agree_as_floats(const struct log_reader *a, const struct log_reader *b)
{
	return (float)value_number(a->node->leaf, a->bits) ==
	       (float)value_number(b->node->leaf, b->bits);
}

static bool changes_precision(const struct syntax_node *node)
{
	return node_is_implicit(node) && node_is_real(node) && !node->is_constant &&
	       node->child_count && node_is_real(node->children[0]) &&
	       node->children[0]->leaf != node->leaf;
}

/* Steps both sides to their next values, skipping conversions that only one side has. */
static bool next_values(struct log_comparer *comparer)
{
	const struct log_reader *a = &comparer->readers[REFERENCE], *b = &comparer->readers[OTHER];
	bool has_more = next_value(comparer, REFERENCE) && next_value(comparer, OTHER);

	while (has_more && changes_precision(a->node) != changes_precision(b->node) &&
	       !have_same_text(a, b))
		has_more = next_value(comparer, changes_precision(b->node) ? OTHER : REFERENCE);
	return has_more;
}

static void note_different_code(struct log_comparer *comparer)
{
	const struct log_reader *a = &comparer->readers[REFERENCE];
	struct trace *trace = &comparer->found.trace;
	struct source_location location = code_node_location(a->code, a->node, comparer->arena);

	trace->reason =
		must(arena_printf(comparer->arena, "the two sides run different code from %s on",
				  source_location_text(&location, comparer->arena)));
	if (is_retyped(a, &comparer->readers[OTHER]))
		trace->retyped = must(arena_copy(comparer->arena, &location, sizeof location));
}

static void compare_sides(struct log_comparer *comparer)
{
	struct log_reader *a = &comparer->readers[REFERENCE], *b = &comparer->readers[OTHER];
	struct trace *trace = &comparer->found.trace;

	while (next_values(comparer)) {
		if (is_retyped(a, b) && agree_as_floats(a, b))
			continue;
		if (!are_same_operation(a, b)) {
			if (!trace->first)
				note_different_code(comparer);
			break;
		}
		if (a->bits != b->bits)
			classify_difference(comparer);
	}
	/*
	 * After the sides take different paths, each can still be checked against the
	 * specification.
	 */
	for (size_t side = 0; side < SIDE_COUNT; side++)
		while (next_value(comparer, side))
			if (violates_specification(comparer, side))
				trace->violation = describe_operation(comparer, side);
}

/*
 * Whether the absent side's output can pass for its result of an operation. Its operands were not
 * seen, and it may even have compiled other code. So a value that does not fit these operands
 * refutes the assumption, and is no fault of that device.
 */
static bool fits_operands(const struct traced_operation *operation, size_t absent)
{
	const struct operation_result *result = &operation->sides[absent];

	if (result->conformance != CONFORMANCE_OPEN)
		return result->conformance == CONFORMANCE_WITHIN;
	return operation->class == OPERATION_UNDEFINED ||
	       !are_far(result->value, operation->sides[opposite_side(absent)].value);
}

/*
 * If only one operation leaves the device a choice, and its result is the output, then the recorded
 * output may be the absent side's result of that operation.
 */
static void examine_one_side(struct log_comparer *comparer, size_t side)
{
	struct log_reader *reader = &comparer->readers[side];
	struct trace *trace = &comparer->found.trace;
	struct sample output = comparer->logs->output;
	uint64_t own = side == OTHER ? output.other : output.reference;
	struct traced_operation *only = NULL;
	size_t candidates = 0;

	while (next_value(comparer, side)) {
		if (violates_specification(comparer, side))
			trace->violation = describe_operation(comparer, side);
		if (candidates > 1 && !is_new_origin(comparer, reader->node))
			continue;

		struct computation computation = log_reader_computation(reader);
		if (!conformance_allows_difference(&computation))
			continue;

		bool is_output = reader->node->leaf == output.leaf && reader->bits == own;
		bool is_new = is_new_origin(comparer, reader->node);
		/* The lanes of a vector count as one operation. */
		if (is_new || !reader->lane)
			candidates++;
		if (is_output && candidates == 1) {
			only = describe_operation(comparer, side);
			add_result(comparer, only, opposite_side(side), reader,
				   side == OTHER ? output.reference : output.other);
			only->sides[opposite_side(side)].is_inferred = true;
		}
		if (is_new)
			add_origin(comparer, reader, describe_operation(comparer, side));
	}
	trace->is_uncertain = candidates > 1;
	if (only && candidates == 1 && !comparer->logs->pair->difference->expected) {
		if (fits_operands(only, opposite_side(side)))
			trace->first = trace->origins[0] = only;
		else
			trace->is_uncertain = true;
	}
	if (!trace->first)
		trace->reason = "the work-item has no operation whose result is left to the device";
}

struct log_result log_compare(const struct log_pair *logs, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct log_comparer comparer = {.logs = logs, .arena = arena};

	for (size_t side = 0; side < SIDE_COUNT; side++) {
		const struct value_log_buffer *buffer = logs->buffers[side];
		const struct code *code = logs->pair->codes[side];

		comparer.rules[side] = result_pair_rules(logs->pair, side);
		if (!buffer)
			continue;
		comparer.readers[side] = log_reader_open(code, buffer, &scratch);
		comparer.check_counts[side] =
			must(arena_alloc(&scratch, code->syntax.node_count, sizeof(unsigned)));
		comparer.rules[side].is_embedded |= buffer->control.is_embedded;
		if (buffer->control.is_relaxed)
			fp_rules_relax_fully(&comparer.rules[side]);
	}
	if (logs->buffers[REFERENCE] && logs->buffers[OTHER])
		compare_sides(&comparer);
	else
		examine_one_side(&comparer, logs->buffers[REFERENCE] ? REFERENCE : OTHER);
	return comparer.found;
}
