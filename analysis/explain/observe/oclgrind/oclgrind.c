/* Chooses the work-groups and checks that fit into the time, and executes them under Oclgrind. */
#include "analysis/explain/observe/oclgrind/oclgrind_private.h"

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
/* No compiler is blamed without a check by Oclgrind, so a small budget must leave room for one. */
#define MIN_NS_IF_DIFFERENT (4 * NS_PER_S)

static uint64_t target_duration(const struct launch_analysis *analysis)
{
	uint64_t budget_ns = analysis->explainer->settings.budget_ns;

	if (difference_is_beyond_rounding(analysis->difference))
		return MAX(budget_ns / EXECUTIONS_IN_BUDGET_IF_DIFFERENT, MIN_NS_IF_DIFFERENT);
	return MAX(budget_ns / EXECUTIONS_IN_BUDGET, NS_PER_S);
}

/* Oclgrind fails on some kernels only when it checks uninitialised values, or only unoptimised. */
static struct execution execute_with_fallbacks(const struct launch_analysis *analysis,
					       struct oclgrind_run *oclgrind)
{
	for (;;) {
		struct execution result = oclgrind_execute(analysis, oclgrind, NULL, 0,
							   2 * target_duration(analysis));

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
	oclgrind_execute(analysis, &larger, NULL, 0, limit_ns);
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

static const struct oclgrind_report *find_pixel_report(const struct oclgrind_run *oclgrind)
{
	for (size_t i = 0; i < oclgrind->reports.count; i++) {
		const struct oclgrind_report *report = &oclgrind->reports.items[i];

		if ((report->kind == REPORT_BAD_WRITE || report->kind == REPORT_WRITE_WRITE_RACE) &&
		    report->entities->instruction == INSTRUCTION_IMAGE_WRITE)
			return report;
	}
	return NULL;
}

/*
 * Oclgrind does not check a pixel's coordinates, so a write beyond the end of a row lands in the
 * next row and looks like a race. If the report goes when such writes are left out, it was none.
 */
static struct oclgrind_run with_stray_pixels_told_apart(const struct launch_analysis *analysis,
							struct oclgrind_run oclgrind)
{
	const struct oclgrind_report *report = find_pixel_report(&oclgrind);
	struct oclgrind_run guarded = oclgrind;

	if (!report)
		return oclgrind;
	guarded.guards_images = true;
	guarded = oclgrind_repeat(analysis, guarded, NULL, 0);
	if (guarded.reason || find_pixel_report(&guarded))
		return oclgrind;
	*APPEND(analysis->scratch, guarded.reports.items, guarded.reports.count) =
		(struct oclgrind_report){REPORT_STRAY_PIXEL, REPORTED_GLOBAL,
					 .entities = {report->entities[0]}};
	return guarded;
}

/*
 * Harmless reports of uninitialised values can fill the log before the first race or bad access.
 * The check that makes them is then switched off for a second execution, which adds its reports.
 */
static struct oclgrind_run with_crowded_out_reports(const struct launch_analysis *analysis,
						    struct oclgrind_run oclgrind)
{
	struct oclgrind_run second = oclgrind;

	if (!oclgrind.is_log_full ||
	    !oclgrind_find_report(&oclgrind, REPORT_UNINIT_STORED, REPORT_UNINIT_DECIDES))
		return oclgrind;
	second.checks_uninit = false;
	second = oclgrind_repeat(analysis, second, NULL, 0);
	for (size_t i = 0; i < second.reports.count; i++)
		*APPEND(analysis->scratch, oclgrind.reports.items, oclgrind.reports.count) =
			second.reports.items[i];
	if (second.reason)
		oclgrind.reason = second.reason;
	return oclgrind;
}

struct oclgrind_run oclgrind_run_sample(const struct launch_analysis *analysis)
{
	if (!analysis->texts.count)
		return (struct oclgrind_run){.reason =
						     "the capture has no source for some kernels"};
	if (!analysis->explainer->oclgrind_target)
		return (struct oclgrind_run){.reason = "Oclgrind is not installed"};

	struct oclgrind_run oclgrind = {.whole = range_to_check(analysis),
					.checks_races = oclgrind_has_room_for_races(analysis),
					.checks_uninit = true};
	execute_largest_sample(analysis, &oclgrind);
	return with_stray_pixels_told_apart(analysis, with_crowded_out_reports(analysis, oclgrind));
}

struct oclgrind_run oclgrind_repeat(const struct launch_analysis *analysis,
				    struct oclgrind_run base, const struct variation *variation,
				    enum remap_order order)
{
	if (base.whole.dimensions && (!base.reason || base.reports.count))
		oclgrind_execute(analysis, &base, variation, order, 4 * target_duration(analysis));
	return base;
}

struct oclgrind_run oclgrind_repeat_unchecked(const struct launch_analysis *analysis,
					      struct oclgrind_run base,
					      const struct variation *variation,
					      enum remap_order order)
{
	base.checks_races = base.checks_uninit = false;
	return oclgrind_repeat(analysis, base, variation, order);
}

struct oclgrind_run oclgrind_run_focused(const struct launch_analysis *analysis,
					 struct oclgrind_run base, const struct group_focus *focus)
{
	base.part = ndrange_sample(&base.whole, MIN(ndrange_groups(&base.part), FOCUS_GROUPS));
	base.focus = focus;
	base = with_crowded_out_reports(analysis, oclgrind_repeat(analysis, base, NULL, 0));
	return with_stray_pixels_told_apart(analysis, base);
}

struct oclgrind_run oclgrind_rerun(const struct launch_analysis *analysis,
				   const struct variation *variation)
{
	return oclgrind_repeat(analysis, *analysis_oclgrind_run(analysis), variation, 0);
}

struct oclgrind_run oclgrind_rerun_unchecked(const struct launch_analysis *analysis,
					     const struct variation *variation,
					     enum remap_order order)
{
	return oclgrind_repeat_unchecked(analysis, *analysis_oclgrind_run(analysis), variation,
					 order);
}

struct oclgrind_run oclgrind_rerun_optimised(const struct launch_analysis *analysis,
					     const char *flags)
{
	struct oclgrind_run oclgrind = *analysis_oclgrind_run(analysis);

	oclgrind.is_optimised = true;
	return oclgrind_repeat_unchecked(analysis, oclgrind,
					 &(struct variation){.added_flags = flags}, 0);
}

bool oclgrind_ran_all_groups(const struct oclgrind_run *oclgrind)
{
	return ndrange_groups(&oclgrind->part) == ndrange_groups(&oclgrind->whole);
}

const struct oclgrind_report *oclgrind_find_report(const struct oclgrind_run *oclgrind,
						   enum oclgrind_report_kind first,
						   enum oclgrind_report_kind last)
{
	struct oclgrind_result all = {oclgrind->reports.items,
				      .report_count = oclgrind->reports.count};

	return oclgrind_reported(&all, first, last);
}
