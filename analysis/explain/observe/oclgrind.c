/* Chooses the work-groups and checks that fit into the time, and executes them under Oclgrind. */
#include "analysis/explain/observe/oclgrind.h"

#include <inttypes.h>

#include "analysis/explain/observe/source_search.h"
#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/driver/describe.h"
#include "lib/program/flag_meaning.h"
#include "lib/util/scratch.h"

/* A launch with up to this many work-items is first tried whole. */
#define SMALL_LAUNCH 4096
/*
 * The first sample of a larger launch has this many work-items, but at least this many groups, so
 * that some are neighbours.
 */
#define SAMPLE_ITEMS 256
#define SAMPLE_GROUPS 4
/* A focused rerun has up to two groups along each of three dimensions. */
#define FOCUS_GROUPS 8
/*
 * One execution should take the time budget divided by this; it gets more if there is a difference
 * to explain. It is stopped at twice that time, and a rerun at four times.
 */
#define EXECUTIONS_IN_BUDGET 60
#define EXECUTIONS_IN_BUDGET_IF_DIFFERENT 20
/* The race detector needs some 50 bytes for each byte of a buffer. */
#define MAX_BYTES_FOR_RACES MIB(20)
#define MAX_REPORTS 20000
#define MAX_LOG_BYTES MIB(256)

static uint64_t target_duration(const struct launch_analysis *analysis)
{
	uint64_t executions = difference_is_beyond_rounding(analysis->difference)
				      ? EXECUTIONS_IN_BUDGET_IF_DIFFERENT
				      : EXECUTIONS_IN_BUDGET;

	return MAX(analysis->explainer->settings.budget_ns / executions, NS_PER_S);
}

/* Oclgrind reads these variables once, so each execution needs a process of its own. */
static const char *const *oclgrind_environment(const struct oclgrind_run *oclgrind, const char *log,
					       struct arena *arena)
{
	const char *variables[] = {
		must(arena_printf(arena, "OCLGRIND_DATA_RACES=%d", oclgrind->checks_races)),
		must(arena_printf(arena, "OCLGRIND_UNINITIALIZED=%d", oclgrind->checks_uninit)),
		must(arena_printf(arena, "OCLGRIND_LOG=%s", log)),
		must(arena_printf(arena, "OCLGRIND_MAX_ERRORS=%d", MAX_REPORTS)),
		must(arena_printf(arena, "OCLGRIND_LOCAL_MEM_SIZE=%" PRIu64,
				  OCLGRIND_LOCAL_MEMORY)),
		must(arena_printf(arena, "OCLGRIND_GLOBAL_MEM_SIZE=%" PRIu64,
				  OCLGRIND_GLOBAL_MEMORY)),
		must(arena_printf(arena, "OCLGRIND_CONSTANT_MEM_SIZE=%" PRIu64,
				  OCLGRIND_GLOBAL_MEMORY)),
		"OCLGRIND_MAX_WGSIZE=65536",
		"OCLGRIND_NUM_THREADS=1",
		"OCLGRIND_QUICK=0",
		"OCLGRIND_INTERACTIVE=0",
		"OCLGRIND_UNIFORM_WRITES=0",
		NULL,
	};

	return must(arena_copy(arena, variables, sizeof variables));
}

static bool asks_for_version_3(const struct flag *flag)
{
	return strncmp(flag->name, "-cl-std=CL3.", strlen("-cl-std=CL3.")) == 0;
}

/* The flag that replaces -cl-std=CL3.x. An Oclgrind that reports OpenCL 1.2 rejects those. */
static const char *language_flag(const struct launch_analysis *analysis, const struct setup *setup)
{
	struct flags all = analysis_flags(analysis, setup);

	for (size_t i = 0; i < all.count; i++)
		if (asks_for_version_3(&all.items[i]) &&
		    opencl_version(setup->target->device.version) >= 300)
			return "-cl-std=CL3.0";
	return "";
}

/*
 * The flags to drop. Oclgrind rejects other vendors' flags, which do not affect the program's
 * meaning.
 */
static const char *foreign_flags(const struct launch_analysis *analysis, const struct setup *setup,
				 struct arena *arena)
{
	struct flags all = analysis_flags(analysis, setup), foreign = {0};

	for (size_t i = 0; i < all.count; i++) {
		enum flag_effect effect = flag_meaning(&all.items[i])->effect;

		if ((effect != EFFECT_SOURCE && effect != EFFECT_ARITHMETIC) ||
		    asks_for_version_3(&all.items[i]))
			must_succeed(flags_append(&foreign, all.items[i], arena));
	}
	return must(flags_join(&foreign, arena));
}

/* Comments out #line directives, so that reports count lines as the application passed them. */
static struct program_texts without_line_directives(const struct launch_analysis *analysis,
						    struct program_texts changed,
						    struct arena *arena)
{
	struct program_texts texts = {.count = analysis->texts.count};

	texts.items = must(arena_alloc(arena, texts.count, sizeof *texts.items));
	for (size_t i = 0; i < texts.count; i++) {
		const struct program_text *own = &analysis->texts.items[i];
		const struct program_text *replacement =
			program_texts_find(&changed, own->build, own->name);
		struct bytes bytes = replacement ? replacement->bytes : own->bytes;
		char *copy = must(arena_copy(arena, bytes.data, bytes.size));

		for (char *at = copy; (at = strstr(at, "#line "));)
			if (at == copy || at[-1] == '\n')
				memset(at, '/', 2);
			else
				at++;
		texts.items[i] =
			(struct program_text){own->build, own->name, .bytes = {copy, bytes.size}};
	}
	return texts;
}

static const char *failure_reason(const struct execution *result,
				  const struct oclgrind_run *oclgrind, struct arena *arena)
{
	const struct oclgrind_report *fatal =
		oclgrind_find_report(oclgrind, REPORT_FATAL, REPORT_FATAL);

	if (fatal)
		return must(arena_printf(arena, "Oclgrind gave up: %s", fatal->title));
	if (result->reason && result->kind == OUTCOME_TIMED_OUT)
		return "it is too slow under Oclgrind";
	return result->reason ? must(arena_printf(arena, "under Oclgrind, %s", result->reason))
			      : NULL;
}

static struct execution execute(const struct launch_analysis *analysis,
				struct oclgrind_run *oclgrind, const struct variation *given,
				enum remap_order order, uint64_t limit_ns)
{
	struct arena *arena = analysis->scratch;
	struct setup setup = {analysis->explainer->oclgrind_target,
			      analysis->check_side.setup.side};
	struct variation variation = given ? *given : (struct variation){0};
	struct error err;
	const char *folder = scratch_folder(&err);

	if (!folder) {
		oclgrind->reason = analysis_printf(analysis, "%s", err.text);
		return (struct execution){oclgrind->reason, .kind = OUTCOME_UNSUPPORTED};
	}

	const char *path =
		must(arena_printf(arena, "%s/oclgrind%zu.log", folder, task_pool_lane()));
	variation.dropped_flags = foreign_flags(analysis, &setup, arena);
	variation.added_flags =
		must(arena_printf(arena, "%s %s %s", oclgrind->is_optimised ? "" : OPT_DISABLE,
				  language_flag(analysis, &setup),
				  variation.added_flags ? variation.added_flags : ""));
	variation.texts = without_line_directives(analysis, variation.texts, arena);
	variation.range = &oclgrind->whole;
	if (oclgrind->preamble)
		variation.preamble =
			must(arena_printf(arena, "%s%s", oclgrind->preamble,
					  variation.preamble ? variation.preamble : ""));
	if (order || !oclgrind_ran_all_groups(oclgrind))
		id_remap_apply(&variation, order, &oclgrind->whole, &oclgrind->part,
			       oclgrind->focus, arena);
	variation.is_isolated = true;
	variation.variables = oclgrind_environment(oclgrind, path, arena);
	variation.limit_ns = limit_ns;
	unlink(path);

	struct execution result = analysis_execute(analysis, &setup, &variation, arena);
	size_t size;
	oclgrind->reports =
		oclgrind_parse_log(file_read(path, MAX_LOG_BYTES, &size, arena, &err), arena);
	oclgrind->reason = failure_reason(&result, oclgrind, arena);
	oclgrind->outputs = oclgrind->reason ? NULL : result.outputs;
	oclgrind->duration_ns = result.duration_ns;
	return result;
}

/* Oclgrind fails on some kernels only when it checks uninitialised values, or only unoptimised. */
static struct execution execute_with_fallbacks(const struct launch_analysis *analysis,
					       struct oclgrind_run *oclgrind)
{
	for (;;) {
		struct execution result =
			execute(analysis, oclgrind, NULL, 0, 2 * target_duration(analysis));

		if (!oclgrind->reason || !result.was_built || result.kind == OUTCOME_TIMED_OUT ||
		    oclgrind->is_optimised ||
		    oclgrind_find_report(oclgrind, REPORT_BAD_READ, REPORT_BAD_WRITE))
			return result;
		oclgrind->is_optimised = !oclgrind->checks_uninit;
		oclgrind->checks_uninit = false;
	}
}

/*
 * After a timeout, tries a smaller sample. Following up a report takes several reruns, which must
 * finish.
 */
static void execute_smaller_sample(const struct launch_analysis *analysis,
				   struct oclgrind_run *oclgrind)
{
	struct oclgrind_run smaller = *oclgrind;

	/* The check for uninitialised values slows down with the square of a group's size. */
	smaller.checks_uninit &=
		ndrange_items(oclgrind->whole.local, oclgrind->whole.dimensions) <= SAMPLE_ITEMS;
	smaller.part =
		ndrange_sample(&oclgrind->whole, ndrange_groups(&oclgrind->part) > 2 ? 2 : 1);
	if (smaller.checks_uninit == oclgrind->checks_uninit &&
	    ndrange_groups(&oclgrind->part) == 1)
		return;
	execute_with_fallbacks(analysis, &smaller);
	if (smaller.reports.count || !oclgrind->reports.count)
		*oclgrind = smaller;
}

/* Replaces `oclgrind` by an execution of `part`. False if that fails and reports nothing. */
static bool execute_larger_part(const struct launch_analysis *analysis,
				struct oclgrind_run *oclgrind, struct launch part,
				uint64_t limit_ns)
{
	struct oclgrind_run larger = *oclgrind;

	larger.part = part;
	execute(analysis, &larger, NULL, 0, limit_ns);
	if (larger.reason && !larger.reports.count)
		return false;
	*oclgrind = larger;
	return true;
}

/*
 * The time of the first sample is mostly overhead, so a sample that is scaled from it can fall just
 * short of a launch that would have fitted. Only a check of all work-groups rules out a race
 * between any two, so that is worth twice the usual time.
 */
static void execute_whole_if_near(const struct launch_analysis *analysis,
				  struct oclgrind_run *oclgrind)
{
	uint64_t allowed_ns = 2 * target_duration(analysis);
	uint64_t group_ns = oclgrind->duration_ns / ndrange_groups(&oclgrind->part);

	if (ndrange_groups(&oclgrind->whole) <= allowed_ns / MAX(group_ns, 1))
		execute_larger_part(analysis, oclgrind, oclgrind->whole, 2 * allowed_ns);
}

static void execute_largest_sample(const struct launch_analysis *analysis,
				   struct oclgrind_run *oclgrind)
{
	const struct launch *whole = &oclgrind->whole;
	uint64_t size = ndrange_items(whole->local, whole->dimensions);
	bool can_sample = id_remap_strongest_order(analysis, whole);

	oclgrind->part = *whole;
	if (can_sample && ndrange_items(whole->global, whole->dimensions) > SMALL_LAUNCH)
		oclgrind->part = ndrange_sample(whole, MAX(SAMPLE_ITEMS / size, SAMPLE_GROUPS));
	if (execute_with_fallbacks(analysis, oclgrind).kind == OUTCOME_TIMED_OUT && can_sample) {
		execute_smaller_sample(analysis, oclgrind);
		return;
	}
	if (oclgrind->reason || oclgrind->reports.count || oclgrind_ran_all_groups(oclgrind))
		return;

	uint64_t groups = ndrange_groups(&oclgrind->part);
	struct launch part = ndrange_sample(whole, groups * target_duration(analysis) /
							   MAX(oclgrind->duration_ns, 1));
	if (ndrange_groups(&part) <= groups ||
	    !execute_larger_part(analysis, oclgrind, part, 2 * target_duration(analysis)))
		return;
	if (!oclgrind->reports.count && !oclgrind_ran_all_groups(oclgrind))
		execute_whole_if_near(analysis, oclgrind);
}

/*
 * The range with the recorded work-group size, or else the other side's. A large size becomes 1 if
 * the kernel cannot tell, which is faster.
 */
static struct launch range_to_check(const struct launch_analysis *analysis)
{
	struct launch range = *analysis_range(analysis, REFERENCE);

	if (!range.local[0] && !analysis->sides[REFERENCE].setup.target)
		range = *analysis_range(analysis, OTHER);

	bool is_needlessly_large = ndrange_items(range.local, range.dimensions) > SAMPLE_ITEMS &&
				   !kernel_may_use_groups(analysis);
	for (size_t d = 0; d < range.dimensions; d++)
		range.local[d] = is_needlessly_large ? 1 : MAX(range.local[d], 1);
	return range;
}

const struct oclgrind_run *analysis_oclgrind_run(const struct launch_analysis *analysis)
{
	if (analysis->shared->oclgrind)
		return analysis->shared->oclgrind;

	struct oclgrind_run *oclgrind = must(arena_alloc(analysis->scratch, 1, sizeof *oclgrind));
	uint64_t bytes = 0;

	analysis->shared->oclgrind = oclgrind;
	if (!analysis->explainer->oclgrind_target || !analysis->texts.count) {
		oclgrind->reason = analysis->texts.count
					   ? "Oclgrind is not installed"
					   : "the capture has no source for some kernels";
		return oclgrind;
	}
	for (size_t i = 0; i < analysis->launch->command.access_count; i++)
		bytes += analysis->launch->inputs[i].size;
	*oclgrind = (struct oclgrind_run){.whole = range_to_check(analysis),
					  .checks_races = bytes <= MAX_BYTES_FOR_RACES,
					  .checks_uninit = true};
	execute_largest_sample(analysis, oclgrind);
	return oclgrind;
}

static struct oclgrind_run rerun(const struct launch_analysis *analysis,
				 struct oclgrind_run oclgrind, const struct variation *variation,
				 enum remap_order order)
{
	if (oclgrind.whole.dimensions && (!oclgrind.reason || oclgrind.reports.count))
		execute(analysis, &oclgrind, variation, order, 4 * target_duration(analysis));
	return oclgrind;
}

struct oclgrind_run oclgrind_rerun_focused(const struct launch_analysis *analysis,
					   const struct group_focus *focus)
{
	struct oclgrind_run oclgrind = *analysis_oclgrind_run(analysis);

	oclgrind.part =
		ndrange_sample(&oclgrind.whole, MIN(ndrange_groups(&oclgrind.part), FOCUS_GROUPS));
	oclgrind.focus = focus;
	return rerun(analysis, oclgrind, NULL, 0);
}

struct oclgrind_run oclgrind_rerun(const struct launch_analysis *analysis,
				   const struct variation *variation)
{
	return rerun(analysis, *analysis_oclgrind_run(analysis), variation, 0);
}

struct oclgrind_run oclgrind_rerun_unchecked(const struct launch_analysis *analysis,
					     const struct variation *variation,
					     enum remap_order order)
{
	struct oclgrind_run oclgrind = *analysis_oclgrind_run(analysis);

	oclgrind.checks_races = oclgrind.checks_uninit = false;
	return rerun(analysis, oclgrind, variation, order);
}

struct oclgrind_run oclgrind_rerun_optimised(const struct launch_analysis *analysis,
					     const char *flags)
{
	struct oclgrind_run oclgrind = *analysis_oclgrind_run(analysis);

	oclgrind.checks_races = oclgrind.checks_uninit = false;
	oclgrind.is_optimised = true;
	return rerun(analysis, oclgrind, &(struct variation){.added_flags = flags}, 0);
}

bool oclgrind_ran_all_groups(const struct oclgrind_run *oclgrind)
{
	return ndrange_groups(&oclgrind->part) == ndrange_groups(&oclgrind->whole);
}

bool oclgrind_is_clean(const struct oclgrind_run *oclgrind)
{
	return !oclgrind->reason && !oclgrind->reports.count && oclgrind->checks_races &&
	       oclgrind->checks_uninit && oclgrind_ran_all_groups(oclgrind);
}

const struct oclgrind_report *oclgrind_find_report(const struct oclgrind_run *oclgrind,
						   enum oclgrind_report_kind first,
						   enum oclgrind_report_kind last)
{
	for (size_t i = 0; i < oclgrind->reports.count; i++)
		if (oclgrind->reports.items[i].kind >= first &&
		    oclgrind->reports.items[i].kind <= last)
			return &oclgrind->reports.items[i];
	return NULL;
}
