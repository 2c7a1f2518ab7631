/* The findings of the check of order, as text. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/util/util.h"
#include "tools/view/field.h"
#include "tools/view/host_place.h"
#include "tools/view/order.h"

#define FINDINGS_SHOWN 3

#define TEXT(...) ((const char *)must(arena_printf(arena, __VA_ARGS__)))

static const char *const doubts[] = {
	[DOUBT_THREADS] = "the application's own thread locks may order them",
	[DOUBT_BLOCKING_WRITE] =
		"most drivers complete a blocking write; Intel's CPU runtime may not",
	[DOUBT_BYTES_READ] = "the kernel may not read those bytes",
	[DOUBT_BYTES_WRITTEN] = "the capture does not show which bytes the kernel wrote",
	[DOUBT_SAME_VALUES] = "the later one changed nothing there in this run",
	[DOUBT_ATOMICS] = "they may share the bytes through atomic operations",
	[DOUBT_READ_MAPPING] = "the mapping that ends there was only for reading",
	[DOUBT_UNSEEN_WAIT] = "the capture may lack a wait",
};

static const char *const memory_nouns[] = {
	[MEMORY_BUFFER] = "buffer",	 [MEMORY_IMAGE] = "image",  [MEMORY_SVM] = "SVM allocation",
	[MEMORY_USM] = "USM allocation", [MEMORY_OTHER] = "memory",
};

static const char *memory_text(const struct order_finding *finding, struct arena *arena)
{
	return TEXT("%s %" PRIu64 " from byte %s", memory_nouns[finding->memory_kind],
		    finding->memory, number_grouped(finding->offset).text);
}

static const char *argument_text(const struct order_participant *participant, struct arena *arena)
{
	if (participant->arg < 0)
		return "through a pointer";
	return participant->arg_name
		       ? TEXT("argument %" PRId64 " '%s'", participant->arg, participant->arg_name)
		       : TEXT("argument %" PRId64, participant->arg);
}

static const char *participant_text(const struct order_finding *finding,
				    const struct order_participant *participant,
				    struct arena *arena)
{
	const char *where = TEXT("queue %" PRIu64, participant->queue);

	if (finding->second.command && finding->first.thread != finding->second.thread)
		where = TEXT("%s, thread %" PRIu64, where, participant->thread);
	if (participant->kernel)
		return TEXT("launch %" PRId64 " (%s, %s, %s)", participant->launch,
			    participant->kernel, argument_text(participant, arena), where);
	return TEXT("%s (command %" PRIu64 ", %s, %s)", participant->call, participant->command,
		    participant->after_launch < 0
			    ? "before any launch"
			    : TEXT("after launch %" PRId64, participant->after_launch),
		    where);
}

static const char *verb(const struct order_participant *participant)
{
	if (participant->kind == COMMAND_MAP)
		return "maps";
	if (participant->kind == COMMAND_UNMAP)
		return "unmaps";
	if (participant->writes)
		return "writes";
	return participant->kind == COMMAND_LAUNCH ? "uses" : "reads";
}

/* A finding as a headline, and a line for each of its commands. */
struct finding_lines {
	const char *headline, *first, *second;
};

static struct finding_lines describe_finding(const struct order_finding *finding,
					     struct arena *arena)
{
	const char *memory = memory_text(finding, arena);
	const char *first = participant_text(finding, &finding->first, arena);
	const char *second =
		finding->second.command ? participant_text(finding, &finding->second, arena) : NULL;

	switch (finding->kind) {
	case ORDER_RACE:
		return (struct finding_lines){TEXT("nothing orders two commands on %s", memory),
					      TEXT("%s %s it", first, verb(&finding->first)),
					      TEXT("%s %s it", second, verb(&finding->second))};
	case ORDER_STILL_MAPPED:
		return (struct finding_lines){
			TEXT("a launch runs while the host has mapped %s", memory),
			TEXT("%s maps it for %s", first,
			     finding->first.writes ? "writing" : "reading"),
			TEXT("%s %s it", second, verb(&finding->second))};
	case ORDER_SOURCE_CHANGED:
		return (struct finding_lines){
			"the host changed or freed the source of a non-blocking "
			"write before waiting "
			"for it",
			TEXT("%s writes %s", first, memory), NULL};
	case ORDER_NEVER_AWAITED:
		break;
	}
	return (struct finding_lines){"the host never waits for a non-blocking read",
				      TEXT("%s reads %s", first, memory), NULL};
}

static const char *repeats_text(const struct order_finding *finding, struct arena *arena)
{
	return finding->count > 1
		       ? TEXT(" (and %s more like it)", number_grouped(finding->count - 1).text)
		       : "";
}

const char *order_finding_text(const struct order_finding *finding, struct arena *arena)
{
	struct finding_lines lines = describe_finding(finding, arena);

	return TEXT("%s%s: %s%s%s", lines.headline, repeats_text(finding, arena), lines.first,
		    lines.second ? TEXT(", and %s", lines.second) : "",
		    finding->doubt ? TEXT("; possible only, since %s", doubts[finding->doubt])
				   : "");
}

const char *order_place_text(const struct order_participant *participant, struct arena *arena)
{
	return host_place_line(participant->place, TEXT("%" PRIu64, participant->command), arena);
}

static void print_participant(const char *line, const struct order_participant *participant,
			      bool with_stack, struct arena *arena)
{
	print_field("", "  %s", line);
	print_field("", "    %s", order_place_text(participant, arena));
	if (with_stack)
		print_host_stack(stdout, participant->place);
}

static void print_finding(const struct order_finding *finding, bool with_stacks,
			  struct arena *arena)
{
	struct finding_lines lines = describe_finding(finding, arena);

	print_field("", "%s: %s%s", finding->doubt ? "possible" : "certain", lines.headline,
		    repeats_text(finding, arena));
	print_participant(lines.first, &finding->first, with_stacks, arena);
	if (lines.second)
		print_participant(lines.second, &finding->second, with_stacks, arena);
	if (finding->doubt)
		print_field("", "  but %s", doubts[finding->doubt]);
}

static const char *summary_text(const struct order_report *report, struct arena *arena)
{
	size_t possible = report->count - report->certain;

	if (!report->count)
		return "no unordered access found";
	if (!report->certain)
		return TEXT("no certain unordered access, %zu possible", possible);
	return TEXT("%zu unordered %s%s", report->certain,
		    report->certain == 1 ? "access" : "accesses",
		    possible ? TEXT(", and %zu possible", possible) : "");
}

void print_order(const char *label, const struct order_report *report, bool all)
{
	SCOPED_ARENA(arena);
	/* By default, at most one finding that is merely possible is shown. */
	size_t shown = all ? report->count
			   : MIN(report->count, MIN(report->certain + 1, (size_t)FINDINGS_SHOWN));

	if (!report->checked) {
		print_field(label, "not checked: %s", report->gaps.items[0]);
		return;
	}
	print_field(label, "%s", summary_text(report, &arena));
	for (size_t i = 0; i < shown; i++)
		print_finding(&report->findings[i], all, &arena);
	if (shown < report->count)
		print_field("", "and %zu more, which 'show --all' lists", report->count - shown);
	for (size_t i = 0; i < report->gaps.count; i++)
		print_field("", "note: %s", report->gaps.items[i]);
}
