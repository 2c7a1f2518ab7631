/* Of the flags in which the sides differ, finds the fewest that give the other side's result. */
#include "analysis/explain/observe/builds/flag_modifier.h"
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/source_search.h"
#include "analysis/explain/observe/subset.h"
#include "lib/program/build_source.h"
#include "lib/program/flag_meaning.h"
#include "lib/program/flag_order.h"

struct search {
	const struct launch_analysis *analysis;
	/* The other side with the recorded flags. */
	struct setup plain;
	const struct byte_source *plain_outputs;
	/* Those that the other side lacks, and from `removed` on those that it adds. */
	struct flags changes;
	size_t removed;
	/* Those that both have in another order, which count as removed and then added. */
	struct flags reordered;
	bool *chosen;
	struct flag_effect_fact *fact;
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

	return analysis_execute(search->analysis, &search->plain, &variation, arena);
}

static bool is_like_other(const struct search *search, const struct execution *result)
{
	const struct launch_analysis *analysis = search->analysis;
	const struct byte_source *other = analysis->sides[OTHER].outputs;

	if (!other)
		return crashed_or_hung(result);
	return analysis_agreement(analysis, other, result->outputs) != AGREEMENT_NONE &&
	       !analysis_same(analysis, search->plain_outputs, result->outputs);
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
		    !analysis_same(analysis, search->plain_outputs, result.outputs))
			string_set_add(&search->fact->partial, parts.items[i].text,
				       analysis->result_arena);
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

		if (analysis_agreement(analysis, search->plain_outputs, result.outputs) !=
		    AGREEMENT_NONE)
			return parts.items[i].text;
	}
	return NULL;
}

static const char *lasting_text(const struct search *search, const char *text)
{
	return must(arena_strdup(search->analysis->result_arena, text));
}

static void add_culprit(struct search *search, size_t index)
{
	const struct launch_analysis *analysis = search->analysis;
	struct flag_effect_fact *fact = search->fact;
	struct flag given = search->changes.items[index];
	struct flag_modifiers modifiers = flag_modifiers_of(analysis, &given);
	struct flag_culprit culprit = {.is_added = index >= search->removed,
				       .added_by = modifiers.added_by,
				       .removed_by = modifiers.removed_by};
	const char *part = NULL;

	if (culprit.is_added) {
		split_added(search, index);
		if (search->changes.items[index].text != given.text)
			part = search->changes.items[index].text;
	} else {
		part = split_removed(search, index);
	}
	culprit.flag = lasting_text(search, part ? part : given.text);
	culprit.umbrella = part ? lasting_text(search, given.text) : NULL;
	if (flags_contain(&search->reordered, &given))
		culprit.order = must(flags_join(&search->reordered, analysis->result_arena));
	*APPEND(analysis->result_arena, fact->culprits, fact->count) = culprit;
	fact->changes_arithmetic |= flag_meaning(&given)->effect == EFFECT_ARITHMETIC;
	fact->changes_source |= flag_meaning(&given)->effect == EFFECT_SOURCE;
	if (given.value && strchr("DU", given.name[1]) && !fact->fact.location.line) {
		const char *macro = analysis_printf(analysis, "%.*s",
						    (int)strcspn(given.value, "=("), given.value);

		fact->fact.location = source_find(analysis, macro, false);
	}
}

/* Who made all of the culprits' changes in the recording; NULL if that was not one and the same. */
static const char *common_modifier(const struct flag_effect_fact *fact)
{
	const char *modifier = NULL;

	for (size_t i = 0; i < fact->count; i++) {
		const struct flag_culprit *culprit = &fact->culprits[i];
		const char *own = culprit->added_by ? culprit->added_by : culprit->removed_by;

		if (!own || (modifier && strcmp(own, modifier) != 0))
			return NULL;
		modifier = own;
	}
	return modifier;
}

/* Gives one side the opposite side's culprits in place of its own. */
static struct tested_fix try_undoing(const struct search *search, size_t side)
{
	const char *const *only_of = search->fact->only_of;
	struct fix fix = {0};

	fix.setups[side] = search->analysis->sides[side].setup;
	fix.variations[side] = (struct variation){only_of[side], .added_flags = only_of[!side]};
	return fix_try(search->analysis, &fix);
}

static void find_remedy(struct search *search)
{
	const struct launch_analysis *analysis = search->analysis;
	struct flag_effect_fact *fact = search->fact;
	struct tested_fix tested = {AGREEMENT_NONE};

	if (fact->modifier) {
		tested = try_undoing(search, REFERENCE);
		fact->remedy_kind = FLAG_REMEDY_STOP_MODIFIER;
	}
	if (tested.agreement == AGREEMENT_NONE) {
		tested = try_undoing(search, OTHER);
		fact->remedy_kind = FLAG_REMEDY_UNDO_CULPRITS;
	}
	if (fact->remedy_kind == FLAG_REMEDY_UNDO_CULPRITS &&
	    tested.agreement < AGREEMENT_TOLERANCE) {
		struct tested_fix whole =
			fix_try(analysis, &(struct fix){.setups[OTHER] = search->plain});

		if (whole.agreement > tested.agreement) {
			tested = whole;
			fact->remedy_kind = FLAG_REMEDY_UNDO_ALL;
		}
	}
	if (tested.agreement != AGREEMENT_NONE)
		fact->remedy = remedy_from_fix(analysis, &tested);
}

static void find_culprits(struct search *search)
{
	const struct launch_analysis *analysis = search->analysis;
	struct flags recorded = analysis_flags(analysis, &search->plain),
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

static void describe_culprits(struct search *search)
{
	const struct launch_analysis *analysis = search->analysis;
	struct flag_effect_fact *fact = search->fact;
	size_t count = search->changes.count;

	fact->only_of[REFERENCE] = join_chosen(search, search->chosen, 0, search->removed);
	fact->only_of[OTHER] = join_chosen(search, search->chosen, search->removed, count);
	for (size_t i = 0; i < count; i++)
		if (search->chosen[i])
			add_culprit(search, i);
	if (analysis->sides[OTHER].setup.side->without_injected)
		fact->modifier = common_modifier(fact);
	find_remedy(search);
}

static struct setup plain_setup(const struct launch_analysis *analysis)
{
	return (struct setup){analysis->sides[OTHER].setup.target,
			      &analysis->explainer->without_flag_changes};
}

void observe_flag_effect(const struct launch_analysis *analysis, struct flag_effect_fact *fact)
{
	const struct side_result *reference = &analysis->sides[REFERENCE],
				 *other = &analysis->sides[OTHER];
	struct search search = {analysis, plain_setup(analysis), .fact = fact};

	if (!side_changes_flags(other->setup.side))
		return;

	struct execution plain = analysis_execute(analysis, &search.plain, NULL, analysis->scratch);
	fact->device = device_title(&other->setup.target->device);
	search.plain_outputs = plain.outputs;
	if ((analysis->has_crashed && crashed_or_hung(&plain)) ||
	    analysis_agreement(analysis, plain.outputs, other->outputs) >= AGREEMENT_TOLERANCE) {
		fact->fact.answer = ANSWER_NO;
		return;
	}
	if (!plain.outputs)
		return;
	find_culprits(&search);
	/* A tool may have changed the source as well. */
	if (!search.changes.count || !reproduces(&search, search.chosen))
		return;
	fact->fact.answer = ANSWER_YES;
	fact->fact.effect = analysis_difference(analysis, plain.outputs, other->outputs);
	fact->leaves_difference =
		reference->outputs &&
		analysis_agreement(analysis, reference->outputs, plain.outputs) == AGREEMENT_NONE;
	describe_culprits(&search);
}

void observe_flag_origin(const struct launch_analysis *analysis, struct flag_origin_fact *fact)
{
	const struct flag_effect_fact *flags = known_flag_effect(analysis->facts, PAIR_GIVEN, 0);
	struct side_result plain = {analysis->sides[REFERENCE].name,
				    .setup = plain_setup(analysis)};

	plain.outputs = analysis_outputs(analysis, &plain.setup, NULL);
	if (!plain.outputs || !flags->fact.effect)
		return;

	struct instrumented_pair *instrumented = instrumented_pair_open(
		analysis, &plain, &analysis->sides[OTHER], flags->fact.effect);
	const struct trace *trace = instrumented_pair_trace(instrumented);
	const struct code *code = instrumented_pair_code(instrumented);

	fact->operation = trace->first;
	if (trace->first)
		fact->fact.location = trace->first->location;
	else if (trace->retyped || trace->log_sensitive)
		fact->fact.location = trace->retyped ? *trace->retyped : *trace->log_sensitive;
	else if (code && flags->changes_arithmetic && !flags->changes_source)
		fact->fact.location = code_only_arithmetic_line(code, analysis->result_arena);
	fact->fact.answer = yes_or_no(fact->fact.location.line);
}
