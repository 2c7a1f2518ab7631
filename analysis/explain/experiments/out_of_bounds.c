/*
 * Puts guard zones around the buffers, and checks whether they are written or their contents affect
 * the result.
 */
#include <inttypes.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/focused_run.h"
#include "analysis/explain/observe/oclgrind.h"
#include "lib/base/number.h"

#define GUARD KIB(64)
/* A double16. */
#define WIDEST_ACCESS 128

/* Zero, a NaN of either size and a plain float: no operation keeps or ignores them all. */
static const uint32_t patterns[] = {0, 0x7ff9a55a, 0x4b9d70a5};

struct evidence {
	/* The first access written beyond, or whose surroundings reach the result; or -1. */
	int64_t written, read;
	struct stray_writes strays;
	/* The one that reaches the result. */
	uint32_t pattern;
	bool has_run;
};

/* Gives `pattern` to the guards of one access, or with -1 of all; zeros to the others. */
static struct execution run_guarded(const struct launch_analysis *analysis, struct variation base,
				    int64_t access, uint32_t pattern, struct arena *arena)
{
	size_t count = analysis->launch->command.access_count;
	uint32_t *words = must(arena_alloc(arena, count, sizeof *words));

	for (size_t i = 0; i < count; i++)
		words[i] = access < 0 || (size_t)access == i ? pattern : 0;
	base.guard = GUARD;
	base.guard_patterns = words;
	return analysis_execute(analysis, &analysis->check_side.setup, &base, arena);
}

/* Twice, and with zeros in between, so that noise is not taken for the pattern's doing. */
static bool pattern_matters(const struct launch_analysis *analysis, struct variation base,
			    int64_t access, uint32_t pattern, const struct byte_source *plain)
{
	SCOPED_ARENA(arena);
	struct execution first = run_guarded(analysis, base, access, pattern, &arena);

	if (!first.outputs)
		return first.kind == OUTCOME_CRASHED;
	return !analysis_same(analysis, plain, first.outputs) &&
	       analysis_same(analysis, plain, run_guarded(analysis, base, -1, 0, &arena).outputs) &&
	       analysis_same(analysis, first.outputs,
			     run_guarded(analysis, base, access, pattern, &arena).outputs);
}

static const struct oclgrind_report *find_report(const struct launch_analysis *analysis,
						 enum oclgrind_report_kind kind)
{
	return oclgrind_find_report(analysis_oclgrind_run(analysis), kind, kind);
}

/*
 * A nondeterministic kernel would seem to depend on the guard pattern. The exception is noise from
 * a stray read, which the guards make repeatable.
 */
static bool is_too_noisy(const struct launch_analysis *analysis)
{
	return analysis->check_side.is_noisy && !find_report(analysis, REPORT_BAD_READ);
}

static struct evidence gather(const struct launch_analysis *analysis, struct variation base)
{
	SCOPED_ARENA(lasting);
	int64_t count = (int64_t)analysis->launch->command.access_count;
	struct evidence evidence = {.written = -1, .read = -1};
	const struct byte_source *plain = NULL;

	for (size_t i = 0; i < COUNT_OF(patterns) && evidence.written < 0; i++) {
		SCOPED_ARENA(arena);
		struct execution result =
			run_guarded(analysis, base, -1, patterns[i], i ? &arena : &lasting);

		if (!i && !(plain = result.outputs))
			break;
		evidence.has_run = true;
		for (int64_t access = count; result.outputs && access--;)
			if (result.stray_writes[access].bytes) {
				evidence.written = access;
				evidence.strays = result.stray_writes[access];
			}
		if (!i || is_too_noisy(analysis) || analysis_same(analysis, plain, result.outputs))
			continue;
		for (int64_t access = 0; access < count && evidence.read < 0; access++)
			if (pattern_matters(analysis, base, access, patterns[i], plain)) {
				evidence.read = access;
				evidence.pattern = patterns[i];
			}
	}
	return evidence;
}

static bool shows_fault(const struct evidence *evidence)
{
	return evidence->written >= 0 || evidence->read >= 0;
}

static bool strays(const struct launch_analysis *analysis, const void *context,
		   struct variation window)
{
	SCOPED_ARENA(arena);
	const struct evidence *evidence = context;

	if (evidence->written >= 0)
		return gather(analysis, window).written >= 0;

	const struct byte_source *plain = run_guarded(analysis, window, -1, 0, &arena).outputs;
	return plain && pattern_matters(analysis, window, evidence->read, evidence->pattern, plain);
}

static const char *trespass_text(const struct launch_analysis *analysis,
				 const struct evidence *evidence)
{
	const struct stray_writes *strays = &evidence->strays;
	uint64_t size = analysis->launch->inputs[evidence->written].size;

	if (strays->first < 0)
		return analysis_printf(analysis, "as far as %s bytes before its start",
				       number_grouped((uint64_t)-strays->first).text);
	return analysis_printf(analysis, "as far as %s bytes past the end of its %s",
			       number_grouped((uint64_t)strays->last + 1 - size).text,
			       number_grouped(size).text);
}

static void cite(const struct launch_analysis *analysis, struct finding *finding,
		 const struct oclgrind_report *report)
{
	finding->remedy.text = !report || strcmp(report->space, "global") == 0
				       ? "Check the index there against the buffer's size. If the "
					 "range was rounded up, test the work-item's id."
				       : "Check the index there against the size that the array is "
					 "declared or given.";
	if (!report)
		return;
	finding->location = oclgrind_entity_location(analysis, report->entities);
	add_evidence(analysis, finding, "Oclgrind: %s, at offset %" PRId64, report->title,
		     report->offset);
}

static void report_from_guards(const struct launch_analysis *analysis,
			       const struct evidence *evidence)
{
	bool writes = evidence->written >= 0;
	const char *argument = analysis_argument_text(
		analysis, (uint64_t)(writes ? evidence->written : evidence->read));
	enum oclgrind_report_kind kind = writes ? REPORT_BAD_WRITE : REPORT_BAD_READ;
	struct finding *finding =
		add_finding(analysis, CAUSE_OUT_OF_BOUNDS,
			    analysis_printf(analysis, "The kernel %s outside %s.",
					    writes ? "writes" : "reads", argument));

	if (writes)
		add_evidence(analysis, finding, "On %s it wrote into a guard zone, %s",
			     analysis->check_side.name, trespass_text(analysis, evidence));
	else
		add_evidence(analysis, finding,
			     "On %s the result changes with the contents of a guard zone around it",
			     analysis->check_side.name);
	cite(analysis, finding, oclgrind_find_report(analysis->shared->oclgrind, kind, kind));
}

static void report_from_oclgrind(const struct launch_analysis *analysis,
				 const struct evidence *evidence,
				 const struct oclgrind_report *report)
{
	bool writes = report->kind == REPORT_BAD_WRITE,
	     is_global = !strcmp(report->space, "global");
	/* Guards would have shown it, unless it lands beyond them or in the program's constants. */
	bool is_unused =
		is_global && !writes && evidence->has_run && !analysis_has_symptom(analysis);
	struct finding *finding = (is_unused ? add_latent_finding : add_finding)(
		analysis, CAUSE_OUT_OF_BOUNDS,
		analysis_printf(analysis, "The kernel %s outside %s.", writes ? "writes" : "reads",
				is_global
					? "a buffer"
					: analysis_printf(analysis, "a %s array", report->space)));

	cite(analysis, finding, report);
	if (is_unused)
		add_evidence(analysis, finding,
			     "The value seems not to reach the result, but the read can crash");
	if (analysis->sides[OTHER].reason)
		add_evidence(analysis, finding, "On %s, %s", analysis->sides[OTHER].name,
			     analysis->sides[OTHER].reason);
}

/* Oclgrind may take another branch of an #if than the device, and stray only there. */
static bool guards_refute(const struct launch_analysis *analysis, const struct evidence *evidence,
			  const struct oclgrind_report *report)
{
	if (report->kind != REPORT_BAD_WRITE || strcmp(report->space, "global") != 0 ||
	    !evidence->has_run)
		return false;
	for (size_t i = 0; i < analysis->launch->command.access_count; i++) {
		int64_t size = (int64_t)analysis->launch->inputs[i].size;

		if (report->offset > -(int64_t)GUARD && report->offset < size + (int64_t)GUARD &&
		    (report->offset < 0 || report->offset > size - WIDEST_ACCESS))
			return !is_oclgrind(analysis, &analysis->check_side.setup);
	}
	return false;
}

static const struct oclgrind_report *find_stray(const struct launch_analysis *analysis)
{
	const struct oclgrind_report *write = find_report(analysis, REPORT_BAD_WRITE);

	return write ? write : find_report(analysis, REPORT_BAD_READ);
}

void try_bounds(const struct launch_analysis *analysis)
{
	struct evidence evidence = gather(analysis, (struct variation){0});

	if (!find_stray(analysis) && shows_fault(&evidence))
		focus_on_symptom(analysis, (struct symptom){strays, &evidence});

	const struct oclgrind_report *report = find_stray(analysis);
	if (shows_fault(&evidence) && !report && analysis->texts.count) {
		struct evidence unoptimised =
			gather(analysis, (struct variation){.added_flags = OPT_DISABLE});

		if (unoptimised.has_run && !shows_fault(&unoptimised)) {
			add_ruled_out(analysis,
				      "On %s only the optimised build strays outside a buffer",
				      analysis->check_side.name);
			return;
		}
	}
	if (shows_fault(&evidence))
		report_from_guards(analysis, &evidence);
	else if (report && !guards_refute(analysis, &evidence, report))
		report_from_oclgrind(analysis, &evidence, report);
	else if (report || (report = find_report(analysis, REPORT_BAD_INDEX)))
		note_possible_ub(analysis, analysis_printf(analysis,
							   "Oclgrind reports at line %" PRIu64
							   ": %s; guard zones stay intact",
							   report->entities->line, report->title));
	else if (evidence.has_run)
		add_ruled_out(analysis,
			      "Guard zones around the buffers stay intact, and do not matter");
}
