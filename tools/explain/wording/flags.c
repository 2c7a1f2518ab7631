/* build-flag, and an edited source. */
#include "lib/program/flag_meaning.h"
#include "tools/explain/wording/non_finite.h"
#include "tools/explain/wording/wording.h"

const char flag_effect_title[] = "a comparison of flags";
const char flag_origin_title[] = "the line on which flags act";
const char edited_source_title[] = "a comparison of sources";

static const char *meaning_of(struct wording *wording, const char *text)
{
	struct flags flags = {0};

	if (!text || !flags_parse(&flags, text, wording->arena) || !flags.count)
		return "has an unknown effect";
	return flag_meaning(flags.items)->text;
}

static void say_culprit(struct wording *wording, const struct flag_culprit *culprit)
{
	const char *const *names = wording->sides->names;
	const char *given = culprit->umbrella ? culprit->umbrella : culprit->flag;

	if (culprit->order)
		say(wording, "The order of flags differs: only %s has %s", names[REFERENCE],
		    culprit->order);
	else
		say(wording, "%s, which only %s has, %s", culprit->flag,
		    names[culprit->is_added ? OTHER : REFERENCE],
		    meaning_of(wording, culprit->flag));
	if (culprit->umbrella)
		say(wording, "It is a part of %s, and alone does the same here", given);
	if (culprit->added_by)
		say(wording, "In the recording, %s added %s to the application's flags",
		    culprit->added_by, given);
	if (culprit->removed_by)
		say(wording, "The application asked for %s, and %s removed it", given,
		    culprit->removed_by);
}

void say_flag_effect(struct wording *wording, const struct flag_effect_fact *fact)
{
	if (IS_NO(fact))
		say(wording, "The flags in which the sides differ change nothing on %s",
		    fact->device);
	for (size_t i = 0; i < fact->count; i++)
		say_culprit(wording, &fact->culprits[i]);
	if (fact->partial.count)
		say(wording, "The result also changes, in another way, with %s alone",
		    string_set_join(&fact->partial, wording->arena));
	if (IS_YES(fact) && wording->sides->crash)
		say(wording, "With it, %s", wording->sides->crash);
}

/* The finding shows the line and the operation. */
void say_flag_origin(struct wording *wording, const struct flag_origin_fact *fact)
{
	(void)wording;
	(void)fact;
}

void say_edited_source(struct wording *wording, const struct edited_source_fact *fact)
{
	if (IS_NO(fact))
		say(wording, "The other side's source gives what the recorded one does");
	else if (IS_YES(fact))
		say(wording, "With the recorded source, the sides %s",
		    agreement_text(fact->agreement));
}

static const char *modifier_deed(const struct flag_effect_fact *fact)
{
	if (!fact->only_of[REFERENCE])
		return "removed";
	return fact->only_of[OTHER] ? "changed" : "added";
}

static const char *action_text(struct wording *wording, const struct flag_effect_fact *fact)
{
	const char *added = fact->only_of[REFERENCE], *removed = fact->only_of[OTHER];

	if (fact->remedy_kind == FLAG_REMEDY_UNDO_ALL)
		return "Build with the recorded flags";
	if (fact->remedy_kind == FLAG_REMEDY_UNDO_CULPRITS)
		return capitalised(wording, flag_change_text(wording, added, removed));
	if (added && removed)
		return phrase(wording, "Keep %s from adding %s and removing %s", fact->modifier,
			      added, removed);
	return added ? phrase(wording, "Keep %s from adding %s", fact->modifier, added)
		     : phrase(wording, "Keep %s from removing %s", fact->modifier, removed);
}

void word_build_flag(struct wording *wording, const struct finding *finding)
{
	const struct flag_effect_fact *fact = known_flag_effect(finding->facts, PAIR_GIVEN, 0);
	const char *flags = string_set_join(&finding->flags, wording->arena);

	if (word_flag_behind_non_finite(wording, finding))
		return;
	if (finding->form >= ROUNDING_FIXED) {
		word_rounding(wording, finding);
		return;
	}
	wording->summary = fact->modifier
				   ? phrase(wording, "The result changes with %s, which %s %s.",
					    flags, fact->modifier, modifier_deed(fact))
				   : phrase(wording, "The result changes with %s.", flags);
	if (finding->remedy.is_verified)
		say_fix(wording, action_text(wording, fact));
	else
		wording->remedy =
			phrase(wording, "%s. That removes only this part of the difference.",
			       action_text(wording, fact));
}
