/* Describes a logged operation for the user, and classifies it as the sides' results are added. */
#include "analysis/instrument/trace/log_operation.h"

#include "analysis/instrument/numeric/conformance.h"
#include "lib/util/util.h"

static void locate_item(const struct log_reader *reader, uint64_t id[3])
{
	const struct launch *range = code_range(reader->code);
	uint64_t item = reader->control->item;

	for (size_t i = 0; i < MIN(range->dimensions, 3); i++) {
		uint64_t size = MAX(range->global[i], 1);

		id[i] = range->offset[i] + item % size;
		item /= size;
	}
}

static void add_operand(struct traced_operation *operation, const struct type *leaf, uint64_t bits)
{
	if (operation->operand_count < MAX_OPERANDS)
		operation->operands[operation->operand_count++] = (struct typed_number){leaf, bits};
}

/* A geometric function depends on every lane of its operands; other operations on only one. */
static void list_operands(struct traced_operation *operation, const struct computation *computation)
{
	const struct formula *formula = &computation->formula;

	if (!computation->is_complete || formula->kind > FORMULA_CONVERSION)
		return;
	for (size_t i = 0; i < formula->operand_count; i++) {
		const struct operand *operand = &computation->operands[i];

		if (formula->function && formula->function->geometry) {
			for (unsigned lane = 0; lane < operand->lanes; lane++)
				add_operand(operation, operand->leaf, operand->bits[lane]);
		} else {
			add_operand(operation, operand->leaf, operand_bits(computation, i));
		}
	}
}

struct traced_operation *log_operation_describe(const struct log_reader *reader,
						struct arena *arena)
{
	struct computation computation = log_reader_computation(reader);
	struct traced_operation *operation = must(arena_alloc(arena, 1, sizeof *operation));
	bool is_from_start = !reader->control->skipped;

	*operation = (struct traced_operation){
		.location = code_node_location(reader->code, reader->node, arena),
		.name = formula_name(&computation.formula, arena),
		.expression = node_text(&reader->code->syntax, reader->node, arena),
		.repetition = is_from_start ? reader->visits[reader->node->number] - 1 : 0,
		.lane = reader->node->lanes > 1 ? (int)reader->lane : -1,
		.exact = conformance_exact_text(&computation, arena),
	};
	locate_item(reader, operation->work_item);
	list_operands(operation, &computation);
	return operation;
}

/*
 * Classifies an expression whose operands were not logged by the first site inside it. An
 * expression that computes nothing is a read.
 */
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

/* In `x += f(&x)`, or with x in shared memory, x may have changed since it was logged. */
static bool may_be_stale(const struct log_reader *reader)
{
	const struct syntax_node *node = reader->node;

	return node->kind == CXCursor_CompoundAssignOperator &&
	       (node_is_shared_lvalue(node->children[0]) ||
		!node_is_pure(&reader->code->syntax, node->children[1]));
}

void log_operation_add_result(struct traced_operation *operation, const struct log_reader *reader,
			      struct side_value value, struct arena *arena)
{
	struct computation computation = log_reader_computation(reader);
	struct operation_result *result = &operation->sides[value.side];
	enum operation_class class;

	*result = conformance_check(&computation, value.bits, value.rules, &class, arena);
	if (result->conformance == CONFORMANCE_OUTSIDE &&
	    (may_be_stale(reader) ||
	     (value.follows_undefined && computation.operands->leaf->kind != TYPE_FLOAT)))
		result->conformance = CONFORMANCE_OPEN;
	if (!computation.is_complete)
		class = class_of_whole(reader->code, reader->node, class);
	/* What one side did, such as flushing, takes precedence over the kind of operation. */
	if (!operation->sides[opposite_side(value.side)].value.leaf ||
	    operation->class == OPERATION_EXACT || class == OPERATION_DENORMAL ||
	    class == OPERATION_UNDEFINED ||
	    (class == OPERATION_REGROUPED && result->conformance == CONFORMANCE_OPEN))
		operation->class = class;
}
