/*
 * Finds private and local memory that is read before it is written. Oclgrind also reports padding
 * and unused lanes, so each report is checked by giving that memory other contents.
 */
#include <inttypes.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/uninit_variables.h"
#include "analysis/explain/observe/oclgrind.h"
#include "analysis/explain/observe/source_search.h"

/* Each word: 0, a NaN or -1, and a large number. */
static const uint32_t local_patterns[] = {0, 0xffffffff, 0x4b4b4b4b};

#define FILLED_BYTES KIB(32)
/* Enough for every thread or compute unit to get some. */
#define FILLING_GROUPS 4096

/* Counts the groups that find the pattern already there, which proves that it outlasts a kernel. */
static const char filling_source[] = "kernel void " PROBE_KERNEL "(global uint *words)\n"
				     "{\n"
				     "	volatile local uint litter[CLDIVERGE_WORDS];\n"
				     "	if (litter[words[2]] == words[0])\n"
				     "		atomic_inc(words + 1);\n"
				     "	for (uint i = 0; i < CLDIVERGE_WORDS; i++)\n"
				     "		litter[i] = words[0];\n"
				     "}\n";

/* Returns whether the pattern stays in local memory. */
static bool fill_local_memory(const struct launch_analysis *analysis, const struct setup *setup,
			      uint32_t pattern)
{
	SCOPED_ARENA(arena);
	uint64_t size = MIN(FILLED_BYTES, setup->target->device.local_memory);
	uint32_t words[] = {pattern, 0, 0};
	struct variation variation = {
		.preamble = must(arena_printf(&arena, "#define CLDIVERGE_WORDS %" PRIu64 "\n",
					      size / sizeof pattern)),
		.range = &(struct launch){.dimensions = 1,
					  .global = {FILLING_GROUPS, 1, 1},
					  .local = {1, 1, 1}},
	};
	struct execution result = runner_probe(
		analysis->runner, analysis->launch, setup, &variation,
		&(struct probe){filling_source, .data = {words, sizeof words}}, &arena);

	if (result.outputs)
		memcpy(words, result.outputs->data, sizeof words);
	return words[1];
}

static bool has_local_memory(const struct launch_analysis *analysis)
{
	for (size_t i = 0; i < analysis->signature->count; i++)
		if (analysis->signature->parameters[i].space == SPACE_LOCAL)
			return true;
	return source_mentions(analysis, "local ") || source_mentions(analysis, "local\t");
}

enum stale_local try_stale_local_memory(const struct launch_analysis *analysis,
					const struct setup *setup,
					const struct variation *variation)
{
	SCOPED_ARENA(arena);
	const struct byte_source *first = NULL;

	if (!has_local_memory(analysis) || !setup->target || analysis->has_program_variables ||
	    is_oclgrind(analysis, setup))
		return STALE_UNKNOWN;
	for (size_t i = 0; i < COUNT_OF(local_patterns); i++) {
		if (!fill_local_memory(analysis, setup, local_patterns[i]))
			return STALE_UNKNOWN;

		struct execution result = analysis_execute(analysis, setup, variation, &arena);
		if (!result.outputs)
			return i && result.kind == OUTCOME_CRASHED ? STALE_MATTERS : STALE_UNKNOWN;
		if (i && difference_is_beyond_rounding(
				 analysis_difference(analysis, first, result.outputs)))
			return STALE_MATTERS;
		if (!i)
			first = result.outputs;
	}
	return STALE_HARMLESS;
}

/* A decision, or a plain float: neither has padding, unused lanes or bits that get masked. */
static bool is_trustworthy(const struct oclgrind_report *report)
{
	const char *instruction = report->entities->instruction;

	return report->kind == REPORT_UNINIT_DECIDES ||
	       (instruction && (strstr(instruction, "store float ") == instruction ||
				strstr(instruction, "store double ") == instruction));
}

static const struct oclgrind_report *best_report(const struct oclgrind_run *oclgrind)
{
	for (size_t i = 0; i < oclgrind->reports.count; i++) {
		const struct oclgrind_report *report = &oclgrind->reports.items[i];

		if ((report->kind == REPORT_UNINIT_STORED ||
		     report->kind == REPORT_UNINIT_DECIDES) &&
		    is_trustworthy(report))
			return report;
	}
	return oclgrind_find_report(oclgrind, REPORT_UNINIT_STORED, REPORT_UNINIT_DECIDES);
}

static struct finding *report_finding(const struct launch_analysis *analysis, const char *what,
				      const struct oclgrind_report *report, bool matters)
{
	struct finding *finding = (matters ? add_finding : add_latent_finding)(
		analysis, CAUSE_UNINITIALIZED_MEMORY,
		analysis_printf(analysis, "The kernel uses %s that it has not set.", what));

	finding->remedy.text = "Give it a value before it is used.";
	if (report) {
		finding->location = oclgrind_entity_location(analysis, report->entities);
		add_evidence(analysis, finding,
			     "Oclgrind sees an uninitialised value %s at line %" PRIu64,
			     report->kind == REPORT_UNINIT_STORED ? "stored" : "used",
			     report->entities->line);
	}
	return finding;
}

/*
 * Oclgrind takes the results of these functions for uninitialised; for images, only in some
 * executions.
 */
static bool misleads_oclgrind(const struct launch_analysis *analysis)
{
	return kernel_may_call(analysis, "_image") || kernel_may_call(analysis, "async_work_group");
}

static bool recurs(const struct launch_analysis *analysis, const struct oclgrind_report *report)
{
	struct oclgrind_run again = oclgrind_rerun(analysis, NULL);
	const struct oclgrind_report *second = best_report(&again);

	return second && second->entities->line == report->entities->line;
}

/* Returns whether private variables are what the report is about. */
static bool try_private(const struct launch_analysis *analysis,
			const struct oclgrind_report *report)
{
	struct oclgrind_run set =
		oclgrind_rerun(analysis, &(struct variation){.added_flags = AUTO_VAR_INIT_PATTERN});
	bool differs = set.outputs && analysis->shared->oclgrind->outputs &&
		       !analysis_same(analysis, analysis->shared->oclgrind->outputs, set.outputs);
	/* A pattern taken for an index or a count leads astray. */
	bool strays = oclgrind_find_report(&set, REPORT_BAD_READ, REPORT_BAD_WRITE);

	if (!differs && !strays && (set.reason || best_report(&set)))
		return false;
	if (differs || strays) {
		struct finding *finding =
			report_finding(analysis, "a private variable", report, true);

		add_evidence(analysis, finding,
			     "The result changes when private variables start with other contents");
		if (differs)
			find_uninit_variables(analysis, finding);
	} else if (is_trustworthy(report) && !misleads_oclgrind(analysis) &&
		   may_have_uninit_variable(analysis) && recurs(analysis, report)) {
		add_evidence(analysis,
			     report_finding(analysis, "a private variable", report,
					    difference_is_beyond_rounding(analysis->difference)),
			     "The report goes when all private variables are given a value");
	}
	return true;
}

/* A miscompiled kernel can read local memory where its source does not. */
static enum stale_local try_with_and_without_optimiser(const struct launch_analysis *analysis,
						       const struct setup *setup,
						       struct variation variation)
{
	enum stale_local stale = try_stale_local_memory(analysis, setup, &variation);

	variation.added_flags = OPT_DISABLE;
	return stale == STALE_MATTERS ? try_stale_local_memory(analysis, setup, &variation) : stale;
}

/* A later work-group finds an earlier group's data, not the pattern, unless it runs alone. */
static enum stale_local try_whole_and_alone(const struct launch_analysis *analysis,
					    const struct setup *setup,
					    const struct oclgrind_report *report)
{
	const struct oclgrind_run *oclgrind = analysis->shared->oclgrind;
	const struct oclgrind_report *suspects[] = {
		report, &oclgrind->reports.items[oclgrind->reports.count - 1]};
	enum stale_local stale = try_with_and_without_optimiser(
		analysis, setup, (struct variation){.range = &oclgrind->whole});

	for (size_t i = 0; i < COUNT_OF(suspects) && stale == STALE_HARMLESS; i++) {
		struct variation alone = {.limit_ns = time_limit_after(oclgrind->duration_ns)};
		uint64_t group[3];

		if (!id_remap_strongest_order(analysis, &oclgrind->whole) ||
		    !oclgrind_entity_group(oclgrind, suspects[i]->entities, group))
			continue;
		id_remap_window(&alone, &oclgrind->whole, group, (uint64_t[]){1, 1, 1},
				analysis->scratch);
		if (try_with_and_without_optimiser(analysis, setup, alone) == STALE_MATTERS)
			stale = STALE_MATTERS;
	}
	return stale;
}

static enum stale_local try_on_any_device(const struct launch_analysis *analysis,
					  const struct oclgrind_report *report, const char **device)
{
	const struct catalog *catalog = &analysis->explainer->catalog;
	enum stale_local stale = try_whole_and_alone(analysis, &analysis->check_side.setup, report);

	*device = analysis->check_side.name;
	for (size_t i = 0; i < catalog->count && stale == STALE_UNKNOWN; i++) {
		struct setup setup = {&catalog->targets[i], analysis->check_side.setup.side};

		if (setup.target == analysis->check_side.setup.target)
			continue;
		*device = device_title(&setup.target->device);
		stale = try_whole_and_alone(analysis, &setup, report);
	}
	return stale;
}

static void report_stale_local(const struct launch_analysis *analysis,
			       const struct oclgrind_report *report, const char *device)
{
	add_evidence(analysis, report_finding(analysis, "local memory", report, true),
		     "On %s the result changes with what an earlier kernel left in local memory",
		     device);
}

static void try_local(const struct launch_analysis *analysis, const struct oclgrind_report *report)
{
	const char *device;
	enum stale_local stale = try_on_any_device(analysis, report, &device);

	if (stale == STALE_MATTERS)
		report_stale_local(analysis, report, device);
	else if (stale == STALE_UNKNOWN && has_local_memory(analysis) && is_trustworthy(report) &&
		 !misleads_oclgrind(analysis) && runner_time_left(analysis->runner))
		report_finding(analysis, "local memory", report,
			       difference_is_beyond_rounding(analysis->difference))
			->is_guess = true;
}

/* Without Oclgrind's word, it must not be a race. */
static void try_local_unaided(const struct launch_analysis *analysis)
{
	if (try_with_and_without_optimiser(analysis, &analysis->check_side.setup,
					   (struct variation){0}) == STALE_MATTERS &&
	    !kernel_may_call(analysis, "atom"))
		report_stale_local(analysis, NULL, analysis->check_side.name);
}

void try_uninit_variables(const struct launch_analysis *analysis)
{
	const struct oclgrind_run *oclgrind = analysis_oclgrind_run(analysis);
	const struct oclgrind_report *report = best_report(oclgrind);
	size_t known = analysis->findings.count;

	/* To Oclgrind, what a bad read returns is uninitialised too. */
	if (oclgrind_find_report(oclgrind, REPORT_BAD_READ, REPORT_BAD_READ))
		return;
	if (!report) {
		if (oclgrind->reason || !oclgrind->checks_uninit ||
		    (analysis->difference && !oclgrind_ran_all_groups(oclgrind)))
			try_local_unaided(analysis);
		return;
	}
	if (!try_private(analysis, report))
		try_local(analysis, report);
	if (analysis->findings.count == known && !misleads_oclgrind(analysis))
		note_possible_ub(
			analysis,
			analysis_printf(analysis,
					"Oclgrind sees an uninitialised value at line %" PRIu64
					", but other contents of that memory change no result",
					report->entities->line));
}
