/*
 * The text report on one capture. Unless it is unabridged, it is cut to fit one screen: it is
 * printed into a buffer in ever tighter layouts until the lines are few enough.
 */
#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/replay/report.h"
#include "tools/terminal.h"
#include "tools/view/report_fields.h"
#include "tools/view/verdicts.h"

#define SCREEN_LINES 24

/* How many of each thing are shown at most. */
struct layout {
	/* How many divergences get all their numbers. The far worse one, if any, comes first. */
	size_t in_full;
	size_t kernels, reasons, log_lines, notes;
};

/* From roomy to tight. The first that fits is used, and kernels get the lines that are left. */
static const struct layout layouts[] = {
	{2, 6, 4, 8, 4}, {1, 6, 4, 6, 4}, {1, 3, 3, 2, 3}, {0, 3, 3, 2, 3}, {0, 1, 2, 0, 1},
};

static const struct layout unabridged = {0, SIZE_MAX, SIZE_MAX, 0, SIZE_MAX};

const struct side_names replay_side_names = {"recorded", "replayed"};

bool report_is_unabridged(const struct replay_report *report)
{
	return report->request->verbose || report->summary->counts.launches == 1;
}

void print_launch_result(FILE *out, const struct launch_result *result)
{
	SCOPED_ARENA(arena);
	const char *labelled = labelled_values(&launch_result_fields, result, &arena);

	print_launch_name(out, (uint64_t)result->command.launch.number, result->kernel->name);
	fputs(": ", out);
	print_verdict(out, result->verdict);
	if (result->reason) {
		fputs(": ", out);
		print_line(out, result->reason);
	}
	fputc('\n', out);
	print_log(out, result->log, SIZE_MAX);
	if (*labelled) {
		fputs("  ", out);
		print_line(out, labelled);
		fputc('\n', out);
	}
	for (size_t i = 0; i < result->judgement.count; i++)
		print_difference(out, "  ", &result->judgement.differences[i], replay_side_names);
	if (result->printed) {
		fputs("  the replay printed:\n", out);
		print_log(out, result->printed, SIZE_MAX);
	}
	if (result->spread.runs)
		print_spread(out, &result->spread);
}

static void print_headline(FILE *out, const struct replay_report *report)
{
	const struct verdict_counts *counts = &report->summary->counts;

	fputs(colour(COLOUR_BOLD), out);
	print_line(out, report->portion->path);
	fprintf(out, "%s: ", colour(COLOUR_OFF));
	print_verdict_counts(out, counts);
	fprintf(out, " of %s launch%s%s%s\n", number_grouped(counts->launches).text,
		counts->launches == 1 ? "" : "es",
		report->request->options.chain ? ", chained" : "",
		report->info ? "" : ", before an error ended the replay");
}

static void print_divergences(FILE *out, const struct summary *summary, size_t in_full)
{
	const struct launch_result *worse = summary_far_worse(summary);
	bool first_in_full = worse ? in_full >= 2 : in_full >= 1;

	if (summary->first.result.kernel)
		print_divergence(out, "First divergence", &summary->first.result, first_in_full,
				 replay_side_names);
	if (worse)
		print_divergence(out, "Far worse", worse, in_full >= 1, replay_side_names);
}

/* Whether the first divergence arose with the recorded device, flags and source. */
static bool changed_nothing(const struct replay_report *report)
{
	const struct launch_result *first = &report->summary->first.result;

	return !side_changes_launches(&report->request->options.side) && !report->noise->repeated &&
	       !report->info->notes.count && !first->judgement.differences->expected &&
	       device_is_same(first->recorded, &first->target->device);
}

static void print_notes(FILE *out, const struct replay_report *report, size_t limit)
{
	const struct notes *notes = &report->info->notes;

	for (size_t i = 0; i < MIN(notes->count, limit); i++) {
		fprintf(out, "%sNote%s      ", colour(COLOUR_WARNING), colour(COLOUR_OFF));
		print_line(out, notes->items[i]);
		if (i + 1 == limit && limit < notes->count)
			fprintf(out, " (and %zu more; see --verbose)", notes->count - limit);
		fputc('\n', out);
	}
	if (report->summary->first.result.kernel && changed_nothing(report))
		fputs("Note      no option changed anything: the launch does not repeat its own "
		      "result\n",
		      out);
}

/*
 * The curve of a chain gets the lines of the kernel table. These numbers of rows divide
 * GROWTH_SEGMENTS, so that the rows of a long run cover equal numbers of launches.
 */
static size_t curve_rows(size_t room)
{
	static const size_t choices[] = {20, 10, 8, 6, 5, 4, 3, 2};

	for (size_t i = 0; i < COUNT_OF(choices); i++)
		if (choices[i] <= room)
			return choices[i];
	return 1;
}

static void print_laid_out(FILE *out, const struct replay_report *report,
			   const struct layout *layout)
{
	/* A single launch has already been printed in full. */
	bool is_single = report->summary->counts.launches == 1;
	bool is_chain = report->request->options.chain;

	print_headline(out, report);
	if (!is_single) {
		print_noise(out, report);
		if (!is_chain)
			print_divergences(out, report->summary, layout->in_full);
		print_reasons(out, report->summary, layout->reasons, layout->log_lines);
		if (is_chain)
			print_growth(out, report, curve_rows(layout->kernels));
		if (!is_chain || report->request->verbose)
			print_kernel_table(out, report->summary, layout->kernels);
		fputc('\n', out);
	}
	print_setting(out, report);
	print_notes(out, report, layout->notes);
	print_next_step(out, report);
}

static size_t count_lines(const struct replay_report *report, const struct layout *layout)
{
	SCOPED_ARENA(arena);
	struct text_buffer buffer;
	size_t lines = 0;

	print_laid_out(text_buffer_open(&buffer), report, layout);
	for (const char *at = text_buffer_close(&buffer, &arena).data; *at; at++)
		if (*at == '\n')
			lines++;
	return lines;
}

static struct layout fit_screen(const struct replay_report *report, size_t room)
{
	struct layout layout = layouts[0];

	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		size_t lines = count_lines(report, &layouts[i]);

		layout = layouts[i];
		if (lines <= room) {
			layout.kernels += room - lines;
			break;
		}
	}
	return layout;
}

void print_report(FILE *out, const struct replay_report *report, size_t lines_above)
{
	if (!report->info) {
		print_headline(out, report);
		print_divergences(out, report->summary, 1);
		return;
	}

	struct layout layout = unabridged;
	if (!report_is_unabridged(report))
		layout = fit_screen(report, SCREEN_LINES - lines_above);
	print_laid_out(out, report, &layout);
}
