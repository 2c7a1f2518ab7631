/*
 * The state of one launch while it goes through the experiments. Each experiment executes the
 * launch with something changed, and adds a finding, a fact for later experiments, or a note on why
 * it could not be made. Any experiment may write to the struct.
 */
#pragma once

#include "analysis/explain/observe/explainer.h"
#include "analysis/instrument/instrument.h"
#include "lib/base/clock.h"
#include "lib/compare/severity.h"

struct side_result {
	const char *name;
	/*
	 * `target` is NULL if this side's device is absent, or no longer reproduces the recorded
	 * output.
	 */
	struct setup setup;
	/* NULL if the execution did not finish; `reason` then says why. */
	const struct byte_source *outputs;
	const char *reason;
	/* Whether this side's result changes from one execution to the next. */
	bool is_noisy;
};

/* A change to one or both sides that may make them agree. */
struct fix {
	/* The finding whose remedy this is, once it has worked. */
	struct finding *finding;
	struct setup setups[SIDE_COUNT];
	struct variation variations[SIDE_COUNT];
};

struct launch_analysis {
	struct explainer *explainer;
	struct runner *runner;
	struct prepared_launch launch;
	struct side_result sides[SIDE_COUNT];
	/*
	 * The side on which faults are sought: the recorded build, on the recording device if that
	 * is present, and otherwise on the other side's.
	 */
	struct side_result check_side;
	/* The program's sources and headers on the check side. Empty if there is no source. */
	struct program_texts texts;
	const struct signature *signature;
	/* Whether the program has variables that one execution would leave changed for the next. */
	bool has_program_variables;

	/* How the other side differs from the reference or a file of --expect; or NULL. */
	const struct difference *difference;
	/* How two executions of one side differ, or NULL. */
	const struct difference *noise;
	/* Whether a finding accounts for the difference, or for the other side's crash. */
	bool is_explained;
	/* A sign of undefined behaviour, or NULL. While this is set, no compiler is blamed. */
	const char *possible_ub;
	/* Causes that were tested and rejected: the evidence for a finding by exclusion. */
	struct string_set ruled_out;
	struct findings findings;
	struct fix *fix;

	/* Facts that several experiments need, each computed on first use. */
	const struct oclgrind_run *oclgrind;
	const struct launch *ranges[SIDE_COUNT];
	struct instrumented_pair *facts;
	const struct code *check_code;
	bool has_opened_check_code;

	/* `scratch` lives as long as the analysis; `result_arena` as long as the explanation. */
	struct arena scratch, *result_arena;
};

/* Returns why the launch cannot be examined, or NULL. analysis_close() must follow in any case. */
const char *analysis_open(struct launch_analysis *analysis, struct explainer *explainer,
			  const struct command *command);
void analysis_close(struct launch_analysis *analysis);
/* Executes the other side as the user gave it, and sets `difference`, which lies in `arena`. */
struct execution analysis_compare(struct launch_analysis *analysis, struct arena *arena);

static inline bool analysis_has_expected_file(const struct launch_analysis *analysis)
{
	return analysis->difference && analysis->difference->expected;
}

/* Whether a fault has something to explain: a difference beyond rounding, noise or a crash. */
static inline bool analysis_has_symptom(const struct launch_analysis *analysis)
{
	return difference_is_beyond_rounding(analysis->difference) || analysis->noise ||
	       !analysis->sides[OTHER].outputs;
}

/*
 * Makes `setup`, with these outputs, the other side for all later experiments, and recomputes the
 * difference.
 */
void analysis_replace_other_side(struct launch_analysis *analysis, struct setup setup,
				 const struct byte_source *outputs);

/* `variation` may be NULL. The outputs lie in `arena`. */
struct execution analysis_execute(struct launch_analysis *analysis, const struct setup *setup,
				  const struct variation *variation, struct arena *arena);
/*
 * As analysis_execute(), but returns only the outputs, which live as long as the analysis. NULL on
 * failure.
 */
const struct byte_source *analysis_outputs(struct launch_analysis *analysis,
					   const struct setup *setup,
					   const struct variation *variation);

/* How well two results agree, from worst to best. */
enum agreement {
	AGREEMENT_NONE,
	/* They differ by rounding that is negligible beside the difference to be explained. */
	AGREEMENT_ROUNDING,
	/* Within the user's tolerance. */
	AGREEMENT_TOLERANCE,
	AGREEMENT_EXACT,
};

/* In this and the following comparisons, either result may be NULL, which agrees with nothing. */
enum agreement analysis_agreement(struct launch_analysis *analysis, const struct byte_source *a,
				  const struct byte_source *b);
bool analysis_same(struct launch_analysis *analysis, const struct byte_source *a,
		   const struct byte_source *b);
/* "agree bit for bit", "agree but for rounding" */
const char *agreement_text(enum agreement agreement);
/*
 * The worst difference beyond the tolerance; NULL if there is none, or a result is missing. It
 * lives as long as the explanation.
 */
struct difference *analysis_difference(struct launch_analysis *analysis,
				       const struct byte_source *a, const struct byte_source *b);

/* The flags with which a setup compiles the kernel's source. */
struct flags analysis_flags(struct launch_analysis *analysis, const struct setup *setup);
/* A side's build log if it has a warning, or NULL. */
const char *analysis_build_log(struct launch_analysis *analysis, size_t side);
/* "argument 2 (out)", for the first argument that lies in an access. */
const char *analysis_argument_text(struct launch_analysis *analysis, uint64_t access);

/* Formats text that lives as long as the explanation. */
const char *analysis_printf(struct launch_analysis *analysis, const char *format, ...) PRINTF(2, 3);
const char *capitalised(struct launch_analysis *analysis, const char *text);
/* Adds a finding that accounts for the difference, and sets `is_explained`. */
struct finding *add_finding(struct launch_analysis *analysis, enum cause cause,
			    const char *summary);
/* Adds a finding of a fault that does not change this launch's result. */
struct finding *add_latent_finding(struct launch_analysis *analysis, enum cause cause,
				   const char *summary);
/* Whether any finding, latent or not, is a bad access, a race or an uninitialised value. */
bool analysis_has_fault(const struct launch_analysis *analysis);
void add_evidence(struct launch_analysis *analysis, struct finding *finding, const char *format,
		  ...) PRINTF(3, 4);
/* Records a test whose subject does not account for the difference. */
void add_ruled_out(struct launch_analysis *analysis, const char *format, ...) PRINTF(2, 3);
void add_ruled_out_as_evidence(struct launch_analysis *analysis, struct finding *finding);
/* Records a sign of undefined behaviour that no experiment confirmed. It becomes a note. */
void note_possible_ub(struct launch_analysis *analysis, const char *text);
/* Tells the user that an experiment could not be made. */
void note_skipped(struct launch_analysis *analysis, const char *what, const char *reason);
