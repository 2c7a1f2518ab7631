/*
 * What the user or a tool changed about the build: its flags, or its source. Whatever the flags
 * leave of the difference is examined without them.
 */
#include "analysis/explain/decide/rounding.h"

/* A result that varies by as much would seem to depend on any flag. */
static bool exceeds_noise(struct decision *decision, const struct difference *effect)
{
	const struct repeatability_fact *noise = ask_repeatability(decision, 0);

	return !effect || !noise->is_noisy[OTHER] || !noise->fact.effect ||
	       difference_is_rounding_beside(noise->fact.effect, effect);
}

static void name_flags(struct decision *decision, struct finding *finding,
		       const struct flag_effect_fact *flags)
{
	for (size_t i = 0; i < flags->count; i++)
		string_set_add(&finding->flags, flags->culprits[i].flag, decision->arena);
}

/* A flag that leaves the arithmetic and the source alone has no right to a large effect. */
static bool exposes_fault(struct decision *decision, const struct flag_effect_fact *flags)
{
	size_t known = decision->findings.count;

	if (flags->changes_arithmetic || flags->changes_source)
		return false;
	decide_on_pair(decision, decision->pair, CAUSE(MISCOMPILE));
	for (size_t i = known; i < decision->findings.count; i++)
		name_flags(decision, decision->findings.items[i], flags);
	return decision->findings.count > known;
}

static void locate_flags(struct decision *decision, struct finding *finding,
			 const struct flag_effect_fact *flags)
{
	const struct flag_origin_fact *origin = ask_flag_origin(decision, 0);

	finding->location = origin->fact.location;
	finding->operation = origin->operation;
	if (origin->operation && !decision->sides->is_same_device) {
		/* The trace is of one device, with and without the flags. */
		finding->sides[REFERENCE] = "recorded flags";
		finding->difference = flags->fact.effect;
	}
}

static void blame_flags(struct decision *decision, const struct flag_effect_fact *flags)
{
	struct finding *finding = conclude(decision, CAUSE_BUILD_FLAG, GRADE_PROVEN, &flags->fact);

	name_flags(decision, finding, flags);
	finding->remedy = flags->remedy;
	for (size_t i = 0; i < decision->doubts.count; i++)
		cite(decision, finding, decision->doubts.items[i]);
	if (!finding->location.line && flags->fact.effect)
		locate_flags(decision, finding, flags);
	add_in_double(decision, finding);
}

static bool blames_edit(struct decision *decision)
{
	const struct edited_source_fact *edited = ask_edited_source(decision, 0);

	if (!IS_YES(edited) || !exceeds_noise(decision, edited->fact.effect))
		return false;
	conclude(decision, CAUSE_UNEXPLAINED, GRADE_PROVEN, &edited->fact)->form =
		UNEXPLAINED_EDITED_SOURCE;
	return true;
}

void decide_build_flag(struct decision *decision)
{
	const struct flag_effect_fact *flags = ask_flag_effect(decision, 0);
	bool is_culprit = IS_YES(flags) && exceeds_noise(decision, flags->fact.effect);

	if (is_culprit) {
		if (exposes_fault(decision, flags))
			return;
		blame_flags(decision, flags);
		if (!flags->leaves_difference)
			return;
	}
	if (!blames_edit(decision) && (is_culprit || IS_NO(flags)))
		decide_on_pair(decision, PAIR_RECORDED_FLAGS, CAUSES_AFTER(BUILD_FLAG));
}
