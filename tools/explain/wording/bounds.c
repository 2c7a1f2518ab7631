/* out-of-bounds. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/explain/wording/oclgrind.h"

const char guard_zones_title[] = "guard zones around the buffers";

static const char *trespass_text(struct wording *wording, const struct guard_zones_fact *fact)
{
	if (fact->first < 0)
		return phrase(wording, "%s bytes before the start",
			      number_grouped(-(uint64_t)fact->first).text);
	return phrase(wording, "%s bytes past the end",
		      number_grouped((uint64_t)fact->last + 1 - fact->size).text);
}

void say_guard_zones(struct wording *wording, const struct guard_zones_fact *fact)
{
	const char *device = wording->sides->check_device;

	if (IS_NO(fact) && fact->fact.question.variant == GUARDS_UNOPTIMISED)
		say(wording, "On %s only the optimised build strays outside a buffer", device);
	else if (IS_NO(fact))
		say(wording, "Guard zones around the buffers stay intact, and do not matter");
	else if (IS_YES(fact) && fact->writes)
		say(wording, "On %s it writes into a guard zone, as far as %s of %s", device,
		    trespass_text(wording, fact), fact->argument);
	else if (IS_YES(fact))
		say(wording, "On %s the result changes with the contents of a guard zone around %s",
		    device, fact->argument);
}

const char straying_groups_title[] = "Oclgrind's checks of the work-groups that stray";

void say_straying_groups(struct wording *wording, const struct straying_groups_fact *fact)
{
	if (IS_NO(fact))
		say(wording, "Oclgrind finds no bad access in the work-groups that stray");
}

const char stray_access_title[] = "the checked build's test of indices";

static const char *signed_text(struct wording *wording, int64_t number)
{
	if (number < 0)
		return phrase(wording, "-%s", number_grouped(-(uint64_t)number).text);
	return phrase(wording, "%s", number_grouped((uint64_t)number).text);
}

static const char *place_text(struct wording *wording, const struct stray_access_fact *fact)
{
	const uint64_t *size = fact->image_size;

	if (fact->target != STRAY_IMAGE && fact->object_size < fact->element_size)
		return phrase(wording, "element %s, which takes %s bytes, but there are only %s",
			      signed_text(wording, fact->index[0]),
			      number_grouped(fact->element_size).text,
			      number_grouped(fact->object_size).text);
	if (fact->target != STRAY_IMAGE)
		return phrase(wording, "element %s of %s", signed_text(wording, fact->index[0]),
			      number_grouped(fact->length).text);
	if (size[2] > 1)
		return phrase(wording,
			      "pixel (%" PRId64 ", %" PRId64 ", %" PRId64 ") of %" PRIu64
			      "x%" PRIu64 "x%" PRIu64,
			      fact->index[0], fact->index[1], fact->index[2], size[0], size[1],
			      size[2]);
	return phrase(wording, "pixel (%" PRId64 ", %" PRId64 ") of %" PRIu64 "x%" PRIu64,
		      fact->index[0], fact->index[1], size[0], size[1]);
}

void say_stray_access(struct wording *wording, const struct stray_access_fact *fact)
{
	if (IS_NO(fact) && fact->is_exhaustive)
		say(wording, "In a checked build, every access stays inside its object");
	if (!IS_YES(fact))
		return;
	say(wording, "In a checked build on %s, work-item %s %s %s", wording->sides->check_device,
	    work_item_text(wording, fact->work_item, fact->dimensions),
	    fact->writes ? "writes" : "reads", place_text(wording, fact));
	if (fact->count > 1 && fact->lowest != fact->highest)
		say(wording, "%s such accesses reach from element %s to %s",
		    number_grouped(fact->count).text, signed_text(wording, fact->lowest),
		    signed_text(wording, fact->highest));
	else if (fact->count > 1)
		say(wording, "There are %s such accesses", number_grouped(fact->count).text);
	if (fact->matters == ANSWER_YES)
		say(wording, "The result changes with what is found there");
	else if (fact->matters == ANSWER_NO && !fact->writes)
		say(wording, "The value does not reach the result, but the read can crash");
}

const char bounds_remedy_title[] = "a remedy for the stray access";

void say_bounds_remedy(struct wording *wording, const struct bounds_remedy_fact *fact)
{
	/* The remedy says it all. */
	(void)wording;
	(void)fact;
}

static const char *object_text(struct wording *wording, const struct stray_access_fact *stray)
{
	if (stray->argument >= 0)
		return phrase(wording, "argument %" PRId64 " (%s)", stray->argument, stray->name);
	if (!*stray->name)
		return phrase(wording, "a %s array", stray->space);
	return phrase(wording, "the %s array %s", stray->space, stray->name);
}

/* What is wrong with the index, as far as its values tell. */
static const char *advice_text(struct wording *wording, const struct stray_access_fact *stray)
{
	uint64_t length = stray->length;

	if (stray->target == STRAY_IMAGE)
		return "Test the coordinates against get_image_dim() first.";
	if (stray->lowest == -1)
		return "The index is -1 at the lower edge, or where -1 stands for \"none\": treat "
		       "that case by itself.";
	if (stray->lowest < 0)
		return "The index is negative: check the sign and the width of what it is computed "
		       "from.";
	if ((uint64_t)stray->highest == length)
		return phrase(wording, "The index is one too large: the last element is %s.",
			      signed_text(wording, stray->highest - 1));
	if ((uint64_t)stray->highest < length + length / 2)
		return phrase(wording,
			      "The index runs %s elements past the end: test it at the upper edge.",
			      number_grouped((uint64_t)stray->highest + 1 - length).text);
	return "The index is far beyond the end: check the stride, offset or data that it comes "
	       "from.";
}

static const char *size_remedy(struct wording *wording, const struct stray_access_fact *stray,
			       const struct bounds_remedy_fact *mend)
{
	bool counts_elements =
		stray->element_size > 1 && mend->after == mend->before * stray->element_size;

	return phrase(wording, "Give %s %s bytes, not %s%s%s.", stray->name,
		      number_grouped(mend->after).text, number_grouped(mend->before).text,
		      counts_elements ? ": the size counts elements where it should count bytes"
				      : "",
		      stray->writes ? "" : ", and fill them all");
}

static const char *change_text(struct wording *wording, const struct stray_access_fact *stray,
			       const struct bounds_remedy_fact *mend)
{
	switch (mend->mend) {
	case BOUNDS_MEND_COUNT:
		return phrase(
			wording,
			"%s is %s, but %s has room for only %s. Pass that, or give the buffer "
			"%s bytes.",
			mend->name, number_grouped(mend->before).text, stray->name,
			number_grouped(mend->after).text, number_grouped(mend->needed).text);
	case BOUNDS_MEND_SIZE:
		return size_remedy(wording, stray, mend);
	case BOUNDS_MEND_LENGTH:
		return phrase(wording, "Declare %s with %s elements, not %s.", stray->name,
			      number_grouped(mend->after).text, number_grouped(mend->before).text);
	case BOUNDS_MEND_RANGE:
		return "The range is larger than the data: let the spare work-items return.";
	default:
		return phrase(wording, "%s This patch %s.", advice_text(wording, stray),
			      stray->writes ? "leaves such stores out" : "clamps the index");
	}
}

static void word_checked(struct wording *wording, const struct finding *finding)
{
	const struct stray_access_fact *stray =
		known_stray_access(finding->facts, finding->pair, 0);
	const struct bounds_remedy_fact *mend =
		known_bounds_remedy(finding->facts, finding->pair, 0);
	const char *verb = stray->writes ? "writes" : "reads";

	if (stray->target == STRAY_IMAGE)
		wording->summary = phrase(wording,
					  "The kernel %s pixels outside an image, %s, which OpenCL "
					  "leaves undefined.",
					  verb, object_text(wording, stray));
	else
		wording->summary = phrase(wording, "The kernel %s outside %s.", verb,
					  object_text(wording, stray));
	wording->remedy = IS_YES(mend) ? phrase(wording, "%s All accesses then stay inside it.",
						change_text(wording, stray, mend))
				       : advice_text(wording, stray);
}

static void word_guards(struct wording *wording, const struct finding *finding)
{
	const struct guard_zones_fact *guards =
		known_guard_zones(finding->facts, finding->pair, GUARDS_AS_RECORDED);

	wording->summary = phrase(wording, "The kernel %s outside %s.",
				  guards->writes ? "writes" : "reads", guards->argument);
	if (guards->writes && guards->first >= 0)
		wording->remedy = phrase(
			wording, "Give the buffer %s bytes, not %s, or keep the index inside it.",
			number_grouped((uint64_t)guards->last + 1).text,
			number_grouped(guards->size).text);
	else
		wording->remedy = phrase(wording, "Keep the index within the buffer's %s bytes.",
					 number_grouped(guards->size).text);
}

static void word_reported(struct wording *wording, const struct finding *finding)
{
	const struct oclgrind_report *report =
		&known_oclgrind(finding->facts, finding->pair, finding->form - BOUNDS_OCLGRIND)
			 ->result.reports[finding->item];

	say_oclgrind_report(wording, report);
	if (report->kind == REPORT_STRAY_PIXEL) {
		wording->summary =
			"The kernel writes pixels outside an image, which OpenCL leaves undefined.";
		wording->remedy = "Test the coordinates against get_image_dim() first.";
		return;
	}
	wording->summary =
		phrase(wording, "The kernel %s outside %s.",
		       report->kind == REPORT_BAD_WRITE ? "writes" : "reads",
		       report->space == REPORTED_GLOBAL
			       ? "a buffer"
			       : phrase(wording, "a %s array", oclgrind_space_text(report->space)));
	wording->remedy = phrase(wording, "The access is at byte %s of its object: %s.",
				 signed_text(wording, report->offset),
				 report->offset < 0 ? "keep the index from becoming negative"
						    : "make that larger, or the index smaller");
	if (finding->grade == GRADE_LATENT)
		say(wording, "The value seems not to reach the result, but the read can crash");
}

void word_out_of_bounds(struct wording *wording, const struct finding *finding)
{
	if (finding->form == BOUNDS_CHECKED)
		word_checked(wording, finding);
	else if (finding->form == BOUNDS_GUARDS)
		word_guards(wording, finding);
	else
		word_reported(wording, finding);
	if (wording->sides->crash)
		say(wording, "On %s, %s", wording->sides->names[OTHER], wording->sides->crash);
}
