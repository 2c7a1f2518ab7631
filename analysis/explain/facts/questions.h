/*
 * Every question that explain can ask. Each topic's header lists its own, in rows of
 *
 *	X(NAME, name, subject, cost)
 *
 * A row stands for `struct name_fact` with the members NAME_FIELDS, for observe_name(), which
 * measures it, for ask_name(), by which a rule gets it, and for say_name() in tools/, which words
 * it. Structs inside facts are listed as X(TAG, tag), with the members TAG_FIELDS.
 */
#pragma once

#include "analysis/explain/facts/binaries.h"
#include "analysis/explain/facts/bounds.h"
#include "analysis/explain/facts/buffers.h"
#include "analysis/explain/facts/checked.h"
#include "analysis/explain/facts/compilers.h"
#include "analysis/explain/facts/flags.h"
#include "analysis/explain/facts/groups.h"
#include "analysis/explain/facts/host.h"
#include "analysis/explain/facts/kernel.h"
#include "analysis/explain/facts/macros.h"
#include "analysis/explain/facts/non_finite.h"
#include "analysis/explain/facts/oclgrind.h"
#include "analysis/explain/facts/races.h"
#include "analysis/explain/facts/rounding.h"
#include "analysis/explain/facts/sides.h"
#include "analysis/explain/facts/two_runs.h"
#include "analysis/explain/facts/uninit.h"

#define QUESTIONS(X) \
	SIDES_QUESTIONS(X) \
	BINARIES_QUESTIONS(X) \
	HOST_QUESTIONS(X) \
	TWO_RUNS_QUESTIONS(X) \
	OCLGRIND_QUESTIONS(X) \
	RACES_QUESTIONS(X) \
	UNINIT_QUESTIONS(X) \
	BOUNDS_QUESTIONS(X) \
	BUFFERS_QUESTIONS(X) \
	CHECKED_QUESTIONS(X) \
	NON_FINITE_QUESTIONS(X) \
	KERNEL_QUESTIONS(X) \
	FLAGS_QUESTIONS(X) \
	COMPILERS_QUESTIONS(X) \
	GROUPS_QUESTIONS(X) \
	MACROS_QUESTIONS(X) \
	ROUNDING_QUESTIONS(X)

#define STRUCTS_IN_FACTS(X) \
	FACT_STRUCTS(X) \
	REMEDY_STRUCTS(X) \
	HOST_STRUCTS(X) \
	TWO_RUNS_STRUCTS(X) \
	OCLGRIND_STRUCTS(X) \
	RACES_STRUCTS(X) \
	UNINIT_STRUCTS(X) \
	BOUNDS_STRUCTS(X) \
	BUFFERS_STRUCTS(X) \
	CHECKED_STRUCTS(X) \
	NON_FINITE_STRUCTS(X) \
	KERNEL_STRUCTS(X) \
	FLAGS_STRUCTS(X) \
	COMPILERS_STRUCTS(X) \
	GROUPS_STRUCTS(X) \
	MACROS_STRUCTS(X) \
	ROUNDING_STRUCTS(X)

enum question_subject {
	/* The whole capture. */
	ABOUT_RUN,
	/* One launch, whichever sides are compared. */
	ABOUT_LAUNCH,
	/* One launch on a pair of sides. */
	ABOUT_PAIR,
	/* A place at which two recorded runs start to differ. */
	ABOUT_TWO_RUNS,
};

/* What a measurement takes, from cheap to dear. */
enum question_cost {
	COST_READING,
	/* Executions of programs that are built already. */
	COST_EXECUTIONS,
	COST_BUILDS,
	COST_SIMULATION,
	/* The fact only adds detail to a finding, and is measured if there is time to spare. */
	COST_OPTIONAL,
};

#define AS_KIND(NAME, ...) QUESTION_##NAME,
enum question_kind {
	QUESTION_NONE,
	QUESTIONS(AS_KIND) QUESTION_KINDS
};
#undef AS_KIND

struct question_info {
	const char *name;
	enum question_subject subject;
	enum question_cost cost;
	/* The size of the question's fact. */
	size_t size;
};

extern const struct question_info question_infos[QUESTION_KINDS];
