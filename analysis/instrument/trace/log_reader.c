/*
 * An entry holds only a node's number and value. Its operands are the latest values logged for that
 * node's operand nodes.
 */
#include "analysis/instrument/trace/log_reader.h"

#include "lib/clc/types/value.h"
#include "lib/util/util.h"

/* How many entries back find_factors() searches. */
#define PRODUCT_REACH 256

struct log_reader log_reader_open(const struct code *code, const struct value_log_buffer *buffer,
				  struct arena *arena)
{
	const struct log_control *control = &buffer->control;

	return (struct log_reader){
		.code = code,
		.control = control,
		.entries = buffer->log,
		.count = MIN(control->total - MIN(control->skipped, control->total), LOG_SIZE),
		.at = SIZE_MAX,
		.latest = must(arena_alloc(arena, code->syntax.node_count, sizeof(size_t))),
		.visits = must(arena_alloc(arena, code->syntax.node_count, sizeof(size_t))),
	};
}

static unsigned lane_of(const struct log_entry *entry)
{
	return entry->tag % (1U << LANE_BITS);
}

static uint64_t bits_of(const struct log_entry *entry)
{
	return (uint64_t)entry->high << 32 | entry->low;
}

/* Returns NULL for a corrupt entry: a kernel that writes out of bounds may have hit the log. */
static const struct syntax_node *node_of(const struct log_reader *reader,
					 const struct log_entry *entry)
{
	const struct syntax *syntax = &reader->code->syntax;
	size_t number = entry->tag >> LANE_BITS;
	const struct syntax_node *node = number < syntax->node_count ? syntax->nodes[number] : NULL;

	return node && node->leaf && lane_of(entry) < node->lanes ? node : NULL;
}

bool log_reader_next(struct log_reader *reader)
{
	if (reader->at + 1 == reader->count)
		return false;

	const struct log_entry *entry = &reader->entries[reader->at + 1];
	const struct syntax_node *node = node_of(reader, entry);
	if (!node)
		return false;
	reader->at++;
	reader->node = node;
	reader->lane = lane_of(entry);
	reader->bits = bits_of(entry) & value_mask(node->leaf);
	if (!reader->lane) {
		reader->latest[node->number] = reader->at + 1;
		reader->visits[node->number]++;
	}
	return true;
}

static bool read_operand(const struct log_reader *reader, const struct syntax_node *node,
			 struct operand *operand)
{
	*operand = (struct operand){.leaf = node->leaf, .lanes = node->lanes};
	if (!reader->latest[node->number])
		return false;

	size_t first = reader->latest[node->number] - 1;
	if (node->lanes > MIN(MAX_LANES, reader->count - first))
		return false;
	for (unsigned lane = 0; lane < node->lanes; lane++)
		operand->bits[lane] =
			bits_of(&reader->entries[first + lane]) & value_mask(node->leaf);
	return true;
}

static struct computation computation_at(const struct log_reader *reader,
					 const struct syntax_node *node, unsigned lane)
{
	struct computation computation = {
		.formula = formula_of(&reader->code->syntax, node),
		.leaf = node->leaf,
		.lane = lane,
		.lanes = node->lanes,
	};

	computation.is_complete = computation.formula.operand_count > 0;
	for (size_t i = 0; i < computation.formula.operand_count; i++) {
		const struct syntax_node *operand = computation.formula.operands[i];

		computation.is_complete &=
			read_operand(reader, operand, &computation.operands[i]) ||
			(operand->is_constant && computation.formula.kind > FORMULA_CONVERSION);
	}
	return computation;
}

/*
 * Finds the factors of a recent product with this value or its negation. GPU compilers fuse across
 * statements: in `t = a * b; s = t + c`, s may be computed from the unrounded t.
 */
static bool find_factors(const struct log_reader *reader, const struct type *leaf, uint64_t bits,
			 double factors[2])
{
	for (size_t back = 1; back <= MIN(reader->at, PRODUCT_REACH); back++) {
		const struct log_entry *entry = &reader->entries[reader->at - back];
		const struct syntax_node *node = node_of(reader, entry);

		if (node->leaf != leaf ||
		    value_magnitude(leaf, bits_of(entry)) != value_magnitude(leaf, bits))
			continue;

		struct computation product = computation_at(reader, node, lane_of(entry));
		if (!product.is_complete || !math_function_is(product.formula.function, "*"))
			continue;
		for (size_t i = 0; i < 2; i++)
			factors[i] =
				value_number(product.operands[i].leaf, operand_bits(&product, i));
		if (bits_of(entry) != bits)
			factors[0] = -factors[0];
		return true;
	}
	return false;
}

struct computation log_reader_computation(const struct log_reader *reader)
{
	struct computation computation = computation_at(reader, reader->node, reader->lane);
	const struct formula *formula = &computation.formula;

	if (formula->kind != FORMULA_SUM || !computation.is_complete)
		return computation;
	for (size_t i = 0; i < COUNT_OF(formula->terms); i++)
		computation.has_earlier_factors[i] =
			!formula->terms[i].product &&
			find_factors(reader, computation.leaf,
				     operand_bits(&computation, i ? formula->operand_count - 1 : 0),
				     computation.earlier_factors[i]);
	return computation;
}
