/* unexplained: a crash or a difference without a cause. */
#include <inttypes.h>
#include <math.h>

#include "lib/base/number.h"
#include "tools/explain/wording/compilers.h"

const char last_words_title[] = "the driver's last message";
const char wrong_elements_title[] = "a survey of the wrong elements";
const char unused_arguments_title[] = "the use of the arguments";
const char nearest_rounding_title[] = "rounding to nearest";

void say_nearest_rounding(struct wording *wording, const struct nearest_rounding_fact *fact)
{
	const char *direction = "towards zero";

	if (!IS_YES(fact))
		return;
	if (strstr(fact->function, "_rtn"))
		direction = "down";
	else if (strstr(fact->function, "_rtp"))
		direction = "up";
	say(wording, "%s at %s always rounds %s%s", fact->function,
	    source_location_text(&fact->fact.location, wording->arena), direction,
	    fact->call_count > 1 ? ", and other calls round in one direction too" : "");
}

void say_unused_arguments(struct wording *wording, const struct unused_arguments_fact *fact)
{
	if (IS_YES(fact))
		say(wording, "The kernel is passed %s, which it never uses",
		    string_set_join(&fact->names, wording->arena));
}

void say_last_words(struct wording *wording, const struct last_words_fact *fact)
{
	if (fact->line)
		say(wording, "The last line printed is: %s", fact->line);
}

static const char *places_text(struct wording *wording, const struct wrong_elements_fact *fact)
{
	const char *span = phrase(wording, "%" PRIu64 " to %" PRIu64, fact->first, fact->last);

	if (fact->wrong == 1)
		return phrase(wording, "only element %" PRIu64 " is", fact->first);
	if (fact->wrong == fact->elements)
		return "all elements are";
	if (fact->stride * (fact->wrong - 1) != fact->last - fact->first)
		return phrase(wording, "%s elements between %" PRIu64 " and %" PRIu64 " are",
			      number_grouped(fact->wrong).text, fact->first, fact->last);
	if (fact->stride > 1)
		return phrase(wording, "elements %s in steps of %" PRIu64 " are", span,
			      fact->stride);
	return phrase(wording, "elements %s%s are", span,
		      fact->last + 1 == fact->elements ? ", the last ones," : "");
}

void say_wrong_elements(struct wording *wording, const struct wrong_elements_fact *fact)
{
	const char *const *names = wording->sides->names;

	if (!IS_YES(fact))
		return;
	say(wording, "In %s, %s %s; the first value is %.9g on %s, where %s has %.9g",
	    fact->argument, places_text(wording, fact),
	    wording->sides->is_expected_file ? "wrong" : "far apart", fact->values[OTHER],
	    names[OTHER], names[REFERENCE], fact->values[REFERENCE]);
	if (fact->pattern == ERROR_UNCHANGED)
		say(wording, "On %s those values are as they were before the launch", names[OTHER]);
	else if (fact->pattern == ERROR_ZERO && fact->wrong > 1)
		say(wording, "On %s those values are all 0", names[OTHER]);
	else if (fact->pattern == ERROR_FACTOR && fabs(fact->amount - 1) < SEVERITY_LARGE)
		say(wording, "Each is off by the same part of itself, %+.3g", fact->amount - 1);
	else if (fact->pattern == ERROR_FACTOR)
		say(wording, "Each is off by the same factor, %.4g", fact->amount);
	else if (fact->pattern == ERROR_OFFSET)
		say(wording, "Each is off by the same amount, %+.4g", fact->amount);
}

static bool all_compilers_agree(const struct finding *finding)
{
	const struct opinions_fact *poll = known_opinions(finding->facts, finding->pair, 0);

	for (size_t i = 0; i < poll->count; i++)
		if (!poll->opinions[i].matches[OTHER])
			return false;
	return true;
}

/* A file stands for the whole computation, of which the experiments saw only this launch. */
static const char *beyond_rounding_summary(struct wording *wording, const struct finding *finding)
{
	const struct inherited_rounding_fact *inherited =
		known_inherited_rounding(finding->facts, finding->pair, 0);
	bool is_file = wording->sides->is_expected_file;

	if (is_file && !(IS_NO(inherited) && inherited->has_only_host_data))
		return "The launch's own rounding does not explain it: the difference from the "
		       "file "
		       "comes from this kernel or from its inputs.";
	if (is_file && all_compilers_agree(finding))
		return "Rounding cannot explain it: the kernel computes something other than the "
		       "file holds.";
	return "Rounding cannot explain it, and no experiment found what does.";
}

static const char *summary_of(struct wording *wording, const struct finding *finding)
{
	const struct sides_fact *sides = wording->sides;

	switch (finding->form) {
	case UNEXPLAINED_EDITED_SOURCE:
		return known_edited_source(finding->facts, PAIR_GIVEN, 0)->is_users_source
			       ? "The source given with --source computes something other than the "
				 "recorded one."
			       : "A tool replaced the application's source with one that computes "
				 "something else.";
	case UNEXPLAINED_NOISE:
		return "The result changes from run to run on one device, so the sides need not "
		       "differ at all.";
	case UNEXPLAINED_CRASH:
		return phrase(wording, "The kernel %s on %s, and no experiment found why.",
			      sides->is_hang ? "does not end" : "crashes",
			      sides->is_same_device ? sides->check_device : sides->names[OTHER]);
	case UNEXPLAINED_DIRECTED_ROUNDING:
		return "The kernel asks for rounding in one direction, but the file holds values "
		       "that are rounded to nearest.";
	case UNEXPLAINED_DOUBT:
		return "The kernel may be at fault, but no experiment confirmed that.";
	case UNEXPLAINED_OPTIMISER:
		return "The result depends on the optimiser, by a fault of the kernel or of the "
		       "compiler.";
	case UNEXPLAINED_BEYOND_ROUNDING:
		return beyond_rounding_summary(wording, finding);
	default:
		return "No experiment found the cause.";
	}
}

void word_unexplained(struct wording *wording, const struct finding *finding)
{
	wording->summary = summary_of(wording, finding);
	if (!wording->sentences.count)
		say(wording, "No experiment could be made");
	if (finding->form == UNEXPLAINED_DIRECTED_ROUNDING)
		say_fix(wording, "Round to nearest, with the suffix _rte");
	else if (finding->remedy.is_verified)
		word_workaround(wording, &finding->remedy, "");
	else if (finding->form == UNEXPLAINED_BEYOND_ROUNDING && wording->sides->is_expected_file &&
		 all_compilers_agree(finding))
		wording->remedy = "Compare the kernel's formula, indices and arguments for these "
				  "elements with those of the code that made the file.";
}
