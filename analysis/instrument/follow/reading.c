#include "analysis/instrument/follow/reading.h"

#include "lib/base/must.h"
#include "lib/clc/types/value.h"

/* How many entries back a product is looked for. */
#define PRODUCT_REACH 256

struct reading reading_of(const struct code *code, const struct watch_buffer *buffer,
			  struct arena *arena)
{
	const struct control *control = &buffer->control;

	return (struct reading){
		.code = code,
		.entries = buffer->log,
		.count = MIN(control->total - MIN(control->skipped, control->total), LOG_SIZE),
		.at = SIZE_MAX,
		.latest = must(arena_alloc(arena, code->syntax.node_count, sizeof(size_t))),
		.visits = must(arena_alloc(arena, code->syntax.node_count, sizeof(size_t))),
	};
}

static unsigned lane_of(const struct entry *entry)
{
	return entry->tag % (1U << LANE_BITS);
}

static uint64_t bits_of(const struct entry *entry)
{
	return (uint64_t)entry->high << 32 | entry->low;
}

/* A kernel that writes out of bounds may have hit the log. */
static const struct node *node_of(const struct reading *reading, const struct entry *entry)
{
	const struct syntax *syntax = &reading->code->syntax;
	size_t number = entry->tag >> LANE_BITS;
	const struct node *node = number < syntax->node_count ? syntax->nodes[number] : NULL;

	return node && node->leaf && lane_of(entry) < node->lanes ? node : NULL;
}

bool reading_next(struct reading *reading)
{
	if (reading->at + 1 == reading->count)
		return false;

	const struct entry *entry = &reading->entries[reading->at + 1];
	const struct node *node = node_of(reading, entry);
	if (!node)
		return false;
	reading->at++;
	reading->node = node;
	reading->lane = lane_of(entry);
	reading->bits = bits_of(entry) & value_mask(node->leaf);
	if (!reading->lane) {
		reading->latest[node->number] = reading->at + 1;
		reading->visits[node->number]++;
	}
	return true;
}

static bool read_operand(const struct reading *reading, const struct node *node,
			 struct operand *operand)
{
	size_t first = reading->latest[node->number];

	*operand = (struct operand){.leaf = node->leaf, .lanes = node->lanes};
	if (!first-- || node->lanes > MIN(MAX_LANES, reading->count - first))
		return false;
	for (unsigned lane = 0; lane < node->lanes; lane++)
		operand->bits[lane] =
			bits_of(&reading->entries[first + lane]) & value_mask(node->leaf);
	return true;
}

static struct computation computation_at(const struct reading *reading, const struct node *node,
					 unsigned lane)
{
	struct computation computation = {
		.formula = formula_of(&reading->code->syntax, node),
		.leaf = node->leaf,
		.lane = lane,
		.lanes = node->lanes,
	};

	computation.is_complete = computation.formula.operand_count;
	for (size_t i = 0; i < computation.formula.operand_count; i++) {
		const struct node *operand = computation.formula.operands[i];

		computation.is_complete &=
			read_operand(reading, operand, &computation.operands[i]) ||
			(operand->is_constant && computation.formula.shape > SHAPE_CONVERSION);
	}
	return computation;
}

/* GPU compilers fuse across statements: in `t = a * b; s = t + c`, s need not see t's rounding. */
static bool find_factors(const struct reading *reading, const struct type *leaf, uint64_t bits,
			 double factors[2])
{
	for (size_t back = 1; back <= MIN(reading->at, PRODUCT_REACH); back++) {
		const struct entry *entry = &reading->entries[reading->at - back];
		const struct node *node = node_of(reading, entry);

		if (node->leaf != leaf ||
		    value_magnitude(leaf, bits_of(entry)) != value_magnitude(leaf, bits))
			continue;

		struct computation product = computation_at(reading, node, lane_of(entry));
		if (!product.is_complete || !function_is(product.formula.function, "*"))
			continue;
		for (size_t i = 0; i < 2; i++)
			factors[i] =
				value_number(product.operands[i].leaf, operand_bits(&product, i));
		factors[0] *= bits_of(entry) == bits ? 1 : -1;
		return true;
	}
	return false;
}

struct computation reading_computation(const struct reading *reading)
{
	struct computation computation = computation_at(reading, reading->node, reading->lane);
	const struct formula *formula = &computation.formula;

	if (formula->shape != SHAPE_SUM || !computation.is_complete)
		return computation;
	for (size_t i = 0; i < COUNT_OF(formula->terms); i++)
		computation.has_earlier_factors[i] =
			!formula->terms[i].product &&
			find_factors(reading, computation.leaf,
				     operand_bits(&computation, i ? formula->operand_count - 1 : 0),
				     computation.earlier_factors[i]);
	return computation;
}
