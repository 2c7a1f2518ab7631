/* non-finite. */
#include <inttypes.h>

#include "lib/clc/types/value.h"
#include "tools/explain/wording/non_finite.h"
#include "tools/view/field.h"

const char non_finite_output_title[] = "the count of NaNs and infinities";
const char non_finite_operation_title[] =
	"the search for the operation that makes a NaN or an infinity";
const char strict_arithmetic_title[] = "the build without relaxed arithmetic";
const char guarded_operation_title[] = "the guard against a NaN or an infinity";

static const char *values_text(struct wording *wording, const struct non_finite_output_fact *fact)
{
	const char *nans = counted(fact->nans, "NaN", "NaNs", wording->arena);
	const char *infinities =
		counted(fact->infinities, "infinity", "infinities", wording->arena);

	if (fact->nans && fact->infinities)
		return phrase(wording, "%s and %s", nans, infinities);
	return fact->nans ? nans : infinities;
}

void say_non_finite_output(struct wording *wording, const struct non_finite_output_fact *fact)
{
	if (!IS_YES(fact))
		return;
	if (fact->growing_argument)
		say(wording,
		    "The peak of %s blows up from launch %" PRIu64 " (%s) on, from %.3g to %.3g",
		    fact->growing_argument, fact->growth_start, fact->growing_kernel,
		    fact->usual_peak, fact->top_peak);
	if (!fact->reaches_host)
		say(wording, "The launch writes %s to %s %s%s", values_text(wording, fact),
		    fact->argument, fact->is_recorded ? "in the recording" : "on the other side",
		    fact->is_one_sided ? " alone" : "");
	else
		say(wording, "The launch writes %s to %s, the first of the run %s",
		    values_text(wording, fact), fact->argument,
		    fact->read ? phrase(wording, "to reach the host (in command %" PRIu64 ")",
					fact->read)
			       : "that the host can see");
}

static void say_origin(struct wording *wording, const struct operand_origin *origin)
{
	if (origin->kernel)
		say(wording, "An operand comes from %s, which launch %" PRIu64 " (%s) wrote last",
		    origin->parameter, origin->launch, origin->kernel);
	else if (origin->command)
		say(wording, "An operand comes from %s, which the host wrote in command %" PRIu64,
		    origin->parameter, origin->command);
	else
		say(wording, "An operand comes from %s, which no recorded command wrote",
		    origin->parameter);
}

void say_non_finite_operation(struct wording *wording, const struct non_finite_operation_fact *fact)
{
	if (IS_NO(fact)) {
		say(wording, "No operation makes the NaNs or infinities of the outputs");
		return;
	}
	if (!fact->is_own_device)
		say(wording,
		    fact->is_reproduced ? "The recording device is absent; the launch makes such "
					  "values on %s too"
					: "The recording device is absent, and on %s the launch "
					  "makes none, so no "
					  "operands are known",
		    fact->device);
	else if (!fact->is_reproduced)
		say(wording, "When it is run again on %s, the launch makes none", fact->device);
	if (!IS_YES(fact))
		say(wording,
		    "Neither the launch's inputs nor the kernel's constants have such a value");
	for (size_t i = 0; i < fact->origin_count; i++)
		say_origin(wording, &fact->origins[i]);
}

void say_strict_arithmetic(struct wording *wording, const struct strict_arithmetic_fact *fact)
{
	if (IS_YES(fact))
		say(wording,
		    "Without %s, which lets the compiler assume that there are none, it writes "
		    "none",
		    fact->remedy.dropped_flags);
}

void say_guarded_operation(struct wording *wording, const struct guarded_operation_fact *fact)
{
	if (IS_NO(fact))
		say(wording, "A guard on this operation alone leaves %s",
		    counted(fact->remaining, "such value", "such values", wording->arena));
}

static const char *summary_of(struct wording *wording, const struct non_finite_operation_fact *fact,
			      enum guard_kind guard)
{
	const char *made = fact->kind == MADE_INFINITY ? "an infinity" : "a NaN";
	const struct traced_operation *operation = fact->operation;
	struct typed_number result = operation->sides[REFERENCE].value;

	if (!result.leaf)
		result = operation->sides[OTHER].value;
	if (fact->kind == MADE_NAN_FROM_INFINITY)
		return "Arithmetic on an infinity that serves as a marker makes a NaN";
	if (guard == GUARD_ZERO)
		return phrase(wording, "A division by zero makes %s", made);
	if (guard == GUARD_DOMAIN)
		return phrase(wording, "%s() gets an operand outside its domain, and makes %s",
			      operation->name, made);
	if (fact->kind == MADE_INFINITY && result.leaf)
		return phrase(wording, "A result is too large for a %s, and becomes infinite",
			      result.leaf->name);
	return phrase(wording, "An operation on finite operands makes %s", made);
}

/* What to do beyond the guard, or without one. */
static const char *advice_for(const struct non_finite_operation_fact *operation,
			      enum guard_kind guard)
{
	static const char *const advice[GUARD_KINDS] = {
		[GUARD_NONE] =
			"Keep the operands of this operation in a range where its result is finite",
		[GUARD_DOMAIN] = "Keep the operand within the function's domain",
		[GUARD_ZERO] = "Handle a divisor of zero, with the result that fits that case",
		[GUARD_WIDER_VARIABLE] = "Accumulate in a wider type",
		[GUARD_WIDER_OPERATION] =
			"Compute this in a wider type, or scale the operands down",
		[GUARD_RANGE] =
			"Shift or scale the operand so that the result fits its type, or limit it",
	};

	if (operation->kind == MADE_NAN_FROM_INFINITY)
		return "Test for the infinity before this operation, or use a large finite marker";
	return advice[guard];
}

void word_non_finite(struct wording *wording, const struct finding *finding)
{
	const struct non_finite_output_fact *output =
		known_non_finite_output(finding->facts, finding->pair, 0);
	const struct non_finite_operation_fact *operation =
		known_non_finite_operation(finding->facts, finding->pair, 0);
	const struct guarded_operation_fact *guarded =
		known_guarded_operation(finding->facts, finding->pair, 0);
	const char *effect = output->reaches_host ? ", which reaches the host" : " on one side";

	if (!operation->operation) {
		wording->summary = phrase(wording, "The launch makes %s from finite data%s.",
					  output->nans ? "a NaN" : "an infinity", effect);
		if (!operation->is_own_device)
			wording->remedy = "Run explain where the recording device is, to get the "
					  "operation and its operands.";
		return;
	}
	wording->summary =
		phrase(wording, "%s%s.", summary_of(wording, operation, guarded->kind), effect);
	if (is_end_of_blow_up(output, operation))
		wording->remedy =
			phrase(wording,
			       "Look for the instability that sets in at launch %" PRIu64
			       ", such as too long a time step. A guard here would only hide it.",
			       output->growth_start);
	else
		wording->remedy =
			phrase(wording, "%s.%s", advice_for(operation, guarded->kind),
			       IS_YES(guarded) ? " With this patch, the operation leaves no NaN or "
						 "infinity in the launch's outputs."
					       : "");
}

bool word_flag_behind_non_finite(struct wording *wording, const struct finding *finding)
{
	const struct strict_arithmetic_fact *strict =
		known_strict_arithmetic(finding->facts, finding->pair, 0);

	if (!IS_YES(strict) || finding->flags.items != strict->flags.items)
		return false;
	wording->summary = phrase(wording, "The launch makes NaNs or infinities only with %s.",
				  strict->remedy.dropped_flags);
	wording->remedy = phrase(wording, "Build without %s. The launch then makes none.",
				 strict->remedy.dropped_flags);
	return true;
}
