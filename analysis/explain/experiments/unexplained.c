/* When no experiment has found the cause, says what is known. */
#include "analysis/explain/analysis.h"
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/simulation.h"

static const char *verdict_for(struct inquiry *inquiry, enum rounding_verdict rounding)
{
	const struct party *other = &inquiry->parties[OTHER];

	if (!lab_time_left(inquiry->lab))
		return "The time ran out before the cause was found.";
	if (inquiry->doubt)
		return phrase(inquiry, "The kernel may be at fault: %s.", inquiry->doubt);
	if (other->failure)
		return phrase(inquiry, "On %s, %s.", other->name, other->failure);
	if (rounding != ROUNDING_CANNOT && rounding != ROUNDING_NONE)
		return "No experiment found the cause.";
	return inquiry_has_expectation(inquiry)
		       ? "Rounding cannot explain it: the kernel computes something other than the "
			 "file holds."
		       : "Rounding cannot explain it, and no experiment found what does.";
}

/* With source, other orders of the work-items have been tried, and have not accounted for it. */
static void blame_noise(struct inquiry *inquiry)
{
	bool is_untried = !inquiry->texts.count;
	struct finding *finding =
		conclude(inquiry, is_untried ? CAUSE_EXECUTION_ORDER : CAUSE_UNEXPLAINED,
			 "The result changes from run to run on one device, so the sides need not "
			 "differ at all.");

	finding->is_guess = is_untried;
	if (inquiry->doubt)
		testify(inquiry, finding, "%s", inquiry->doubt);
	testify_exclusions(inquiry, finding);
	if (!inquiry->simulation || !simulation_is_clean(inquiry->simulation))
		finding->remedy.text = "Look for work-items that share memory without a barrier.";
}

static void cite_simulation(struct inquiry *inquiry, struct finding *finding,
			    const struct simulation *simulation)
{
	const struct report *report = simulation_find(simulation, REPORT_OTHER, REPORT_OTHER);

	if (report && !finding->place.line)
		finding->place = report_place(inquiry, report->sites);
	for (size_t i = 0; simulation->outputs && simulation_is_whole(simulation) && i < PARTIES;
	     i++) {
		const struct party *party = &inquiry->parties[i];

		if (!is_simulator(inquiry, &party->setup) &&
		    inquiry_nearness(inquiry, party->outputs, simulation->outputs) != FAR)
			testify(inquiry, finding, "Oclgrind, unoptimised, agrees with %s",
				party->name);
	}
}

void give_up(struct inquiry *inquiry)
{
	/* A miscompiled kernel can be noisy too, so this comes after all else. */
	if (inquiry->noise && lab_time_left(inquiry->lab)) {
		blame_noise(inquiry);
		return;
	}

	const struct party *other = &inquiry->parties[OTHER];
	bool can_analyse = inquiry->difference && lab_time_left(inquiry->lab);
	struct analysis *analysis = can_analyse ? inquiry_analysis(inquiry) : NULL;
	const struct rounding *rounding = analysis ? analysis_rounding(analysis) : NULL;
	struct finding *finding = conclude(inquiry, CAUSE_UNEXPLAINED, NULL);

	if (analysis) {
		if (difference_is_large(inquiry->difference) && !inquiry->doubt)
			try_undefined_behaviour(inquiry, other);
		testify(inquiry, finding, "%s", rounding->text);
		analysis_cite(analysis, finding, analysis_trace(analysis)->first);
	}
	finding->verdict = verdict_for(inquiry, rounding ? rounding->verdict : ROUNDING_UNKNOWN);

	if (other->failure && inquiry->doubt)
		testify(inquiry, finding, "On %s, %s", other->name, other->failure);
	else if (other->failure && lab_time_left(inquiry->lab))
		describe_crash(inquiry, finding);
	if (inquiry->noise)
		testify(inquiry, finding, "The result changes from run to run on one device");
	if (inquiry->simulation)
		cite_simulation(inquiry, finding, inquiry->simulation);
	testify_exclusions(inquiry, finding);
	if (!finding->evidence.count)
		testify(inquiry, finding, "No experiment could be made");
	if (!lab_time_left(inquiry->lab))
		finding->remedy.text = "Give more time with --budget, or select this launch alone.";
}
