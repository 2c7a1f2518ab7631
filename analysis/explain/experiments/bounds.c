/* Puts guard zones around the buffers, and sees if they are written or their contents matter. */
#include <inttypes.h>

#include "analysis/explain/experiments/closer_look.h"
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/simulation.h"
#include "lib/base/number.h"

#define GUARD KIB(64)
/* A double16. */
#define WIDEST_ACCESS 128

/* Zero, a NaN of either size and a plain float: no operation keeps or ignores them all. */
static const uint32_t patterns[] = {0, 0x7ff9a55a, 0x4b9d70a5};

struct evidence {
	/* The first access written beyond, or whose surroundings reach the result; or -1. */
	int64_t written, read;
	struct trespass trespass;
	/* The one that reaches the result. */
	uint32_t pattern;
	bool has_run;
};

/* Gives `pattern` to the guards of one access, or with -1 of all; zeros to the others. */
static struct lab_result run_guarded(struct inquiry *inquiry, struct variation base, int64_t access,
				     uint32_t pattern, struct arena *arena)
{
	size_t count = inquiry->specimen.command.access_count;
	uint32_t *words = must(arena_alloc(arena, count, sizeof *words));

	for (size_t i = 0; i < count; i++)
		words[i] = access < 0 || (size_t)access == i ? pattern : 0;
	base.guard = GUARD;
	base.guard_patterns = words;
	return inquiry_run(inquiry, &inquiry->home.setup, &base, arena);
}

/* Twice, and with zeros in between, so that noise is not taken for the pattern's doing. */
static bool pattern_matters(struct inquiry *inquiry, struct variation base, int64_t access,
			    uint32_t pattern, const struct byte_source *plain)
{
	SCOPED_ARENA(arena);
	struct lab_result first = run_guarded(inquiry, base, access, pattern, &arena);

	if (!first.outputs)
		return first.kind == OUTCOME_CRASHED;
	return !inquiry_same(inquiry, plain, first.outputs) &&
	       inquiry_same(inquiry, plain, run_guarded(inquiry, base, -1, 0, &arena).outputs) &&
	       inquiry_same(inquiry, first.outputs,
			    run_guarded(inquiry, base, access, pattern, &arena).outputs);
}

static const struct report *find_report(struct inquiry *inquiry, enum report_kind kind)
{
	return simulation_find(inquiry_simulation(inquiry), kind, kind);
}

/* Noise could pass for a pattern's doing, unless it comes from a stray read, which guards calm. */
static bool is_too_noisy(struct inquiry *inquiry)
{
	return inquiry->home.is_noisy && !find_report(inquiry, REPORT_BAD_READ);
}

static struct evidence gather(struct inquiry *inquiry, struct variation base)
{
	SCOPED_ARENA(lasting);
	int64_t count = (int64_t)inquiry->specimen.command.access_count;
	struct evidence evidence = {.written = -1, .read = -1};
	const struct byte_source *plain = NULL;

	for (size_t i = 0; i < COUNT_OF(patterns) && evidence.written < 0; i++) {
		SCOPED_ARENA(arena);
		struct lab_result result =
			run_guarded(inquiry, base, -1, patterns[i], i ? &arena : &lasting);

		if (!i && !(plain = result.outputs))
			break;
		evidence.has_run = true;
		for (int64_t access = count; result.outputs && access--;)
			if (result.trespasses[access].bytes) {
				evidence.written = access;
				evidence.trespass = result.trespasses[access];
			}
		if (!i || is_too_noisy(inquiry) || inquiry_same(inquiry, plain, result.outputs))
			continue;
		for (int64_t access = 0; access < count && evidence.read < 0; access++)
			if (pattern_matters(inquiry, base, access, patterns[i], plain)) {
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

static bool strays(struct inquiry *inquiry, const void *context, struct variation window)
{
	SCOPED_ARENA(arena);
	const struct evidence *evidence = context;

	if (evidence->written >= 0)
		return gather(inquiry, window).written >= 0;

	const struct byte_source *plain = run_guarded(inquiry, window, -1, 0, &arena).outputs;
	return plain && pattern_matters(inquiry, window, evidence->read, evidence->pattern, plain);
}

static const char *trespass_text(struct inquiry *inquiry, const struct evidence *evidence)
{
	const struct trespass *trespass = &evidence->trespass;
	uint64_t size = inquiry->specimen.inputs[evidence->written].size;

	if (trespass->first < 0)
		return phrase(inquiry, "as far as %s bytes before its start",
			      number_grouped((uint64_t)-trespass->first).text);
	return phrase(inquiry, "as far as %s bytes past the end of its %s",
		      number_grouped((uint64_t)trespass->last + 1 - size).text,
		      number_grouped(size).text);
}

static void cite(struct inquiry *inquiry, struct finding *finding, const struct report *report)
{
	finding->remedy.text = !report || strcmp(report->space, "global") == 0
				       ? "Check the index there against the buffer's size. If the "
					 "range was rounded up, test the work-item's id."
				       : "Check the index there against the size that the array is "
					 "declared or given.";
	if (!report)
		return;
	finding->place = report_place(inquiry, report->sites);
	testify(inquiry, finding, "Oclgrind: %s, at offset %" PRId64, report->title,
		report->offset);
}

static void accuse_by_guards(struct inquiry *inquiry, const struct evidence *evidence)
{
	bool writes = evidence->written >= 0;
	const char *argument =
		inquiry_argument(inquiry, (uint64_t)(writes ? evidence->written : evidence->read));
	enum report_kind kind = writes ? REPORT_BAD_WRITE : REPORT_BAD_READ;
	struct finding *finding = conclude(inquiry, CAUSE_OUT_OF_BOUNDS,
					   phrase(inquiry, "The kernel %s outside %s.",
						  writes ? "writes" : "reads", argument));

	if (writes)
		testify(inquiry, finding, "On %s it wrote into a guard zone, %s",
			inquiry->home.name, trespass_text(inquiry, evidence));
	else
		testify(inquiry, finding,
			"On %s the result changes with the contents of a guard zone around it",
			inquiry->home.name);
	cite(inquiry, finding, simulation_find(inquiry->simulation, kind, kind));
}

static void accuse_by_report(struct inquiry *inquiry, const struct evidence *evidence,
			     const struct report *report)
{
	bool writes = report->kind == REPORT_BAD_WRITE,
	     is_global = !strcmp(report->space, "global");
	/* Guards would have shown it, unless it lands beyond them or in the program's constants. */
	bool is_unused = is_global && !writes && evidence->has_run && !inquiry_has_symptom(inquiry);
	struct finding *finding = (is_unused ? conclude_latent : conclude)(
		inquiry, CAUSE_OUT_OF_BOUNDS,
		phrase(inquiry, "The kernel %s outside %s.", writes ? "writes" : "reads",
		       is_global ? "a buffer" : phrase(inquiry, "a %s array", report->space)));

	cite(inquiry, finding, report);
	if (is_unused)
		testify(inquiry, finding,
			"The value seems not to reach the result, but the read can crash");
	if (inquiry->parties[OTHER].failure)
		testify(inquiry, finding, "On %s, %s", inquiry->parties[OTHER].name,
			inquiry->parties[OTHER].failure);
}

/* Oclgrind may take another branch of an #if than the device, and stray only there. */
static bool guards_refute(const struct inquiry *inquiry, const struct evidence *evidence,
			  const struct report *report)
{
	if (report->kind != REPORT_BAD_WRITE || strcmp(report->space, "global") != 0 ||
	    !evidence->has_run)
		return false;
	for (size_t i = 0; i < inquiry->specimen.command.access_count; i++) {
		int64_t size = (int64_t)inquiry->specimen.inputs[i].size;

		if (report->offset > -(int64_t)GUARD && report->offset < size + (int64_t)GUARD &&
		    (report->offset < 0 || report->offset > size - WIDEST_ACCESS))
			return !is_simulator(inquiry, &inquiry->home.setup);
	}
	return false;
}

static const struct report *find_stray(struct inquiry *inquiry)
{
	const struct report *write = find_report(inquiry, REPORT_BAD_WRITE);

	return write ? write : find_report(inquiry, REPORT_BAD_READ);
}

void try_bounds(struct inquiry *inquiry)
{
	struct evidence evidence = gather(inquiry, (struct variation){0});

	if (!find_stray(inquiry) && shows_fault(&evidence))
		look_closer(inquiry, (struct symptom){strays, &evidence});

	const struct report *report = find_stray(inquiry);
	if (shows_fault(&evidence) && !report && inquiry->texts.count) {
		struct evidence unoptimised =
			gather(inquiry, (struct variation){.added_flags = UNOPTIMISED});

		if (unoptimised.has_run && !shows_fault(&unoptimised)) {
			exclude(inquiry, "On %s only the optimised build strays outside a buffer",
				inquiry->home.name);
			return;
		}
	}
	if (shows_fault(&evidence))
		accuse_by_guards(inquiry, &evidence);
	else if (report && !guards_refute(inquiry, &evidence, report))
		accuse_by_report(inquiry, &evidence, report);
	else if (report || (report = find_report(inquiry, REPORT_BAD_INDEX)))
		raise_doubt(inquiry, phrase(inquiry,
					    "Oclgrind reports at line %" PRIu64
					    ": %s; guard zones stay intact",
					    report->sites->line, report->title));
	else if (evidence.has_run)
		exclude(inquiry, "Guard zones around the buffers stay intact, and do not matter");
}
