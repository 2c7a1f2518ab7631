/*
 * The examination of one launch. Experiments take turns at it: each runs the launch with something
 * changed, and adds a finding, a fact for those that follow, or a word on why it could not be made.
 */
#pragma once

#include "analysis/explain/explainer.h"
#include "analysis/instrument/instrument.h"
#include "lib/base/clock.h"
#include "lib/compare/severity.h"

struct side_result {
	const char *name;
	/* Without a target if it cannot be run, or does not then give what it is known by. */
	struct setup setup;
	/* NULL if it did not run to its end; then `reason` says why. */
	const struct byte_source *outputs;
	const char *reason;
	/* Whether its result changes from run to run. */
	bool is_noisy;
};

/* A change that made the sides agree, which may do the same for the kernel's other launches. */
struct fix {
	struct finding *finding;
	struct setup setups[SIDE_COUNT];
	struct variation variations[SIDE_COUNT];
};

struct launch_analysis {
	struct explainer *explainer;
	struct runner *runner;
	struct prepared_launch launch;
	struct side_result sides[SIDE_COUNT];
	/* Where the program is searched for faults: as recorded, on a device that is here. */
	struct side_result check_side;
	/* The sources and headers of the program at home. */
	struct program_texts texts;
	const struct signature *signature;
	/* Whether its program has variables that a run would leave changed for the next. */
	bool has_program_variables;

	/* How the other side differs from the reference or a file of --expect; or NULL. */
	const struct difference *difference;
	/* How two runs of one side differ, or NULL. */
	const struct difference *noise;
	/* Whether a finding accounts for the difference, or for the other side's crash. */
	bool is_explained;
	/* A sign of undefined behaviour, which stands against blaming a compiler; or NULL. */
	const char *possible_ub;
	/* What was tried in vain, for a finding that rests on exclusion. */
	struct string_set ruled_out;
	struct findings findings;
	struct fix *fix;

	/* Facts that several experiments need, each found out when it is first asked for. */
	const struct oclgrind_run *oclgrind;
	const struct launch *ranges[SIDE_COUNT];
	struct source_facts *facts;
	const struct code *check_code;
	bool has_opened_check_code;

	/* The first lasts as long as the inquiry, the second as long as the explanation. */
	struct arena scratch, *result_arena;
};

/* Returns why the launch cannot be examined, or NULL. analysis_close() must follow in any case. */
const char *analysis_open(struct launch_analysis *analysis, struct explainer *explainer,
			  const struct command *command);
void analysis_close(struct launch_analysis *analysis);
/* Runs the other side as the user gave it, and sets `difference`, which lies in `arena`. */
struct execution analysis_compare(struct launch_analysis *analysis, struct arena *arena);

static inline bool analysis_has_expected_file(const struct launch_analysis *analysis)
{
	return analysis->difference && analysis->difference->expected;
}

/* Whether a fault would have something to account for: a large difference, noise or a crash. */
static inline bool analysis_has_symptom(const struct launch_analysis *analysis)
{
	return difference_is_beyond_rounding(analysis->difference) || analysis->noise ||
	       !analysis->sides[OTHER].outputs;
}

/* Has the other side be another setup from now on, with these outputs. */
void analysis_replace_other_side(struct launch_analysis *analysis, struct setup setup,
				 const struct byte_source *outputs);

/* `variation` may be NULL. The outputs lie in `arena`. */
struct execution analysis_execute(struct launch_analysis *analysis, const struct setup *setup,
				  const struct variation *variation, struct arena *arena);
/* The same for the outputs alone, which last as long as the inquiry; NULL on failure. */
const struct byte_source *analysis_outputs(struct launch_analysis *analysis,
					   const struct setup *setup,
					   const struct variation *variation);

/* A limit for a run that may never end, given the time of one that did. */
static inline uint64_t time_limit_after(uint64_t duration_ns)
{
	return 5 * NS_PER_S + 20 * duration_ns;
}

/* How near two results are; either may be NULL. */
enum agreement {
	AGREEMENT_NONE,
	/* What is left is rounding, and nothing beside the difference that is to be explained. */
	AGREEMENT_ROUNDING,
	/* Within the user's tolerance. */
	AGREEMENT_TOLERANCE,
	AGREEMENT_EXACT,
};

enum agreement analysis_agreement(struct launch_analysis *analysis, const struct byte_source *a,
				  const struct byte_source *b);
bool analysis_same(struct launch_analysis *analysis, const struct byte_source *a,
		   const struct byte_source *b);
/* "agree bit for bit", "agree but for rounding" */
const char *agreement_text(enum agreement agreement);
/* The worst difference beyond the tolerance, or NULL. It lasts as long as the explanation. */
struct difference *analysis_difference(struct launch_analysis *analysis,
				       const struct byte_source *a, const struct byte_source *b);

/* The flags with which a setup compiles the kernel's source. */
struct flags analysis_flags(struct launch_analysis *analysis, const struct setup *setup);
/* What a party's compiler said about the program, or NULL. */
const char *analysis_build_log(struct launch_analysis *analysis, size_t side);
/* "argument 2 (out)", for the first argument that lies in an access. */
const char *analysis_argument_text(struct launch_analysis *analysis, uint64_t access);

/* Text that lasts as long as the explanation. */
const char *analysis_printf(struct launch_analysis *analysis, const char *format, ...) PRINTF(2, 3);
const char *capitalised(struct launch_analysis *analysis, const char *text);
/* A new finding, which settles the inquiry. */
struct finding *add_finding(struct launch_analysis *analysis, enum cause cause,
			    const char *verdict);
/* A new finding of a fault that does not change this launch's result. */
struct finding *add_latent_finding(struct launch_analysis *analysis, enum cause cause,
				   const char *verdict);
/* Whether the program has been found at fault, whatever came of that. */
bool analysis_has_fault(const struct launch_analysis *analysis);
void add_evidence(struct launch_analysis *analysis, struct finding *finding, const char *format,
		  ...) PRINTF(3, 4);
/* Something that was tried, and does not account for the difference. */
void add_ruled_out(struct launch_analysis *analysis, const char *format, ...) PRINTF(2, 3);
void add_ruled_out_as_evidence(struct launch_analysis *analysis, struct finding *finding);
/* A sign of undefined behaviour that no experiment bore out. It becomes a note. */
void note_possible_ub(struct launch_analysis *analysis, const char *text);
/* An experiment that could not be made. */
void note_skipped(struct launch_analysis *analysis, const char *what, const char *why);
