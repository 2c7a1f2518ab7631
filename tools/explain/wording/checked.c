/* undefined-operation. */
#include <inttypes.h>

#include "lib/clc/types/value.h"
#include "lib/clc/types/value_text.h"
#include "tools/explain/wording/compilers.h"
#include "tools/explain/wording/oclgrind.h"

#define MAX_QUOTED_EXPRESSION 80

const char checked_operations_title[] = "the checked build";
const char aliased_objects_title[] = "memory objects that share their bytes";
const char operation_effect_title[] = "the effect of an undefined operation";
const char operation_repair_title[] = "a patch for an undefined operation";

static const struct {
	/* What the operation at a line does; and what the language says of that. */
	const char *fault, *rule;
	/* For when no patch was found. */
	const char *advice;
} kinds[CHECK_LIMITS + 1] = {
	[CHECK_ALIGNMENT] =
		{"goes through a misaligned pointer",
		 "That is undefined: some devices round the address down, and others crash",
		 "Use vloadn and vstoren on a pointer to the type that the data really has, or pad "
		 "the data so that it is aligned"},
	[CHECK_READ_ONLY] = {"writes to a buffer that was created with CL_MEM_READ_ONLY",
			     "That is undefined, and a device may drop the write",
			     "Create the buffer with CL_MEM_READ_WRITE, or write to another one"},
	[CHECK_WRITE_ONLY] = {"reads a buffer that was created with CL_MEM_WRITE_ONLY",
			      "That is undefined, and a device need not give what was stored there",
			      "Create the buffer with CL_MEM_READ_WRITE"},
	[CHECK_SAMPLER_COORDINATES] =
		{"has integer coordinates, but its sampler normalises, filters or repeats",
		 "The pixel that it returns is undefined",
		 "Use a sampler with CLK_NORMALIZED_COORDS_FALSE, CLK_FILTER_NEAREST and no "
		 "repeat, or pass floating-point coordinates"},
	[CHECK_SAMPLER_REPEAT] = {"has a sampler that repeats without normalised coordinates",
				  "The pixel that it returns is undefined",
				  "Use CLK_NORMALIZED_COORDS_TRUE and divide the coordinates by "
				  "the image's size, or wrap them in the kernel"},
	[CHECK_SAMPLER_FILTER] =
		{"reads integers through a linear filter", "The pixel that it returns is undefined",
		 "Use CLK_FILTER_NEAREST, or a normalised format with read_imagef"},
	[CHECK_IMAGE_FORMAT] = {"does not fit the image's channel type",
				"The pixel's value is undefined",
				"Use the function for the image's channel type, or create the "
				"image with the type that the kernel expects"},
	[CHECK_CONVERSION] =
		{"converts a floating-point number to an integer type that cannot hold it",
		 "The result is up to the device: most GPUs saturate, and most CPUs do not",
		 "Use convert_T_sat, or clamp the number before it is converted"},
	[CHECK_NARROWING] = {"gives a value that is too large for the type that takes it",
			     "The high bits are lost",
			     "Store the value in a wider type, or saturate it with convert_T_sat"},
	[CHECK_OVERFLOW] = {"overflows a signed integer",
			    "That is undefined, and a compiler may assume that it never happens",
			    "Compute and store the value in a wider type, or in an unsigned one if "
			    "it is meant to wrap"},
	[CHECK_WRAP] = {"wraps around", "The exact result does not fit its unsigned type",
			"Compute and store the value in a wider or signed type"},
	[CHECK_DIVISION] = {"divides an integer by zero, or the lowest integer by -1",
			    "The result is up to the device", "Test the divisor first"},
	[CHECK_SHIFT] = {"shifts by the operand's width or more",
			 "OpenCL C uses only the lowest bits of the count",
			 "Shift a wider type, or treat such counts separately"},
	[CHECK_MUL24] = {"has a factor that does not fit in 24 bits",
			 "The result is up to the device: some multiply in full, and others drop "
			 "the high bits",
			 "Use the * operator"},
	[CHECK_LIMITS] = {"has its limits in the wrong order", "The result is undefined",
			  "Pass the lower limit first"},
};

static const char *const repair_actions[REPAIRS] = {
	[REPAIR_WIDEN] = "Compute in 64 bits",
	[REPAIR_WIDEN_VARIABLE] = "Keep the value in a wider type",
	[REPAIR_SATURATE] = "Saturate the value",
	[REPAIR_UNSIGNED] = "Compute in the unsigned type, which may wrap",
	[REPAIR_MULTIPLY] = "Use the * operator",
	[REPAIR_BY_LANES] = "Use vloadn or vstoren, which need only the alignment of one component",
	[REPAIR_BY_BYTES] = "Access the bytes with vloadn or vstoren, which work at any address",
	[REPAIR_GUARD] = "Test the second operand first; the patch gives 0 where it does not fit",
	[REPAIR_ORDER_LIMITS] = "Pass the lower limit first",
	[REPAIR_SAMPLER] = "Give the sampler flags that fit the call",
	[REPAIR_PIXEL_FUNCTION] =
		"Use the function for the image's channel type, and convert the pixel",
};

static const char *number_text(struct wording *wording, struct typed_number number)
{
	return number.leaf ? phrase(wording, "%s", value_decimal(number.leaf, number.bits).text)
			   : "?";
}

/* What one work-item did, after "work-item N ". */
static const char *example_text(struct wording *wording, const struct failed_check *failed)
{
	const char *a = number_text(wording, failed->operands[0]),
		   *b = number_text(wording, failed->operands[1]);
	const char *type = failed->result_type ? failed->result_type->name : "?";
	const char *object = failed->object ? failed->object : "memory";
	const char *name = failed->name ? failed->name : "?";
	const char *verb = failed->writes ? "writes" : "reads";

	if (failed->kind == CHECK_ALIGNMENT)
		return phrase(wording, "%s %s bytes at byte %s of %s, which is no multiple of %s",
			      verb, b, a, object, number_text(wording, failed->operands[2]));
	if (!failed->operands[0].leaf)
		return phrase(wording, "%s %s", verb, object);
	if (!failed->operands[1].leaf)
		return phrase(wording, "converts %s to %s", a, type);
	if (failed->kind != CHECK_MUL24 && failed->kind != CHECK_LIMITS)
		return phrase(wording, "computes %s %.*s %s in %s", a, (int)strcspn(name, "="),
			      name, b, type);
	if (failed->operands[2].leaf)
		b = phrase(wording, "%s, %s", b, number_text(wording, failed->operands[2]));
	return phrase(wording, "computes %s(%s, %s)", name, a, b);
}

static const char *count_text(struct wording *wording, uint64_t count)
{
	if (count >= MAX_VIOLATION_COUNT)
		return "over a million times";
	return count == 1 ? "once" : phrase(wording, "%" PRIu64 " times", count);
}

static const char *fault_text(struct wording *wording, const struct failed_check *failed)
{
	bool is_short = failed->expression && strlen(failed->expression) <= MAX_QUOTED_EXPRESSION;

	return phrase(wording, "%s at %s %s", is_short ? failed->expression : "An operation",
		      source_location_text(&failed->location, wording->arena),
		      kinds[failed->kind].fault);
}

/* The failed check that the finding is about, or NULL. */
static const struct failed_check *check_of(const struct finding *finding)
{
	if (!finding || finding->cause != CAUSE_UNDEFINED_OPERATION ||
	    finding->form != FORM_FAILED_CHECK)
		return NULL;

	const struct checked_operations_fact *operations =
		known_checked_operations(finding->facts, finding->pair, 0);
	return finding->item < operations->failed_count ? &operations->failed[finding->item] : NULL;
}

void say_checked_operations(struct wording *wording, const struct checked_operations_fact *fact)
{
	const struct failed_check *failed = check_of(wording->finding);

	if (failed) {
		say(wording, "In a checked build on %s this happens %s; work-item %s %s",
		    wording->sides->check_device, count_text(wording, failed->count),
		    work_item_text(wording, failed->work_item, failed->dimensions),
		    example_text(wording, failed));
	} else if (IS_NO(fact)) {
		say(wording, "A checked build finds no overflow, misaligned access or conversion "
			     "out of range");
	} else if (wording->purpose == WORDING_DOUBT) {
		for (size_t i = 0; i < fact->failed_count && !failed; i++)
			if (!failed_check_is_idiom(&fact->failed[i]))
				failed = &fact->failed[i];
		if (failed)
			say(wording, "%s, but whether that changes the result could not be tested",
			    fault_text(wording, failed));
	}
}

static void say_other_lines(struct wording *wording, const struct operation_effect_fact *fact)
{
	const struct checked_operations_fact *operations =
		known_checked_operations(wording->facts, fact->fact.question.pair, 0);
	struct string_set lines = {0};

	for (size_t i = 0; i < operations->failed_count && i < MAX_FAILED_CHECKS; i++) {
		const struct source_location *location = &operations->failed[i].location;

		if (fact->fact.question.variant >> i & 1 &&
		    location->line != wording->finding->location.line)
			string_set_add(&lines, source_location_text(location, wording->arena),
				       wording->arena);
	}
	if (lines.count == 1)
		say(wording, "The same happens at %s", lines.items[0]);
	else if (lines.count)
		say(wording, "The same happens at %zu more lines, the first being %s", lines.count,
		    lines.items[0]);
}

void say_operation_effect(struct wording *wording, const struct operation_effect_fact *fact)
{
	if (!check_of(wording->finding))
		return;
	say_other_lines(wording, fact);
	if (IS_NO(fact))
		say(wording, "The result does not depend on the value");
	if (!IS_YES(fact))
		return;
	if (fact->ends_strays)
		say(wording, "The value leads to an access out of bounds");
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		if (!fact->mending_gives[side] && !fact->poison_gives[side])
			continue;
		say(wording,
		    "Changing only what this operation gives there reproduces the result of %s",
		    wording->sides->names[side]);
		return;
	}
	if (wording->finding->difference && fact->differing)
		say(wording,
		    "%" PRIu64 " of the %" PRIu64
		    " differing elements depend on the value, and %" PRIu64 " others",
		    fact->differing_and_responding, fact->differing,
		    fact->responding - fact->differing_and_responding);
	else if (fact->mending_matters || fact->poison_matters)
		say(wording, "The result changes when the operation gives another value there");
}

void say_operation_repair(struct wording *wording, const struct operation_repair_fact *fact)
{
	const struct finding *finding = wording->finding;

	if (!check_of(finding) || !fact->remedy.is_verified)
		return;
	if (IS_YES(fact) && !fact->remedy.agreement)
		wording->remedy = phrase(wording, "%s. The kernel then runs to its end.",
					 repair_actions[fact->repair]);
	else if (IS_YES(fact))
		say_fix(wording, repair_actions[fact->repair]);
	else
		wording->remedy =
			phrase(wording, "%s. The check then passes, and the result on %s %s.",
			       repair_actions[fact->repair], wording->sides->check_device,
			       fact->changes_result ? "changes" : "stays the same");
}

void say_aliased_objects(struct wording *wording, const struct aliased_objects_fact *fact)
{
	const char *objects = "overlapping sub-buffers";

	if (!IS_YES(fact) || !wording->finding || wording->finding->form != FORM_ALIASED_OBJECTS)
		return;
	if (fact->is_one_object)
		objects = "the same image";
	else if (fact->images == 2)
		objects = "images over the same memory";
	else if (fact->images)
		objects = "an image and a buffer over the same memory";
	wording->summary =
		phrase(wording,
		       "Arguments %" PRIu64 " and %" PRIu64
		       " are %s, which the launch both reads and writes. That is undefined.",
		       fact->arguments[0], fact->arguments[1], objects);
	say(wording, "The result depends on shared bytes that the launch overwrites");
	wording->remedy = fact->images
				  ? "Write to memory of its own, or use one read_write image."
				  : "Write to memory of its own, or pass one buffer and offsets.";
}

static void word_oclgrind_report(struct wording *wording, const struct finding *finding)
{
	const struct oclgrind_result *result =
		&known_oclgrind(finding->facts, finding->pair, SCOPE_SAMPLE)->result;

	if (finding->item >= result->report_count)
		return;

	const struct oclgrind_report *report = &result->reports[finding->item];
	say_oclgrind_report(wording, report);
	if (report->kind == REPORT_INVALID_EVENT)
		wording->remedy = "Wait only for events that an asynchronous copy has returned.";
	else
		wording->remedy = phrase(
			wording, "%s.",
			kinds[report->kind == REPORT_MISALIGNED ? CHECK_ALIGNMENT : CHECK_READ_ONLY]
				.advice);
}

void word_undefined_operation(struct wording *wording, const struct finding *finding)
{
	const struct failed_check *failed = check_of(finding);

	if (finding->form == FORM_BROKEN_ASSUMPTION)
		word_broken_assumption(wording, finding);
	if (finding->form == FORM_OCLGRIND_REPORT)
		word_oclgrind_report(wording, finding);
	if (!failed || check_kind_is_bounds(failed->kind))
		return;
	wording->summary =
		phrase(wording, "%s. %s.", fault_text(wording, failed), kinds[failed->kind].rule);
	if (!wording->remedy)
		wording->remedy = phrase(wording, "%s.", kinds[failed->kind].advice);
	if (failed->kind == CHECK_CONVERSION && failed->operands[0].leaf &&
	    !isfinite(value_number(failed->operands[0].leaf, failed->operands[0].bits)))
		wording->remedy = phrase(
			wording, "The number is not finite, so first check what computes it. %s",
			wording->remedy);
}
