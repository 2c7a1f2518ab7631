#include "tools/diff/story.h"

#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/terminal.h"
#include "tools/view/verdicts.h"

/* Changes share a line until it is this long. */
#define LINE_WIDTH 88

static void print_row(FILE *out, const char *label, const char *text)
{
	fprintf(out, "  %-8s ", label);
	print_line(out, text);
	fputc('\n', out);
}

static struct side_names names_of(const struct telling *telling, const struct diff_launch *launch)
{
	bool has_file =
		launch->result.judgement.count && launch->result.judgement.differences->expected;

	return (struct side_names){telling->letters[0],
				   telling->letters[!has_file || launch->expected_side]};
}

static void print_origin(FILE *out, const struct telling *telling, const struct diff_launch *launch,
			 size_t inputs)
{
	if (!launch->onset)
		return;
	print_row(out, "origin", onset_text(telling, launch));
	for (size_t i = 0; i < MIN(inputs, launch->input_count); i++)
		print_row(out, "input", input_text(telling, &launch->inputs[i]));
}

static void print_garbage(FILE *out, const struct telling *telling,
			  const struct diff_launch *launch)
{
	if (garbage_may_matter(launch))
		print_row(out, "garbage",
			  say(telling,
			      "never-written bytes of argument %" PRId64
			      " differ, which matters if the kernel reads them",
			      launch->unwritten_argument));
}

/* For a difference that is born although the launches are alike. */
static const char *unchanged_text(const struct telling *telling, const struct diff_launch *launch)
{
	if (launch->aliases[0] != launch->aliases[1])
		return say(
			telling,
			"nothing on record, but arguments %zu and %zu share memory that it writes",
			launch->aliases[0], launch->aliases[1]);
	return launch->unwritten_argument >= 0 ? "nothing else on record"
					       : "nothing on record, so suspect a race, atomics, "
						 "uninitialised memory or a read out of bounds";
}

static void print_changes(FILE *out, const struct telling *telling,
			  const struct diff_launch *launch, size_t lines)
{
	const struct changes *changes = &launch->changes;
	const struct timeline *second = diff_timeline(telling->diff, 1);
	uint64_t number = second->steps[launch->partner].number;
	const char *label = "changed", *line = "";

	if (number != (uint64_t)launch->result.command.launch.number)
		print_row(out, say(telling, "in %s", telling->letters[1]),
			  say(telling, "it is launch %" PRIu64, number));
	if (launch->onset == ONSET_BORN && !changes->count)
		print_row(out, label, unchanged_text(telling, launch));
	for (size_t i = 0; i < changes->count; i++) {
		const char *text = change_text(telling, &changes->items[i]);

		if (*line && strlen(line) + strlen(text) > LINE_WIDTH) {
			if (!--lines) {
				line = say(telling, "%s; %zu more (see --verbose)", line,
					   changes->count - i);
				break;
			}
			print_row(out, label, line);
			label = line = "";
		}
		line = say(telling, "%s%s%s", line, *line ? "; " : "", text);
	}
	if (*line)
		print_row(out, label, line);
}

void print_diff_launch(FILE *out, const struct telling *telling, const struct diff_launch *launch)
{
	const struct launch_result *result = &launch->result;

	print_launch_name(out, (uint64_t)result->command.launch.number, result->kernel->name);
	fprintf(out, ", %s against %s: ", telling->letters[0], telling->letters[1]);
	print_verdict(out, result->verdict);
	print_line(out, result->reason ? say(telling, ": %s", result->reason) : "");
	fputc('\n', out);
	for (size_t i = 0; i < result->judgement.count; i++)
		print_difference(out, "  ", &result->judgement.differences[i],
				 names_of(telling, launch));
	print_origin(out, telling, launch, SIZE_MAX);
	print_garbage(out, telling, launch);
	if (launch->onset)
		print_changes(out, telling, launch, SIZE_MAX);
}

static const char *seen_text(const struct telling *telling, const struct diff_read *read)
{
	const struct difference *difference = &read->found.difference;

	return say(telling, "%s of %s %s differ; %s",
		   number_grouped(difference->comparison.differing).text,
		   number_grouped(difference->comparison.elements).text,
		   difference->subject.type->size == 1 ? "bytes" : "elements",
		   difference_severity(difference, telling->arena));
}

const char *read_text(const struct telling *telling, uint32_t step, struct error *err)
{
	const char *name = step_text(telling, 0, step);
	struct diff_read read;

	if (diff_inspect_read(telling->diff, step, &read, telling->arena, err) < 0)
		return NULL;
	if (read.reason && read.reason != diff_garbage_reason)
		return say(telling, "%s is not compared: %s", name, read.reason);
	if (read.reason || !read.found.trail_count)
		return say(telling, "%s gets %s bytes that differ but were never written", name,
			   number_grouped(read.found.unwritten_bytes).text);
	return say(telling, "%s: %s; %s", name, seen_text(telling, &read),
		   trail_text(telling, read.found.trails));
}

static int print_first_read(FILE *out, const struct telling *telling,
			    const struct diff_launch *launch, struct error *err)
{
	uint32_t step =
		diff_first_read(telling->diff, launch->repeats ? launch->repeats : launch->step);
	struct diff_read read;

	if (!step) {
		if (launch->onset && diff_timeline(telling->diff, 0)->has_transfers &&
		    diff_timeline(telling->diff, 1)->has_transfers)
			print_row(out, "read", "no read by the host was traced to it");
		return 0;
	}
	if (diff_inspect_read(telling->diff, step, &read, telling->arena, err) < 0)
		return -1;
	print_row(out, "read",
		  say(telling, "first by %s: %s", step_text(telling, 0, step),
		      difference_severity(&read.found.difference, telling->arena)));
	return 0;
}

int print_highlight(FILE *out, const struct telling *telling, const char *title,
		    const struct diff_launch *launch, enum detail detail, struct error *err)
{
	bool all = detail == DETAIL_ALL;

	print_divergence(out, title, &launch->result, detail >= DETAIL_NUMBERS,
			 names_of(telling, launch));
	print_origin(out, telling, launch, all ? SIZE_MAX : detail > DETAIL_BRIEF);
	if (detail == DETAIL_BRIEF)
		return 0;
	print_garbage(out, telling, launch);
	print_changes(out, telling, launch, all ? SIZE_MAX : 3);
	for (size_t i = 0; all && i < launch->changes.count; i++) {
		struct bytes hunks = launch->changes.items[i].source.hunks;

		if (hunks.size)
			print_block(out, "    ", hunks.data, hunks.size);
	}
	return print_first_read(out, telling, launch, err);
}
