/* Of the flags in which the sides differ, finds the fewest that give the other side's result. */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/flag_modifier.h"
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/explain/observe/subset.h"
#include "lib/program/build_source.h"
#include "lib/program/flag_meaning.h"
#include "lib/program/flag_order.h"

struct search {
	const struct launch_analysis *analysis;
	/* The other side with the recorded flags. */
	struct side_result plain;
	/* Those that the other side lacks, and from `removed` on those that it adds. */
	struct flags changes;
	size_t removed;
	/* Those that both have in another order, which count as removed and then added. */
	struct flags reordered;
	bool *chosen;
	/* Parts of an umbrella that change the result, but not as the whole does. */
	struct string_set partial;
};

static const char *join_chosen(const struct search *search, const bool *chosen, size_t from,
			       size_t to)
{
	struct arena *arena = search->analysis->result_arena;
	struct flags flags = {0};

	for (size_t i = from; i < to; i++)
		if (chosen[i])
			must_succeed(flags_append(&flags, search->changes.items[i], arena));
	return flags.count ? must(flags_join(&flags, arena)) : NULL;
}

static struct execution run_with(const struct search *search, const bool *chosen,
				 struct arena *arena)
{
	struct variation variation = {
		join_chosen(search, chosen, 0, search->removed),
		.added_flags = join_chosen(search, chosen, search->removed, search->changes.count)};

	return analysis_execute(search->analysis, &search->plain.setup, &variation, arena);
}

static bool is_like_other(const struct search *search, const struct execution *result)
{
	const struct launch_analysis *analysis = search->analysis;
	const struct byte_source *other = analysis->sides[OTHER].outputs;

	if (!other)
		return result->was_built && result->kind >= OUTCOME_CRASHED;
	return analysis_agreement(analysis, other, result->outputs) != AGREEMENT_NONE &&
	       !analysis_same(analysis, search->plain.outputs, result->outputs);
}

static bool reproduces(void *context, const bool *chosen)
{
	SCOPED_ARENA(arena);
	struct execution result = run_with(context, chosen, &arena);

	return is_like_other(context, &result);
}

/* Puts the smallest part that does the same in the place of an added umbrella. */
static void split_added(struct search *search, size_t index)
{
	const struct launch_analysis *analysis = search->analysis;
	struct flag umbrella = search->changes.items[index];
	struct flags parts = flag_implied(&umbrella, analysis->result_arena);

	for (size_t i = parts.count; i--;) {
		SCOPED_ARENA(arena);

		search->changes.items[index] = parts.items[i];

		struct execution result = run_with(search, search->chosen, &arena);
		if (is_like_other(search, &result))
			return;
		if (result.outputs &&
		    !analysis_same(analysis, search->plain.outputs, result.outputs))
			string_set_add(&search->partial, parts.items[i].text, analysis->scratch);
	}
	search->changes.items[index] = umbrella;
}

/* For one that the other side lacks, the smallest part that brings the plain result back. */
static const char *split_removed(struct search *search, size_t index)
{
	const struct launch_analysis *analysis = search->analysis;
	struct flags parts = flag_implied(&search->changes.items[index], analysis->result_arena);

	for (size_t i = parts.count; i--;) {
		SCOPED_ARENA(arena);
		struct execution result = analysis_execute(
			analysis, &analysis->sides[OTHER].setup,
			&(struct variation){.added_flags = parts.items[i].text}, &arena);

		if (analysis_agreement(analysis, search->plain.outputs, result.outputs) !=
		    AGREEMENT_NONE)
			return parts.items[i].text;
	}
	return NULL;
}

static bool any_has_effect(const struct search *search, enum flag_effect effect)
{
	for (size_t i = 0; i < search->changes.count; i++)
		if (search->chosen[i] && flag_meaning(&search->changes.items[i])->effect == effect)
			return true;
	return false;
}

static void name_flag(struct search *search, struct finding *finding, size_t index)
{
	const struct launch_analysis *analysis = search->analysis;
	struct flag given = search->changes.items[index], *flag = &search->changes.items[index];
	bool is_added = index >= search->removed;
	const char *part = is_added ? NULL : split_removed(search, index);

	if (is_added)
		split_added(search, index);
	else if (part)
		*flag = (struct flag){part, part, NULL};
	string_set_add(&finding->flags, flag->text, analysis->result_arena);
	if (flags_contain(&search->reordered, &given))
		add_evidence(analysis, finding, "The order of flags differs: only %s has %s",
			     analysis->sides[REFERENCE].name,
			     (char *)must(flags_join(&search->reordered, analysis->scratch)));
	else
		add_evidence(analysis, finding, "%s, which only %s has, %s", flag->text,
			     analysis->sides[is_added ? OTHER : REFERENCE].name,
			     flag_meaning(flag)->text);
	if (flag->text != given.text)
		add_evidence(analysis, finding, "It is a part of %s, and alone does the same here",
			     given.text);
	add_flag_modifier_evidence(analysis, finding, &given);
	if (flag->value && strchr("DU", flag->name[1]) && !finding->location.line)
		finding->location =
			source_find(analysis,
				    analysis_printf(analysis, "%.*s",
						    (int)strcspn(flag->value, "=("), flag->value),
				    false);
}

static void find_line(struct search *search, struct finding *finding)
{
	const struct launch_analysis *analysis = search->analysis;
	const struct side_result *other = &analysis->sides[OTHER];
	const struct difference *difference =
		analysis_difference(analysis, search->plain.outputs, other->outputs);

	if (finding->location.line || !difference)
		return;

	struct instrumented_pair *facts =
		instrumented_pair_open(analysis, &search->plain, other, difference);
	instrumented_pair_cite_operation(facts, finding, instrumented_pair_trace(facts)->first);
	if (!finding->location.line && instrumented_pair_code(facts) &&
	    any_has_effect(search, EFFECT_ARITHMETIC) && !any_has_effect(search, EFFECT_SOURCE))
		finding->location = code_only_arithmetic_line(instrumented_pair_code(facts),
							      analysis->result_arena);
}

/* The chosen flags that only this side has; NULL if there are none. */
static const char *only_of(const struct search *search, size_t side)
{
	return side == REFERENCE ? join_chosen(search, search->chosen, 0, search->removed)
				 : join_chosen(search, search->chosen, search->removed,
					       search->changes.count);
}

/* Who made all of the chosen changes in the recording; NULL if that was not one and the same. */
static const char *common_modifier(const struct search *search)
{
	const struct launch_analysis *analysis = search->analysis;
	const char *modifier = NULL;

	if (!analysis->sides[OTHER].setup.side->without_injected)
		return NULL;
	for (size_t i = 0; i < search->changes.count; i++) {
		if (!search->chosen[i])
			continue;

		const char *own = flag_modifier_name(analysis, &search->changes.items[i]);
		if (!own || (modifier && strcmp(own, modifier) != 0))
			return NULL;
		modifier = own;
	}
	return modifier;
}

/* It is then the recording that has the wrong flags. Returns whether giving it the others helps. */
static bool try_restoring(struct search *search, struct finding *finding, const char *modifier)
{
	const struct launch_analysis *analysis = search->analysis;
	const char *added = only_of(search, REFERENCE);
	const char *removed = only_of(search, OTHER);
	struct tested_fix tested = fix_try(
		analysis, &(struct fix){.setups[REFERENCE] = analysis->sides[REFERENCE].setup,
					.variations[REFERENCE] = {added, .added_flags = removed}});
	struct string_set deeds = {0};

	if (tested.agreement == AGREEMENT_NONE)
		return false;
	if (added)
		string_set_add(&deeds, analysis_printf(analysis, "adding %s", added),
			       analysis->scratch);
	if (removed)
		string_set_add(&deeds, analysis_printf(analysis, "removing %s", removed),
			       analysis->scratch);
	remedy_from_fix(analysis, finding, &tested,
			analysis_printf(analysis, "Keep %s from %s", modifier,
					string_set_join(&deeds, analysis->scratch)));
	return true;
}

/* The least change first: the other side's flags with only the chosen ones undone. */
static void find_remedy(struct search *search, struct finding *finding)
{
	const struct launch_analysis *analysis = search->analysis;
	struct fix fix = {.setups[OTHER] = analysis->sides[OTHER].setup};

	fix.variations[OTHER] = (struct variation){only_of(search, OTHER),
						   .added_flags = only_of(search, REFERENCE)};

	struct tested_fix tested = fix_try(analysis, &fix);
	const char *action =
		capitalised(analysis, flag_change_text(analysis, only_of(search, REFERENCE),
						       only_of(search, OTHER)));
	if (tested.agreement < AGREEMENT_TOLERANCE) {
		struct tested_fix whole =
			fix_try(analysis, &(struct fix){.setups[OTHER] = search->plain.setup});

		if (whole.agreement > tested.agreement) {
			tested = whole;
			action = "Build with the recorded flags";
		}
	}
	if (tested.agreement == AGREEMENT_NONE)
		finding->remedy.text = analysis_printf(analysis,
						       "%s. That removes only this part of the "
						       "difference.",
						       action);
	else
		remedy_from_fix(analysis, finding, &tested, action);
}

static const char *deed_of(const struct search *search)
{
	if (!only_of(search, REFERENCE))
		return "removed";
	return only_of(search, OTHER) ? "changed" : "added";
}

static void report_finding(struct search *search)
{
	const struct launch_analysis *analysis = search->analysis;
	struct finding *finding = add_finding(analysis, CAUSE_BUILD_FLAG, NULL);
	const char *modifier = common_modifier(search);

	if (!modifier || !try_restoring(search, finding, modifier))
		find_remedy(search, finding);
	for (size_t i = 0; i < search->changes.count; i++)
		if (search->chosen[i])
			name_flag(search, finding, i);
	finding->summary = analysis_printf(
		analysis, "The result changes with %s%s.",
		string_set_join(&finding->flags, analysis->scratch),
		modifier ? analysis_printf(analysis, ", which %s %s", modifier, deed_of(search))
			 : "");
	if (search->partial.count)
		add_evidence(analysis, finding,
			     "The result also changes, in another way, with %s alone",
			     string_set_join(&search->partial, analysis->scratch));
	if (analysis->sides[OTHER].reason)
		add_evidence(analysis, finding, "With it, %s", analysis->sides[OTHER].reason);
	if (analysis->possible_ub)
		add_evidence(analysis, finding, "The kernel may be at fault: %s",
			     analysis->possible_ub);
	find_line(search, finding);
}

/* A flag that leaves the arithmetic and the source alone has no right to a large effect. */
static bool blames_compiler(struct search *search)
{
	const struct launch_analysis *analysis = search->analysis;

	if (any_has_effect(search, EFFECT_ARITHMETIC) || any_has_effect(search, EFFECT_SOURCE))
		return false;
	try_miscompile(analysis);
	for (size_t i = 0; analysis->is_explained && i < search->changes.count; i++)
		if (search->chosen[i])
			string_set_add(
				&analysis->findings.items[analysis->findings.count - 1]->flags,
				search->changes.items[i].text, analysis->result_arena);
	return analysis->is_explained;
}

static void find_culprits(struct search *search)
{
	const struct launch_analysis *analysis = search->analysis;
	struct flags recorded = analysis_flags(analysis, &search->plain.setup),
		     other = analysis_flags(analysis, &analysis->sides[OTHER].setup);
	struct flags added = flags_differing(other, recorded, analysis->scratch);

	search->reordered = flags_reordered(recorded, other, analysis->scratch);
	search->changes = flags_differing(recorded, other, analysis->scratch);
	search->removed = search->changes.count;
	for (size_t i = 0; i < added.count; i++)
		must_succeed(flags_append(&search->changes, added.items[i], analysis->scratch));
	search->chosen = must(arena_alloc(analysis->scratch, search->changes.count, sizeof(bool)));
	memset(search->chosen, true, search->changes.count);
	subset_minimise(search->chosen, search->changes.count, reproduces, search);
}

void try_flags(const struct launch_analysis *analysis)
{
	const struct side_result *reference = &analysis->sides[REFERENCE],
				 *other = &analysis->sides[OTHER];
	struct search search = {
		analysis,
		.plain = {reference->name, .setup = {other->setup.target,
						     &analysis->explainer->without_flag_changes}}};

	if (!side_changes_flags(other->setup.side) || !reference->outputs ||
	    !(search.plain.outputs = analysis_outputs(analysis, &search.plain.setup, NULL)))
		return;
	if (reference->setup.target != other->setup.target)
		search.plain.name = "recorded flags";
	if (analysis_agreement(analysis, search.plain.outputs, other->outputs) >=
	    AGREEMENT_TOLERANCE) {
		add_ruled_out(analysis, "The flags in which the sides differ change nothing on %s",
			      device_title(&other->setup.target->device));
	} else {
		find_culprits(&search);
		/* A tool may have changed the source as well. */
		if (!search.changes.count || !reproduces(&search, search.chosen) ||
		    blames_compiler(&search))
			return;
		report_finding(&search);
		if (analysis_agreement(analysis, reference->outputs, search.plain.outputs) !=
		    AGREEMENT_NONE)
			return;
	}
	analysis_replace_other_side(analysis, search.plain.setup, search.plain.outputs);
}
