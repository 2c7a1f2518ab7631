#include <inttypes.h>

#include "base/number.h"
#include "tools/replay/report.h"
#include "tools/terminal.h"
#include "tools/view/difference.h"

#define SCREEN_LINES 24
#define NAME_WIDTH 32

/* The most of each thing that is shown. */
struct layout {
	/* Of the one or two launches singled out, how many get all their numbers. */
	size_t in_full;
	size_t kernels, reasons, log_lines, notes;
};

/* From roomy to tight. The first that fits is used, and kernels get the lines that are left. */
static const struct layout layouts[] = {
	{2, 6, 4, 8, 4}, {1, 6, 4, 6, 4}, {1, 3, 3, 2, 3}, {0, 3, 3, 2, 3}, {0, 1, 2, 0, 1},
};

static const struct layout unabridged = {0, SIZE_MAX, SIZE_MAX, 0, SIZE_MAX};

static const struct side_names side_names = {"recorded", "replayed"};

static const enum colour verdict_colours[VERDICTS] = {
	[VERDICT_IDENTICAL] = COLOUR_GOOD,  [VERDICT_CLOSE] = COLOUR_GOOD,
	[VERDICT_DIVERGED] = COLOUR_BAD,    [VERDICT_FAILED] = COLOUR_BAD,
	[VERDICT_SKIPPED] = COLOUR_WARNING,
};

static void print_verdict(FILE *out, enum verdict verdict)
{
	fprintf(out, "%s%s%s", colour(verdict_colours[verdict]), verdict_names[verdict],
		colour(COLOUR_OFF));
}

static void print_launch_name(FILE *out, uint64_t number, const char *kernel)
{
	fprintf(out, "launch %" PRIu64 ", ", number);
	print_line(out, kernel);
}

static void print_log(FILE *out, const char *log, size_t lines)
{
	const char *end = log;

	if (!log)
		return;
	for (; lines && *end; lines--)
		end = strchrnul(end, '\n') + (strchr(end, '\n') != NULL);
	print_block(out, "    ", log, (size_t)(end - log));
}

void print_launch_result(FILE *out, const struct launch_result *result)
{
	print_launch_name(out, (uint64_t)result->command.launch.number, result->kernel->name);
	fputs(": ", out);
	print_verdict(out, result->verdict);
	if (result->reason) {
		fputs(": ", out);
		print_line(out, result->reason);
	}
	fputc('\n', out);
	print_log(out, result->log, SIZE_MAX);
	for (size_t i = 0; i < result->judgement.count; i++)
		print_difference(out, "  ", &result->judgement.differences[i], side_names);
}

/* "3 diverged, 97 identical" */
static void print_counts(FILE *out, const struct verdict_counts *counts)
{
	static const enum verdict order[] = {VERDICT_DIVERGED, VERDICT_FAILED, VERDICT_SKIPPED,
					     VERDICT_CLOSE, VERDICT_IDENTICAL};
	const char *separator = "";

	for (size_t i = 0; i < COUNT_OF(order); i++) {
		if (!counts->of[order[i]])
			continue;
		fprintf(out, "%s%s ", separator, number_grouped(counts->of[order[i]]).text);
		print_verdict(out, order[i]);
		separator = ", ";
	}
}

static void print_headline(FILE *out, const struct report *report)
{
	const struct verdict_counts *counts = &report->summary->counts;

	fputs(colour(COLOUR_BOLD), out);
	print_line(out, reader_path(report->reader));
	fprintf(out, "%s: ", colour(COLOUR_OFF));
	print_counts(out, counts);
	fprintf(out, " of %s launch%s\n", number_grouped(counts->launches).text,
		counts->launches == 1 ? "" : "es");
}

static void print_divergence(FILE *out, const char *title, const struct launch_result *result,
			     bool in_full)
{
	SCOPED_ARENA(arena);
	const struct difference *difference = result->judgement.differences;
	size_t others = 0;

	for (size_t i = 1; i < result->judgement.count; i++)
		others += difference[i].verdict != VERDICT_IDENTICAL;
	fprintf(out, "%s%s:%s ", colour(COLOUR_BOLD), title, colour(COLOUR_OFF));
	print_launch_name(out, (uint64_t)result->command.launch.number, result->kernel->name);
	if (others)
		fprintf(out, " (the worst of %zu arguments that differ)", others + 1);
	fputc('\n', out);
	if (in_full) {
		print_difference(out, "  ", difference, side_names);
		return;
	}
	fputs("  ", out);
	print_subject(out, &difference->subject);
	fprintf(out, ": %s; %s of %s differ\n", difference_severity(difference, &arena),
		number_grouped(difference->comparison.differing).text,
		number_grouped(difference->comparison.elements).text);
}

static void print_divergences(FILE *out, const struct summary *summary, size_t in_full)
{
	const struct launch_result *worse = summary_far_worse(summary);

	if (summary->first.result.kernel)
		print_divergence(out, "First divergence", &summary->first.result,
				 in_full > (worse != NULL));
	if (worse)
		print_divergence(out, "Far worse", worse, in_full);
}

static void print_kernel(FILE *out, const struct kernel_summary *kernel, size_t width)
{
	SCOPED_ARENA(arena);
	const struct launch_result *worst = &kernel->worst.result;

	print_line(out, kernel->name);
	fprintf(out, "%*s  ", (int)(width - MIN(width, strlen(kernel->name))), "");
	print_counts(out, &kernel->counts);
	if (worst->kernel)
		fprintf(out, "; launch %" PRId64 ", %s", worst->command.launch.number,
			difference_severity(worst->judgement.differences, &arena));
	fputc('\n', out);
}

static void print_kernels(FILE *out, const struct summary *summary, size_t lines)
{
	size_t count = HASH_COUNT(summary->kernels), width = 0;
	size_t shown = count <= lines ? count : lines - 1;
	const struct kernel_summary *at = summary->kernels;
	struct verdict_counts rest = {0};

	for (size_t i = 0; i < shown; i++, at = at->hh.next)
		width = MAX(width, MIN(strlen(at->name), NAME_WIDTH));
	fputc('\n', out);
	at = summary->kernels;
	for (size_t i = 0; i < shown; i++, at = at->hh.next)
		print_kernel(out, at, width);
	if (shown == count)
		return;
	for (; at; at = at->hh.next)
		for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
			rest.of[verdict] += at->counts.of[verdict];
	fprintf(out, "%zu more kernels (see --verbose): ", count - shown);
	print_counts(out, &rest);
	fputc('\n', out);
}

static void print_reasons(FILE *out, const struct summary *summary, const struct layout *layout)
{
	size_t shown = MIN(summary->reason_count, layout->reasons);

	for (size_t i = 0; i < shown; i++) {
		const struct reason_group *group = &summary->reasons[i];

		fprintf(out, "%s ", number_grouped(group->launches).text);
		print_verdict(out, group->verdict);
		fputs(group->launches > 1 ? " (first " : " (", out);
		print_launch_name(out, group->first, group->kernel);
		fputs("): ", out);
		print_line(out, group->reason);
		fputc('\n', out);
		if (!i)
			print_log(out, group->log, layout->log_lines);
	}
	if (shown < summary->reason_count)
		fprintf(out, "%zu more reasons (see --verbose)\n", summary->reason_count - shown);
}

static bool repeats_recording(const struct report *report)
{
	const struct launch_result *first = &report->summary->first.result;

	return !report_has_changes(report) && !replayer_notes(report->replayer)->count &&
	       !first->judgement.differences->expected &&
	       device_is_same(first->recorded, &first->target->device);
}

static void print_notes(FILE *out, const struct report *report, size_t most)
{
	const struct notes *notes = replayer_notes(report->replayer);

	for (size_t i = 0; i < MIN(notes->count, most); i++) {
		fprintf(out, "%sNote%s      ", colour(COLOUR_WARNING), colour(COLOUR_OFF));
		print_line(out, notes->items[i]);
		if (i + 1 == most && most < notes->count)
			fprintf(out, " (and %zu more; see --verbose)", notes->count - most);
		fputc('\n', out);
	}
	if (report->summary->first.result.kernel && repeats_recording(report))
		fputs("Note      no option changed anything, so suspect a race, atomics or "
		      "uninitialised memory\n",
		      out);
}

static void print_laid_out(FILE *out, const struct report *report, const struct layout *layout)
{
	/* A single launch has just been printed whole. */
	bool is_single = report->summary->counts.launches == 1;

	print_headline(out, report);
	if (!is_single) {
		print_divergences(out, report->summary, layout->in_full);
		print_reasons(out, report->summary, layout);
		print_kernels(out, report->summary, layout->kernels);
		fputc('\n', out);
	}
	print_setting(out, report);
	print_notes(out, report, layout->notes);
	print_next_step(out, report);
}

static size_t count_lines(const struct report *report, const struct layout *layout)
{
	char *text = NULL;
	size_t size = 0, lines = 0;
	FILE *out = must(open_memstream(&text, &size));

	print_laid_out(out, report, layout);
	must_succeed(fclose(out) == 0);
	for (size_t i = 0; i < size; i++)
		lines += text[i] == '\n';
	free(text);
	return lines;
}

static struct layout fit_screen(const struct report *report)
{
	struct layout layout = layouts[0];

	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		size_t lines = count_lines(report, &layouts[i]);

		layout = layouts[i];
		if (lines <= SCREEN_LINES) {
			layout.kernels += SCREEN_LINES - lines;
			break;
		}
	}
	return layout;
}

void print_report(const struct report *report)
{
	bool in_full = report->request->verbose || report->summary->counts.launches == 1;
	struct layout layout = in_full ? unabridged : fit_screen(report);

	print_laid_out(stdout, report, &layout);
}
