/*
 * Follows up Oclgrind's reports of races. Many are harmless, as when all work-items raise one flag,
 * so a race counts only if values are lost or the order of the work-items changes the result.
 */
#include <ctype.h>
#include <inttypes.h>

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/levers.h"
#include "analysis/explain/remedy.h"
#include "analysis/explain/simulation.h"
#include "analysis/explain/source.h"

/* Places at which a barrier is tried. */
#define MOST_BARRIER_TRIALS 6

static const char full_fences[] =
	"#define barrier(flags) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n";

static bool is_load(const struct report_site *site)
{
	return site->instruction &&
	       (strstr(site->instruction, "= load ") || strstr(site->instruction, "vload"));
}

static bool is_exchange(const struct report_site *site)
{
	return report_is_atomic(site) && strstr(site->instruction, "xchg");
}

/* A loop around compare-and-exchange starts from a plain read, and copes with a stale one. */
static bool is_race(const struct report *report)
{
	if (report->kind == REPORT_READ_WRITE_RACE)
		return !(is_exchange(&report->sites[0]) && is_load(&report->sites[1])) &&
		       !(is_exchange(&report->sites[1]) && is_load(&report->sites[0]));
	return report->kind == REPORT_WRITE_WRITE_RACE;
}

static const struct report *find_race(const struct simulation *simulation, enum report_kind kind,
				      const char *space)
{
	for (size_t i = 0; i < simulation->reports.count; i++) {
		const struct report *report = &simulation->reports.items[i];

		if (report->kind == kind && is_race(report) &&
		    (!space || !strcmp(report->space, space)))
			return report;
	}
	return NULL;
}

static const struct report *any_race(const struct simulation *simulation)
{
	const struct report *race = find_race(simulation, REPORT_READ_WRITE_RACE, NULL);

	return race ? race : find_race(simulation, REPORT_WRITE_WRITE_RACE, NULL);
}

/* Different values stored at once. In local memory that is harmless unless they are read too. */
static const struct report *lost_store(const struct simulation *simulation)
{
	const struct report *race = find_race(simulation, REPORT_WRITE_WRITE_RACE, "global");

	if (race || !find_race(simulation, REPORT_READ_WRITE_RACE, "local"))
		return race;
	return find_race(simulation, REPORT_WRITE_WRITE_RACE, "local");
}

static const struct report_site *reader_of(const struct report *race)
{
	return &race->sites[is_load(&race->sites[1]) || report_is_atomic(&race->sites[0])];
}

static const struct report_site *writer_of(const struct report *race)
{
	return &race->sites[reader_of(race) == race->sites];
}

static bool is_within_group(const struct report *race)
{
	return race->sites[0].group && race->sites[1].group &&
	       strcmp(race->sites[0].group, race->sites[1].group) == 0;
}

/* Where the same lines also race between groups, no barrier can be the remedy. */
static const struct report *widest(const struct simulation *simulation, const struct report *race)
{
	for (size_t i = 0; i < simulation->reports.count; i++) {
		const struct report *other = &simulation->reports.items[i];

		if (other->kind == race->kind && !strcmp(other->space, "global") &&
		    is_race(other) && !is_within_group(other) &&
		    writer_of(other)->line == writer_of(race)->line &&
		    reader_of(other)->line == reader_of(race)->line)
			return other;
	}
	return race;
}

static bool is_free_of_races(const struct simulation *simulation)
{
	return !simulation->obstacle && !any_race(simulation) &&
	       !simulation_find(simulation, REPORT_DIVERGENCE, REPORT_DIVERGENCE);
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

static bool try_barrier(struct inquiry *inquiry, struct finding *finding, const struct text *text,
			uint64_t number, const char *space)
{
	struct bytes line = text_line(text->bytes, number);
	const char *fence = strcmp(space, "local") == 0 ? "LOCAL" : "GLOBAL";
	const char *statement =
		phrase(inquiry, "%.*sbarrier(CLK_%s_MEM_FENCE);\n", (int)strspn(line.data, " \t"),
		       (const char *)line.data, fence);
	struct text changed = {
		text->build, text->name,
		.bytes = text_splice(text->bytes, line.data, 0, statement, &inquiry->scratch)};
	struct variation variation = {.texts = {&changed, 1}};
	struct simulation mended = simulate_again(inquiry, &variation);

	if (!is_free_of_races(&mended))
		return false;
	finding->remedy = (struct remedy){
		phrase(inquiry,
		       "Add a barrier before line %" PRIu64 ". Oclgrind then finds no race.",
		       number),
		true, .patch = source_patch(inquiry, NULL, variation.texts)};
	remedy_time(inquiry, &finding->remedy, &inquiry->home.setup, &inquiry->home.setup,
		    &variation);
	return true;
}

/* Between the two statements; or, if a loop leads from the later to the earlier, before that. */
static void find_barrier(struct inquiry *inquiry, struct finding *finding,
			 const struct report *race)
{
	const struct text *text = report_text(inquiry, &race->sites[0]);
	uint64_t first = MIN(race->sites[0].line, race->sites[1].line);
	uint64_t last = MAX(race->sites[0].line, race->sites[1].line);
	unsigned trials = 0;

	if (!is_within_group(race) || !text || text != report_text(inquiry, &race->sites[1]))
		return;
	for (uint64_t line = last; line && line + 2 > first && trials < MOST_BARRIER_TRIALS; line--)
		if (starts_statement(text->bytes, line)) {
			if (try_barrier(inquiry, finding, text, line, race->space))
				return;
			trials++;
		}
}

static const char *advice_for(const struct report *race)
{
	if (race->kind == REPORT_WRITE_WRITE_RACE)
		return "Let only one work-item store there, or combine the values with an atomic "
		       "function.";
	if (is_within_group(race))
		return "Put a barrier between the two accesses, or use an atomic function.";
	return "No barrier orders work-groups: use an atomic function, a separate output buffer or "
	       "a second launch.";
}

static struct finding *accuse(struct inquiry *inquiry, const struct report *race, bool matters)
{
	const struct report_site *reader = reader_of(race), *writer = writer_of(race);
	const char *who = is_within_group(race) ? "Work-items" : "Work-groups";
	struct finding *finding = (matters ? conclude : conclude_latent)(
		inquiry, CAUSE_DATA_RACE,
		race->kind == REPORT_WRITE_WRITE_RACE
			? phrase(inquiry, "%s store different values in the same %s memory.", who,
				 race->space)
			: phrase(inquiry, "%s read %s memory while others write it.", who,
				 race->space));

	finding->place = report_place(inquiry, reader);
	testify(inquiry, finding,
		"Oclgrind: %s, between line %" PRIu64 " and the store at line %" PRIu64,
		race->title, reader->line, writer->line);
	const char *aliases = strcmp(race->space, "global") ? NULL : aliased_arguments(inquiry);
	if (aliases)
		testify(inquiry, finding, "%s", capitalised(inquiry, aliases));
	if (inquiry->noise)
		testify(inquiry, finding, "The result changes from run to run on one device");
	finding->remedy.text = advice_for(race);
	return finding;
}

static void accuse_of_divergence(struct inquiry *inquiry, const struct report *report)
{
	struct finding *finding = conclude(
		inquiry, CAUSE_DATA_RACE,
		"The work-items of a group do not all reach the same barrier, so it orders "
		"nothing.");

	finding->place = report_place(inquiry, report->sites);
	testify(inquiry, finding, "Oclgrind: %s", report->title);
	finding->remedy.text = "Move the barrier out of the condition, and let no work-item return "
			       "before it.";
}

static const struct report *find_unawaited_copy(const struct simulation *simulation)
{
	for (size_t i = 0; i < simulation->reports.count; i++)
		if (strstr(simulation->reports.items[i].title, "without waiting"))
			return &simulation->reports.items[i];
	return NULL;
}

static void accuse_of_unawaited_copy(struct inquiry *inquiry, const struct report *report)
{
	struct finding *finding = (difference_is_large(inquiry->difference) ? conclude
									    : conclude_latent)(
		inquiry, CAUSE_DATA_RACE, "The kernel never waits for an asynchronous copy.");

	finding->place = source_find_call(inquiry, "async_work_group", NULL);
	testify(inquiry, finding, "Oclgrind: %s", report->title);
	finding->remedy.text = "Call wait_group_events() before the copied memory is used.";
}

/* Returns whether the races are all between barriers that name the wrong memory. */
static bool try_fences(struct inquiry *inquiry, const struct report *race)
{
	struct variation variation = {.preamble = full_fences};

	if (!source_mentions(inquiry, "barrier"))
		return false;

	struct simulation fenced = simulate_again(inquiry, &variation);
	if (!is_free_of_races(&fenced))
		return false;
	/* Overwriting what the group has finished reading works on every known device. */
	if (race->kind == REPORT_WRITE_WRITE_RACE || writer_of(race)->line >= reader_of(race)->line)
		return true;

	if (!difference_is_large(inquiry->difference)) {
		raise_doubt(inquiry,
			    phrase(inquiry,
				   "the barrier between lines %" PRIu64 " and %" PRIu64
				   " does not fence %s memory, which changes no result here",
				   writer_of(race)->line, reader_of(race)->line, race->space));
		return true;
	}

	struct finding *finding = accuse(inquiry, race, true);
	testify(inquiry, finding, "The barrier between them does not fence %s memory", race->space);
	finding->remedy = (struct remedy){"Give that barrier both CLK_LOCAL_MEM_FENCE and "
					  "CLK_GLOBAL_MEM_FENCE. Oclgrind then finds no race.",
					  .verified = true};
	return true;
}

static bool follow_up(struct inquiry *inquiry, const struct report *race)
{
	const struct report *lost = lost_store(inquiry->simulation);
	struct reordering reordering = reorder_simulated(inquiry, NULL);

	/* Oclgrind runs one work-item at a time, and so loses none of their updates. */
	if (reordering.obstacle || (lost && !reordering.difference)) {
		struct reordering at_home = reorder_at_home(
			inquiry, (struct variation){.dropped_flags = relaxing_text(
							    inquiry, &inquiry->home.setup)});

		if (reordering.obstacle || at_home.difference)
			reordering = at_home;
	}
	/* Atomic sums of floats round by their order, with no race to blame. */
	if (reordering.difference &&
	    (difference_is_large(reordering.difference) || !kernel_may_call(inquiry, "atom"))) {
		struct finding *finding = accuse(inquiry, race, true);

		testify_reordering(inquiry, finding, &reordering);
		find_barrier(inquiry, finding, race);
		return true;
	}
	if (try_fences(inquiry, race) || !lab_time_left(inquiry->lab))
		return inquiry_has_fault(inquiry);
	if (!lost && reordering.obstacle) {
		struct finding *finding =
			accuse(inquiry, race, difference_is_large(inquiry->difference));

		testify(inquiry, finding, "Whether it changes the result is not known: %s",
			reordering.obstacle);
		finding->is_guess = true;
	}
	if (!lost)
		return reordering.obstacle;

	struct finding *finding =
		accuse(inquiry, lost, inquiry->noise || difference_is_large(inquiry->difference));
	testify(inquiry, finding, "Where the two run at the same time, one of the stores is lost");
	return true;
}

void try_races(struct inquiry *inquiry)
{
	const struct simulation *simulation = inquiry_simulation(inquiry);
	const struct report *race = any_race(simulation);
	const struct report *divergence =
		simulation_find(simulation, REPORT_DIVERGENCE, REPORT_DIVERGENCE);
	const struct report *copy = find_unawaited_copy(simulation);

	/* Stores that stray also land on other work-items' elements: that is one fault. */
	if (inquiry->is_settled && simulation_find(simulation, REPORT_BAD_WRITE, REPORT_BAD_WRITE))
		return;
	if (divergence)
		accuse_of_divergence(inquiry, divergence);
	else if (copy)
		accuse_of_unawaited_copy(inquiry, copy);
	else if (race && !follow_up(inquiry, widest(simulation, race)) && !inquiry->doubt &&
		 lab_time_left(inquiry->lab))
		raise_doubt(
			inquiry,
			phrase(inquiry,
			       "Oclgrind sees a race between lines %" PRIu64 " and %" PRIu64
			       ", but no order of the work-items that was tried changes the result",
			       writer_of(race)->line, reader_of(race)->line));
}
