/* Tells the effect of another source, from --source or in place of a tool's, from the device's. */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/source.h"
#include "lib/util/text_diff.h"

/* The first of the recorded texts that the edited program has otherwise, or NULL. */
static const struct text *first_edited(struct inquiry *inquiry, const struct recipe *edited,
				       struct bytes *replacement)
{
	struct texts texts = recipe_texts(edited, &inquiry->scratch);

	for (size_t i = 0; i < inquiry->texts.count; i++) {
		const struct text *text = &inquiry->texts.items[i];
		const struct text *other = texts_find(&texts, text->build, text->name);

		if (other && !bytes_equal(other->bytes, text->bytes)) {
			*replacement = other->bytes;
			return text;
		}
	}
	return NULL;
}

void try_edited_source(struct inquiry *inquiry)
{
	const struct party *other = &inquiry->parties[OTHER];
	struct setup unedited = {other->setup.target, &inquiry->study->recorded};
	const struct recipe *edited = lab_recipe(inquiry->lab, &inquiry->specimen, &other->setup);
	struct bytes replacement;
	const struct text *text = edited ? first_edited(inquiry, edited, &replacement) : NULL;

	if (!text)
		return;

	const struct byte_source *outputs = inquiry_outputs(inquiry, &unedited, NULL);
	if (!outputs || inquiry_same(inquiry, outputs, other->outputs))
		return;

	struct finding *finding =
		conclude(inquiry, CAUSE_UNEXPLAINED,
			 other->setup.side->edit_count ? "The source given with --source computes "
							 "something other than the recorded one."
						       : "A tool replaced the application's source "
							 "with one that computes something else.");
	testify(inquiry, finding, "With the recorded source, the sides %s",
		nearness_text(
			inquiry_nearness(inquiry, inquiry->parties[REFERENCE].outputs, outputs)));
	finding->place = source_place(
		inquiry, text, text_diff(text->bytes, replacement, &inquiry->scratch).first_line);
}
