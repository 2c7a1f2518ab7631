/* denormals, contraction and math-accuracy; and build-flag where a flag only changes rounding. */
#include <inttypes.h>

#include "lib/program/flag_meaning.h"
#include "tools/explain/wording/wording.h"

#define MAX_LISTED_SITES 20

const char rounding_fix_title[] = "a remedy";
const char inherited_rounding_title[] = "the rounding of the inputs";
const char inexact_sites_title[] = "the list of inexact operations";
const char flushing_title[] = "whether denormals are flushed";
const char differing_store_title[] = "the line of the store";
const char file_in_double_title[] = "the result in double";
const char nearer_side_title[] = "the result in double";

static const struct {
	const char *title, *summary;
} freedoms[FREEDOMS] = {
	[FREEDOM_RELAXING_FLAGS] = {"A flag that relaxes the arithmetic",
				    "A build flag relaxes the arithmetic, and the two sides make "
				    "different use of that."},
	[FREEDOM_DENORMALS] =
		{"Flushing of denormals",
		 "One side flushes denormal numbers to zero, and the other keeps them."},
	[FREEDOM_CONTRACTION] =
		{"Contraction",
		 "One side fuses a*b+c into a single rounding where the other rounds "
		 "twice. OpenCL allows both."},
	[FREEDOM_APPROXIMATIONS] =
		{"The accuracy of native_ and half_ functions",
		 "The kernel calls a function that trades accuracy for speed, as "
		 "each device sees fit."},
	[FREEDOM_ACCURACY] = {"The accuracy of division and of built-in functions in float",
			      "The sides round a division or a built-in function differently."},
	[FREEDOM_OPTIMISER] = {"The optimiser",
			       "An optimiser rearranges the arithmetic, which then rounds "
			       "differently."},
};

static const char *site_text(struct wording *wording, const struct rounding_site *site)
{
	return phrase(wording, "%s at %s", site->name,
		      source_location_text(&site->location, wording->arena));
}

static void say_part(struct wording *wording, const struct fix_part *part)
{
	struct string_set sites = {0};

	for (size_t i = 0; i < part->flags.count; i++) {
		const char *text = part->flags.items[i];

		say(wording, "%s %s", text, flag_meaning(&(struct flag){text, text, NULL})->text);
	}
	if (part->has_pragma)
		say(wording, "It takes switching contraction off to remove it");
	for (size_t i = 0; i < MIN(part->site_count, MAX_LISTED_SITES); i++)
		string_set_add(&sites, site_text(wording, &part->sites[i]), wording->arena);
	if (sites.count)
		say(wording, "It takes a change to %s to remove it",
		    string_set_join(&sites, wording->arena));
}

void say_rounding_fix(struct wording *wording, const struct rounding_fix_fact *fact)
{
	const struct finding *finding = wording->finding;

	if (wording->purpose == WORDING_GAP) {
		say(wording, "%s of %s: %s", rounding_fix_title, wording->facts->kernel,
		    fact->failure);
		return;
	}
	if (finding && finding->form == ROUNDING_FIXED && finding->item < fact->part_count)
		say_part(wording, &fact->parts[finding->item]);
	for (size_t i = 0; i < fact->futile_count; i++) {
		const struct futile_change *futile = &fact->futile[i];
		const char *title = freedoms[futile->freedom].title;

		if (futile->ignored_by)
			say(wording, "%s is not ruled out: the switch for it does nothing on %s",
			    title, futile->ignored_by);
		else
			say(wording, "%s is not the whole cause: the sides still differ without it",
			    title);
	}
}

static void say_origin(struct wording *wording, const struct input_origin *origin)
{
	const char *argument = phrase(wording, "Argument %" PRIu64, origin->argument);

	if (origin->name && *origin->name)
		argument = phrase(wording, "%s (%s)", argument, origin->name);
	if (origin->kernel)
		say(wording, "%s %s launch %" PRIu64 " (%s)", argument,
		    origin->is_rounded ? "holds rounded results of" : "comes from", origin->launch,
		    origin->kernel);
	else
		say(wording, "%s has floats that may have been rounded before they were passed",
		    argument);
}

void say_inherited_rounding(struct wording *wording, const struct inherited_rounding_fact *fact)
{
	bool has_moved = false;

	for (size_t i = 0; i < fact->origin_count; i++) {
		if (fact->origins[i].kernel || IS_YES(fact))
			say_origin(wording, &fact->origins[i]);
		has_moved |= fact->origins[i].is_rounded;
	}
	if (IS_YES(fact))
		say(wording, "Moving those floats in their last places moves the result as far as "
			     "it is from the file");
	else if (IS_NO(fact) && has_moved)
		say(wording, "Moving the input floats in their last places does not account for "
			     "all of the difference");
}

void say_inexact_sites(struct wording *wording, const struct inexact_sites_fact *fact)
{
	if (IS_NO(fact) && fact->has_fusable)
		say(wording, "The kernel leaves a device no choice but whether to fuse");
}

void say_flushing(struct wording *wording, const struct flushing_fact *fact)
{
	for (size_t side = 0; side < SIDE_COUNT; side++)
		if (fact->is_probed[side])
			say(wording, "With these flags, %s %s", wording->sides->names[side],
			    fact->flushes[side] ? "flushes denormals to zero" : "keeps denormals");
}

void say_differing_store(struct wording *wording, const struct differing_store_fact *fact)
{
	if (IS_YES(fact))
		say(wording, "The values are stored at %s",
		    source_location_text(&fact->fact.location, wording->arena));
}

void say_file_in_double(struct wording *wording, const struct file_in_double_fact *fact)
{
	if (IS_YES(fact))
		say(wording, "Computed in double, the kernel gives what the file holds");
}

/* The finding shows the distances in a table of their own. */
void say_nearer_side(struct wording *wording, const struct nearer_side_fact *fact)
{
	(void)wording;
	(void)fact;
}

/* "Build without -cl-mad-enable and apply this patch" */
static void word_fix(struct wording *wording, const struct rounding_fix_fact *fix)
{
	const struct remedy *remedy = &fix->remedy;
	struct string_set steps = {0};

	if (remedy->added_flags || remedy->dropped_flags)
		string_set_add(
			&steps,
			flag_change_text(wording, remedy->added_flags, remedy->dropped_flags),
			wording->arena);
	if (remedy->preamble)
		string_set_add(&steps,
			       phrase(wording, "begin the source with %.*s",
				      (int)strcspn(remedy->preamble, "\n"), remedy->preamble),
			       wording->arena);
	if (fix->has_edits)
		string_set_add(&steps, "apply this patch", wording->arena);
	say_fix(wording, capitalised(wording, string_set_join(&steps, wording->arena)));
}

static void word_obstacles(struct wording *wording, const struct finding *finding)
{
	const struct inexact_sites_fact *sites =
		known_inexact_sites(finding->facts, finding->pair, 0);
	const char *advice = "Compare with a tolerance";

	if (sites->converts_pixels)
		string_set_add(&wording->obstacles,
			       "the conversion and filtering of an image's pixels", wording->arena);
	for (size_t i = 0; i < sites->obstacle_count; i++)
		string_set_add(&wording->obstacles,
			       phrase(wording, "%s, in %s",
				      site_text(wording, &sites->obstacles[i]),
				      sites->obstacles[i].type),
			       wording->arena);
	if (!IS_NO(known_rounding_fix(finding->facts, finding->pair, 0)))
		return;
	if (finding->difference && finding->difference->comparison.differing_exact)
		advice = "Allow for integers that fall either way at a threshold";
	wording->remedy = phrase(
		wording, "No flag or patch that was tried makes the sides agree. %s%s.", advice,
		wording->obstacles.count ? ", or write these operations out yourself" : "");
}

static const char *plausible_summary(struct wording *wording, const struct finding *finding)
{
	const struct rounding_reach_fact *reach =
		known_rounding_reach(finding->facts, finding->pair, 0);
	const char *lead = "The difference is what rounding can cause";

	if (wording->sides->is_expected_file)
		return "Rounding can explain the difference from the file.";
	if (IS_YES(reach) && reach->evidence.sign == SIGN_FLIPPED_INTEGER)
		lead = "The integers that differ are ones that rounding can flip";
	if (!wording->sides->can_run[REFERENCE])
		return phrase(wording,
			      "%s, and no sign of a fault. Without the recording device, the "
			      "operation cannot be told.",
			      lead);
	return phrase(wording,
		      "%s, and no sign of a fault; but no change that was tried removes it.", lead);
}

static const char *violation_summary(struct wording *wording,
				     const struct traced_operation *operation)
{
	size_t side =
		operation->sides[OTHER].conformance == CONFORMANCE_OUTSIDE ? OTHER : REFERENCE;
	const struct operation_result *result = &operation->sides[side];

	return phrase(wording,
		      "On %s, %s at %s is outside the specification: it is off by %.3g ULP, where "
		      "that allows %s.",
		      wording->sides->names[side], operation->name,
		      source_location_text(&operation->location, wording->arena), result->error_ulp,
		      result->bound);
}

void word_rounding(struct wording *wording, const struct finding *finding)
{
	const struct rounding_fix_fact *fix = known_rounding_fix(finding->facts, finding->pair, 0);
	const struct trace_fact *trace = known_trace(finding->facts, finding->pair, 0);

	switch (finding->form) {
	case ROUNDING_FIXED:
		wording->summary = freedoms[fix->parts[finding->item].freedom].summary;
		word_fix(wording, fix);
		break;
	case ROUNDING_TRACED:
		/* Nothing is known of how a file's values were computed. */
		wording->summary = wording->sides->is_expected_file
					   ? plausible_summary(wording, finding)
					   : freedoms[freedom_at(trace->first)].summary;
		word_obstacles(wording, finding);
		break;
	case ROUNDING_FLUSHED:
		wording->summary = freedoms[FREEDOM_DENORMALS].summary;
		say(wording,
		    "Every value that differs is a denormal on one side and zero on the other");
		wording->remedy =
			"No flag that was tried makes the sides agree. Compare with --abs "
			"1.2e-38, or scale the values up.";
		break;
	case ROUNDING_FILE_IS_WIDER:
		wording->summary = finding_is_guess(finding)
					   ? "Rounding, perhaps of constants, may explain the "
					     "difference from the file."
					   : "Rounding explains the difference from the file.";
		wording->remedy = "Compare with a tolerance, or compute in double.";
		break;
	case ROUNDING_INHERITED:
		if (finding_is_guess(finding))
			say(wording, "A long computation can leave more error in its results than "
				     "was tried");
		wording->summary =
			finding_is_guess(finding)
				? "The difference from the file is slight, and may be rounding "
				  "that "
				  "earlier launches left in the inputs."
				: "Rounding that the inputs already carry can explain the "
				  "difference from the file.";
		wording->remedy = "Compare with a tolerance, or compute the file from the inputs "
				  "that this launch gets.";
		break;
	default:
		wording->summary = plausible_summary(wording, finding);
		word_obstacles(wording, finding);
	}
	if (operation_is_violation(finding->operation) &&
	    finding->operation->class == OPERATION_ACCURACY)
		wording->summary = violation_summary(wording, finding->operation);
}

void word_denormals(struct wording *wording, const struct finding *finding)
{
	word_rounding(wording, finding);
}

void word_contraction(struct wording *wording, const struct finding *finding)
{
	word_rounding(wording, finding);
}

void word_math_accuracy(struct wording *wording, const struct finding *finding)
{
	word_rounding(wording, finding);
}
