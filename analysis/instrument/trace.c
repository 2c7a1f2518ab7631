#include "analysis/instrument/trace.h"

#include "analysis/instrument/follow/findings.h"
#include "analysis/instrument/follow/pursuit.h"
#include "lib/base/must.h"

/* Enough for a reduction over the largest work-group. */
#define MAX_HANDOVERS 16
/* With more nodes than this, watching every operation could use up all the time in the compiler. */
#define LARGE_KERNEL 5000

static void watch(struct pursuit *pursuit, const struct watch_plan *plan, const bool sides[2])
{
	arena_free(&pursuit->sources);
	for (size_t side = 0; side < 2; side++)
		pursuit->texts[side] = sides[side] ? watch_text(pursuit->dispute->codes[side], plan,
								&pursuit->sources)
						   : (struct bytes){0};
}

static bool read_logs(struct pursuit *pursuit, struct findings *findings, struct arena *arena)
{
	if (!pursuit_log(pursuit))
		return false;

	struct logs logs = {
		pursuit->dispute, {pursuit->buffers[0], pursuit->buffers[1]}, pursuit->output};
	*findings = findings_from(&logs, arena);
	return findings->trace.first;
}

/* A value that was read may have come from another work-item, before a barrier. */
static struct findings follow(struct pursuit *pursuit, struct arena *arena)
{
	struct findings findings = {0}, earlier;

	if (!pursuit_choose_writer(pursuit) || !read_logs(pursuit, &findings, arena))
		return findings;
	for (unsigned i = 0; i < MAX_HANDOVERS; i++) {
		if (findings.trace.first->class != OPERATION_READ || !findings.barriers ||
		    !pursuit_choose_earlier(pursuit, findings.barriers) ||
		    !read_logs(pursuit, &earlier, arena))
			break;
		if (!earlier.trace.violation)
			earlier.trace.violation = findings.trace.violation;
		if (!earlier.trace.undefined)
			earlier.trace.undefined = findings.trace.undefined;
		findings = earlier;
	}
	return findings;
}

/* False if a run failed, or the difference did not survive. */
static bool attempt(struct pursuit *pursuit, const struct watch_plan *plan,
		    struct findings *findings, struct arena *arena)
{
	const struct code *const *codes = pursuit->dispute->codes;

	watch(pursuit, plan, (bool[]){codes[0], codes[1]});
	if (!pursuit_keeps_difference(pursuit))
		return false;
	*findings = follow(pursuit, arena);
	return true;
}

static bool survives(struct pursuit *pursuit, size_t side, size_t statements)
{
	watch(pursuit, &(struct watch_plan){.limit = statements}, (bool[]){side == 0, side == 1});
	return pursuit_keeps_difference(pursuit);
}

/* On the side that watching changes, bisects for the statement that must not be watched. */
static const struct place *find_sensitive(struct pursuit *pursuit, struct arena *arena)
{
	const struct code *const *codes = pursuit->dispute->codes;
	size_t side = codes[1] && (!codes[0] || !survives(pursuit, 1, SIZE_MAX)), low = 0, high;
	const struct node **statements = watch_statements(codes[side], &high, arena);

	if (pursuit->failure || !high || !survives(pursuit, side, 0))
		return NULL;
	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		*(survives(pursuit, side, middle) ? &low : &high) = middle;
		if (pursuit->failure)
			return NULL;
	}

	struct place place = code_place_of(codes[side], statements[low], arena);
	return must(arena_copy(arena, &place, sizeof place));
}

/* For a difference that does not survive the watching of every operation, or a large kernel. */
static struct trace pursue_gently(struct pursuit *pursuit, struct arena *arena)
{
	struct watch_plan plan = {DETAIL_STATEMENTS, SIZE_MAX, NULL};
	struct findings findings = {0}, finer = {0};

	if (attempt(pursuit, &plan, &findings, arena)) {
		plan.focus = findings.node;
		return plan.focus && attempt(pursuit, &plan, &finer, arena) && finer.trace.first
			       ? finer.trace
			       : findings.trace;
	}
	if (pursuit->failure)
		return findings.trace;
	return (struct trace){.obstacle = "the difference vanishes when the values are watched",
			      .sensitive = find_sensitive(pursuit, arena)};
}

static struct trace pursue(struct pursuit *pursuit, struct arena *arena)
{
	struct findings findings = {0};

	if (dispute_code(pursuit->dispute)->syntax.node_count > LARGE_KERNEL)
		return pursue_gently(pursuit, arena);
	if (attempt(pursuit, &(struct watch_plan){DETAIL_OPERATIONS, SIZE_MAX, NULL}, &findings,
		    arena))
		return findings.trace;
	/* What an optimiser made of undefined behaviour often vanishes; the behaviour stays. */
	if (!pursuit->failure && pursuit_choose_writer(pursuit))
		read_logs(pursuit, &findings, arena);

	struct trace trace = pursue_gently(pursuit, arena);
	if (!trace.undefined)
		trace.undefined = findings.trace.undefined;
	return trace;
}

struct trace trace_difference(const struct dispute *dispute, struct arena *arena)
{
	const struct launch *range = code_range(dispute_code(dispute));
	CLEANUP(pursuit_free) struct pursuit pursuit = {.dispute = dispute};
	double items = 1;

	for (size_t i = 0; i < MIN(range->dimensions, 3); i++)
		items *= (double)range->global[i];
	if (items < 1 || items >= UINT32_MAX)
		return (struct trace){.obstacle = "the launch has too many work-items, or none"};
	pursuit.item_count = (uint32_t)items;

	struct trace trace = pursue(&pursuit, arena);
	if (!trace.first && !trace.obstacle)
		trace.obstacle =
			pursuit.failure
				? must(arena_printf(arena, "the watched kernel is of no use: %s",
						    pursuit.failure))
				: "every value that could be watched agrees";
	return trace;
}

const struct operation *trace_origin(const struct trace *trace, enum operation_class class)
{
	for (size_t i = 0; i < trace->origin_count; i++)
		if (trace->origins[i]->class == class)
			return trace->origins[i];
	return NULL;
}
