/* miscompile, and the evidence for or against a compiler. */
#include "tools/explain/wording/compilers.h"

#include <inttypes.h>

const char simulated_result_title[] = "a comparison with Oclgrind's result";
const char unoptimised_build_title[] = "a build without the optimiser";
const char opinions_title[] = "a comparison with other compilers";
const char strict_build_title[] = "a build without relaxing flags";
const char broken_assumption_title[] = "the optimiser's assumptions";
const char workaround_title[] = "the search for a workaround";

/* These two only steer the rule. */

void say_simulated_result(struct wording *wording, const struct simulated_result_fact *fact)
{
	(void)wording;
	(void)fact;
}

void say_strict_build(struct wording *wording, const struct strict_build_fact *fact)
{
	(void)wording;
	(void)fact;
}

/* A variant comes from a file of facts, which may hold any number. */
static size_t side_of(uint64_t variant)
{
	return variant == REFERENCE ? REFERENCE : OTHER;
}

void say_unoptimised_build(struct wording *wording, const struct unoptimised_build_fact *fact)
{
	const struct sides_fact *sides = wording->sides;
	size_t side = side_of(fact->fact.question.variant);
	const char *match = fact->is_permuted ? ", but for the order of its atomics" : "";

	if (wording->purpose == WORDING_DOUBT) {
		say(wording, "with -cl-opt-disable its result differs by more than rounding");
	} else if (fact->has_crashed) {
		say(wording, "It %s with -cl-opt-disable", sides->crash ? "also fails" : "fails");
	} else if (IS_NO(fact)) {
		say(wording, "On %s, -cl-opt-disable changes nothing", sides->names[side]);
	} else if (IS_YES(fact) && fact->fact.question.pair == PAIR_UNOPTIMISED) {
		say(wording,
		    "Built with -cl-opt-disable, the kernel steadily gives another result");
	} else if (fact->matches_opposite) {
		say(wording, "With -cl-opt-disable, %s agrees with %s%s", sides->names[side],
		    sides->names[!side], match);
	} else if (IS_YES(fact) && sides->crash) {
		say(wording, "With -cl-opt-disable it runs to its end%s",
		    sides->has_result[REFERENCE] ? ", with another result" : "");
	}
}

static const char *result_name(const struct sides_fact *sides, size_t side)
{
	if (!sides->has_result[side] ||
	    (side == OTHER && sides->fact.question.pair == PAIR_UNOPTIMISED))
		return "the unoptimised build";
	return sides->names[side];
}

void say_opinions(struct wording *wording, const struct opinions_fact *fact)
{
	/* Those that agree with each side, and those that agree with neither. */
	struct string_set groups[SIDE_COUNT + 1] = {0};

	if (fact->are_sides_permuted)
		say(wording, "Both sides have the same values, in another order");
	if (address_widths_differ(fact))
		say(wording, "A size_t has %" PRIu64 " bits on %s, but %" PRIu64 " on %s",
		    fact->address_bits[REFERENCE], wording->sides->names[REFERENCE],
		    fact->address_bits[OTHER], wording->sides->names[OTHER]);
	for (size_t i = 0; i < fact->count; i++) {
		size_t group = 0;

		while (group < SIDE_COUNT && !fact->opinions[i].matches[group])
			group++;
		if (fact->opinions[i].name)
			string_set_add(&groups[group], fact->opinions[i].name, wording->arena);
	}
	for (size_t i = 0; i < COUNT_OF(groups); i++)
		if (groups[i].count)
			say(wording, "%s %s with %s", string_set_join(&groups[i], wording->arena),
			    groups[i].count == 1 ? "agrees" : "agree",
			    i < SIDE_COUNT ? result_name(wording->sides, i) : "neither side");
}

static const char *assumption_text(struct wording *wording,
				   const struct broken_assumption_fact *fact)
{
	switch (fact->assumption) {
	case ASSUMPTION_RESTRICT:
		return phrase(wording,
			      "arguments %" PRIu64 " and %" PRIu64
			      " share memory, though the kernel uses restrict",
			      fact->arguments[0], fact->arguments[1]);
	case ASSUMPTION_NO_OVERFLOW:
		return "the result depends on signed integers that overflow";
	case ASSUMPTION_ONE_TYPE:
		return "the result depends on memory that is used as two types";
	default:
		return "Oclgrind's optimiser changes the result too";
	}
}

void say_broken_assumption(struct wording *wording, const struct broken_assumption_fact *fact)
{
	const char *text = assumption_text(wording, fact);

	if (!IS_YES(fact))
		return;
	if (wording->purpose == WORDING_DOUBT)
		say(wording, "%s", text);
	else if (fact->assumption == ASSUMPTION_UNKNOWN || fact->assumption == ASSUMPTION_RESTRICT)
		say(wording, "%s", capitalised(wording, text));
	else
		say(wording,
		    "Oclgrind's optimiser changes the result, unless it is told to allow that");
}

void word_broken_assumption(struct wording *wording, const struct finding *finding)
{
	const struct broken_assumption_fact *fact =
		known_broken_assumption(finding->facts, finding->pair, finding->item);

	wording->summary =
		fact->assumption == ASSUMPTION_RESTRICT
			? "Two arguments overlap, which restrict promises the compiler they do not."
			: phrase(wording, "%s, which an optimiser may assume never happens.",
				 capitalised(wording, assumption_text(wording, fact)));
	if (finding->remedy.is_verified && finding->sides_agree)
		wording->remedy = "Remove restrict, or pass separate buffers. Without restrict, "
				  "the result changes.";
	else if (finding->remedy.is_verified)
		say_fix(wording, "Remove restrict, or pass separate buffers");
	else if (fact->assumption == ASSUMPTION_RESTRICT)
		wording->remedy = "Remove restrict, or pass separate buffers.";
	else if (fact->assumption == ASSUMPTION_NO_OVERFLOW)
		wording->remedy = "Compute in an unsigned or a wider type.";
	else
		wording->remedy =
			"Reinterpret bits with as_type() or a union, not through a cast pointer.";
}

void say_workaround(struct wording *wording, const struct workaround_fact *fact)
{
	if (fact->crashes_alone)
		say(wording, "It also fails with a work-group size of 1");
	if (fact->runs_alone)
		say(wording, "With a work-group size of 1 it runs to its end");
}

void word_workaround(struct wording *wording, const struct remedy *remedy, const char *opening)
{
	const char *action = "use a work-group size of 1";

	if (remedy->preamble)
		action = "add this pragma";
	else if (remedy->added_flags)
		action = flag_change_text(wording, remedy->added_flags, NULL);
	action = capitalised(wording, phrase(wording, "%s%s", opening, action));
	if (remedy->agreement != AGREEMENT_NONE)
		say_fix(wording, action);
	else if (wording->sides->has_result[REFERENCE])
		wording->remedy = phrase(
			wording, "%s. The sides then agree but for the order of atomics.", action);
	else
		wording->remedy = phrase(wording, "%s. The launch then runs to its end.", action);
}

void word_miscompile(struct wording *wording, const struct finding *finding)
{
	const struct opinions_fact *poll = known_opinions(finding->facts, finding->pair, 0);
	size_t side = side_of(finding->form);

	wording->summary = phrase(
		wording, "Suspected miscompilation by %s %s: %sno fault was found in the kernel.",
		poll->titles[side], poll->versions[side],
		finding->has_crashed ? "only its optimised build fails, and " : "");
	if (finding->remedy.is_verified)
		word_workaround(wording, &finding->remedy, "until the compiler is mended, ");
	else
		wording->remedy =
			"Use another version of the driver, and report the fault to its maker.";
}
