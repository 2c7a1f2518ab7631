/*
 * The examination of one launch. Experiments take turns at it: each runs the launch with something
 * changed, and adds a finding, a fact for those that follow, or a word on why it could not be made.
 */
#pragma once

#include "analysis/explain/effect.h"
#include "analysis/explain/study.h"
#include "lib/base/clock.h"

enum {
	/* As recorded. */
	REFERENCE,
	/* As the SIDE options say. */
	OTHER,
	PARTIES,
};

struct party {
	const char *name;
	/* Without a target if it cannot be run, or does not then give what it is known by. */
	struct setup setup;
	/* NULL if it did not run to its end; then `failure` says why. */
	const struct byte_source *outputs;
	const char *failure;
	/* Whether its result changes from run to run. */
	bool is_noisy;
};

/* A change that made the sides agree, which may do the same for the kernel's other launches. */
struct cure {
	struct finding *finding;
	struct setup setups[PARTIES];
	struct variation variations[PARTIES];
};

struct inquiry {
	struct study *study;
	struct lab *lab;
	struct specimen specimen;
	struct party parties[PARTIES];
	/* Where the program is searched for faults: as recorded, on a device that is here. */
	struct party home;
	/* The sources and headers of the program at home. */
	struct texts texts;
	const struct signature *signature;
	/* Whether its program has variables that a run would leave changed for the next. */
	bool has_state;

	/* How the other side differs from the reference or a file of --expect; or NULL. */
	const struct difference *difference;
	/* How two runs of one side differ, or NULL. */
	const struct difference *noise;
	/* Whether a finding accounts for the difference, or for the other side's crash. */
	bool is_settled;
	/* A sign of undefined behaviour, which stands against blaming a compiler; or NULL. */
	const char *doubt;
	/* What was tried in vain, for a finding that rests on exclusion. */
	struct sentences excluded;
	struct findings findings;
	struct cure *cure;

	/* Facts that several experiments need, each found out when it is first asked for. */
	const struct simulation *simulation;
	const struct launch *ranges[PARTIES];
	struct analysis *analysis;
	const struct code *home_code;
	bool has_sought_home_code;

	/* The first lasts as long as the inquiry, the second as long as the explanation. */
	struct arena scratch, *keep;
};

/* Returns why the launch cannot be examined, or NULL. inquiry_close() must follow in any case. */
const char *inquiry_open(struct inquiry *inquiry, struct study *study,
			 const struct command *command);
void inquiry_close(struct inquiry *inquiry);
/* Runs the other side as the user gave it, and sets `difference`, which lies in `arena`. */
struct lab_result inquiry_compare(struct inquiry *inquiry, struct arena *arena);

static inline bool inquiry_has_expectation(const struct inquiry *inquiry)
{
	return inquiry->difference && inquiry->difference->expected;
}

/* Whether a fault would have something to account for: a large difference, noise or a crash. */
static inline bool inquiry_has_symptom(const struct inquiry *inquiry)
{
	return difference_is_large(inquiry->difference) || inquiry->noise ||
	       !inquiry->parties[OTHER].outputs;
}

/* Has the other side be another setup from now on, with these outputs. */
void inquiry_narrow(struct inquiry *inquiry, struct setup setup, const struct byte_source *outputs);

/* `variation` may be NULL. The outputs lie in `arena`. */
struct lab_result inquiry_run(struct inquiry *inquiry, const struct setup *setup,
			      const struct variation *variation, struct arena *arena);
/* The same for the outputs alone, which last as long as the inquiry; NULL on failure. */
const struct byte_source *inquiry_outputs(struct inquiry *inquiry, const struct setup *setup,
					  const struct variation *variation);

/* A limit for a run that may never end, given the time of one that did. */
static inline uint64_t patience_for(uint64_t duration_ns)
{
	return 5 * NS_PER_S + 20 * duration_ns;
}

/* How near two results are; either may be NULL. */
enum nearness {
	FAR,
	/* What is left is rounding, and nothing beside the difference that is to be explained. */
	NEAR,
	/* Within the user's tolerance. */
	AGREED,
	SAME,
};

enum nearness inquiry_nearness(struct inquiry *inquiry, const struct byte_source *a,
			       const struct byte_source *b);
bool inquiry_same(struct inquiry *inquiry, const struct byte_source *a,
		  const struct byte_source *b);
/* "agree bit for bit", "agree but for rounding" */
const char *nearness_text(enum nearness nearness);
/* The worst difference beyond the tolerance, or NULL. It lasts as long as the explanation. */
struct difference *inquiry_difference(struct inquiry *inquiry, const struct byte_source *a,
				      const struct byte_source *b);

/* The flags with which a setup compiles the kernel's source. */
struct flags inquiry_flags(struct inquiry *inquiry, const struct setup *setup);
/* What a party's compiler said about the program, or NULL. */
const char *inquiry_build_log(struct inquiry *inquiry, size_t party);
/* "argument 2 (out)", for the first argument that lies in an access. */
const char *inquiry_argument(struct inquiry *inquiry, uint64_t access);

/* Text that lasts as long as the explanation. */
const char *phrase(struct inquiry *inquiry, const char *format, ...) PRINTF(2, 3);
const char *capitalised(struct inquiry *inquiry, const char *text);
/* A new finding, which settles the inquiry. */
struct finding *conclude(struct inquiry *inquiry, enum cause cause, const char *verdict);
/* A new finding of a fault that does not change this launch's result. */
struct finding *conclude_latent(struct inquiry *inquiry, enum cause cause, const char *verdict);
/* Whether the program has been found at fault, whatever came of that. */
bool inquiry_has_fault(const struct inquiry *inquiry);
void testify(struct inquiry *inquiry, struct finding *finding, const char *format, ...)
	PRINTF(3, 4);
/* Something that was tried, and does not account for the difference. */
void exclude(struct inquiry *inquiry, const char *format, ...) PRINTF(2, 3);
void testify_exclusions(struct inquiry *inquiry, struct finding *finding);
/* A sign of undefined behaviour that no experiment bore out. It becomes a note. */
void raise_doubt(struct inquiry *inquiry, const char *text);
/* An experiment that could not be made. */
void admit_gap(struct inquiry *inquiry, const char *what, const char *why);
