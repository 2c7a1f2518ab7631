/* Finds the fewest of the flags in which the sides differ that give the other side's result. */
#include "analysis/explain/analysis.h"
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/remedy.h"
#include "analysis/explain/source.h"
#include "analysis/explain/tampering.h"
#include "lib/program/flag_order.h"
#include "lib/program/meanings.h"
#include "lib/program/sources.h"

struct search {
	struct inquiry *inquiry;
	/* The other side with the recorded flags. */
	struct party plain;
	/* Those that the other side lacks, and from `removed` on those that it adds. */
	struct flags changes;
	size_t removed;
	/* Those that both have in another order, which count as removed and then added. */
	struct flags reordered;
	bool *chosen;
	/* Parts of an umbrella that change the result, but not as the whole does. */
	struct sentences partial;
};

static const char *join_chosen(const struct search *search, const bool *chosen, size_t from,
			       size_t to)
{
	struct arena *arena = search->inquiry->keep;
	struct flags flags = {0};

	for (size_t i = from; i < to; i++)
		if (chosen[i])
			must_succeed(flags_append(&flags, search->changes.items[i], arena));
	return flags.count ? must(flags_join(&flags, arena)) : NULL;
}

static struct lab_result run_with(const struct search *search, const bool *chosen,
				  struct arena *arena)
{
	struct variation variation = {
		join_chosen(search, chosen, 0, search->removed),
		.added_flags = join_chosen(search, chosen, search->removed, search->changes.count)};

	return inquiry_run(search->inquiry, &search->plain.setup, &variation, arena);
}

static bool is_like_other(const struct search *search, const struct lab_result *result)
{
	struct inquiry *inquiry = search->inquiry;
	const struct byte_source *other = inquiry->parties[OTHER].outputs;

	if (!other)
		return result->was_built && result->kind >= OUTCOME_CRASHED;
	return inquiry_nearness(inquiry, other, result->outputs) != FAR &&
	       !inquiry_same(inquiry, search->plain.outputs, result->outputs);
}

static bool reproduces(void *context, const bool *chosen)
{
	SCOPED_ARENA(arena);
	struct lab_result result = run_with(context, chosen, &arena);

	return is_like_other(context, &result);
}

/* Puts the smallest part that does the same in the place of an added umbrella. */
static void split_added(struct search *search, size_t index)
{
	struct inquiry *inquiry = search->inquiry;
	struct flag umbrella = search->changes.items[index];
	struct flags parts = flag_parts(&umbrella, inquiry->keep);

	for (size_t i = parts.count; i--;) {
		SCOPED_ARENA(arena);

		search->changes.items[index] = parts.items[i];

		struct lab_result result = run_with(search, search->chosen, &arena);
		if (is_like_other(search, &result))
			return;
		if (result.outputs && !inquiry_same(inquiry, search->plain.outputs, result.outputs))
			sentences_add(&search->partial, parts.items[i].text, &inquiry->scratch);
	}
	search->changes.items[index] = umbrella;
}

/* For one that the other side lacks, the smallest part that brings the plain result back. */
static const char *split_removed(struct search *search, size_t index)
{
	struct inquiry *inquiry = search->inquiry;
	struct flags parts = flag_parts(&search->changes.items[index], inquiry->keep);

	for (size_t i = parts.count; i--;) {
		SCOPED_ARENA(arena);
		struct lab_result result = inquiry_run(
			inquiry, &inquiry->parties[OTHER].setup,
			&(struct variation){.added_flags = parts.items[i].text}, &arena);

		if (inquiry_nearness(inquiry, search->plain.outputs, result.outputs) != FAR)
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
	struct inquiry *inquiry = search->inquiry;
	struct flag given = search->changes.items[index], *flag = &search->changes.items[index];
	bool is_added = index >= search->removed;
	const char *part = is_added ? NULL : split_removed(search, index);

	if (is_added)
		split_added(search, index);
	else if (part)
		*flag = (struct flag){part, part, NULL};
	sentences_add(&finding->flags, flag->text, inquiry->keep);
	if (flags_contain(&search->reordered, &given))
		testify(inquiry, finding, "The order of flags differs: only %s has %s",
			inquiry->parties[REFERENCE].name,
			(char *)must(flags_join(&search->reordered, &inquiry->scratch)));
	else
		testify(inquiry, finding, "%s, which only %s has, %s", flag->text,
			inquiry->parties[is_added ? OTHER : REFERENCE].name,
			flag_meaning(flag)->text);
	if (flag->text != given.text)
		testify(inquiry, finding, "It is a part of %s, and alone does the same here",
			given.text);
	testify_tampering(inquiry, finding, &given);
	if (flag->value && strchr("DU", flag->name[1]) && !finding->place.line)
		finding->place = source_find(
			inquiry,
			phrase(inquiry, "%.*s", (int)strcspn(flag->value, "=("), flag->value),
			false);
}

static void find_line(struct search *search, struct finding *finding)
{
	struct inquiry *inquiry = search->inquiry;
	const struct party *other = &inquiry->parties[OTHER];
	const struct difference *difference =
		inquiry_difference(inquiry, search->plain.outputs, other->outputs);

	if (finding->place.line || !difference)
		return;

	struct analysis *analysis = analysis_open(inquiry, &search->plain, other, difference);
	analysis_cite(analysis, finding, analysis_trace(analysis)->first);
	if (!finding->place.line && analysis_code(analysis) &&
	    any_has_effect(search, EFFECT_ARITHMETIC) && !any_has_effect(search, EFFECT_SOURCE))
		finding->place = code_sole_arithmetic(analysis_code(analysis), inquiry->keep);
}

/* Of the chosen flags, those that only one party has; NULL if there are none. */
static const char *only_of(const struct search *search, size_t party)
{
	return party == REFERENCE ? join_chosen(search, search->chosen, 0, search->removed)
				  : join_chosen(search, search->chosen, search->removed,
						search->changes.count);
}

/* Who made all of the chosen changes in the recording; NULL if that was not one and the same. */
static const char *meddler(const struct search *search)
{
	struct inquiry *inquiry = search->inquiry;
	const char *agent = NULL;

	if (!inquiry->parties[OTHER].setup.side->without_injected)
		return NULL;
	for (size_t i = 0; i < search->changes.count; i++) {
		if (!search->chosen[i])
			continue;

		const char *own = tamperer_of(inquiry, &search->changes.items[i]);
		if (!own || (agent && strcmp(own, agent) != 0))
			return NULL;
		agent = own;
	}
	return agent;
}

/* It is then the recording that has the wrong flags. Returns whether giving it the others helps. */
static bool try_restoring(struct search *search, struct finding *finding, const char *agent)
{
	struct inquiry *inquiry = search->inquiry;
	const char *added = only_of(search, REFERENCE);
	const char *removed = only_of(search, OTHER);
	struct trial trial = remedy_try_cure(
		inquiry, &(struct cure){.setups[REFERENCE] = inquiry->parties[REFERENCE].setup,
					.variations[REFERENCE] = {added, .added_flags = removed}});
	struct sentences deeds = {0};

	if (trial.nearness == FAR)
		return false;
	if (added)
		sentences_add(&deeds, phrase(inquiry, "adding %s", added), &inquiry->scratch);
	if (removed)
		sentences_add(&deeds, phrase(inquiry, "removing %s", removed), &inquiry->scratch);
	remedy_adopt(inquiry, finding, &trial,
		     phrase(inquiry, "Keep %s from %s", agent,
			    sentences_join(&deeds, &inquiry->scratch)));
	return true;
}

/* The least change first: the other side's flags with only the chosen ones undone. */
static void find_remedy(struct search *search, struct finding *finding)
{
	struct inquiry *inquiry = search->inquiry;
	struct cure cure = {.setups[OTHER] = inquiry->parties[OTHER].setup};

	cure.variations[OTHER] = (struct variation){only_of(search, OTHER),
						    .added_flags = only_of(search, REFERENCE)};

	struct trial trial = remedy_try_cure(inquiry, &cure);
	const char *action =
		capitalised(inquiry, rebuilding_text(inquiry, only_of(search, REFERENCE),
						     only_of(search, OTHER)));
	if (trial.nearness < AGREED) {
		struct trial whole = remedy_try_cure(
			inquiry, &(struct cure){.setups[OTHER] = search->plain.setup});

		if (whole.nearness > trial.nearness) {
			trial = whole;
			action = "Build with the recorded flags";
		}
	}
	if (trial.nearness == FAR)
		finding->remedy.text = phrase(inquiry,
					      "%s. That removes only this part of the "
					      "difference.",
					      action);
	else
		remedy_adopt(inquiry, finding, &trial, action);
}

static const char *deed_of(const struct search *search)
{
	if (!only_of(search, REFERENCE))
		return "removed";
	return only_of(search, OTHER) ? "changed" : "added";
}

static void accuse(struct search *search)
{
	struct inquiry *inquiry = search->inquiry;
	struct finding *finding = conclude(inquiry, CAUSE_BUILD_FLAG, NULL);
	const char *agent = meddler(search);

	if (!agent || !try_restoring(search, finding, agent))
		find_remedy(search, finding);
	for (size_t i = 0; i < search->changes.count; i++)
		if (search->chosen[i])
			name_flag(search, finding, i);
	finding->verdict =
		phrase(inquiry, "The result changes with %s%s.",
		       sentences_join(&finding->flags, &inquiry->scratch),
		       agent ? phrase(inquiry, ", which %s %s", agent, deed_of(search)) : "");
	if (search->partial.count)
		testify(inquiry, finding, "The result also changes, in another way, with %s alone",
			sentences_join(&search->partial, &inquiry->scratch));
	if (inquiry->parties[OTHER].failure)
		testify(inquiry, finding, "With it, %s", inquiry->parties[OTHER].failure);
	if (inquiry->doubt)
		testify(inquiry, finding, "The kernel may be at fault: %s", inquiry->doubt);
	find_line(search, finding);
}

/* A flag that leaves the arithmetic and the source alone has no right to a large effect. */
static bool blames_compiler(struct search *search)
{
	struct inquiry *inquiry = search->inquiry;

	if (any_has_effect(search, EFFECT_ARITHMETIC) || any_has_effect(search, EFFECT_SOURCE))
		return false;
	try_miscompile(inquiry);
	for (size_t i = 0; inquiry->is_settled && i < search->changes.count; i++)
		if (search->chosen[i])
			sentences_add(&inquiry->findings.items[inquiry->findings.count - 1]->flags,
				      search->changes.items[i].text, inquiry->keep);
	return inquiry->is_settled;
}

static void find_culprits(struct search *search)
{
	struct inquiry *inquiry = search->inquiry;
	struct flags recorded = inquiry_flags(inquiry, &search->plain.setup),
		     other = inquiry_flags(inquiry, &inquiry->parties[OTHER].setup);
	struct flags added = flags_differing(other, recorded, &inquiry->scratch);

	search->reordered = flags_reordered(recorded, other, &inquiry->scratch);
	search->changes = flags_differing(recorded, other, &inquiry->scratch);
	search->removed = search->changes.count;
	for (size_t i = 0; i < added.count; i++)
		must_succeed(flags_append(&search->changes, added.items[i], &inquiry->scratch));
	search->chosen = must(arena_alloc(&inquiry->scratch, search->changes.count, sizeof(bool)));
	memset(search->chosen, true, search->changes.count);
	subset_minimise(search->chosen, search->changes.count, reproduces, search);
}

void try_flags(struct inquiry *inquiry)
{
	const struct party *reference = &inquiry->parties[REFERENCE],
			   *other = &inquiry->parties[OTHER];
	struct search search = {
		inquiry, .plain = {reference->name,
				   .setup = {other->setup.target, &inquiry->study->unflagged}}};

	if (!side_changes_flags(other->setup.side) || !reference->outputs ||
	    !(search.plain.outputs = inquiry_outputs(inquiry, &search.plain.setup, NULL)))
		return;
	if (reference->setup.target != other->setup.target)
		search.plain.name = "recorded flags";
	if (inquiry_nearness(inquiry, search.plain.outputs, other->outputs) >= AGREED) {
		exclude(inquiry, "The flags in which the sides differ change nothing on %s",
			device_title(&other->setup.target->device));
	} else {
		find_culprits(&search);
		/* A tool may have changed the source as well. */
		if (!search.changes.count || !reproduces(&search, search.chosen) ||
		    blames_compiler(&search))
			return;
		accuse(&search);
		if (inquiry_nearness(inquiry, reference->outputs, search.plain.outputs) != FAR)
			return;
	}
	inquiry_narrow(inquiry, search.plain.setup, search.plain.outputs);
}
