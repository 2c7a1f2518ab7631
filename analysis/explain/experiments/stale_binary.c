/* Compares a binary that the application loaded with a fresh build of the source. */
#include "analysis/explain/experiments/experiments.h"
#include "lib/program/sources.h"

/* The flags that the application gave with the binary, if they are not those that made it. */
static const char *flags_asked_for(struct inquiry *inquiry, const struct build *loaded,
				   const char **dropped)
{
	struct flags made = inquiry_flags(inquiry, &inquiry->home.setup), asked = {0}, added = {0},
		     gone = {0};
	struct arena *arena = inquiry->keep;

	must_succeed(flags_parse(&asked, loaded->requested, arena));
	for (size_t i = 0; i < asked.count; i++)
		if (!flags_contain(&made, &asked.items[i]))
			must_succeed(flags_append(&added, asked.items[i], arena));
	/* Many applications give no flags with a binary, and mean nothing by that. */
	for (size_t i = 0; i < made.count && added.count; i++)
		if (!flags_contain(&asked, &made.items[i]))
			must_succeed(flags_append(&gone, made.items[i], arena));
	*dropped = gone.count ? must(flags_join(&gone, arena)) : NULL;
	return added.count ? must(flags_join(&added, arena)) : NULL;
}

static void accuse(struct inquiry *inquiry, const struct difference *difference,
		   const struct variation *fresh, bool has_source_from_user)
{
	struct finding *finding = conclude(
		inquiry, CAUSE_STALE_BINARY,
		"The application loaded a binary that does not compute what a fresh build of "
		"the source does.");

	finding->difference = difference;
	finding->sides[REFERENCE] = "binary";
	finding->sides[OTHER] = "fresh build";
	testify(inquiry, finding, "On %s the binary gives the recorded result, and %s another",
		inquiry->home.name,
		has_source_from_user ? "the source of --source" : "the source that it came from");
	if (fresh->added_flags)
		testify(inquiry, finding, "It was loaded with %s, but had been built %s %s",
			fresh->added_flags, fresh->dropped_flags ? "with" : "without",
			fresh->dropped_flags ? fresh->dropped_flags : "that");
	finding->remedy = (struct remedy){
		"Empty the application's cache of binaries, and key it by source, flags and driver "
		"version. The fresh build was run in the binary's place.",
		.verified = true};
}

void try_stale_binary(struct inquiry *inquiry)
{
	struct study *study = inquiry->study;
	const struct party *reference = &inquiry->parties[REFERENCE];
	struct setup setup = {reference->setup.target, &study->as_recorded};
	const struct recipe *binary = lab_recipe(inquiry->lab, &inquiry->specimen, &setup);

	if (!binary || binary->form != FORM_BINARY || reference->is_noisy || !reference->outputs)
		return;
	if (!inquiry->texts.count) {
		notes_add(&study->explanation->gaps,
			  "whether a binary is stale: give its present source with --source");
		return;
	}

	struct variation fresh = {.range = &inquiry->specimen.command.launch};
	setup.side = study->unflagged.edit_count ? &study->unflagged : &study->recorded;
	fresh.added_flags = flags_asked_for(inquiry, binary->recorded, &fresh.dropped_flags);

	struct lab_result result = inquiry_run(inquiry, &setup, &fresh, &inquiry->scratch);
	const struct difference *difference =
		inquiry_difference(inquiry, reference->outputs, result.outputs);
	if (result.failure)
		admit_gap(inquiry, "a fresh build", result.failure);
	else if (difference)
		accuse(inquiry, difference, &fresh, study->unflagged.edit_count);
	else
		exclude(inquiry, "A fresh build gives what the loaded binary does");
}
