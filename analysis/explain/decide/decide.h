/*
 * From facts to findings. decide() is a pure function: it executes nothing, reads no clock and
 * writes no sentence, so it can be run again on saved facts.
 *
 * It takes the rows of causes.h in order, and calls each cause's *rule*. A rule asks for facts and
 * concludes from them. A fact that nobody has measured yet comes back as "not measured", and the
 * rule is then *open*: its first such question is what it wants next. A rule is skipped if an
 * earlier finding subsumes its cause, and waits while an open rule may yet do so. Of the questions
 * that open rules want, the decision names the cheapest. The scheduler has that measured, and calls
 * decide() again, until nothing is wanted or the time is up.
 *
 * So a rule is plain code that asks only for what it needs at that point, and that must hold when
 * any answer is "not measured". A missing fact never supports an accusation. Where it can, a rule
 * makes the same three tests: does the result respond when the cause is provoked, does the
 * difference go when it is removed, and does it persist without the optimiser or on another
 * compiler?
 */
#pragma once

#include "analysis/explain/decide/finding.h"

struct decision {
	struct findings findings;
	/* Unconfirmed signs of a fault. While there is one, no compiler is blamed. */
	struct fact_list doubts;
	/* Checks that could not be made, or only in part. */
	struct fact_list gaps;
	/* The cheapest question that could change the decision; QUESTION_NONE if there is none. */
	struct question wanted;

	/* The rest is for rules. */

	const struct facts *facts;
	/* The pair that is being compared, and its fact; a blank for the run. */
	enum side_pair pair;
	const struct sides_fact *sides;
	/* Every fact that a rule has asked for. */
	struct fact_list asked;
	/* The causes that are done with in this pass over the table. */
	uint32_t settled;
	/* What the current rule wants. */
	struct question rule_wants;
	struct arena *arena;
};

/* The result lies in `arena`, and points to the facts. */
struct decision decide(const struct facts *facts, struct arena *arena);
/* Whether the decision lacks a fact that could change its findings. */
bool decision_is_open(const struct decision *decision);

/* The following are for rules. */

/* Never NULL; see facts_find(). */
const struct fact *ask(struct decision *decision, enum question_kind kind, uint64_t variant);

/* ask_name(decision, variant) is ask() with the type of the question's fact. */
#define DEFINE_ASK(NAME, name, ...) \
	static inline const struct name##_fact *ask_##name(struct decision *decision, \
							   uint64_t variant) \
	{ \
		return (const void *)ask(decision, QUESTION_##NAME, variant); \
	}
QUESTIONS(DEFINE_ASK)
#undef DEFINE_ASK

/*
 * Adds a finding about the launch and its sides. The finding cites `basis`, which may be NULL, and
 * takes its line. Unless the finding is latent, it accounts for the difference between the sides.
 */
struct finding *conclude(struct decision *decision, enum cause cause, enum grade grade,
			 const struct fact *basis);
void cite(struct decision *decision, struct finding *finding, const struct fact *fact);
/* Cites every fact so far whose answer is no: the evidence of a finding by exclusion. */
void cite_ruled_out(struct decision *decision, struct finding *finding);
void add_doubt(struct decision *decision, const struct fact *fact);
/* For a check that was made only in part. One that failed with a reason is a gap by itself. */
void add_gap(struct decision *decision, const struct fact *fact);
/*
 * Runs the rules of these causes on another pair of sides, in place of the present pair for those
 * that are still to come.
 */
void decide_on_pair(struct decision *decision, enum side_pair pair, uint32_t causes);

/* The first finding so far with one of these causes, and at least this grade; or NULL. */
const struct finding *decision_found(const struct decision *decision, uint32_t causes,
				     enum grade weakest);
/* Whether any finding so far, even a latent one, blames the program. */
bool decision_blames_program(const struct decision *decision);

static inline bool decision_is_about_run(const struct decision *decision)
{
	return decision->facts->launch < 0;
}

/* Drops the doubt about predefined macros if a finding accounts for the difference. */
void withdraw_macro_doubt(struct decision *decision);
