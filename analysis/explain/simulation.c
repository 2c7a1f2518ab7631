#include "analysis/explain/simulation.h"

#include <inttypes.h>

#include "analysis/explain/source.h"
#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/driver/describe.h"
#include "lib/program/meanings.h"
#include "lib/util/scratch.h"

/* A launch with up to so many work-items is first tried whole. */
#define SMALL_LAUNCH 4096
/* The first sample of a larger one: so many work-items, but neighbouring groups in any case. */
#define SAMPLE_ITEMS 256
#define SAMPLE_GROUPS 4
/* Two along each of three dimensions. */
#define FOCUS_GROUPS 8
/*
 * What one run should take, as a part of the time budget; more if there is a difference to explain.
 * It is stopped at twice that.
 */
#define RUNS_IN_BUDGET 60
#define RUNS_IN_BUDGET_IF_DIFFERENT 20
/* The race detector needs some 50 bytes for each byte of a buffer. */
#define MOST_BYTES_FOR_RACES MIB(20)
#define MOST_REPORTS 20000
#define MOST_LOG_BYTES MIB(256)

static uint64_t allowance(const struct inquiry *inquiry)
{
	uint64_t runs = difference_is_large(inquiry->difference) ? RUNS_IN_BUDGET_IF_DIFFERENT
								 : RUNS_IN_BUDGET;

	return MAX(inquiry->study->settings.budget_ns / runs, NS_PER_S);
}

/* Each run has a process of its own, since Oclgrind reads these once. */
static const char *const *variables_for(const struct simulation *plan, const char *log,
					struct arena *arena)
{
	const char *variables[] = {
		must(arena_printf(arena, "OCLGRIND_DATA_RACES=%d", plan->checks_races)),
		must(arena_printf(arena, "OCLGRIND_UNINITIALIZED=%d", plan->checks_values)),
		must(arena_printf(arena, "OCLGRIND_LOG=%s", log)),
		must(arena_printf(arena, "OCLGRIND_MAX_ERRORS=%d", MOST_REPORTS)),
		must(arena_printf(arena, "OCLGRIND_LOCAL_MEM_SIZE=%" PRIu64,
				  SIMULATOR_LOCAL_MEMORY)),
		must(arena_printf(arena, "OCLGRIND_GLOBAL_MEM_SIZE=%" PRIu64,
				  SIMULATOR_GLOBAL_MEMORY)),
		must(arena_printf(arena, "OCLGRIND_CONSTANT_MEM_SIZE=%" PRIu64,
				  SIMULATOR_GLOBAL_MEMORY)),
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

/* What replaces -cl-std=CL3.x. An Oclgrind that calls itself OpenCL 1.2 fails on any of those. */
static const char *language_flag(struct inquiry *inquiry, const struct setup *setup)
{
	struct flags all = inquiry_flags(inquiry, setup);

	for (size_t i = 0; i < all.count; i++)
		if (asks_for_version_3(&all.items[i]) &&
		    opencl_version(setup->target->device.version) >= 300)
			return "-cl-std=CL3.0";
	return "";
}

/* It rejects other vendors' flags, and those are no part of the program's meaning. */
static const char *foreign_flags(struct inquiry *inquiry, const struct setup *setup,
				 struct arena *arena)
{
	struct flags all = inquiry_flags(inquiry, setup), foreign = {0};

	for (size_t i = 0; i < all.count; i++) {
		enum flag_effect effect = flag_meaning(&all.items[i])->effect;

		if ((effect != EFFECT_SOURCE && effect != EFFECT_ARITHMETIC) ||
		    asks_for_version_3(&all.items[i]))
			must_succeed(flags_append(&foreign, all.items[i], arena));
	}
	return must(flags_join(&foreign, arena));
}

/* Reports must count the lines as the application passed them. */
static struct texts without_line_directives(const struct inquiry *inquiry, struct texts changed,
					    struct arena *arena)
{
	struct texts texts = {.count = inquiry->texts.count};

	texts.items = must(arena_alloc(arena, texts.count, sizeof *texts.items));
	for (size_t i = 0; i < texts.count; i++) {
		const struct text *own = &inquiry->texts.items[i];
		const struct text *replacement = texts_find(&changed, own->build, own->name);
		struct bytes bytes = replacement ? replacement->bytes : own->bytes;
		char *copy = must(arena_copy(arena, bytes.data, bytes.size));

		for (char *at = copy; (at = strstr(at, "#line "));)
			if (at == copy || at[-1] == '\n')
				memset(at, '/', 2);
			else
				at++;
		texts.items[i] = (struct text){own->build, own->name, .bytes = {copy, bytes.size}};
	}
	return texts;
}

static const char *why_it_failed(const struct lab_result *result, const struct simulation *run,
				 struct arena *arena)
{
	const struct report *fatal = simulation_find(run, REPORT_FATAL, REPORT_FATAL);

	if (fatal)
		return must(arena_printf(arena, "Oclgrind gave up: %s", fatal->title));
	if (result->failure && result->kind == OUTCOME_TIMED_OUT)
		return "it is too slow under Oclgrind";
	return result->failure ? must(arena_printf(arena, "under Oclgrind, %s", result->failure))
			       : NULL;
}

static struct lab_result run(struct inquiry *inquiry, struct simulation *plan,
			     const struct variation *given, enum schedule schedule,
			     uint64_t limit_ns)
{
	struct arena *arena = &inquiry->scratch;
	struct setup setup = {inquiry->study->simulator, inquiry->home.setup.side};
	struct variation variation = given ? *given : (struct variation){0};
	struct error err;
	const char *folder = scratch_folder(&err);

	if (!folder) {
		plan->obstacle = phrase(inquiry, "%s", err.text);
		return (struct lab_result){plan->obstacle, .kind = OUTCOME_UNSUPPORTED};
	}

	const char *path = must(arena_printf(arena, "%s/oclgrind%zu.log", folder, crew_lane()));
	variation.dropped_flags = foreign_flags(inquiry, &setup, arena);
	variation.added_flags =
		must(arena_printf(arena, "%s %s %s", plan->is_optimised ? "" : UNOPTIMISED,
				  language_flag(inquiry, &setup),
				  variation.added_flags ? variation.added_flags : ""));
	variation.texts = without_line_directives(inquiry, variation.texts, arena);
	variation.range = &plan->whole;
	if (plan->preamble)
		variation.preamble =
			must(arena_printf(arena, "%s%s", plan->preamble,
					  variation.preamble ? variation.preamble : ""));
	if (schedule || !simulation_is_whole(plan))
		schedule_apply(&variation, schedule, &plan->whole, &plan->part, plan->focus, arena);
	variation.is_isolated = true;
	variation.variables = variables_for(plan, path, arena);
	variation.limit_ns = limit_ns;
	unlink(path);

	struct lab_result result = inquiry_run(inquiry, &setup, &variation, arena);
	size_t size;
	plan->reports = reports_parse(file_read(path, MOST_LOG_BYTES, &size, arena, &err), arena);
	plan->obstacle = why_it_failed(&result, plan, arena);
	plan->outputs = plan->obstacle ? NULL : result.outputs;
	plan->duration_ns = result.duration_ns;
	return result;
}

/* Oclgrind fails on some kernels only with the check of values, or only unoptimised. */
static struct lab_result run_as_it_can(struct inquiry *inquiry, struct simulation *plan)
{
	for (;;) {
		struct lab_result result = run(inquiry, plan, NULL, 0, 2 * allowance(inquiry));

		if (!plan->obstacle || !result.was_built || result.kind == OUTCOME_TIMED_OUT ||
		    plan->is_optimised || simulation_find(plan, REPORT_BAD_READ, REPORT_BAD_WRITE))
			return result;
		plan->is_optimised = !plan->checks_values;
		plan->checks_values = false;
	}
}

/* Reports are of more use from a run that ends, since following them up takes several more. */
static void simulate_less(struct inquiry *inquiry, struct simulation *plan)
{
	struct simulation smaller = *plan;

	/* The check of values slows down with the square of a group's size. */
	smaller.checks_values &=
		range_items(plan->whole.local, plan->whole.dimensions) <= SAMPLE_ITEMS;
	smaller.part = range_sample(&plan->whole, range_groups(&plan->part) > 2 ? 2 : 1);
	if (smaller.checks_values == plan->checks_values && range_groups(&plan->part) == 1)
		return;
	run_as_it_can(inquiry, &smaller);
	if (smaller.reports.count || !plan->reports.count)
		*plan = smaller;
}

static void simulate_enough(struct inquiry *inquiry, struct simulation *plan)
{
	const struct launch *whole = &plan->whole;
	uint64_t size = range_items(whole->local, whole->dimensions);
	bool can_sample = schedule_boldest(inquiry, whole);

	plan->part = *whole;
	if (can_sample && range_items(whole->global, whole->dimensions) > SMALL_LAUNCH)
		plan->part = range_sample(whole, MAX(SAMPLE_ITEMS / size, SAMPLE_GROUPS));
	if (run_as_it_can(inquiry, plan).kind == OUTCOME_TIMED_OUT && can_sample) {
		simulate_less(inquiry, plan);
		return;
	}
	if (plan->obstacle || plan->reports.count || simulation_is_whole(plan))
		return;

	struct simulation larger = *plan;
	uint64_t groups = range_groups(&plan->part);
	larger.part = range_sample(whole, groups * allowance(inquiry) / MAX(plan->duration_ns, 1));
	if (range_groups(&larger.part) <= groups)
		return;
	run(inquiry, &larger, NULL, 0, 2 * allowance(inquiry));
	if (!larger.obstacle || larger.reports.count)
		*plan = larger;
}

/* The recorded size; else the other side's; or 1 if the kernel cannot tell, which is faster. */
static struct launch range_at_home(struct inquiry *inquiry)
{
	struct launch range = *inquiry_range(inquiry, REFERENCE);

	if (!range.local[0] && !inquiry->parties[REFERENCE].setup.target)
		range = *inquiry_range(inquiry, OTHER);

	bool is_needlessly_large = range_items(range.local, range.dimensions) > SAMPLE_ITEMS &&
				   !looks_at_groups(inquiry);
	for (size_t d = 0; d < range.dimensions; d++)
		range.local[d] = is_needlessly_large ? 1 : MAX(range.local[d], 1);
	return range;
}

static void admit_limits(struct inquiry *inquiry, const struct simulation *simulation)
{
	if (simulation->obstacle && !simulation->reports.count)
		admit_gap(inquiry, "Oclgrind's checks", simulation->obstacle);
	if (simulation->obstacle)
		return;
	if (!simulation->checks_races)
		admit_gap(inquiry, "Oclgrind's check for races", "its buffers are too large");
	if (!simulation->checks_values)
		admit_gap(inquiry, "Oclgrind's check for uninitialised values",
			  "it fails there, or takes too long");
	if (!simulation_is_whole(simulation))
		notes_add(&inquiry->study->explanation->gaps,
			  "Oclgrind's checks of all work-groups: of large launches it ran only "
			  "some from each end");
	if (simulation->reports.count)
		return;
	if (simulation_is_whole(simulation))
		exclude(inquiry, "Oclgrind finds no %s",
			simulation_is_clean(simulation)
				? "race, bad access or uninitialised value in the whole launch"
				: "fault, but could not make all its checks");
	else
		exclude(inquiry, "Oclgrind finds no fault in %s of the %s work-groups",
			number_grouped(range_groups(&simulation->part)).text,
			number_grouped(range_groups(&simulation->whole)).text);
}

const struct simulation *inquiry_simulation(struct inquiry *inquiry)
{
	if (inquiry->simulation)
		return inquiry->simulation;

	struct simulation *plan = must(arena_alloc(&inquiry->scratch, 1, sizeof *plan));
	uint64_t bytes = 0;

	inquiry->simulation = plan;
	if (!inquiry->study->simulator || !inquiry->texts.count) {
		plan->obstacle = inquiry->texts.count
					 ? "Oclgrind is not installed"
					 : "the capture has no source for some kernels";
		notes_add(&inquiry->study->explanation->gaps,
			  "the checks that give the line of a race, bad access or uninitialised "
			  "value: %s",
			  plan->obstacle);
		return plan;
	}
	for (size_t i = 0; i < inquiry->specimen.command.access_count; i++)
		bytes += inquiry->specimen.inputs[i].size;
	*plan = (struct simulation){.whole = range_at_home(inquiry),
				    .checks_races = bytes <= MOST_BYTES_FOR_RACES,
				    .checks_values = true};
	simulate_enough(inquiry, plan);
	admit_limits(inquiry, plan);
	return plan;
}

static struct simulation repeat(struct inquiry *inquiry, struct simulation plan,
				const struct variation *variation, enum schedule schedule)
{
	if (plan.whole.dimensions && (!plan.obstacle || plan.reports.count))
		run(inquiry, &plan, variation, schedule, 4 * allowance(inquiry));
	return plan;
}

struct simulation simulate_around(struct inquiry *inquiry, const struct focus *focus)
{
	struct simulation plan = *inquiry_simulation(inquiry);

	plan.part = range_sample(&plan.whole, MIN(range_groups(&plan.part), FOCUS_GROUPS));
	plan.focus = focus;
	return repeat(inquiry, plan, NULL, 0);
}

struct simulation simulate_again(struct inquiry *inquiry, const struct variation *variation)
{
	return repeat(inquiry, *inquiry_simulation(inquiry), variation, 0);
}

struct simulation simulate_plainly(struct inquiry *inquiry, const struct variation *variation,
				   enum schedule schedule)
{
	struct simulation plan = *inquiry_simulation(inquiry);

	plan.checks_races = plan.checks_values = false;
	return repeat(inquiry, plan, variation, schedule);
}

struct simulation simulate_optimised(struct inquiry *inquiry, const char *flags)
{
	struct simulation plan = *inquiry_simulation(inquiry);

	plan.checks_races = plan.checks_values = false;
	plan.is_optimised = true;
	return repeat(inquiry, plan, &(struct variation){.added_flags = flags}, 0);
}

bool simulation_is_whole(const struct simulation *simulation)
{
	return range_groups(&simulation->part) == range_groups(&simulation->whole);
}

bool simulation_is_clean(const struct simulation *simulation)
{
	return !simulation->obstacle && !simulation->reports.count && simulation->checks_races &&
	       simulation->checks_values && simulation_is_whole(simulation);
}

const struct report *simulation_find(const struct simulation *simulation, enum report_kind first,
				     enum report_kind last)
{
	for (size_t i = 0; i < simulation->reports.count; i++)
		if (simulation->reports.items[i].kind >= first &&
		    simulation->reports.items[i].kind <= last)
			return &simulation->reports.items[i];
	return NULL;
}
