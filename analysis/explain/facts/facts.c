/* A launch has a few dozen facts, so they are kept in a list. */
#include "analysis/explain/facts/facts.h"

#include "lib/util/util.h"

#define AS_INFO(NAME, name, subject, cost) \
	[QUESTION_##NAME] = {#name, subject, cost, sizeof(struct name##_fact)},
const struct question_info question_infos[QUESTION_KINDS] = {QUESTIONS(AS_INFO)};

#define AS_SIZE(NAME, name, ...) char name[sizeof(struct name##_fact)];
static const struct {
	struct fact fact;
	union {
		QUESTIONS(AS_SIZE)
	};
} blank;

struct fact *fact_new(struct question question, struct arena *arena)
{
	struct fact *fact = must(arena_alloc(arena, 1, question_infos[question.kind].size));

	fact->question = question;
	return fact;
}

void facts_add(struct facts *facts, struct fact *fact, struct arena *arena)
{
	fact->owner = facts;
	fact_list_add(&facts->list, fact, arena);
}

const struct fact *facts_find(const struct facts *facts, struct question question)
{
	for (size_t i = 0; i < facts->list.count; i++) {
		const struct question *own = &facts->list.items[i]->question;

		if (own->kind == question.kind && own->pair == question.pair &&
		    own->variant == question.variant)
			return facts->list.items[i];
	}
	return &blank.fact;
}

struct question question_of(enum question_kind kind, enum side_pair pair, uint64_t variant)
{
	return (struct question){
		kind, question_infos[kind].subject == ABOUT_PAIR ? pair : PAIR_GIVEN, variant};
}

void fact_list_add(struct fact_list *list, const struct fact *fact, struct arena *arena)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i] == fact)
			return;
	if (fact->owner)
		*APPEND(arena, list->items, list->count) = fact;
}
