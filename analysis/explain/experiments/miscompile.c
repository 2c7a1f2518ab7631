/*
 * A compiler is suspected only by exclusion: the difference is beyond rounding, the kernel shows no
 * undefined behaviour, and its own unoptimised build or other implementations agree against it.
 */
#include "analysis/explain/analysis.h"
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/levers.h"
#include "analysis/explain/simulation.h"
#include "analysis/explain/source.h"

#define MOST_WITNESSES 3
/* Where it is not known what rounding can do, a smaller part of the peak is left to it. */
#define GROSS 0.01

static const struct variation unoptimised = {.added_flags = UNOPTIMISED};

struct indictment {
	size_t party;
	const struct party *suspect, *opponent;
	const struct device *device;
	/* Whether its unoptimised build sides with the opponent. */
	bool is_mended;
	/* Other implementations that do. */
	struct sentences against;
	/* Whether one sides with the suspect, or with neither. */
	bool is_contested;
};

static const struct device *device_of(const struct inquiry *inquiry, size_t party)
{
	return party == REFERENCE ? inquiry->specimen.recorded
				  : &inquiry->parties[OTHER].setup.target->device;
}

static void hear(struct inquiry *inquiry, struct indictment *indictment,
		 const struct device *device, const struct byte_source *outputs)
{
	if (!outputs || strcmp(device->platform, indictment->device->platform) == 0)
		return;
	if (inquiry_nearness(inquiry, indictment->opponent->outputs, outputs) == FAR)
		indictment->is_contested = true;
	else
		sentences_add(&indictment->against, device_title(device), &inquiry->scratch);
}

static void hear_witnesses(struct inquiry *inquiry, struct indictment *indictment)
{
	const struct study *study = inquiry->study;
	const struct simulation *simulation = inquiry_simulation(inquiry);
	const struct device *opponent = device_of(inquiry, !indictment->party);
	struct variation variation = {.range = inquiry_range(inquiry, REFERENCE)};
	unsigned heard = 0;

	if (!inquiry_has_expectation(inquiry))
		hear(inquiry, indictment, opponent, indictment->opponent->outputs);
	if (study->simulator && simulation_is_whole(simulation))
		hear(inquiry, indictment, &study->simulator->device, simulation->outputs);
	for (size_t i = 0; i < study->catalog.count && heard < MOST_WITNESSES; i++) {
		struct setup setup = {&study->catalog.targets[i], inquiry->home.setup.side};
		const struct device *device = &setup.target->device;

		if (indictment->is_contested || is_simulator(inquiry, &setup) ||
		    !strcmp(device->platform, indictment->device->platform) ||
		    (!strcmp(device->platform, opponent->platform) &&
		     !inquiry_has_expectation(inquiry)))
			continue;
		hear(inquiry, indictment, device, inquiry_outputs(inquiry, &setup, &variation));
		heard++;
	}
}

/* Flags such as -cl-fast-relaxed-math allow the optimiser to change results at will. */
static bool has_licence(struct inquiry *inquiry, const struct indictment *indictment)
{
	const struct setup *setup = &indictment->suspect->setup;
	struct variation strict = {.dropped_flags = relaxing_text(
					   inquiry, setup->target ? setup : &inquiry->home.setup)};

	if (!strict.dropped_flags)
		return false;

	struct lab_result result = inquiry_run(inquiry, setup, &strict, &inquiry->scratch);
	return result.outputs ? !inquiry_same(inquiry, indictment->suspect->outputs, result.outputs)
			      : !result.was_built;
}

/* What these give is up to the implementation, so being outvoted on them proves nothing. */
static bool has_latitude(struct inquiry *inquiry)
{
	struct analysis *analysis = inquiry_analysis(inquiry);
	size_t count;
	const struct site *sites = analysis_sites(analysis, &count);

	for (size_t i = 0; i < count; i++)
		if (sites[i].kind == SITE_APPROXIMATE)
			return true;
	return analysis->obstacle || source_mentions(inquiry, "read_image") ||
	       source_mentions(inquiry, "sub_group");
}

static bool indict(struct inquiry *inquiry, struct indictment *indictment)
{
	const struct party *suspect = indictment->suspect;
	enum rounding_verdict rounding = analysis_rounding(inquiry_analysis(inquiry))->verdict;

	indictment->is_mended =
		inquiry_nearness(inquiry, indictment->opponent->outputs,
				 inquiry_outputs(inquiry, &suspect->setup, &unoptimised)) != FAR;
	if (!indictment->is_mended && (rounding == ROUNDING_UNKNOWN || has_latitude(inquiry)))
		return false;
	hear_witnesses(inquiry, indictment);
	if (indictment->is_contested || (!indictment->is_mended && indictment->against.count < 2))
		return false;
	if (rounding == ROUNDING_UNKNOWN && inquiry->difference &&
	    (!indictment->against.count || difference_size(inquiry->difference) < GROSS))
		return false;
	return !has_licence(inquiry, indictment);
}

static void find_remedy(struct inquiry *inquiry, struct finding *finding,
			const struct indictment *indictment)
{
	static const struct {
		struct variation variation;
		const char *action;
	} remedies[] = {
		{{.preamble = NO_CONTRACTION}, "Until the compiler is mended, add this pragma"},
		{{.added_flags = UNOPTIMISED},
		 "Until the compiler is mended, build with " UNOPTIMISED},
	};

	finding->remedy.text =
		"Use another version of the driver, and report the fault to its maker.";
	for (size_t i = 0; i < COUNT_OF(remedies) && indictment->suspect->setup.target; i++) {
		struct cure cure = {0};

		cure.setups[indictment->party] = indictment->suspect->setup;
		cure.variations[indictment->party] = remedies[i].variation;

		struct trial trial = remedy_try_cure(inquiry, &cure);
		if (trial.nearness != FAR) {
			remedy_adopt(inquiry, finding, &trial, remedies[i].action);
			return;
		}
	}
}

static void accuse(struct inquiry *inquiry, struct indictment *indictment)
{
	struct analysis *analysis = inquiry_analysis(inquiry);
	const struct trace *trace = analysis_trace(analysis);
	const struct party *suspect = indictment->suspect;
	const char *title = device_title(indictment->device);
	struct finding *finding =
		conclude(inquiry, CAUSE_MISCOMPILE,
			 phrase(inquiry,
				"Suspected miscompilation by %s %s: no fault was found in "
				"the kernel.",
				title, indictment->device->driver_version));

	finding->is_guess = inquiry->difference && analysis->rounding->verdict == ROUNDING_UNKNOWN;
	if (suspect->failure)
		testify(inquiry, finding, "On %s, %s", title, suspect->failure);
	if (indictment->is_mended)
		sentences_add(&indictment->against, "its own build with " UNOPTIMISED,
			      &inquiry->scratch);
	testify(inquiry, finding, "It is contradicted by %s%s",
		sentences_join(&indictment->against, &inquiry->scratch),
		indictment->against.count > 1 ? ", which agree with each other" : "");
	if (difference_is_large(inquiry->difference) && analysis->rounding->verdict != ROUNDING_CAN)
		testify(inquiry, finding, "%s", analysis->rounding->text);
	else if (inquiry->difference)
		testify(inquiry, finding,
			"Rounding could have an effect of this size, but cannot give this "
			"operation's result");
	if (try_stale_local_memory(inquiry, &suspect->setup, NULL) == STALE_MATTERS)
		testify(inquiry, finding,
			"Its result depends on stale local memory, which the source never reads");
	testify_exclusions(inquiry, finding);
	analysis_cite(analysis, finding, trace->violation ? trace->violation : trace->first);
	finding->log = inquiry_build_log(inquiry, indictment->party);
	if (indictment->party == REFERENCE) {
		finding->right_side[0] = indictment->is_mended ? "--add-flags" : "--device";
		finding->right_side[1] =
			indictment->is_mended
				? UNOPTIMISED
				: phrase(inquiry, "%s", device_of(inquiry, OTHER)->platform);
	}
	find_remedy(inquiry, finding, indictment);
}

/* Whether the trace shows the sides part at an operation that both may do as they do. */
static bool begins_lawfully(struct inquiry *inquiry)
{
	const struct trace *trace = analysis_trace(inquiry_analysis(inquiry));

	return trace->first && !trace->violation && !trace->is_presumed && !trace->sensitive &&
	       trace->first->class <= OPERATION_REGROUPED;
}

/* An operation with one or two right results, which the trace has seen a side get wrong. */
static const struct operation *wrong_operation(struct inquiry *inquiry)
{
	const struct operation *violation =
		credible_violation(analysis_trace(inquiry_analysis(inquiry)));

	return violation && violation->class != OPERATION_ACCURACY ? violation : NULL;
}

/* Either the size of the difference tells, or a single wrong operation. */
static bool is_beyond_rounding(struct inquiry *inquiry, size_t party)
{
	bool has_crashed = !inquiry->parties[OTHER].outputs;

	if ((has_crashed || difference_is_large(inquiry->difference)) &&
	    analysis_rounding(inquiry_analysis(inquiry))->verdict != ROUNDING_CAN)
		return true;

	const struct operation *wrong = wrong_operation(inquiry);
	return wrong && wrong->sides[party].conformance == CONFORMANCE_OUTSIDE;
}

static void suspect_compilers(struct inquiry *inquiry, bool is_last_resort)
{
	bool has_crashed = !inquiry->parties[OTHER].outputs;

	if (inquiry->doubt || !inquiry->parties[REFERENCE].outputs || !inquiry->texts.count ||
	    inquiry_has_fault(inquiry) || begins_lawfully(inquiry) != is_last_resort)
		return;
	for (size_t party = PARTIES; party--;) {
		struct indictment indictment = {party, &inquiry->parties[party],
						&inquiry->parties[!party],
						.device = device_of(inquiry, party)};

		if (party == REFERENCE && (has_crashed || inquiry_has_expectation(inquiry)))
			break;
		if (!is_beyond_rounding(inquiry, party) || !indict(inquiry, &indictment) ||
		    (is_last_resort && !indictment.is_mended))
			continue;
		try_undefined_behaviour(inquiry, indictment.suspect);
		if (!inquiry->doubt && lab_time_left(inquiry->lab))
			accuse(inquiry, &indictment);
		return;
	}
}

void try_miscompile(struct inquiry *inquiry)
{
	suspect_compilers(inquiry, false);
}

void try_miscompile_amid_rounding(struct inquiry *inquiry)
{
	suspect_compilers(inquiry, true);
}
