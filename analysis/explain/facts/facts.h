/* The facts that are known about one launch, or about the run as a whole. */
#pragma once

#include "analysis/explain/facts/questions.h"

struct facts {
	/* -1 and NULL for the run. */
	int64_t launch;
	const char *kernel;
	struct fact_list list;
};

/* A fact of the question's kind that is not measured, for the caller to fill and add. */
struct fact *fact_new(struct question question, struct arena *arena);
void facts_add(struct facts *facts, struct fact *fact, struct arena *arena);
/*
 * The fact that answers a question. If there is none, the result is a blank: it is as large as any
 * kind of fact, and all zero, so it is not measured and has no `owner`.
 */
const struct fact *facts_find(const struct facts *facts, struct question question);
/* The question, with the pair left out unless the answer depends on it. */
struct question question_of(enum question_kind kind, enum side_pair pair, uint64_t variant);

/* Appends the fact, unless the list has it or it is a blank. */
void fact_list_add(struct fact_list *list, const struct fact *fact, struct arena *arena);

/* known_name(facts, pair, variant) is facts_find() with the type of the question's fact. */
#define DEFINE_KNOWN(NAME, name, ...) \
	static inline const struct name##_fact *known_##name( \
		const struct facts *facts, enum side_pair pair, uint64_t variant) \
	{ \
		return (const void *)facts_find(facts, \
						question_of(QUESTION_##NAME, pair, variant)); \
	}
QUESTIONS(DEFINE_KNOWN)
#undef DEFINE_KNOWN
