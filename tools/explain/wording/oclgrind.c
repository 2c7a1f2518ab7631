/* What Oclgrind saw, and what it could not check. */
#include "tools/explain/wording/oclgrind.h"

#include <inttypes.h>

#include "lib/base/number.h"

const char oclgrind_title[] = "Oclgrind's checks";

const char *oclgrind_space_text(enum oclgrind_space space)
{
	static const char *const texts[REPORTED_SPACES] = {"", "global", "local", "private",
							   "constant"};

	return texts[space];
}

const char *oclgrind_report_text(struct wording *wording, const struct oclgrind_report *report)
{
	static const char *const texts[REPORT_KINDS] = {
		[REPORT_BAD_READ] = "an invalid read",
		[REPORT_BAD_WRITE] = "an invalid write",
		[REPORT_BAD_INDEX] = "an index beyond the size of its array",
		[REPORT_STRAY_PIXEL] = "a write outside an image",
		[REPORT_READ_WRITE_RACE] = "a read-write race",
		[REPORT_WRITE_WRITE_RACE] = "a write-write race",
		[REPORT_DIVERGENCE] = "the work-items of a group part ways",
		[REPORT_UNAWAITED_COPY] = "a work-item end without waiting for its copy",
		[REPORT_READ_BEFORE_EXCHANGE] =
			"a plain read of memory that is exchanged atomically",
		[REPORT_UNINIT_STORED] = "an uninitialised value stored",
		[REPORT_UNINIT_DECIDES] = "an uninitialised value used",
		[REPORT_MISALIGNED] = "a misaligned access",
		[REPORT_READ_ONLY_WRITE] = "a write to a read-only buffer",
		[REPORT_INVALID_EVENT] = "a wait for an invalid event",
		[REPORT_FATAL] = "something that it cannot simulate",
	};
	const char *text = texts[report->kind], *space = oclgrind_space_text(report->space);

	if (report->kind == REPORT_BAD_READ || report->kind == REPORT_BAD_WRITE)
		return phrase(wording, "%s of size %" PRIu64 " in %s memory (offset %" PRId64 ")",
			      text, report->size, space, report->offset);
	if (report->kind == REPORT_READ_WRITE_RACE || report->kind == REPORT_WRITE_WRITE_RACE)
		return phrase(wording, "%s in %s memory", text, space);
	return text;
}

void say_first(struct wording *wording, const char *sentence)
{
	struct string_set others = wording->sentences;

	wording->sentences = (struct string_set){0};
	say(wording, "%s", sentence);
	for (size_t i = 0; i < others.count; i++)
		say(wording, "%s", others.items[i]);
}

void say_oclgrind_report(struct wording *wording, const struct oclgrind_report *report)
{
	const struct source_location *location = &report->entities->location;
	const char *text = oclgrind_report_text(wording, report);

	if (location->line)
		say(wording, "Oclgrind sees %s at %s", text,
		    source_location_text(location, wording->arena));
	else
		say(wording, "Oclgrind sees %s", text);
}

static void say_gaps(struct wording *wording, const struct oclgrind_fact *fact)
{
	const char *kernel = wording->facts->kernel;

	if (fact->is_unavailable) {
		say(wording,
		    "the checks that give the line of a race, bad access or uninitialised value: "
		    "%s",
		    wording->sides->has_source ? "Oclgrind is not installed"
					       : "the capture has no source for some kernels");
		return;
	}
	if (!fact->result.checks_races)
		say(wording, "Oclgrind's check for races of %s: its buffers are too large", kernel);
	if (!fact->result.checks_uninit)
		say(wording,
		    "Oclgrind's check for uninitialised values of %s: it fails there, or takes too "
		    "long",
		    kernel);
	if (!oclgrind_is_whole(&fact->result))
		say(wording, "Oclgrind's checks of all work-groups: of large launches it ran only "
			     "some from each end");
}

static void say_no_fault(struct wording *wording, const struct oclgrind_fact *fact)
{
	const struct oclgrind_result *result = &fact->result;

	if (fact->fact.question.variant == SCOPE_CUT_BUFFERS)
		say(wording, "Oclgrind finds no race in the first work-groups");
	else if (fact->fact.question.variant != SCOPE_SAMPLE)
		say(wording, "Oclgrind finds no fault in the work-groups where it shows");
	else if (oclgrind_is_clean(result))
		say(wording, "Oclgrind finds no race, bad access or uninitialised value in the "
			     "whole launch");
	else if (oclgrind_is_whole(result))
		say(wording, "Oclgrind finds no fault, but could not make all its checks");
	else
		say(wording, "Oclgrind finds no fault in %s of the %s work-groups",
		    number_grouped(result->groups_run).text, number_grouped(result->groups).text);
}

void say_oclgrind(struct wording *wording, const struct oclgrind_fact *fact)
{
	if (wording->purpose == WORDING_GAP)
		say_gaps(wording, fact);
	else if (IS_NO(fact))
		say_no_fault(wording, fact);
	else if (wording->purpose == WORDING_DOUBT && fact->result.report_count)
		say_oclgrind_report(wording, fact->result.reports);
}
