/* Finds the private variables that are used unset, by giving some of them a value. */
#include <inttypes.h>

#include "analysis/explain/experiments/unset.h"
#include "analysis/explain/remedy.h"
#include "analysis/explain/source.h"
#include "analysis/instrument/blanks.h"

/* Each is a run under Oclgrind. */
#define MOST_TRIALS 10

struct search {
	struct inquiry *inquiry;
	const struct blank *blanks;
	size_t count;
	unsigned trials;
};

bool may_leave_unset(struct inquiry *inquiry)
{
	const struct code *code = source_at_home(inquiry);
	size_t count;

	return !code || !code_is_known_whole(code) || code_blanks(code, &count, &inquiry->scratch);
}

/* From the last to the first, so that the offsets stay right. */
static struct texts initialised(const struct search *search, const bool *chosen)
{
	struct arena *arena = &search->inquiry->scratch;
	struct texts texts = {0};

	for (size_t i = search->count; i--;) {
		const struct blank *blank = &search->blanks[i];

		if (!chosen[i])
			continue;

		const struct text *known =
			texts_find(&texts, blank->text->build, blank->text->name);
		struct text *text = known ? &texts.items[known - texts.items]
					  : APPEND(arena, texts.items, texts.count);
		if (!known)
			*text = *blank->text;
		if (blank->offset <= text->bytes.size)
			text->bytes = text_splice(text->bytes,
						  (const char *)text->bytes.data + blank->offset, 0,
						  blank->initialiser, arena);
	}
	return texts;
}

/* Under Oclgrind, what nothing sets is zero; so the result must be that of the plain run. */
static bool suffice(void *context, const bool *chosen)
{
	struct search *search = context;
	struct inquiry *inquiry = search->inquiry;

	if (search->trials++ >= MOST_TRIALS)
		return false;

	struct variation variation = {.added_flags = PATTERNED,
				      .texts = initialised(search, chosen)};
	struct simulation mended = simulate_plainly(inquiry, &variation, 0);
	return inquiry_same(inquiry, inquiry->simulation->outputs, mended.outputs);
}

static void name_them(const struct search *search, const bool *chosen, struct finding *finding)
{
	struct inquiry *inquiry = search->inquiry;
	struct sentences names = {0};

	for (size_t i = 0; i < search->count; i++)
		if (chosen[i])
			sentences_add(&names,
				      phrase(inquiry, "%s (line %" PRIu64 ")",
					     search->blanks[i].name, search->blanks[i].place.line),
				      &inquiry->scratch);

	const char *list = sentences_join(&names, &inquiry->scratch);
	finding->verdict = phrase(inquiry, "The kernel uses %s before setting %s.", list,
				  names.count > 1 ? "them" : "it");
	finding->remedy = (struct remedy){
		"Set the right value first. With this patch, other contents of private memory "
		"change nothing under Oclgrind.",
		true, .patch = source_patch(inquiry, NULL, initialised(search, chosen))};
}

void find_unset_culprits(struct inquiry *inquiry, struct finding *finding)
{
	const struct code *code = source_at_home(inquiry);
	struct search search = {.inquiry = inquiry};
	bool any = false;

	if (!code)
		return;
	search.blanks = code_blanks(code, &search.count, &inquiry->scratch);

	bool *chosen = must(arena_alloc(&inquiry->scratch, search.count, sizeof *chosen));
	for (size_t i = 0; i < search.count; i++)
		any |= chosen[i] = search.blanks[i].text;
	if (!any || !suffice(&search, chosen))
		return;
	subset_minimise(chosen, search.count, suffice, &search);
	/* Some of those that are left may be innocent. */
	if (search.trials <= MOST_TRIALS && lab_time_left(inquiry->lab))
		name_them(&search, chosen, finding);
}
