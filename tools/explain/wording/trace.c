/* The trace and the reach of rounding, which findings of several causes cite. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/explain/wording/wording.h"

const char trace_title[] = "the trace";
const char rounding_reach_title[] = "whether rounding can explain the difference";

static bool is_same_operation(const struct traced_operation *a, const struct traced_operation *b)
{
	return a && b && a->location.line == b->location.line && a->expression && b->expression &&
	       strcmp(a->expression, b->expression) == 0;
}

/* The finding itself shows the operation, so this adds only what else the trace has found. */
void say_trace(struct wording *wording, const struct trace_fact *fact)
{
	const struct traced_operation *shown =
		wording->finding ? wording->finding->operation : NULL;
	struct arena *arena = wording->arena;

	if (wording->purpose == WORDING_DOUBT && fact->undefined)
		say(wording, "%s at %s has no defined result", fact->undefined->expression,
		    source_location_text(&fact->undefined->location, arena));
	if (wording->purpose != WORDING_EVIDENCE)
		return;
	if (!shown && fact->log_sensitive)
		say(wording, "The difference goes when %s is watched",
		    source_location_text(fact->log_sensitive, arena));
	if (!shown && fact->retyped)
		say(wording, "The sides part at %s, which they compute in different precisions",
		    source_location_text(fact->retyped, arena));
	if (fact->amplifier && is_same_operation(shown, fact->first))
		say(wording, "It grows at %s, where %s comes out otherwise",
		    source_location_text(&fact->amplifier->location, arena),
		    fact->amplifier->expression);
}

static const char *spread_text(struct wording *wording, const struct rounding_evidence *evidence)
{
	if (evidence->spread == 0)
		return phrase(wording,
			      "each operation up or down does not change element %" PRIu64
			      ", which differs by %.3g",
			      evidence->element, evidence->gap);
	return phrase(wording,
		      "each operation up or down moves element %" PRIu64
		      " by %.3g, and it differs by %.3g",
		      evidence->element, evidence->spread, evidence->gap);
}

void say_rounding_reach(struct wording *wording, const struct rounding_reach_fact *fact)
{
	const struct rounding_evidence *evidence = &fact->evidence;

	if (fact->fact.answer == ANSWER_NOT_MEASURED) {
		if (fact->obstacle)
			say(wording, "Whether rounding can explain it is not known: %s",
			    fact->obstacle);
		return;
	}
	switch (evidence->sign) {
	case SIGN_NO_FLOATS:
		say(wording, "The kernel computes with integers alone");
		break;
	case SIGN_EXACT_OPERATIONS:
		say(wording, "Every floating-point operation of the launch has an exact result, so "
			     "nothing is rounded");
		break;
	case SIGN_FLIPPED_INTEGER:
		say(wording,
		    "Rounding can explain it: the integers that differ follow from floats, and "
		    "rounding each operation up or down changes element %" PRIu64 " too",
		    evidence->element);
		break;
	case SIGN_FINITENESS:
		say(wording,
		    "Rounding can explain it: other roundings decide whether the result is finite");
		break;
	case SIGN_NEIGHBOURS:
		say(wording,
		    "Rounding can explain it: the values are neighbours in the last place");
		break;
	default:
		if (IS_YES(fact))
			say(wording, "Rounding can explain it: rounding %s",
			    spread_text(wording, evidence));
		else
			say(wording,
			    "Rounding %s (%" PRIu64
			    " runs; %s of %s differing values are beyond rounding)",
			    spread_text(wording, evidence), evidence->executions,
			    number_grouped(evidence->unexplained).text,
			    number_grouped(evidence->values).text);
	}
}
