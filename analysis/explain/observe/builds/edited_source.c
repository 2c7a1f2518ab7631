/*
 * Tests whether the difference comes from a changed source: the user's --source, or a tool's
 * replacement.
 */
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/source_search.h"
#include "lib/util/text_diff.h"

/* The first of the recorded texts that the edited program has otherwise, or NULL. */
static const struct program_text *first_edited(const struct launch_analysis *analysis,
					       const struct recipe *edited,
					       struct bytes *replacement)
{
	struct program_texts texts = recipe_texts(edited, analysis->scratch);

	for (size_t i = 0; i < analysis->texts.count; i++) {
		const struct program_text *text = &analysis->texts.items[i];
		const struct program_text *other =
			program_texts_find(&texts, text->build, text->name);

		if (other && !bytes_equal(other->bytes, text->bytes)) {
			*replacement = other->bytes;
			return text;
		}
	}
	return NULL;
}

void observe_edited_source(const struct launch_analysis *analysis, struct edited_source_fact *fact)
{
	/* Flags that change the result are a cause of their own, and are left out here. */
	enum side_pair pair = IS_YES(known_flag_effect(analysis->facts, PAIR_GIVEN, 0))
				      ? PAIR_RECORDED_FLAGS
				      : PAIR_GIVEN;
	const struct side_result *other = &analysis_of_pair(analysis, pair)->sides[OTHER];
	struct setup unedited = {other->setup.target, &analysis->explainer->recorded};
	const struct recipe *edited =
		runner_recipe(analysis->runner, analysis->launch, &other->setup);
	struct bytes replacement;
	const struct program_text *text =
		edited ? first_edited(analysis, edited, &replacement) : NULL;
	const struct byte_source *outputs =
		text ? analysis_outputs(analysis, &unedited, NULL) : NULL;

	if (!outputs)
		return;
	fact->fact.answer = yes_or_no(!analysis_same(analysis, outputs, other->outputs));
	fact->fact.effect = analysis_difference(analysis, outputs, other->outputs);
	fact->fact.location = source_line_location(
		analysis, text, text_diff(text->bytes, replacement, analysis->scratch).first_line);
	fact->is_users_source = other->setup.side->edit_count;
	fact->agreement = analysis_agreement(analysis, analysis->sides[REFERENCE].outputs, outputs);
}
