#include "tools/diff/report_step.h"

#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/terminal.h"
#include "tools/view/verdicts.h"

/* Changes share a line until it is this long. */
#define LINE_WIDTH 88
#define CHANGE_LINES_SHOWN 3

static void print_row(FILE *out, const char *label, const char *text)
{
	fprintf(out, "  %-8s ", label);
	print_line(out, text);
	fputc('\n', out);
}

static struct side_names names_of(const struct diff_wording *wording,
				  const struct diff_launch *launch)
{
	bool has_file =
		launch->result.judgement.count && launch->result.judgement.differences->expected;
	int compared = has_file ? launch->expected_side : 1;

	return (struct side_names){wording->letters[0], wording->letters[compared]};
}

static void print_origin(FILE *out, const struct diff_wording *wording,
			 const struct diff_launch *launch, size_t inputs)
{
	if (!launch->origin)
		return;
	print_row(out, "origin", origin_text(wording, launch));
	for (size_t i = 0; i < MIN(inputs, launch->input_count); i++)
		print_row(out, "input", input_text(wording, &launch->inputs[i]));
}

static void print_uninit(FILE *out, const struct diff_wording *wording,
			 const struct diff_launch *launch)
{
	if (uninit_may_matter(launch))
		print_row(out, "garbage",
			  wording_printf(wording,
					 "never-written bytes of argument %" PRId64
					 " differ, which matters if the kernel reads them",
					 launch->uninit_argument));
}

/* For a difference that is born at a launch at which nothing has changed. */
static const char *unchanged_text(const struct diff_wording *wording,
				  const struct diff_launch *launch)
{
	if (launch->aliases[0] != launch->aliases[1])
		return wording_printf(
			wording,
			"nothing on record, but arguments %zu and %zu share memory that it writes",
			launch->aliases[0], launch->aliases[1]);
	return launch->uninit_argument >= 0 ? "nothing else on record"
					    : "nothing on record, so suspect a race, atomics, "
					      "uninitialised memory or a read out of bounds";
}

static void print_changes(FILE *out, const struct diff_wording *wording,
			  const struct diff_launch *launch, size_t lines)
{
	const struct changes *changes = &launch->changes;
	const struct timeline *second = diff_timeline(wording->diff, 1);
	uint64_t number = second->steps[launch->partner].number;
	const char *label = "changed", *line = "";

	if (number != (uint64_t)launch->result.command.launch.number)
		print_row(out, wording_printf(wording, "in %s", wording->letters[1]),
			  wording_printf(wording, "it is launch %" PRIu64, number));
	if (launch->origin == ORIGIN_BORN && !changes->count)
		print_row(out, label, unchanged_text(wording, launch));
	for (size_t i = 0; i < changes->count; i++) {
		const char *text = change_text(wording, &changes->items[i]);

		if (*line && strlen(line) + strlen(text) > LINE_WIDTH) {
			if (!--lines) {
				line = wording_printf(wording, "%s; %zu more (see --verbose)", line,
						      changes->count - i);
				break;
			}
			print_row(out, label, line);
			label = line = "";
		}
		line = wording_printf(wording, "%s%s%s", line, *line ? "; " : "", text);
	}
	if (*line)
		print_row(out, label, line);
}

void print_diff_launch(FILE *out, const struct diff_wording *wording,
		       const struct diff_launch *launch)
{
	const struct launch_result *result = &launch->result;

	print_launch_name(out, (uint64_t)result->command.launch.number, result->kernel->name);
	fprintf(out, ", %s against %s: ", wording->letters[0], wording->letters[1]);
	print_verdict(out, result->verdict);
	print_line(out, result->reason ? wording_printf(wording, ": %s", result->reason) : "");
	fputc('\n', out);
	for (size_t i = 0; i < result->judgement.count; i++)
		print_difference(out, "  ", &result->judgement.differences[i],
				 names_of(wording, launch));
	print_origin(out, wording, launch, SIZE_MAX);
	print_uninit(out, wording, launch);
	if (launch->origin)
		print_changes(out, wording, launch, SIZE_MAX);
}

static const char *read_difference_text(const struct diff_wording *wording,
					const struct diff_read *read)
{
	const struct difference *difference = &read->found.difference;

	return wording_printf(wording, "%s of %s %s differ; %s",
			      number_grouped(difference->comparison.differing).text,
			      number_grouped(difference->comparison.elements).text,
			      difference->typed_arg.type->size == 1 ? "bytes" : "elements",
			      severity_text(difference, wording->arena));
}

const char *read_text(const struct diff_wording *wording, uint32_t step, struct error *err)
{
	const char *name = step_text(wording, 0, step);
	struct diff_read read;

	if (diff_inspect_read(wording->diff, step, &read, wording->arena, err) < 0)
		return NULL;
	if (read.reason && read.reason != diff_uninit_reason)
		return wording_printf(wording, "%s is not compared: %s", name, read.reason);
	if (read.reason || !read.found.lineage_count)
		return wording_printf(wording,
				      "%s gets %s bytes that differ but were never written", name,
				      number_grouped(read.found.uninit_bytes).text);
	return wording_printf(wording, "%s: %s; %s", name, read_difference_text(wording, &read),
			      lineage_text(wording, read.found.lineages));
}

static int print_first_read(FILE *out, const struct diff_wording *wording,
			    const struct diff_launch *launch, struct error *err)
{
	uint32_t step =
		diff_first_read(wording->diff, launch->repeats ? launch->repeats : launch->step);
	struct diff_read read;

	if (!step) {
		if (launch->origin && diff_timeline(wording->diff, 0)->has_transfers &&
		    diff_timeline(wording->diff, 1)->has_transfers)
			print_row(out, "read", "no read by the host was traced to it");
		return 0;
	}
	if (diff_inspect_read(wording->diff, step, &read, wording->arena, err) < 0)
		return -1;
	print_row(out, "read",
		  wording_printf(wording, "first by %s: %s", step_text(wording, 0, step),
				 severity_text(&read.found.difference, wording->arena)));
	return 0;
}

int print_highlight(FILE *out, const struct diff_wording *wording, const char *title,
		    const struct diff_launch *launch, enum diff_detail detail, struct error *err)
{
	bool all = detail == DETAIL_ALL;

	print_divergence(out, title, &launch->result, detail >= DETAIL_NUMBERS,
			 names_of(wording, launch));
	if (detail == DETAIL_BRIEF) {
		print_origin(out, wording, launch, 0);
		return 0;
	}
	print_origin(out, wording, launch, all ? SIZE_MAX : 1);
	print_uninit(out, wording, launch);
	print_changes(out, wording, launch, all ? SIZE_MAX : CHANGE_LINES_SHOWN);
	for (size_t i = 0; all && i < launch->changes.count; i++) {
		struct bytes hunks = launch->changes.items[i].source.hunks;

		if (hunks.size)
			print_block(out, "    ", hunks.data, hunks.size);
	}
	return print_first_read(out, wording, launch, err);
}
