/*
 * Private and local variables that are read before they are set. Oclgrind also reports padding and
 * unused lanes, so its word is checked by giving that memory other contents.
 */
#include <inttypes.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/unset.h"
#include "analysis/explain/simulation.h"
#include "analysis/explain/source.h"

/* Each word: 0, a NaN or -1, and a large number. */
static const uint32_t local_patterns[] = {0, 0xffffffff, 0x4b4b4b4b};

#define LITTERED_BYTES KIB(32)
/* Enough for every thread or compute unit to get some. */
#define LITTERING_GROUPS 4096

/* Counts the groups that find the pattern already there, which proves that it outlasts a kernel. */
static const char littering_source[] = "kernel void " PROBE_KERNEL "(global uint *words)\n"
				       "{\n"
				       "	volatile local uint litter[CLDIVERGE_WORDS];\n"
				       "	if (litter[words[2]] == words[0])\n"
				       "		atomic_inc(words + 1);\n"
				       "	for (uint i = 0; i < CLDIVERGE_WORDS; i++)\n"
				       "		litter[i] = words[0];\n"
				       "}\n";

/* Returns whether the pattern stays in local memory. */
static bool litter(struct inquiry *inquiry, const struct setup *setup, uint32_t pattern)
{
	SCOPED_ARENA(arena);
	uint64_t size = MIN(LITTERED_BYTES, setup->target->device.local_memory);
	uint32_t words[] = {pattern, 0, 0};
	struct variation variation = {
		.preamble = must(arena_printf(&arena, "#define CLDIVERGE_WORDS %" PRIu64 "\n",
					      size / sizeof pattern)),
		.range = &(struct launch){.dimensions = 1,
					  .global = {LITTERING_GROUPS, 1, 1},
					  .local = {1, 1, 1}},
	};
	struct lab_result result =
		lab_probe(inquiry->lab, &inquiry->specimen, setup, &variation,
			  &(struct probe){littering_source, .data = {words, sizeof words}}, &arena);

	if (result.outputs)
		memcpy(words, result.outputs->data, sizeof words);
	return words[1];
}

static bool has_local_memory(const struct inquiry *inquiry)
{
	for (size_t i = 0; i < inquiry->signature->count; i++)
		if (inquiry->signature->parameters[i].space == SPACE_LOCAL)
			return true;
	return source_mentions(inquiry, "local ") || source_mentions(inquiry, "local\t");
}

enum stale_local try_stale_local_memory(struct inquiry *inquiry, const struct setup *setup,
					const struct variation *variation)
{
	SCOPED_ARENA(arena);
	const struct byte_source *first = NULL;

	if (!has_local_memory(inquiry) || !setup->target || inquiry->has_state ||
	    is_simulator(inquiry, setup))
		return STALE_UNKNOWN;
	for (size_t i = 0; i < COUNT_OF(local_patterns); i++) {
		if (!litter(inquiry, setup, local_patterns[i]))
			return STALE_UNKNOWN;

		struct lab_result result = inquiry_run(inquiry, setup, variation, &arena);
		if (!result.outputs)
			return i && result.kind == OUTCOME_CRASHED ? STALE_MATTERS : STALE_UNKNOWN;
		if (i && difference_is_large(inquiry_difference(inquiry, first, result.outputs)))
			return STALE_MATTERS;
		if (!i)
			first = result.outputs;
	}
	return STALE_HARMLESS;
}

/* A decision, or a plain float: neither has padding, unused lanes or bits that get masked. */
static bool is_trustworthy(const struct report *report)
{
	const char *instruction = report->sites->instruction;

	return report->kind == REPORT_UNSET_DECIDES ||
	       (instruction && (strstr(instruction, "store float ") == instruction ||
				strstr(instruction, "store double ") == instruction));
}

static const struct report *best_report(const struct simulation *simulation)
{
	for (size_t i = 0; i < simulation->reports.count; i++) {
		const struct report *report = &simulation->reports.items[i];

		if ((report->kind == REPORT_UNSET_STORED || report->kind == REPORT_UNSET_DECIDES) &&
		    is_trustworthy(report))
			return report;
	}
	return simulation_find(simulation, REPORT_UNSET_STORED, REPORT_UNSET_DECIDES);
}

static struct finding *accuse(struct inquiry *inquiry, const char *what,
			      const struct report *report, bool matters)
{
	struct finding *finding = (matters ? conclude : conclude_latent)(
		inquiry, CAUSE_UNINITIALIZED_MEMORY,
		phrase(inquiry, "The kernel uses %s that it has not set.", what));

	finding->remedy.text = "Give it a value before it is used.";
	if (report) {
		finding->place = report_place(inquiry, report->sites);
		testify(inquiry, finding,
			"Oclgrind sees an uninitialised value %s at line %" PRIu64,
			report->kind == REPORT_UNSET_STORED ? "stored" : "used",
			report->sites->line);
	}
	return finding;
}

/* It takes what these give for uninitialised: those of images in some runs, and not in others. */
static bool misleads_oclgrind(struct inquiry *inquiry)
{
	return kernel_may_call(inquiry, "_image") || kernel_may_call(inquiry, "async_work_group");
}

static bool recurs(struct inquiry *inquiry, const struct report *report)
{
	struct simulation again = simulate_again(inquiry, NULL);
	const struct report *second = best_report(&again);

	return second && second->sites->line == report->sites->line;
}

/* Returns whether private variables are what the report is about. */
static bool try_private(struct inquiry *inquiry, const struct report *report)
{
	struct simulation set =
		simulate_again(inquiry, &(struct variation){.added_flags = PATTERNED});
	bool differs = set.outputs && inquiry->simulation->outputs &&
		       !inquiry_same(inquiry, inquiry->simulation->outputs, set.outputs);
	/* A pattern taken for an index or a count leads astray. */
	bool strays = simulation_find(&set, REPORT_BAD_READ, REPORT_BAD_WRITE);

	if (!differs && !strays && (set.obstacle || best_report(&set)))
		return false;
	if (differs || strays) {
		struct finding *finding = accuse(inquiry, "a private variable", report, true);

		testify(inquiry, finding,
			"The result changes when private variables start with other contents");
		if (differs)
			find_unset_culprits(inquiry, finding);
	} else if (is_trustworthy(report) && !misleads_oclgrind(inquiry) &&
		   may_leave_unset(inquiry) && recurs(inquiry, report)) {
		testify(inquiry,
			accuse(inquiry, "a private variable", report,
			       difference_is_large(inquiry->difference)),
			"The report goes when all private variables are given a value");
	}
	return true;
}

/* A miscompiled kernel can read local memory where its source does not. */
static enum stale_local try_with_and_without_optimiser(struct inquiry *inquiry,
						       const struct setup *setup,
						       struct variation variation)
{
	enum stale_local stale = try_stale_local_memory(inquiry, setup, &variation);

	variation.added_flags = UNOPTIMISED;
	return stale == STALE_MATTERS ? try_stale_local_memory(inquiry, setup, &variation) : stale;
}

/* A later work-group finds what an earlier one left, and no litter, unless it runs alone. */
static enum stale_local try_whole_and_alone(struct inquiry *inquiry, const struct setup *setup,
					    const struct report *report)
{
	const struct simulation *simulation = inquiry->simulation;
	const struct report *suspects[] = {
		report, &simulation->reports.items[simulation->reports.count - 1]};
	enum stale_local stale = try_with_and_without_optimiser(
		inquiry, setup, (struct variation){.range = &simulation->whole});

	for (size_t i = 0; i < COUNT_OF(suspects) && stale == STALE_HARMLESS; i++) {
		struct variation alone = {.limit_ns = patience_for(simulation->duration_ns)};
		uint64_t group[3];

		if (!schedule_boldest(inquiry, &simulation->whole) ||
		    !report_group(simulation, suspects[i]->sites, group))
			continue;
		schedule_window(&alone, &simulation->whole, group, (uint64_t[]){1, 1, 1},
				&inquiry->scratch);
		if (try_with_and_without_optimiser(inquiry, setup, alone) == STALE_MATTERS)
			stale = STALE_MATTERS;
	}
	return stale;
}

static enum stale_local try_on_any_device(struct inquiry *inquiry, const struct report *report,
					  const char **device)
{
	const struct catalog *catalog = &inquiry->study->catalog;
	enum stale_local stale = try_whole_and_alone(inquiry, &inquiry->home.setup, report);

	*device = inquiry->home.name;
	for (size_t i = 0; i < catalog->count && stale == STALE_UNKNOWN; i++) {
		struct setup setup = {&catalog->targets[i], inquiry->home.setup.side};

		if (setup.target == inquiry->home.setup.target)
			continue;
		*device = device_title(&setup.target->device);
		stale = try_whole_and_alone(inquiry, &setup, report);
	}
	return stale;
}

static void accuse_of_stale_local(struct inquiry *inquiry, const struct report *report,
				  const char *device)
{
	testify(inquiry, accuse(inquiry, "local memory", report, true),
		"On %s the result changes with what an earlier kernel left in local memory",
		device);
}

static void try_local(struct inquiry *inquiry, const struct report *report)
{
	const char *device;
	enum stale_local stale = try_on_any_device(inquiry, report, &device);

	if (stale == STALE_MATTERS)
		accuse_of_stale_local(inquiry, report, device);
	else if (stale == STALE_UNKNOWN && has_local_memory(inquiry) && is_trustworthy(report) &&
		 !misleads_oclgrind(inquiry) && lab_time_left(inquiry->lab))
		accuse(inquiry, "local memory", report, difference_is_large(inquiry->difference))
			->is_guess = true;
}

/* Without Oclgrind's word, it must not be a race. */
static void try_local_unaided(struct inquiry *inquiry)
{
	if (try_with_and_without_optimiser(inquiry, &inquiry->home.setup, (struct variation){0}) ==
		    STALE_MATTERS &&
	    !kernel_may_call(inquiry, "atom"))
		accuse_of_stale_local(inquiry, NULL, inquiry->home.name);
}

void try_unset_variables(struct inquiry *inquiry)
{
	const struct simulation *simulation = inquiry_simulation(inquiry);
	const struct report *report = best_report(simulation);
	size_t known = inquiry->findings.count;

	/* To Oclgrind, what a bad read returns is uninitialised too. */
	if (simulation_find(simulation, REPORT_BAD_READ, REPORT_BAD_READ))
		return;
	if (!report) {
		if (simulation->obstacle || !simulation->checks_values ||
		    (inquiry->difference && !simulation_is_whole(simulation)))
			try_local_unaided(inquiry);
		return;
	}
	if (!try_private(inquiry, report))
		try_local(inquiry, report);
	if (inquiry->findings.count == known && !misleads_oclgrind(inquiry))
		raise_doubt(inquiry, phrase(inquiry,
					    "Oclgrind sees an uninitialised value at line %" PRIu64
					    ", but other contents of that memory change no result",
					    report->sites->line));
}
