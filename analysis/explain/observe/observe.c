/* Hands each question to its observer. */
#include "analysis/explain/observe/observe.h"

#include <assert.h>

#define PASS_ABOUT_RUN explainer
#define PASS_ABOUT_LAUNCH analysis
#define PASS_ABOUT_PAIR analysis_of_pair(analysis, question.pair)
/* No rule asks these about one capture; schedule/two_runs.c calls their observers itself. */
#define PASS_ABOUT_TWO_RUNS NULL

#define CALL_OBSERVER(NAME, name, about, cost) \
	case QUESTION_##NAME: \
		observe_##name(PASS_##about, (struct name##_fact *)fact); \
		break;

struct fact *observe(struct explainer *explainer, const struct launch_analysis *analysis,
		     struct question question)
{
	struct fact *fact = fact_new(question, &explainer->explanation->arena);

	assert(analysis || question_infos[question.kind].subject == ABOUT_RUN);
	assert(question_infos[question.kind].subject != ABOUT_TWO_RUNS);
	switch (question.kind) {
		QUESTIONS(CALL_OBSERVER)
	default:
		break;
	}
	return fact;
}
