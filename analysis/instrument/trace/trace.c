/*
 * The strategy of a trace. Logging changes what the optimiser does, and can make the difference
 * vanish. So every operation is logged first; if the difference does not survive that, only whole
 * statements are; and if it still vanishes, bisection finds the statement whose logging removes it.
 */
#include "analysis/instrument/trace/trace.h"

#include "analysis/instrument/trace/log_compare.h"
#include "analysis/instrument/trace/traced_run.h"
#include "lib/util/util.h"

/* Enough for a reduction over the largest work-group. */
#define MAX_ITEM_SWITCHES 16
/* With more nodes than this, logging every operation could use up the time in the compiler. */
#define LARGE_KERNEL 5000

static void instrument_sides(struct traced_run *traced, const struct value_log_plan *plan,
			     const bool sides[SIDE_COUNT])
{
	arena_free(&traced->sources);
	for (size_t side = 0; side < SIDE_COUNT; side++)
		traced->texts[side] = sides[side] ? value_log_source(traced->pair->codes[side],
								     plan, &traced->sources)
						  : (struct bytes){0};
}

static bool read_logs(struct traced_run *traced, struct log_result *found, struct arena *arena)
{
	if (!traced_run_log_divergence(traced))
		return false;

	struct log_pair logs = {
		traced->pair, {traced->buffers[REFERENCE], traced->buffers[OTHER]}, traced->output};
	*found = log_compare(&logs, arena);
	return found->trace.first;
}

/*
 * If the first difference is a value read after a barrier, another work-item may have written it,
 * so the trace moves on to that work-item.
 */
static struct log_result trace_to_origin(struct traced_run *traced, struct arena *arena)
{
	struct log_result found = {0}, earlier;

	if (!traced_run_choose_writer(traced) || !read_logs(traced, &found, arena))
		return found;
	for (unsigned i = 0; i < MAX_ITEM_SWITCHES; i++) {
		if (found.trace.first->class != OPERATION_READ || !found.barriers ||
		    !traced_run_choose_earlier(traced, found.barriers) ||
		    !read_logs(traced, &earlier, arena))
			break;
		if (!earlier.trace.violation)
			earlier.trace.violation = found.trace.violation;
		if (!earlier.trace.undefined)
			earlier.trace.undefined = found.trace.undefined;
		found = earlier;
	}
	return found;
}

/* Returns false if an execution failed, or the difference did not survive the logging. */
static bool try_plan(struct traced_run *traced, const struct value_log_plan *plan,
		     struct log_result *found, struct arena *arena)
{
	const struct code *const *codes = traced->pair->codes;

	instrument_sides(traced, plan, (bool[]){codes[REFERENCE], codes[OTHER]});
	if (!traced_run_keeps_difference(traced))
		return false;
	*found = trace_to_origin(traced, arena);
	return true;
}

static bool difference_survives(struct traced_run *traced, size_t side, size_t statements)
{
	instrument_sides(traced, &(struct value_log_plan){.limit = statements},
			 (bool[]){side == REFERENCE, side == OTHER});
	return traced_run_keeps_difference(traced);
}

/* Finds the side whose result logging changes, and bisects for the statement responsible. */
static const struct source_location *find_log_sensitive(struct traced_run *traced,
							struct arena *arena)
{
	const struct code *const *codes = traced->pair->codes;
	bool is_other = codes[OTHER] &&
			(!codes[REFERENCE] || !difference_survives(traced, OTHER, SIZE_MAX));
	size_t side = is_other ? OTHER : REFERENCE, low = 0, high;
	const struct syntax_node **statements = value_log_statements(codes[side], &high, arena);

	if (traced->reason || !high || !difference_survives(traced, side, 0))
		return NULL;
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (difference_survives(traced, side, middle))
			low = middle;
		else
			high = middle;
		if (traced->reason)
			return NULL;
	}

	struct source_location location = code_node_location(codes[side], statements[low], arena);
	return must(arena_copy(arena, &location, sizeof location));
}

/*
 * For a large kernel, or a difference that does not survive the logging of every operation. Logs
 * whole statements, and then the operations of the first statement that differs.
 */
static struct trace trace_statements(struct traced_run *traced, struct arena *arena)
{
	struct value_log_plan plan = {LOG_STATEMENTS, SIZE_MAX, NULL};
	struct log_result found = {0}, finer = {0};

	if (try_plan(traced, &plan, &found, arena)) {
		plan.focus = found.node;
		return plan.focus && try_plan(traced, &plan, &finer, arena) && finer.trace.first
			       ? finer.trace
			       : found.trace;
	}
	if (traced->reason)
		return found.trace;
	return (struct trace){.reason = "the difference vanishes when the values are watched",
			      .log_sensitive = find_log_sensitive(traced, arena)};
}

static struct trace trace_operations(struct traced_run *traced, struct arena *arena)
{
	struct log_result found = {0};

	if (result_pair_code(traced->pair)->syntax.node_count > LARGE_KERNEL)
		return trace_statements(traced, arena);
	if (try_plan(traced, &(struct value_log_plan){LOG_OPERATIONS, SIZE_MAX, NULL}, &found,
		     arena))
		return found.trace;
	/*
	 * A difference that comes from undefined behaviour often vanishes, but the log still shows
	 * the undefined operation.
	 */
	if (!traced->reason && traced_run_choose_writer(traced))
		read_logs(traced, &found, arena);

	struct trace trace = trace_statements(traced, arena);
	if (!trace.undefined)
		trace.undefined = found.trace.undefined;
	return trace;
}

struct trace trace_difference(const struct result_pair *pair, struct arena *arena)
{
	const struct launch *range = code_range(result_pair_code(pair));
	CLEANUP(traced_run_free) struct traced_run traced = {.pair = pair};
	double items = 1;

	for (size_t i = 0; i < MIN(range->dimensions, 3); i++)
		items *= (double)range->global[i];
	if (items < 1 || items >= UINT32_MAX)
		return (struct trace){.reason = "the launch has too many work-items, or none"};
	traced.item_count = (uint32_t)items;

	struct trace trace = trace_operations(&traced, arena);
	if (!trace.first && !trace.reason)
		trace.reason =
			traced.reason
				? must(arena_printf(arena, "the watched kernel is of no use: %s",
						    traced.reason))
				: "every value that could be watched agrees";
	return trace;
}
