/*
 * Tests whether the difference comes from a changed source: the user's --source, or a tool's
 * replacement.
 */
#include "analysis/explain/experiments/experiments.h"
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

void try_edited_source(const struct launch_analysis *analysis)
{
	const struct side_result *other = &analysis->sides[OTHER];
	struct setup unedited = {other->setup.target, &analysis->explainer->recorded};
	const struct recipe *edited =
		runner_recipe(analysis->runner, analysis->launch, &other->setup);
	struct bytes replacement;
	const struct program_text *text =
		edited ? first_edited(analysis, edited, &replacement) : NULL;

	if (!text)
		return;

	const struct byte_source *outputs = analysis_outputs(analysis, &unedited, NULL);
	if (!outputs || analysis_same(analysis, outputs, other->outputs))
		return;

	struct finding *finding = add_finding(analysis, CAUSE_UNEXPLAINED,
					      other->setup.side->edit_count
						      ? "The source given with --source computes "
							"something other than the recorded one."
						      : "A tool replaced the application's source "
							"with one that computes something else.");
	add_evidence(analysis, finding, "With the recorded source, the sides %s",
		     agreement_text(analysis_agreement(analysis, analysis->sides[REFERENCE].outputs,
						       outputs)));
	finding->location = source_line_location(
		analysis, text, text_diff(text->bytes, replacement, analysis->scratch).first_line);
}
