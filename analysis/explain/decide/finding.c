/* Lists of findings, in which duplicates are merged. */
#include "analysis/explain/decide/finding.h"

#include <string.h>

#include "lib/util/util.h"

static bool has_sure_line(const struct finding *finding)
{
	return finding->location.line && !finding->is_line_guessed;
}

static bool are_duplicates(const struct finding *a, const struct finding *b)
{
	/* Two faults of the host's commands are told apart by more than a kernel and a line. */
	if (cause_infos[a->cause].needs == NEEDS_RUN)
		return false;
	return a->cause == b->cause && a->kernel && b->kernel &&
	       strcmp(a->kernel, b->kernel) == 0 &&
	       (a->location.line == b->location.line || !has_sure_line(a) || !has_sure_line(b));
}

/* Whether `a` is the better of two duplicates to keep. */
static bool is_stronger(const struct finding *a, const struct finding *b)
{
	if ((a->grade == GRADE_LATENT) != (b->grade == GRADE_LATENT))
		return b->grade == GRADE_LATENT;
	if (a->sides_agree != b->sides_agree)
		return b->sides_agree;
	if (a->is_unfinished != b->is_unfinished)
		return b->is_unfinished;
	if (a->grade != b->grade)
		return a->grade < b->grade;
	if (has_sure_line(a) != has_sure_line(b))
		return has_sure_line(a);
	if (a->launch == b->launch)
		return a->location.line && !b->location.line;
	return a->launch < b->launch && (a->location.line || !b->location.line);
}

void findings_append(struct findings *findings, struct finding *finding, struct arena *arena)
{
	*APPEND(arena, findings->items, findings->count) = finding;
}

void findings_merge(struct findings *findings, struct finding *finding, struct arena *arena)
{
	for (size_t i = 0; i < findings->count; i++) {
		struct finding *known = findings->items[i];

		if (!are_duplicates(known, finding))
			continue;

		uint64_t launches = known->launch == finding->launch
					    ? MAX(known->launches, finding->launches)
					    : known->launches + finding->launches;
		if (is_stronger(finding, known))
			findings->items[i] = finding;
		findings->items[i]->launches = launches;
		return;
	}
	findings_append(findings, finding, arena);
}
