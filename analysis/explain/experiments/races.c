/*
 * Follows up Oclgrind's reports of races. Many are harmless, as when all work-items raise one flag,
 * so a race counts only if values are lost or the order of the work-items changes the result.
 */
#include <ctype.h>
#include <inttypes.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/fp_control.h"
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/oclgrind.h"
#include "analysis/explain/observe/reorder.h"
#include "analysis/explain/observe/source_search.h"

/* Places at which a barrier is tried. */
#define MAX_BARRIER_TRIALS 6

static const char full_fences[] =
	"#define barrier(flags) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n";

static bool is_load(const struct oclgrind_entity *entity)
{
	return entity->instruction &&
	       (strstr(entity->instruction, "= load ") || strstr(entity->instruction, "vload"));
}

static bool is_exchange(const struct oclgrind_entity *entity)
{
	return oclgrind_entity_is_atomic(entity) && strstr(entity->instruction, "xchg");
}

/* A loop around compare-and-exchange starts from a plain read, and copes with a stale one. */
static bool is_race(const struct oclgrind_report *report)
{
	if (report->kind == REPORT_READ_WRITE_RACE)
		return !(is_exchange(&report->entities[0]) && is_load(&report->entities[1])) &&
		       !(is_exchange(&report->entities[1]) && is_load(&report->entities[0]));
	return report->kind == REPORT_WRITE_WRITE_RACE;
}

static const struct oclgrind_report *find_race(const struct oclgrind_run *oclgrind,
					       enum oclgrind_report_kind kind, const char *space)
{
	for (size_t i = 0; i < oclgrind->reports.count; i++) {
		const struct oclgrind_report *report = &oclgrind->reports.items[i];

		if (report->kind == kind && is_race(report) &&
		    (!space || !strcmp(report->space, space)))
			return report;
	}
	return NULL;
}

static const struct oclgrind_report *any_race(const struct oclgrind_run *oclgrind)
{
	const struct oclgrind_report *race = find_race(oclgrind, REPORT_READ_WRITE_RACE, NULL);

	return race ? race : find_race(oclgrind, REPORT_WRITE_WRITE_RACE, NULL);
}

/* Different values stored at once. In local memory that is harmless unless they are read too. */
static const struct oclgrind_report *lost_store(const struct oclgrind_run *oclgrind)
{
	const struct oclgrind_report *race = find_race(oclgrind, REPORT_WRITE_WRITE_RACE, "global");

	if (race || !find_race(oclgrind, REPORT_READ_WRITE_RACE, "local"))
		return race;
	return find_race(oclgrind, REPORT_WRITE_WRITE_RACE, "local");
}

static const struct oclgrind_entity *reader_of(const struct oclgrind_report *race)
{
	return &race->entities[is_load(&race->entities[1]) ||
			       oclgrind_entity_is_atomic(&race->entities[0])];
}

static const struct oclgrind_entity *writer_of(const struct oclgrind_report *race)
{
	return &race->entities[reader_of(race) == race->entities];
}

static bool is_within_group(const struct oclgrind_report *race)
{
	return race->entities[0].group && race->entities[1].group &&
	       strcmp(race->entities[0].group, race->entities[1].group) == 0;
}

/* Where the same lines also race between groups, no barrier can be the remedy. */
static const struct oclgrind_report *widest(const struct oclgrind_run *oclgrind,
					    const struct oclgrind_report *race)
{
	for (size_t i = 0; i < oclgrind->reports.count; i++) {
		const struct oclgrind_report *other = &oclgrind->reports.items[i];

		if (other->kind == race->kind && !strcmp(other->space, "global") &&
		    is_race(other) && !is_within_group(other) &&
		    writer_of(other)->line == writer_of(race)->line &&
		    reader_of(other)->line == reader_of(race)->line)
			return other;
	}
	return race;
}

static bool is_free_of_races(const struct oclgrind_run *oclgrind)
{
	return !oclgrind->reason && !any_race(oclgrind) &&
	       !oclgrind_find_report(oclgrind, REPORT_DIVERGENCE, REPORT_DIVERGENCE);
}

/* Anywhere else a new statement could become the body of an `if` or a loop. */
static bool starts_statement(struct bytes text, uint64_t number)
{
	struct bytes line = text_line(text, number);

	if (!line.data || memmem(line.data, line.size, "else", strlen("else")))
		return false;
	while (--number) {
		line = text_line(text, number);

		const char *start = line.data, *comment = memmem(start, line.size, "//", 2);
		const char *end = comment ? comment : start + line.size;
		while (end > start && isspace((unsigned char)end[-1]))
			end--;
		if (end > start)
			return strchr(";{}", end[-1]);
	}
	return false;
}

static bool try_barrier(const struct launch_analysis *analysis, struct finding *finding,
			const struct program_text *text, uint64_t number, const char *space)
{
	struct bytes line = text_line(text->bytes, number);
	const char *fence = strcmp(space, "local") == 0 ? "LOCAL" : "GLOBAL";
	const char *statement =
		analysis_printf(analysis, "%.*sbarrier(CLK_%s_MEM_FENCE);\n",
				(int)strspn(line.data, " \t"), (const char *)line.data, fence);
	struct program_text changed = {
		text->build, text->name,
		.bytes = text_splice(text->bytes, line.data, 0, statement, analysis->scratch)};
	struct variation variation = {.texts = {&changed, 1}};
	struct oclgrind_run mended = oclgrind_rerun(analysis, &variation);

	if (!is_free_of_races(&mended))
		return false;
	finding->remedy =
		(struct remedy){analysis_printf(analysis,
						"Add a barrier before line %" PRIu64
						". Oclgrind then finds no race.",
						number),
				true, .patch = source_patch(analysis, NULL, variation.texts)};
	remedy_measure_cost(analysis, &finding->remedy, &analysis->check_side.setup,
			    &analysis->check_side.setup, &variation);
	return true;
}

/* Between the two statements; or, if a loop leads from the later to the earlier, before that. */
static void find_barrier(const struct launch_analysis *analysis, struct finding *finding,
			 const struct oclgrind_report *race)
{
	const struct program_text *text = oclgrind_entity_text(analysis, &race->entities[0]);
	uint64_t first = MIN(race->entities[0].line, race->entities[1].line);
	uint64_t last = MAX(race->entities[0].line, race->entities[1].line);
	unsigned trials = 0;

	if (!is_within_group(race) || !text ||
	    text != oclgrind_entity_text(analysis, &race->entities[1]))
		return;
	for (uint64_t line = last; line && line + 2 > first && trials < MAX_BARRIER_TRIALS; line--)
		if (starts_statement(text->bytes, line)) {
			if (try_barrier(analysis, finding, text, line, race->space))
				return;
			trials++;
		}
}

static const char *advice_for(const struct oclgrind_report *race)
{
	if (race->kind == REPORT_WRITE_WRITE_RACE)
		return "Let only one work-item store there, or combine the values with an atomic "
		       "function.";
	if (is_within_group(race))
		return "Put a barrier between the two accesses, or use an atomic function.";
	return "No barrier orders work-groups: use an atomic function, a separate output buffer or "
	       "a second launch.";
}

static struct finding *report_finding(const struct launch_analysis *analysis,
				      const struct oclgrind_report *race, bool matters)
{
	const struct oclgrind_entity *reader = reader_of(race), *writer = writer_of(race);
	const char *who = is_within_group(race) ? "Work-items" : "Work-groups";
	struct finding *finding = (matters ? add_finding : add_latent_finding)(
		analysis, CAUSE_DATA_RACE,
		race->kind == REPORT_WRITE_WRITE_RACE
			? analysis_printf(analysis,
					  "%s store different values in the same %s memory.", who,
					  race->space)
			: analysis_printf(analysis, "%s read %s memory while others write it.", who,
					  race->space));

	finding->location = oclgrind_entity_location(analysis, reader);
	add_evidence(analysis, finding,
		     "Oclgrind: %s, between line %" PRIu64 " and the store at line %" PRIu64,
		     race->title, reader->line, writer->line);
	const char *aliases = strcmp(race->space, "global") ? NULL : aliased_arguments(analysis);
	if (aliases)
		add_evidence(analysis, finding, "%s", capitalised(analysis, aliases));
	if (analysis->noise)
		add_evidence(analysis, finding, "The result changes from run to run on one device");
	finding->remedy.text = advice_for(race);
	return finding;
}

static void report_divergence(const struct launch_analysis *analysis,
			      const struct oclgrind_report *report)
{
	struct finding *finding = add_finding(
		analysis, CAUSE_DATA_RACE,
		"The work-items of a group do not all reach the same barrier, so it orders "
		"nothing.");

	finding->location = oclgrind_entity_location(analysis, report->entities);
	add_evidence(analysis, finding, "Oclgrind: %s", report->title);
	finding->remedy.text = "Move the barrier out of the condition, and let no work-item return "
			       "before it.";
}

static const struct oclgrind_report *find_unawaited_copy(const struct oclgrind_run *oclgrind)
{
	for (size_t i = 0; i < oclgrind->reports.count; i++)
		if (strstr(oclgrind->reports.items[i].title, "without waiting"))
			return &oclgrind->reports.items[i];
	return NULL;
}

static void report_unawaited_copy(const struct launch_analysis *analysis,
				  const struct oclgrind_report *report)
{
	struct finding *finding = (difference_is_beyond_rounding(analysis->difference)
					   ? add_finding
					   : add_latent_finding)(
		analysis, CAUSE_DATA_RACE, "The kernel never waits for an asynchronous copy.");

	finding->location = source_find_call(analysis, "async_work_group", NULL);
	add_evidence(analysis, finding, "Oclgrind: %s", report->title);
	finding->remedy.text = "Call wait_group_events() before the copied memory is used.";
}

/* Returns whether the races are all between barriers that name the wrong memory. */
static bool try_fences(const struct launch_analysis *analysis, const struct oclgrind_report *race)
{
	struct variation variation = {.preamble = full_fences};

	if (!source_mentions(analysis, "barrier"))
		return false;

	struct oclgrind_run fenced = oclgrind_rerun(analysis, &variation);
	if (!is_free_of_races(&fenced))
		return false;
	/* Overwriting what the group has finished reading works on every known device. */
	if (race->kind == REPORT_WRITE_WRITE_RACE || writer_of(race)->line >= reader_of(race)->line)
		return true;

	if (!difference_is_beyond_rounding(analysis->difference)) {
		note_possible_ub(
			analysis,
			analysis_printf(analysis,
					"the barrier between lines %" PRIu64 " and %" PRIu64
					" does not fence %s memory, which changes no result here",
					writer_of(race)->line, reader_of(race)->line, race->space));
		return true;
	}

	struct finding *finding = report_finding(analysis, race, true);
	add_evidence(analysis, finding, "The barrier between them does not fence %s memory",
		     race->space);
	finding->remedy = (struct remedy){"Give that barrier both CLK_LOCAL_MEM_FENCE and "
					  "CLK_GLOBAL_MEM_FENCE. Oclgrind then finds no race.",
					  .verified = true};
	return true;
}

static bool follow_up(const struct launch_analysis *analysis, const struct oclgrind_report *race)
{
	const struct oclgrind_report *lost = lost_store(analysis->shared->oclgrind);
	struct reordering reordering = reorder_on_oclgrind(analysis, NULL);

	/* Oclgrind runs one work-item at a time, and so loses none of their updates. */
	if (reordering.reason || (lost && !reordering.difference)) {
		struct reordering at_home = reorder_on_check_side(
			analysis,
			(struct variation){.dropped_flags = relaxing_text(
						   analysis, &analysis->check_side.setup)});

		if (reordering.reason || at_home.difference)
			reordering = at_home;
	}
	/* Atomic sums of floats round by their order, with no race to blame. */
	if (reordering.difference && (difference_is_beyond_rounding(reordering.difference) ||
				      !kernel_may_call(analysis, "atom"))) {
		struct finding *finding = report_finding(analysis, race, true);

		add_reordering_evidence(analysis, finding, &reordering);
		find_barrier(analysis, finding, race);
		return true;
	}
	if (try_fences(analysis, race) || !runner_time_left(analysis->runner))
		return analysis_has_fault(analysis);
	if (!lost && reordering.reason) {
		struct finding *finding = report_finding(
			analysis, race, difference_is_beyond_rounding(analysis->difference));

		add_evidence(analysis, finding, "Whether it changes the result is not known: %s",
			     reordering.reason);
		finding->is_guess = true;
	}
	if (!lost)
		return reordering.reason;

	struct finding *finding = report_finding(
		analysis, lost,
		analysis->noise || difference_is_beyond_rounding(analysis->difference));
	add_evidence(analysis, finding,
		     "Where the two run at the same time, one of the stores is lost");
	return true;
}

void try_races(const struct launch_analysis *analysis)
{
	const struct oclgrind_run *oclgrind = analysis_oclgrind_run(analysis);
	const struct oclgrind_report *race = any_race(oclgrind);
	const struct oclgrind_report *divergence =
		oclgrind_find_report(oclgrind, REPORT_DIVERGENCE, REPORT_DIVERGENCE);
	const struct oclgrind_report *copy = find_unawaited_copy(oclgrind);

	/* Stores that stray also land on other work-items' elements: that is one fault. */
	if (analysis->is_explained &&
	    oclgrind_find_report(oclgrind, REPORT_BAD_WRITE, REPORT_BAD_WRITE))
		return;
	if (divergence)
		report_divergence(analysis, divergence);
	else if (copy)
		report_unawaited_copy(analysis, copy);
	else if (race && !follow_up(analysis, widest(oclgrind, race)) && !analysis->possible_ub &&
		 runner_time_left(analysis->runner))
		note_possible_ub(analysis,
				 analysis_printf(analysis,
						 "Oclgrind sees a race between lines %" PRIu64
						 " and %" PRIu64
						 ", but no order of the work-items that was tried "
						 "changes the result",
						 writer_of(race)->line, reader_of(race)->line));
}
