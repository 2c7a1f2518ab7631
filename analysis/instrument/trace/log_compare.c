#include "analysis/instrument/trace/log_compare.h"

#include <inttypes.h>

#include "analysis/instrument/numeric/conformance.h"
#include "analysis/instrument/trace/log_reader.h"
#include "lib/clc/types/value.h"
#include "lib/util/util.h"

/* How often one operation of a loop is held against the specification. */
#define MAX_CHECKS_PER_NODE 64
/* A relative difference that no single rounding makes. */
#define FAR 1e-3

struct log_comparer {
	const struct log_pair *logs;
	struct log_reader readers[2];
	struct fp_rules rules[2];
	/* For each side and node. */
	unsigned *check_counts[2];
	const struct syntax_node *origins[MAX_ORIGINS];
	struct log_result found;
	struct arena *arena;
};

static void locate_item(const struct log_comparer *comparer, size_t side, uint64_t id[3])
{
	const struct launch *range = code_range(comparer->readers[side].code);
	uint64_t item = comparer->logs->buffers[side]->control.item;

	for (size_t i = 0; i < MIN(range->dimensions, 3); item /= MAX(range->global[i], 1), i++)
		id[i] = range->offset[i] + item % MAX(range->global[i], 1);
}

static void list_operands(struct traced_operation *operation, const struct computation *computation)
{
	const struct formula *formula = &computation->formula;
	bool is_whole = formula->function && formula->function->geometry;

	for (size_t i = 0; computation->is_complete && i < formula->operand_count; i++) {
		const struct operand *operand = &computation->operands[i];

		if (formula->kind > FORMULA_CONVERSION)
			return;
		for (unsigned lane = 0; lane < (is_whole ? operand->lanes : 1); lane++)
			if (operation->operand_count < MAX_OPERANDS)
				operation->operands[operation->operand_count++] =
					(struct typed_number){
						operand->leaf,
						is_whole ? operand->bits[lane]
							 : operand_bits(computation, i)};
	}
}

/* What is known of an expression whose inner values were not noted, or that computes nothing. */
static enum operation_class class_of_whole(const struct code *code, const struct syntax_node *node,
					   enum operation_class class)
{
	bool is_plain = !formula_of(&code->syntax, node).kind;

	for (size_t i = 0; i < code->site_count; i++) {
		const struct site *site = &code->sites[i];

		if (site->node->begin >= node->begin && site->node->end <= node->end)
			return site->kind <= SITE_MAD ? OPERATION_CONTRACTION : OPERATION_ACCURACY;
	}
	return is_plain && node->kind != CXCursor_ConditionalOperator ? OPERATION_READ : class;
}

/* In `x += f(&x)`, or with x in shared memory, x may have changed since it was noted. */
static bool may_be_stale(const struct log_reader *reader)
{
	const struct syntax_node *node = reader->node;

	return node->kind == CXCursor_CompoundAssignOperator &&
	       (node_is_shared_lvalue(node->children[0]) ||
		!node_is_pure(&reader->code->syntax, node->children[1]));
}

static void add_result(const struct log_comparer *comparer, struct traced_operation *operation,
		       size_t side, const struct log_reader *reader, uint64_t bits)
{
	struct computation computation = log_reader_computation(reader);
	struct operation_result *result = &operation->sides[side];
	enum operation_class class;

	*result = conformance_check(&computation, bits, &comparer->rules[side], &class,
				    comparer->arena);
	if (result->conformance == CONFORMANCE_OUTSIDE &&
	    (may_be_stale(reader) ||
	     (comparer->found.trace.undefined && computation.operands->leaf->kind != TYPE_FLOAT)))
		result->conformance = CONFORMANCE_OPEN;
	if (!computation.is_complete)
		class = class_of_whole(reader->code, reader->node, class);
	/* What one side did, such as flushing, says more than the kind of operation. */
	if (!operation->sides[!side].value.leaf || operation->class == OPERATION_EXACT ||
	    class == OPERATION_DENORMAL || class == OPERATION_UNDEFINED ||
	    (class == OPERATION_REGROUPED && !result->conformance))
		operation->class = class;
}

/* The operation at a side's current entry, with that side's result. */
static struct traced_operation *describe_operation(const struct log_comparer *comparer, size_t side)
{
	const struct log_reader *reader = &comparer->readers[side];
	struct computation computation = log_reader_computation(reader);
	struct traced_operation *operation =
		must(arena_alloc(comparer->arena, 1, sizeof *operation));
	bool is_from_start = !comparer->logs->buffers[side]->control.skipped;

	*operation = (struct traced_operation){
		.location = code_node_location(reader->code, reader->node, comparer->arena),
		.name = formula_name(&computation.formula, comparer->arena),
		.expression = node_text(&reader->code->syntax, reader->node, comparer->arena),
		.repetition = is_from_start ? reader->visits[reader->node->number] - 1 : 0,
		.lane = reader->node->lanes > 1 ? (int)reader->lane : -1,
		.exact = conformance_exact_text(&computation, comparer->arena),
	};
	locate_item(comparer, side, operation->work_item);
	list_operands(operation, &computation);
	add_result(comparer, operation, side, reader, reader->bits);
	return operation;
}

static struct traced_operation *describe_on_both_sides(const struct log_comparer *comparer)
{
	struct traced_operation *operation = describe_operation(comparer, 0);

	add_result(comparer, operation, 1, &comparer->readers[1], comparer->readers[1].bits);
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
	comparer->origins[found->trace.origin_count] = reader->node;
	found->trace.origins[found->trace.origin_count++] = operation;
}

/* Steps to a side's next value. */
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
	struct log_comparer temporary = *comparer;

	if (comparer->found.trace.violation ||
	    (*count)++ >= MAX_CHECKS_PER_NODE * reader->node->lanes)
		return false;
	temporary.arena = &scratch;
	add_result(&temporary, &operation, side, reader, reader->bits);
	return operation.sides[side].conformance == CONFORMANCE_OUTSIDE;
}

static bool operands_agree(const struct log_comparer *comparer)
{
	struct computation a = log_reader_computation(&comparer->readers[0]),
			   b = log_reader_computation(&comparer->readers[1]);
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

	return a.leaf->kind != TYPE_FLOAT || !(fabs(x - y) <= FAR * fmax(fabs(x), fabs(y)));
}

/* Near zero a single rounding is far too; then only an integer or a decision says more. */
static bool amplifies(const struct traced_operation *first, struct typed_number a,
		      struct typed_number b)
{
	struct typed_number was = first->sides[0].value;

	if (a.leaf->kind != TYPE_FLOAT)
		return was.leaf->kind == TYPE_FLOAT;
	return are_far(a, b) && !are_far(was, first->sides[1].value);
}

static void classify_difference(struct log_comparer *comparer)
{
	const struct log_reader *a = &comparer->readers[0], *b = &comparer->readers[1];
	struct trace *trace = &comparer->found.trace;
	bool is_origin = !trace->first || operands_agree(comparer);

	if (is_origin && is_new_origin(comparer, a->node))
		add_origin(comparer, a, describe_on_both_sides(comparer));
	for (size_t side = 0; side < 2; side++)
		if (violates_specification(comparer, side))
			trace->violation = is_origin ? describe_on_both_sides(comparer)
						     : describe_operation(comparer, side);
	if (!is_origin && !trace->amplifier &&
	    amplifies(trace->first, (struct typed_number){a->node->leaf, a->bits},
		      (struct typed_number){b->node->leaf, b->bits}))
		trace->amplifier = describe_on_both_sides(comparer);
}

/* The two texts differ where macros of the devices do. */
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

/* As when only one side has -cl-single-precision-constant. */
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

/* Steps both sides on, past the conversions that only one of them has. */
static bool next_values(struct log_comparer *comparer)
{
	const struct log_reader *a = &comparer->readers[0], *b = &comparer->readers[1];
	bool has_more = next_value(comparer, 0) && next_value(comparer, 1);

	while (has_more && changes_precision(a->node) != changes_precision(b->node) &&
	       !have_same_text(a, b))
		has_more = next_value(comparer, changes_precision(b->node));
	return has_more;
}

static void note_different_code(struct log_comparer *comparer)
{
	const struct log_reader *a = &comparer->readers[0];
	struct trace *trace = &comparer->found.trace;
	struct source_location location = code_node_location(a->code, a->node, comparer->arena);

	trace->reason = must(arena_printf(
		comparer->arena, "the two sides run different code from line %" PRIu64 " on",
		location.line));
	if (is_retyped(a, &comparer->readers[1]))
		trace->retyped = must(arena_copy(comparer->arena, &location, sizeof location));
}

static void compare_sides(struct log_comparer *comparer)
{
	struct log_reader *a = &comparer->readers[0], *b = &comparer->readers[1];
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
	/* After the paths have parted, each side can still be checked by itself. */
	for (size_t side = 0; side < 2; side++)
		while (next_value(comparer, side))
			if (violates_specification(comparer, side))
				trace->violation = describe_operation(comparer, side);
}

/*
 * The origin must be an operation that is left to the device. If there is only one, and its result
 * is the output, then the recorded output is what the absent side made of it.
 */
static void examine_one_side(struct log_comparer *comparer, size_t side)
{
	struct log_reader *reader = &comparer->readers[side];
	struct trace *trace = &comparer->found.trace;
	struct sample output = comparer->logs->output;
	uint64_t own = side ? output.other : output.reference;
	struct traced_operation *only = NULL;
	size_t free_count = 0;

	while (next_value(comparer, side)) {
		if (violates_specification(comparer, side))
			trace->violation = describe_operation(comparer, side);
		if (free_count > 1 && !is_new_origin(comparer, reader->node))
			continue;

		struct computation computation = log_reader_computation(reader);
		if (!conformance_allows_difference(&computation))
			continue;

		bool is_output = reader->node->leaf == output.leaf && reader->bits == own;
		bool is_new = is_new_origin(comparer, reader->node);
		/* The lanes of a vector are one operation. */
		free_count += is_new || !reader->lane;
		if (is_output && free_count == 1) {
			only = describe_operation(comparer, side);
			add_result(comparer, only, !side, reader,
				   side ? output.reference : output.other);
		}
		if (is_new)
			add_origin(comparer, reader, describe_operation(comparer, side));
	}
	trace->is_uncertain = free_count > 1;
	if (only && free_count == 1 && !comparer->logs->pair->difference->expected)
		trace->first = trace->origins[0] = only;
	if (!trace->first)
		trace->reason = "the work-item has no operation whose result is left to the device";
}

struct log_result log_compare(const struct log_pair *logs, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct log_comparer comparer = {.logs = logs, .arena = arena};

	for (size_t side = 0; side < 2; side++) {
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
	if (logs->buffers[0] && logs->buffers[1])
		compare_sides(&comparer);
	else
		examine_one_side(&comparer, !logs->buffers[0]);
	return comparer.found;
}
