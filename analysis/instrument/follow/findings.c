#include "analysis/instrument/follow/findings.h"

#include <inttypes.h>

#include "analysis/instrument/follow/reading.h"
#include "analysis/instrument/numeric/appraise.h"
#include "lib/base/must.h"
#include "lib/clc/types/value.h"

/* How often one operation of a loop is held against the specification. */
#define APPRAISALS 64
/* A relative difference that no single rounding makes. */
#define FAR 1e-3

struct search {
	const struct logs *logs;
	struct reading readings[2];
	struct rules rules[2];
	/* For each side and node. */
	unsigned *appraisals[2];
	const struct node *origins[MAX_ORIGINS];
	struct findings findings;
	struct arena *arena;
};

static void locate_item(const struct search *search, size_t side, uint64_t id[3])
{
	const struct launch *range = code_range(search->readings[side].code);
	uint64_t item = search->logs->buffers[side]->control.item;

	for (size_t i = 0; i < MIN(range->dimensions, 3); item /= MAX(range->global[i], 1), i++)
		id[i] = range->offset[i] + item % MAX(range->global[i], 1);
}

static void list_operands(struct operation *operation, const struct computation *computation)
{
	const struct formula *formula = &computation->formula;
	bool is_whole = formula->function && formula->function->geometry;

	for (size_t i = 0; computation->is_complete && i < formula->operand_count; i++) {
		const struct operand *operand = &computation->operands[i];

		if (formula->shape > SHAPE_CONVERSION)
			return;
		for (unsigned lane = 0; lane < (is_whole ? operand->lanes : 1); lane++)
			if (operation->operand_count < MAX_OPERANDS)
				operation->operands[operation->operand_count++] = (struct number){
					operand->leaf, is_whole ? operand->bits[lane]
								: operand_bits(computation, i)};
	}
}

/* What is known of an expression whose inner values were not noted, or that computes nothing. */
static enum operation_class class_of_whole(const struct code *code, const struct node *node,
					   enum operation_class class)
{
	bool is_plain = !formula_of(&code->syntax, node).shape;

	for (size_t i = 0; i < code->site_count; i++) {
		const struct site *site = &code->sites[i];

		if (site->node->begin >= node->begin && site->node->end <= node->end)
			return site->kind <= SITE_MAD ? OPERATION_CONTRACTION : OPERATION_ACCURACY;
	}
	return is_plain && node->kind != CXCursor_ConditionalOperator ? OPERATION_READ : class;
}

/* In `x += f(&x)`, or with x in shared memory, x may have changed since it was noted. */
static bool may_be_stale(const struct reading *reading)
{
	const struct node *node = reading->node;

	return node->kind == CXCursor_CompoundAssignOperator &&
	       (node_is_shared_place(node->children[0]) ||
		!node_is_pure(&reading->code->syntax, node->children[1]));
}

static void add_result(const struct search *search, struct operation *operation, size_t side,
		       const struct reading *reading, uint64_t bits)
{
	struct computation computation = reading_computation(reading);
	struct side_result *result = &operation->sides[side];
	enum operation_class class;

	*result = appraise(&computation, bits, &search->rules[side], &class, search->arena);
	if (result->conformance == CONFORMANCE_OUTSIDE &&
	    (may_be_stale(reading) ||
	     (search->findings.trace.undefined && computation.operands->leaf->kind != TYPE_FLOAT)))
		result->conformance = CONFORMANCE_OPEN;
	if (!computation.is_complete)
		class = class_of_whole(reading->code, reading->node, class);
	/* What one side did, such as flushing, says more than the kind of operation. */
	if (!operation->sides[!side].value.leaf || operation->class == OPERATION_EXACT ||
	    class == OPERATION_DENORMAL || class == OPERATION_UNDEFINED ||
	    (class == OPERATION_REGROUPED && !result->conformance))
		operation->class = class;
}

/* The operation at a side's current entry, with that side's result. */
static struct operation *describe(const struct search *search, size_t side)
{
	const struct reading *reading = &search->readings[side];
	struct computation computation = reading_computation(reading);
	struct operation *operation = must(arena_alloc(search->arena, 1, sizeof *operation));
	bool is_from_start = !search->logs->buffers[side]->control.skipped;

	*operation = (struct operation){
		.place = code_place_of(reading->code, reading->node, search->arena),
		.name = formula_name(&computation.formula, search->arena),
		.expression = node_text(&reading->code->syntax, reading->node, search->arena),
		.repetition = is_from_start ? reading->visits[reading->node->number] - 1 : 0,
		.lane = reading->node->lanes > 1 ? (int)reading->lane : -1,
		.exact = appraise_exact_text(&computation, search->arena),
	};
	locate_item(search, side, operation->work_item);
	list_operands(operation, &computation);
	add_result(search, operation, side, reading, reading->bits);
	return operation;
}

static struct operation *describe_both(const struct search *search)
{
	struct operation *operation = describe(search, 0);

	add_result(search, operation, 1, &search->readings[1], search->readings[1].bits);
	return operation;
}

static bool is_new_origin(const struct search *search, const struct node *node)
{
	size_t count = search->findings.trace.origin_count;

	for (size_t i = 0; i < count; i++)
		if (search->origins[i] == node)
			return false;
	return count < MAX_ORIGINS;
}

static void add_origin(struct search *search, const struct reading *reading,
		       const struct operation *operation)
{
	struct findings *findings = &search->findings;

	if (!findings->trace.first) {
		findings->trace.first = operation;
		findings->node = reading->node;
		findings->barriers = reading->entries[reading->at].barriers;
	}
	search->origins[findings->trace.origin_count] = reading->node;
	findings->trace.origins[findings->trace.origin_count++] = operation;
}

/* Steps to a side's next value. */
static bool advance(struct search *search, size_t side)
{
	struct reading *reading = &search->readings[side];
	struct trace *trace = &search->findings.trace;

	if (!reading_next(reading))
		return false;
	if (trace->undefined || reading->node->leaf->kind == TYPE_FLOAT)
		return true;

	struct computation computation = reading_computation(reading);
	EXACT(exact);
	if (exact_result(&computation, 0, exact) == EXACT_UNDEFINED)
		trace->undefined = describe(search, side);
	return true;
}

static bool violates(struct search *search, size_t side)
{
	const struct reading *reading = &search->readings[side];
	unsigned *count = &search->appraisals[side][reading->node->number];
	struct operation operation = {0};
	SCOPED_ARENA(scratch);
	struct search brief = *search;

	if (search->findings.trace.violation || (*count)++ >= APPRAISALS * reading->node->lanes)
		return false;
	brief.arena = &scratch;
	add_result(&brief, &operation, side, reading, reading->bits);
	return operation.sides[side].conformance == CONFORMANCE_OUTSIDE;
}

static bool operands_agree(const struct search *search)
{
	struct computation a = reading_computation(&search->readings[0]),
			   b = reading_computation(&search->readings[1]);
	bool is_whole = a.formula.shape > SHAPE_CONVERSION ||
			(a.formula.function && a.formula.function->geometry);

	if (!a.is_complete || !b.is_complete || a.formula.shape == SHAPE_READ)
		return false;
	for (size_t i = 0; i < a.formula.operand_count; i++)
		if (is_whole ? memcmp(a.operands[i].bits, b.operands[i].bits,
				      sizeof a.operands[i].bits) != 0
			     : operand_bits(&a, i) != operand_bits(&b, i))
			return false;
	return true;
}

static bool are_far(struct number a, struct number b)
{
	double x = value_number(a.leaf, a.bits), y = value_number(b.leaf, b.bits);

	return a.leaf->kind != TYPE_FLOAT || !(fabs(x - y) <= FAR * fmax(fabs(x), fabs(y)));
}

/* Near zero a single rounding is far too; then only an integer or a decision says more. */
static bool amplifies(const struct operation *first, struct number a, struct number b)
{
	struct number was = first->sides[0].value;

	if (a.leaf->kind != TYPE_FLOAT)
		return was.leaf->kind == TYPE_FLOAT;
	return are_far(a, b) && !are_far(was, first->sides[1].value);
}

static void weigh_difference(struct search *search)
{
	const struct reading *a = &search->readings[0], *b = &search->readings[1];
	struct trace *trace = &search->findings.trace;
	bool is_origin = !trace->first || operands_agree(search);

	if (is_origin && is_new_origin(search, a->node))
		add_origin(search, a, describe_both(search));
	for (size_t side = 0; side < 2; side++)
		if (violates(search, side))
			trace->violation =
				is_origin ? describe_both(search) : describe(search, side);
	if (!is_origin && !trace->amplifier &&
	    amplifies(trace->first, (struct number){a->node->leaf, a->bits},
		      (struct number){b->node->leaf, b->bits}))
		trace->amplifier = describe_both(search);
}

/* The two texts differ where macros of the devices do. */
static bool have_same_text(const struct reading *a, const struct reading *b)
{
	size_t length = a->node->end - a->node->begin;

	return a->lane == b->lane && length == b->node->end - b->node->begin &&
	       memcmp((const char *)a->code->flat.text.data + a->node->begin,
		      (const char *)b->code->flat.text.data + b->node->begin, length) == 0;
}

static bool are_in_step(const struct reading *a, const struct reading *b)
{
	return a->node->leaf == b->node->leaf && a->node->kind == b->node->kind &&
	       have_same_text(a, b);
}

/* As when only one side has -cl-single-precision-constant. */
static bool is_retyped(const struct reading *a, const struct reading *b)
{
	return a->node->leaf != b->node->leaf && node_is_real(a->node) && node_is_real(b->node) &&
	       have_same_text(a, b);
}

static bool agree_as_floats(const struct reading *a, const struct reading *b)
{
	return (float)value_number(a->node->leaf, a->bits) ==
	       (float)value_number(b->node->leaf, b->bits);
}

static bool changes_precision(const struct node *node)
{
	return node_is_implicit(node) && node_is_real(node) && !node->is_constant &&
	       node->child_count && node_is_real(node->children[0]) &&
	       node->children[0]->leaf != node->leaf;
}

/* Steps both sides on, past the conversions that only one of them has. */
static bool advance_both(struct search *search)
{
	const struct reading *a = &search->readings[0], *b = &search->readings[1];
	bool has_more = advance(search, 0) && advance(search, 1);

	while (has_more && changes_precision(a->node) != changes_precision(b->node) &&
	       !have_same_text(a, b))
		has_more = advance(search, changes_precision(b->node));
	return has_more;
}

static void note_parting(struct search *search)
{
	const struct reading *a = &search->readings[0];
	struct trace *trace = &search->findings.trace;
	struct place place = code_place_of(a->code, a->node, search->arena);

	trace->obstacle = must(arena_printf(
		search->arena, "the two sides run different code from line %" PRIu64 " on",
		place.line));
	if (is_retyped(a, &search->readings[1]))
		trace->retyped = must(arena_copy(search->arena, &place, sizeof place));
}

static void compare_sides(struct search *search)
{
	struct reading *a = &search->readings[0], *b = &search->readings[1];
	struct trace *trace = &search->findings.trace;

	while (advance_both(search)) {
		if (is_retyped(a, b) && agree_as_floats(a, b))
			continue;
		if (!are_in_step(a, b)) {
			if (!trace->first)
				note_parting(search);
			break;
		}
		if (a->bits != b->bits)
			weigh_difference(search);
	}
	/* After the paths have parted, each side can still be checked by itself. */
	for (size_t side = 0; side < 2; side++)
		while (advance(search, side))
			if (violates(search, side))
				trace->violation = describe(search, side);
}

/*
 * The origin must be an operation that is left to the device. If there is only one, and its result
 * is the output, then the recorded output is what the absent side made of it.
 */
static void examine_alone(struct search *search, size_t side)
{
	struct reading *reading = &search->readings[side];
	struct trace *trace = &search->findings.trace;
	struct sample output = search->logs->output;
	uint64_t own = side ? output.other : output.reference;
	struct operation *only = NULL;
	size_t free_count = 0;

	while (advance(search, side)) {
		if (violates(search, side))
			trace->violation = describe(search, side);
		if (free_count > 1 && !is_new_origin(search, reading->node))
			continue;

		struct computation computation = reading_computation(reading);
		if (!appraise_is_free(&computation))
			continue;

		bool is_output = reading->node->leaf == output.leaf && reading->bits == own;
		bool is_new = is_new_origin(search, reading->node);
		/* The lanes of a vector are one operation. */
		free_count += is_new || !reading->lane;
		if (is_output && free_count == 1) {
			only = describe(search, side);
			add_result(search, only, !side, reading,
				   side ? output.reference : output.other);
		}
		if (is_new)
			add_origin(search, reading, describe(search, side));
	}
	trace->is_presumed = free_count > 1;
	if (only && free_count == 1 && !search->logs->dispute->difference->expected)
		trace->first = trace->origins[0] = only;
	if (!trace->first)
		trace->obstacle =
			"the work-item has no operation whose result is left to the device";
}

struct findings findings_from(const struct logs *logs, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct search search = {.logs = logs, .arena = arena};

	for (size_t side = 0; side < 2; side++) {
		const struct watch_buffer *buffer = logs->buffers[side];
		const struct code *code = logs->dispute->codes[side];

		search.rules[side] = dispute_rules(logs->dispute, side);
		if (!buffer)
			continue;
		search.readings[side] = reading_of(code, buffer, &scratch);
		search.appraisals[side] =
			must(arena_alloc(&scratch, code->syntax.node_count, sizeof(unsigned)));
		search.rules[side].is_embedded |= buffer->control.is_embedded;
		if (buffer->control.is_relaxed)
			rules_relax_fully(&search.rules[side]);
	}
	if (logs->buffers[0] && logs->buffers[1])
		compare_sides(&search);
	else
		examine_alone(&search, !logs->buffers[0]);
	return search.findings;
}
