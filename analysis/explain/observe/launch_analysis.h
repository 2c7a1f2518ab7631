/*
 * One launch on a pair of sides, ready to be executed with variations. Observers get it read-only.
 * Only the caches change, which hold work that several observers need.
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
};

/* A change to one or both sides that may make them agree. */
struct fix {
	struct setup setups[SIDE_COUNT];
	struct variation variations[SIDE_COUNT];
};

/* What all pairs of a launch share. Each pointer is NULL until its first use. */
struct launch_cache {
	struct prepared_launch launch;
	struct arena scratch;
	const struct launch_analysis *pairs[SIDE_PAIRS];
	const struct oclgrind_run *oclgrind_runs[SCOPES];
	struct opened_code *codes;
	struct checked_launch *checked;
	const struct kernel_use_fact *kernel_use;
};

struct pair_cache {
	const struct launch *ranges[SIDE_COUNT];
	struct instrumented_pair *instrumented;
};

struct launch_analysis {
	struct explainer *explainer;
	struct runner *runner;
	struct prepared_launch *launch;
	enum side_pair pair;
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
	/* The next five are as in struct sides_fact. */
	bool has_crashed, is_hang, is_unreproduced;
	const char *unreproduced_reason;
	const struct difference *earlier_difference;
	/* The facts about the launch so far. */
	const struct facts *facts;

	struct launch_cache *shared;
	struct pair_cache *cache;
	/* `scratch` lives as long as the analysis; `result_arena` as long as the explanation. */
	struct arena *scratch, *result_arena;
};

/* Returns why the launch cannot be examined, or NULL. analysis_close() must follow in any case. */
const char *analysis_open(struct launch_analysis *analysis, struct explainer *explainer,
			  const struct command *command);
void analysis_close(struct launch_analysis *analysis);
/* Only for analysis_open() and stand_in.h: sets the other side, and names both. */
void analysis_set_other_side(struct launch_analysis *analysis, struct setup setup);
/*
 * Executes the other side as the user gave it, or what must stand in for that, and sets
 * `difference`, which lies in `arena`.
 */
struct execution analysis_compare(struct launch_analysis *analysis, struct arena *arena);
/*
 * After analysis_compare(), and before any observer: makes a file of --expect the reference, or
 * checks that the recording device still gives the recorded result.
 */
void analysis_settle_sides(struct launch_analysis *analysis);
/* The same launch on another pair of sides. The first use executes that pair's other side. */
const struct launch_analysis *analysis_of_pair(const struct launch_analysis *given,
					       enum side_pair pair);

/* Whether the kernel itself crashed or never ended. */
static inline bool crashed_or_hung(const struct execution *result)
{
	return result->was_built && result->kind >= OUTCOME_CRASHED;
}

static inline bool analysis_has_expected_file(const struct launch_analysis *analysis)
{
	return analysis->difference && analysis->difference->expected;
}

/* `variation` may be NULL. The outputs lie in `arena`. */
struct execution analysis_execute(const struct launch_analysis *analysis, const struct setup *setup,
				  const struct variation *variation, struct arena *arena);
/*
 * As analysis_execute(), but returns only the outputs, which live as long as the analysis. NULL on
 * failure.
 */
const struct byte_source *analysis_outputs(const struct launch_analysis *analysis,
					   const struct setup *setup,
					   const struct variation *variation);

/* In this and the following comparisons, either result may be NULL, which agrees with nothing. */
enum agreement analysis_agreement(const struct launch_analysis *analysis,
				  const struct byte_source *a, const struct byte_source *b);
bool analysis_same(const struct launch_analysis *analysis, const struct byte_source *a,
		   const struct byte_source *b);
/*
 * The worst difference beyond the tolerance; NULL if there is none, or a result is missing. It
 * lives as long as the explanation.
 */
struct difference *analysis_difference(const struct launch_analysis *analysis,
				       const struct byte_source *a, const struct byte_source *b);

/* The flags with which a setup compiles the kernel's source. */
struct flags analysis_flags(const struct launch_analysis *analysis, const struct setup *setup);
/* A side's build log if it has a warning, or NULL. */
const char *analysis_build_log(const struct launch_analysis *analysis, size_t side);
/* "argument 2 (out)", for the first argument that lies in an access. */
const char *analysis_argument_text(const struct launch_analysis *analysis, uint64_t access);

/* Formats text that lives as long as the explanation. */
const char *analysis_printf(const struct launch_analysis *analysis, const char *format, ...)
	PRINTF(2, 3);
