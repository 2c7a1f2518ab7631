/* Facts about private and local memory that is read before it is written. */
#pragma once

#include "analysis/explain/facts/oclgrind.h"

/* The variants of stale_local are REFERENCE, OTHER and this. */
#define STALE_ON_CHECK_SIDE SIDE_COUNT

/*
 * Does a side's result change grossly, or does it crash, with what an earlier kernel left in local
 * memory? The reference stands for the recording device, even if that no longer gives the recorded
 * result.
 */
#define STALE_LOCAL_FIELDS \
	FIELD(const char *, device) \
	/* If so: the answer for the build without the optimiser. */ \
	FIELD(enum answer, unoptimised, .limit = ANSWERS)

struct stale_local_fact {
	struct fact fact;
	STALE_LOCAL_FIELDS
};

/* In place of a scope: the whole launch on the check side, without the optimiser. */
#define CONTENTS_ON_CHECK_SIDE SCOPES

/*
 * Does the result change, or does an access stray, if private variables start with other
 * contents? In this and the following questions the variant is an enum oclgrind_scope.
 */
#define PRIVATE_CONTENTS_FIELDS \
	/* With those contents, Oclgrind no longer sees an uninitialised value. */ \
	FIELD(bool, ends_reports) \
	/* If so: a variable lacks a value, and a second plain run has the same report. */ \
	FIELD(bool, is_report_steady)

struct private_contents_fact {
	struct fact fact;
	PRIVATE_CONTENTS_FIELDS
};

/* Does the result change grossly if the kernel begins by filling its local memory with patterns? */
#define LOCAL_CONTENTS_FIELDS FIELD(const char *, device)

struct local_contents_fact {
	struct fact fact;
	LOCAL_CONTENTS_FIELDS
};

#define UNINIT_VARIABLE_FIELDS \
	FIELD(const char *, name) \
	FIELD(struct source_location, declaration) \
	/* Its initialiser reads the variable itself. */ \
	FIELD(bool, reads_itself)

struct uninit_variable {
	UNINIT_VARIABLE_FIELDS
};

/* Added to the variant of uninit_variables, to ask about local instead of private memory. */
#define UNINIT_IN_LOCAL_MEMORY 0x100

/*
 * Is there a least set of variables that, once set to zero, keeps other contents from mattering?
 * `location` is the line that reads the first of them, if only one line can.
 */
#define UNINIT_VARIABLES_FIELDS \
	LIST_FIELD(const struct uninit_variable, variables, count) \
	FIELD(struct remedy, remedy)

struct uninit_variables_fact {
	struct fact fact;
	UNINIT_VARIABLES_FIELDS
};

/* The forms of uninitialized-memory. Findings about buffers have none. */
enum uninit_form {
	UNINIT_PRIVATE = 0x100,
	UNINIT_LOCAL,
};

#define UNINIT_QUESTIONS(X) \
	X(STALE_LOCAL, stale_local, ABOUT_PAIR, COST_BUILDS) \
	X(PRIVATE_CONTENTS, private_contents, ABOUT_LAUNCH, COST_SIMULATION) \
	X(LOCAL_CONTENTS, local_contents, ABOUT_LAUNCH, COST_SIMULATION) \
	X(UNINIT_VARIABLES, uninit_variables, ABOUT_LAUNCH, COST_SIMULATION)
#define UNINIT_STRUCTS(X) X(UNINIT_VARIABLE, uninit_variable)

/* A decision, or a plain float: neither has padding, unused lanes or bits that get masked. */
static inline bool report_is_telling(const struct oclgrind_report *report)
{
	return report->kind == REPORT_UNINIT_DECIDES ||
	       (report->kind == REPORT_UNINIT_STORED &&
		report->entities->instruction == INSTRUCTION_FLOAT_STORE);
}

/* The first telling report of an uninitialised value; or else any; or NULL. */
static inline const struct oclgrind_report *reported_uninit(const struct oclgrind_result *result)
{
	for (size_t i = 0; i < result->report_count; i++)
		if (report_is_telling(&result->reports[i]))
			return &result->reports[i];
	return oclgrind_reported(result, REPORT_UNINIT_STORED, REPORT_UNINIT_DECIDES);
}
