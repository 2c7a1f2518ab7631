/* device-macro. */
#include "tools/explain/wording/wording.h"

const char same_macros_title[] = "the predefined macros";

static const char *value_text(const char *value)
{
	if (!value)
		return "not defined";
	return *value ? value : "defined";
}

static const char *names_text(struct wording *wording, const struct same_macros_fact *fact)
{
	struct string_set names = {0};

	for (size_t i = 0; i < fact->macro_count; i++)
		string_set_add(&names, fact->macros[i].name, wording->arena);
	return string_set_join(&names, wording->arena);
}

static void say_macro(struct wording *wording, const struct differing_macro *macro)
{
	const char *const *names = wording->sides->names;
	const char *own = value_text(macro->values[OTHER]),
		   *reference = value_text(macro->values[REFERENCE]);

	if (wording->sides->is_expected_file)
		say(wording, "%s is %s on %s; if it is %s, the kernel gives what the file holds",
		    macro->name, own, names[OTHER], reference);
	else
		say(wording, "%s is %s on %s, and %s%s on %s", macro->name, own, names[OTHER],
		    macro->is_inferred ? "must have been " : "", reference, names[REFERENCE]);
}

void say_same_macros(struct wording *wording, const struct same_macros_fact *fact)
{
	if (wording->purpose == WORDING_DOUBT && fact->changes_other_side)
		say(wording, "it tests %s, so the recording may have run other code",
		    names_text(wording, fact));
	else if (wording->purpose == WORDING_DOUBT)
		say(wording, "it tests %s, whose value in the recording is not known",
		    fact->unknown);
	else if (IS_YES(fact) || fact->changes_other_side)
		for (size_t i = 0; i < fact->macro_count; i++)
			say_macro(wording, &fact->macros[i]);
	else if (IS_NO(fact) && fact->macro_count)
		say(wording, "The sides still differ with the same predefined macros");
	else if (IS_NO(fact) && wording->sides->can_run[REFERENCE])
		say(wording, "Both compilers predefine the same for what the source tests");
}

void word_device_macro(struct wording *wording, const struct finding *finding)
{
	const struct same_macros_fact *fact = known_same_macros(finding->facts, finding->pair, 0);
	const char *names = names_text(wording, fact);

	if (wording->sides->is_expected_file) {
		wording->summary = phrase(
			wording, "The branch that %s selects does not compute what the file holds.",
			names);
		say_fix(wording, "Mend that branch, or take the other, as this patch does");
		return;
	}
	wording->summary = phrase(
		wording, "The two sides compile different code, since the source depends on %s.",
		names);
	if (IS_YES(fact)) {
		say_fix(wording,
			"Take the same branch on both sides, as this patch forces them to");
		return;
	}
	say(wording, "The recording's branch does not run on %s, or gives a third result there",
	    wording->sides->names[OTHER]);
	wording->remedy = "Compare the two branches, or run explain where the recording device is.";
}
