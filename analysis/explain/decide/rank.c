/*
 * Puts the finding that matters most first. A crash or a gross error comes before anything
 * harmless, what is known before what is guessed, a cause before its consequence, and a fault that
 * changed nothing last.
 */
#include "analysis/explain/decide/finding.h"

enum rank {
	/* A command failed or was unordered, so whatever follows may be its consequence. */
	RANK_COMMAND,
	RANK_FAULT,
	/* A crash or a gross error that has no cause, or a guessed one that is no mere freedom. */
	RANK_GROSS_UNPROVEN,
	/* A fault whose effect on this run is slight. */
	RANK_LESSER_FAULT,
	RANK_SEVERE,
	RANK_SEVERE_UNPROVEN,
	RANK_SLIGHT,
	RANK_SLIGHT_UNPROVEN,
	RANK_LATENT,
};

static bool is_slight(const struct finding *finding)
{
	return !finding->has_crashed && difference_is_slight(finding->difference);
}

static bool is_gross(const struct finding *finding)
{
	return finding->has_crashed || difference_error(finding->difference) >= SEVERITY_LARGE;
}

/*
 * One severe difference raises the rank of all findings with its cause, so that the earliest of
 * them leads.
 */
static uint32_t severe_causes(const struct findings *findings)
{
	uint32_t causes = NO_CAUSE;

	for (size_t i = 0; i < findings->count; i++)
		if (findings->items[i]->grade != GRADE_LATENT && !is_slight(findings->items[i]))
			causes |= cause_bit(findings->items[i]->cause);
	return causes;
}

static enum rank rank_of(const struct finding *finding, uint32_t severe)
{
	if (finding->grade == GRADE_LATENT)
		return RANK_LATENT;
	/* The effect of a fault upstream is the difference of the launch that it feeds. */
	if (finding->fed_kernel && finding->grade == GRADE_POSSIBLE)
		return RANK_GROSS_UNPROVEN;
	if (finding->fed_kernel && cause_infos[finding->cause].needs != NEEDS_RUN)
		return RANK_FAULT;
	if (finding->grade == GRADE_POSSIBLE &&
	    (is_slight(finding) || finding_only_moves_values(finding)) &&
	    !cause_is_fault(finding->cause))
		return RANK_SLIGHT_UNPROVEN;
	if (finding->grade == GRADE_POSSIBLE && is_gross(finding) &&
	    cause_infos[finding->cause].blame != BLAME_FREEDOM)
		return RANK_GROSS_UNPROVEN;
	if (finding->grade == GRADE_POSSIBLE)
		return RANK_SEVERE_UNPROVEN;
	if (cause_infos[finding->cause].needs == NEEDS_RUN)
		return RANK_COMMAND;
	if (cause_is_fault(finding->cause))
		return finding->sides_agree || is_slight(finding) ? RANK_LESSER_FAULT : RANK_FAULT;
	return severe & cause_bit(finding->cause) ? RANK_SEVERE : RANK_SLIGHT;
}

static bool leads_to(const struct finding *cause, const struct finding *consequence)
{
	uint32_t consequences = cause_infos[cause->cause].consequences | cause->consequences;

	return cause->grade <= GRADE_LIKELY && cause->launch <= consequence->launch &&
	       consequences & cause_bit(consequence->cause) &&
	       !(cause_infos[consequence->cause].consequences & cause_bit(cause->cause));
}

/* A remedy that gives the file's result leaves nothing for a fault upstream to explain. */
static bool outweighs(const struct finding *own, const struct finding *upstream)
{
	return upstream->fed_kernel && !own->fed_kernel && own->remedy.agreement != AGREEMENT_NONE;
}

/* Within a rank the earlier launch comes first, since a later one may inherit its difference. */
static bool comes_before(const struct finding *a, const struct finding *b, uint32_t severe)
{
	enum rank first = rank_of(a, severe), second = rank_of(b, severe);

	if (leads_to(a, b) || leads_to(b, a))
		return leads_to(a, b);
	if (first != second)
		return first < second;
	if (first == RANK_COMMAND)
		return false;
	if (outweighs(a, b) || outweighs(b, a))
		return outweighs(a, b);
	return a->launch == b->launch ? a->share > b->share : a->launch < b->launch;
}

/* An insertion sort is stable, and so keeps the order of the table of causes among equals. */
void findings_sort(struct findings *findings)
{
	uint32_t severe = severe_causes(findings);

	for (size_t i = 1; i < findings->count; i++) {
		struct finding *finding = findings->items[i];
		size_t at = i;

		for (; at && comes_before(finding, findings->items[at - 1], severe); at--)
			findings->items[at] = findings->items[at - 1];
		findings->items[at] = finding;
	}
}
