/* With no other compiler to compare, the recording is held against its own unoptimised build. */
#include "analysis/explain/analysis.h"
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/levers.h"
#include "analysis/explain/simulation.h"

static bool has_one_compiler(const struct inquiry *inquiry)
{
	const struct party *reference = &inquiry->parties[REFERENCE];

	return reference->outputs && inquiry->texts.count && !inquiry->doubt &&
	       reference->setup.target == inquiry->parties[OTHER].setup.target;
}

static void hold_against_unoptimised(struct inquiry *inquiry)
{
	const struct party *reference = &inquiry->parties[REFERENCE];
	struct setup setup = {reference->setup.target, &inquiry->study->unoptimised};
	const struct byte_source *outputs = inquiry_outputs(inquiry, &setup, NULL);

	if (!outputs || inquiry_nearness(inquiry, reference->outputs, outputs) != FAR)
		return;
	inquiry_narrow(inquiry, setup, outputs);
	inquiry->parties[OTHER].name = "unoptimised";
	try_closer_look(inquiry);
	if (!inquiry->is_settled)
		try_miscompile(inquiry);
	if (!inquiry->is_settled && !inquiry->doubt && lab_time_left(inquiry->lab) &&
	    !relaxing_text(inquiry, &reference->setup) &&
	    analysis_rounding(inquiry_analysis(inquiry))->verdict == ROUNDING_CANNOT)
		raise_doubt(inquiry,
			    "with " UNOPTIMISED " its result differs by more than rounding; "
			    "give --add-flags " UNOPTIMISED " to look into that");
}

static bool oclgrind_confirms(struct inquiry *inquiry)
{
	const struct simulation *simulation = inquiry_simulation(inquiry);

	return simulation->outputs && simulation_is_whole(simulation) &&
	       inquiry_nearness(inquiry, inquiry->parties[REFERENCE].outputs,
				simulation->outputs) != FAR;
}

void try_second_opinion(struct inquiry *inquiry)
{
	if (!inquiry->difference && has_one_compiler(inquiry) && !oclgrind_confirms(inquiry))
		hold_against_unoptimised(inquiry);
}

void try_second_opinion_on_noise(struct inquiry *inquiry)
{
	const struct study *study = inquiry->study;
	const struct target *target = study_recorded_target(study, inquiry->specimen.recorded);

	if (target != inquiry->parties[OTHER].setup.target || !inquiry->texts.count ||
	    inquiry_has_expectation(inquiry) ||
	    try_stale_local_memory(inquiry, &(struct setup){target, &study->recorded}, NULL) !=
		    STALE_MATTERS ||
	    try_stale_local_memory(inquiry, &(struct setup){target, &study->unoptimised}, NULL) !=
		    STALE_HARMLESS)
		return;
	/* That is also why the device may not have given the recorded result again. */
	inquiry->parties[REFERENCE].setup.target = target;
	if (has_one_compiler(inquiry))
		hold_against_unoptimised(inquiry);
}
