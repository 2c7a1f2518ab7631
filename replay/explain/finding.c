#include "replay/explain/finding.h"

#include <string.h>

#include "base/must.h"

const char *const cause_names[CAUSES] = {
	[CAUSE_MISSING_SYNC] = "missing-sync",
	[CAUSE_OUT_OF_BOUNDS] = "out-of-bounds",
	[CAUSE_DATA_RACE] = "data-race",
	[CAUSE_UNINITIALIZED_MEMORY] = "uninitialized-memory",
	[CAUSE_STALE_BINARY] = "stale-binary",
	[CAUSE_MISCOMPILE] = "miscompile",
	[CAUSE_WORK_GROUP_SIZE] = "work-group-size",
	[CAUSE_DEVICE_MACRO] = "device-macro",
	[CAUSE_BUILD_FLAG] = "build-flag",
	[CAUSE_EXECUTION_ORDER] = "execution-order",
	[CAUSE_DENORMALS] = "denormals",
	[CAUSE_CONTRACTION] = "contraction",
	[CAUSE_MATH_ACCURACY] = "math-accuracy",
	[CAUSE_UNEXPLAINED] = "unexplained",
};

void sentences_add(struct sentences *sentences, const char *sentence, struct arena *arena)
{
	for (size_t i = 0; i < sentences->count; i++)
		if (strcmp(sentences->items[i], sentence) == 0)
			return;
	sentences->items = must(
		arena_grow(arena, sentences->items, sentences->count, sizeof *sentences->items));
	sentences->items[sentences->count++] = must(arena_strdup(arena, sentence));
}

const char *sentences_join(const struct sentences *sentences, struct arena *arena)
{
	const char *text = "";

	for (size_t i = 0; i < sentences->count; i++) {
		const char *separator = !i ? "" : i + 1 < sentences->count ? ", " : " and ";

		text = must(arena_printf(arena, "%s%s%s", text, separator, sentences->items[i]));
	}
	return text;
}

static bool is_same(const struct finding *a, const struct finding *b)
{
	return a->cause == b->cause && a->kernel && b->kernel &&
	       strcmp(a->kernel, b->kernel) == 0 &&
	       (a->place.line == b->place.line || !a->place.line || !b->place.line) &&
	       a->cause != CAUSE_MISSING_SYNC;
}

/* Of two that are the same, the one that shows more speaks for both. */
static bool shows_more(const struct finding *a, const struct finding *b)
{
	if (a->is_latent != b->is_latent)
		return b->is_latent;
	if (a->is_guess != b->is_guess)
		return b->is_guess;
	return a->launch < b->launch && (a->place.line || !b->place.line);
}

void findings_add(struct findings *findings, struct finding *finding, struct arena *arena)
{
	for (size_t i = 0; i < findings->count; i++) {
		struct finding *known = findings->items[i];

		if (!is_same(known, finding))
			continue;

		uint64_t launches = known->launches + finding->launches;
		if (shows_more(finding, known))
			findings->items[i] = finding;
		findings->items[i]->launches = launches;
		return;
	}
	findings->items =
		must(arena_grow(arena, findings->items, findings->count, sizeof(struct finding *)));
	findings->items[findings->count++] = finding;
}

/* Within a rank the earlier launch comes first, since the later may only inherit from it. */
static int rank(const struct finding *finding)
{
	if (finding->is_latent)
		return 4;
	if (finding->cause == CAUSE_UNEXPLAINED)
		return 3;
	return finding->cause == CAUSE_MISSING_SYNC ? 0 : finding->cause < CAUSE_BUILD_FLAG ? 1 : 2;
}

static bool comes_before(const struct finding *a, const struct finding *b)
{
	return rank(a) != rank(b) ? rank(a) < rank(b) : rank(a) && a->launch < b->launch;
}

/* By insertion, which keeps the order that one launch's experiments gave. */
void findings_sort(struct findings *findings)
{
	for (size_t i = 1; i < findings->count; i++) {
		struct finding *finding = findings->items[i];
		size_t at = i;

		for (; at && comes_before(finding, findings->items[at - 1]); at--)
			findings->items[at] = findings->items[at - 1];
		findings->items[at] = finding;
	}
}
