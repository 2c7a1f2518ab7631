/* All executions here use one build of the watched kernel, and differ in what they heal. */
#include "analysis/instrument/nonfinite/first_operation.h"

#include "analysis/instrument/nonfinite/watch.h"
#include "lib/clc/types/value.h"
#include "lib/util/util.h"

#define NO_EVENT UINT32_MAX
/* How many events are tried in one phase. */
#define MAX_SUSPECTS 24
/* The checks make a kernel this many times slower, at the worst. */
#define SLOWDOWN 10

#define MAKE_NANS \
	"/ acos acosh acospi asin asinpi atanh fmod log log10 log1p log2 pow powr rsqrt sqrt"
#define MAKE_INFINITIES "cosh exp exp10 exp2 log log10 log2 pow pown powr rsqrt sinh tgamma"

struct searcher {
	const struct code *code;
	struct output_counter counter;
	struct watched_kernel kernel;
	uint64_t limit_ns;
	/* What the next execution gets, and what the last one left. */
	struct watch_buffer *given, *left;
	size_t size;
	/* The events as they occur if nothing is healed. */
	const struct watched_event *occurred;
	uint32_t event_count;
	/* The outputs with all suspects healed. */
	struct census healed;
	uint64_t unrelated_count;
	/* Some suspects may not have been tried. */
	bool has_too_many;
	/* Why an execution failed, or NULL. */
	const char *reason;
	struct arena *arena;
};

/* A failed execution counts as one without any such value. */
static struct census execute(struct searcher *searcher)
{
	SCOPED_ARENA(arena);
	struct execution result =
		code_execute(searcher->code,
			     &(struct instrumented_kernel){searcher->kernel.text,
							   {searcher->given, searcher->size},
							   .limit_ns = searcher->limit_ns},
			     &arena);

	if (result.reason) {
		searcher->reason = must(arena_strdup(searcher->arena, result.reason));
		return (struct census){0};
	}
	memcpy(searcher->left, code_buffer(searcher->code, &result), searcher->size);
	return searcher->counter.count(searcher->counter.context, result.outputs);
}

static bool is_marker(const struct searcher *searcher, uint32_t event)
{
	return !searcher->kernel.sites[event / MADE_KINDS].operand_count;
}

/* An infinity can end as a NaN, but a NaN never as an infinity. */
static bool has_more(struct census kept, struct census healed, uint32_t event)
{
	return kept.nans > healed.nans ||
	       (event % MADE_KINDS == MADE_INFINITY && census_count(kept) > census_count(healed));
}

/*
 * The first phase suspects what is made from finite operands. It heals the markers throughout,
 * since a healed value may change how many of them a kernel stores. The second phase keeps the
 * infinite markers, and suspects the NaNs that are made from those.
 */
static bool is_suspect(const struct searcher *searcher, uint32_t event, bool from_markers)
{
	return !is_marker(searcher, event) &&
	       (event % MADE_KINDS == MADE_NAN_FROM_INFINITY) == from_markers;
}

static void heal_all(struct searcher *searcher, bool from_markers, bool with_suspects)
{
	for (uint32_t event = 0; event < searcher->event_count; event++) {
		uint32_t *is_healed = &searcher->given->events[event].is_healed;

		if (is_marker(searcher, event))
			*is_healed = !from_markers || event % MADE_KINDS == MADE_NAN;
		else if (is_suspect(searcher, event, from_markers))
			*is_healed = with_suspects;
		else
			*is_healed = from_markers;
	}
}

/* The suspects that occurred, earliest first. */
static size_t list_suspects(const struct searcher *searcher, bool from_markers,
			    uint32_t suspects[MAX_SUSPECTS + 1])
{
	const struct watched_event *occurred = searcher->occurred;
	size_t count = 0;

	for (uint32_t event = 0; event < searcher->event_count; event++) {
		size_t at = count;

		if (occurred[event].item == UINT32_MAX ||
		    !is_suspect(searcher, event, from_markers))
			continue;
		for (; at && occurred[suspects[at - 1]].time > occurred[event].time; at--)
			suspects[at] = suspects[at - 1];
		suspects[at] = event;
		count = MIN(count + 1, MAX_SUSPECTS);
	}
	return count;
}

/* Whether the focus event reaches the outputs, if it is healed after this occurrence. */
static bool reaches_by(struct searcher *searcher, uint32_t item, uint32_t occurrence)
{
	searcher->given->item = item;
	searcher->given->occurrence = occurrence;
	return has_more(execute(searcher), searcher->healed, searcher->given->focus);
}

/* Moves the focus to the first value of its event that reaches the outputs. */
static void bisect(struct searcher *searcher)
{
	const uint64_t *global = code_range(searcher->code)->global;
	uint32_t first = searcher->given->item, low = first;
	uint32_t high =
		(uint32_t)MIN(global[0] * MAX(global[1], 1) * MAX(global[2], 1) - 1, UINT32_MAX);

	searcher->given->heals_later = true;
	if (reaches_by(searcher, first, 0))
		return;
	while (low < high && !searcher->reason) {
		uint32_t middle = low + (high - low) / 2;

		if (reaches_by(searcher, middle, UINT32_MAX))
			high = middle;
		else
			low = middle + 1;
	}

	uint32_t item = low;
	reaches_by(searcher, item, UINT32_MAX);
	for (low = 0, high = MAX(searcher->left->occurrences, 1) - 1;
	     low < high && !searcher->reason;) {
		uint32_t middle = low + (high - low) / 2;

		if (reaches_by(searcher, item, middle))
			high = middle;
		else
			low = middle + 1;
	}
	searcher->given->occurrence = low;
}

static void focus_on_first(struct searcher *searcher, uint32_t event)
{
	searcher->given->focus = event;
	searcher->given->item = searcher->occurred[event].item;
	searcher->given->occurrence = 0;
}

/* Returns whether it has put the focus on a value that reaches the outputs. */
static bool search_phase(struct searcher *searcher, bool from_markers)
{
	uint32_t suspects[MAX_SUSPECTS + 1];
	size_t count = list_suspects(searcher, from_markers, suspects);

	if (!count)
		return false;
	searcher->has_too_many |= count == MAX_SUSPECTS;
	heal_all(searcher, from_markers, true);
	searcher->healed = execute(searcher);
	for (size_t i = 0; i < count && !searcher->reason; i++) {
		heal_all(searcher, from_markers, true);
		searcher->given->events[suspects[i]].is_healed = false;
		if (has_more(execute(searcher), searcher->healed, suspects[i])) {
			focus_on_first(searcher, suspects[i]);
			bisect(searcher);
			return true;
		}
	}
	if (count == 1 || searcher->reason)
		return false;

	/* It may take two: 1 / inf is a zero, by which a later operation divides. */
	heal_all(searcher, from_markers, false);
	struct census kept = execute(searcher);
	for (size_t i = 0; i < count && has_more(kept, searcher->healed, suspects[i]); i++) {
		heal_all(searcher, from_markers, false);
		searcher->given->events[suspects[i]].is_healed = true;
		if (has_more(kept, execute(searcher), suspects[i]) && !searcher->reason) {
			focus_on_first(searcher, suspects[i]);
			return true;
		}
	}
	return false;
}

static void count_unrelated(struct searcher *searcher)
{
	for (uint32_t event = 0; event < searcher->event_count; event++)
		searcher->given->events[event].is_healed = !is_marker(searcher, event);
	searcher->unrelated_count = census_count(execute(searcher));
}

/* The operands that are reported must be those of an execution in which nothing is healed. */
static bool log_focus(struct searcher *searcher)
{
	count_unrelated(searcher);
	for (uint32_t event = 0; event < searcher->event_count; event++)
		searcher->given->events[event].is_healed = false;
	searcher->given->heals_later = false;
	searcher->left->has_logged = false;
	searcher->reason = NULL;
	execute(searcher);
	if (!searcher->left->has_logged && !searcher->reason) {
		focus_on_first(searcher, searcher->given->focus);
		execute(searcher);
	}
	if (!searcher->left->has_logged && !searcher->reason)
		searcher->reason = "the operation makes such a value in some runs only";
	return !searcher->reason;
}

static const struct non_finite_operation *read_log(const struct searcher *searcher)
{
	const struct watch_buffer *log = searcher->left;
	/* The log's own copy of the focus is at the mercy of a stray write. */
	uint32_t focus = searcher->given->focus;
	const struct watched_site *site = &searcher->kernel.sites[focus / MADE_KINDS];
	const struct launch *range = code_range(searcher->code);
	struct typed_number result = {site->value->leaf, log->result};
	struct traced_operation operation = {
		.class = OPERATION_NON_FINITE,
		.location = code_node_location(searcher->code, site->node, searcher->arena),
		.name = site->name,
		.expression = node_text(&searcher->code->syntax, site->node, searcher->arena),
		.lane = site->value->lanes > 1 ? (int)log->lane : -1,
	};
	uint64_t item = log->item;

	if (site->half_limit) {
		const struct type *half = type_scalar(TYPE_FLOAT, 2);

		result = (struct typed_number){half, value_infinity(half)};
		if (log->result & value_sign_bit(site->value->leaf))
			result.bits |= value_sign_bit(half);
	}
	for (size_t i = 0; i < range->dimensions; i++) {
		operation.work_item[i] = range->offset[i] + item % MAX(range->global[i], 1);
		item /= MAX(range->global[i], 1);
	}
	for (size_t i = 0; i < site->operand_count; i++) {
		unsigned lanes = site->is_geometric ? site->operands[i]->lanes : 1;

		for (; lanes && operation.operand_count < MAX_OPERANDS; lanes--) {
			size_t at = operation.operand_count++;

			operation.operands[at] =
				(struct typed_number){site->operands[i]->leaf, log->operands[at]};
		}
	}

	struct non_finite_operation found = {focus % MADE_KINDS, site->node, operation, result,
					     searcher->unrelated_count};
	return must(arena_copy(searcher->arena, &found, sizeof found));
}

static void prepare_buffers(struct searcher *searcher, struct arena *arena)
{
	searcher->event_count = (uint32_t)(MADE_KINDS * searcher->kernel.site_count);
	searcher->size = sizeof(struct watch_buffer) +
			 (searcher->event_count + 1) * sizeof(struct watched_event);
	searcher->given = must(arena_alloc(arena, 1, searcher->size));
	searcher->left = must(arena_alloc(arena, 1, searcher->size));
	searcher->given->focus = NO_EVENT;
	for (uint32_t event = 0; event < searcher->event_count; event++)
		searcher->given->events[event] =
			(struct watched_event){false, UINT32_MAX, UINT32_MAX};
}

struct operation_search find_first_operation(const struct code *code, struct output_counter counter,
					     uint64_t duration_ns, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct searcher searcher = {code, counter, watch_source(code, arena),
				    time_limit_after(SLOWDOWN * duration_ns), .arena = arena};
	bool computes = false;

	prepare_buffers(&searcher, &scratch);
	for (size_t i = 0; i < searcher.kernel.site_count; i++)
		computes |= searcher.kernel.sites[i].operand_count > 0;
	if (computes && !census_count(execute(&searcher)) && !searcher.reason)
		searcher.reason = "the kernel makes none once its operations are watched";
	if (searcher.reason)
		return (struct operation_search){.reason = searcher.reason};
	searcher.occurred = must(arena_copy(&scratch, searcher.left->events,
					    searcher.event_count * sizeof(struct watched_event)));
	if (computes && (search_phase(&searcher, false) || search_phase(&searcher, true)) &&
	    log_focus(&searcher))
		return (struct operation_search){.operation = read_log(&searcher)};
	if (!searcher.reason && searcher.has_too_many)
		searcher.reason = "too many operations make such values";
	if (!searcher.reason && !code_is_fully_parsed(code))
		searcher.reason = "a part of the kernel cannot be watched";
	return (struct operation_search){.reason = searcher.reason};
}

static bool usually_makes(const struct syntax *syntax, const struct syntax_node *node,
			  struct census made)
{
	struct formula formula = formula_of(syntax, node);

	if (formula.kind == FORMULA_SUM)
		return formula.is_update && !made.nans;
	if (!formula.function)
		return false;
	/* A divisor that is a constant or a count is hardly zero. */
	if (math_function_is(formula.function, "/"))
		return formula.operand_count == 2 && !formula.operands[1]->is_constant &&
		       !node_is_implicit(formula.operands[1]);
	return has_word(made.nans ? MAKE_NANS : MAKE_INFINITIES, formula.function->name);
}

struct source_location guess_first_operation(const struct code *code, struct census made,
					     struct arena *arena)
{
	struct source_location sole = {0};

	for (size_t i = 0; i < code->syntax.node_count; i++) {
		if (!usually_makes(&code->syntax, code->syntax.nodes[i], made))
			continue;

		struct source_location location =
			code_node_location(code, code->syntax.nodes[i], arena);
		if (sole.line && (location.line != sole.line || location.file != sole.file))
			return (struct source_location){0};
		sole = location;
	}
	return sole.line ? sole : code_only_arithmetic_line(code, arena);
}
