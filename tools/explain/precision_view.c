/* Words each side's distance from the result in double, and the conclusion from it. */
#include "tools/explain/precision_view.h"

#include <string.h>

#include "analysis/explain/observe/explainer.h"
#include "lib/base/number.h"
#include "lib/util/util.h"
#include "tools/json.h"
#include "tools/view/field.h"
#include "tools/view/record_json.h"

#define MAX_NAME 24

static const char *distance_text(const struct finding *finding, size_t side, struct arena *arena)
{
	const struct precision *precision = finding->precision;
	const struct distance *distance = &precision->sides[side];

	if (!distance->off)
		return finding->difference->comparison.differing_floats
			       ? "all values correctly rounded"
			       : "the same values";

	const char *text =
		must(arena_printf(arena, "%s of %s values off", number_grouped(distance->off).text,
				  number_grouped(precision->values).text));
	if (distance->not_finite)
		text = must(arena_printf(arena, "%s, %s by NaN or Inf", text,
					 number_grouped(distance->not_finite).text));
	if (distance->not_finite == distance->off)
		return text;
	return must(arena_printf(arena, "%s, %sby up to %.3g (rms %.3g)", text,
				 distance->not_finite ? "others " : "", distance->max_abs,
				 distance->rms));
}

const char *precision_conclusion(const struct finding *finding, struct arena *arena)
{
	const struct precision *precision = finding->precision;
	const char *device = device_title(precision->device);
	bool has_file = finding->difference->expected;

	if (has_file && precision->matches_reference)
		return precision->has_wide_literals
			       ? "With its literals in double too, the kernel gives what the file "
				 "holds."
			       : "The kernel then gives what the file holds.";
	if (precision->are_both_distant)
		return must(arena_printf(
			arena,
			"Computed so on %s, the result is much further from both sides than they "
			"are from each other: roundings that they share matter more, as at a "
			"threshold.",
			device));

	const char *nearer = precision->nearer < 0 ? "neither" : finding->sides[precision->nearer];
	const char *how = precision->nearer < 0 ? "clearly " : "";
	if (has_file)
		return must(arena_printf(
			arena,
			"The kernel's result still differs from the file; %s is %snearer to it.",
			nearer, how));
	return must(arena_printf(
		arena, "Of the two sides, %s is %snearer to that result (computed on %s).", nearer,
		how, device));
}

void print_distances(const struct finding *finding)
{
	SCOPED_ARENA(arena);
	const char *names[] = {abridged(finding->sides[REFERENCE], MAX_NAME, &arena),
			       abridged(finding->sides[OTHER], MAX_NAME, &arena)};
	int width = (int)MAX(strlen(names[0]), strlen(names[1]));

	for (size_t side = 0; side < SIDE_COUNT; side++)
		print_field("", "%-*s  %s", width, names[side],
			    distance_text(finding, side, &arena));
}

static json_t *distance_json(const struct distance *distance)
{
	return must(json_pack("{so so so so so so}", "off", json_unsigned(distance->off),
			      "not_finite", json_unsigned(distance->not_finite), "nearer",
			      json_unsigned(distance->nearer), "max_abs",
			      json_double(distance->max_abs), "rms", json_double(distance->rms),
			      "worst_index", json_unsigned(distance->worst)));
}

json_t *precision_json(const struct finding *finding)
{
	static const char *const sides[] = {NULL, "reference", "other"};
	const struct precision *precision = finding->precision;
	SCOPED_ARENA(arena);

	if (precision->reason)
		return must(json_pack("{so}", "declined", json_text(precision->reason)));
	return must(
		json_pack("{sn so so so so so so so so sb}", "declined", "text",
			  json_text(precision_conclusion(finding, &arena)), "device",
			  device_json(precision->device), "values",
			  json_unsigned(precision->values), "peak", json_double(precision->peak),
			  "reference", distance_json(&precision->sides[REFERENCE]), "other",
			  distance_json(&precision->sides[OTHER]), "nearer",
			  json_text(sides[precision->nearer + 1]), "agrees_with_file",
			  finding->difference->expected ? json_boolean(precision->matches_reference)
							: json_null(),
			  "literals_widened", precision->has_wide_literals));
}
