/* The report of `diff` as text. Without --verbose it is cut to fit one screen. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "lib/compare/severity.h"
#include "lib/util/text_buffer.h"
#include "tools/diff/report.h"
#include "tools/diff/report_step.h"
#include "tools/terminal.h"
#include "tools/view/failed_calls.h"
#include "tools/view/field.h"
#include "tools/view/order.h"
#include "tools/view/verdicts.h"

#define SCREEN_LINES 24
#define LIST_WIDTH 50
#define LONG_LIST_WIDTH 2000
#define REASONS_SHOWN 2
#define NOTES_SHOWN 3
#define PAIRS_SHOWN 6
#define LINES_OF_FINDING 4

const char *const diff_conclusions[VERDICTS] = {
	[VERDICT_IDENTICAL] = "the same",
	[VERDICT_CLOSE] = "the same within the tolerance",
	[VERDICT_DIVERGED] = "different",
	[VERDICT_SKIPPED] = "no difference found, but not all could be compared",
};

static void print_headline(FILE *out, const struct diff_wording *wording)
{
	const struct diff_outcome *outcome = diff_outcome(wording->diff);

	fprintf(out, "%s%s and %s: %s.%s ", colour(COLOUR_BOLD), wording->letters[0],
		wording->letters[1], diff_conclusions[diff_conclusion(wording->diff)],
		colour(COLOUR_OFF));
	print_verdict_counts(out, &outcome->summary.counts);
	fprintf(out, "%s%s", outcome->summary.counts.launches ? " of " : "",
		counted(outcome->summary.counts.launches, "launch", "launches", wording->arena));
	if (outcome->reads.launches) {
		fputs("; ", out);
		print_verdict_counts(out, &outcome->reads);
		fprintf(out, " of %s",
			counted(outcome->reads.launches, "read", "reads", wording->arena));
	}
	fputc('\n', out);
}

/* The launch that matters most is printed with `detail`, and the others briefly. */
static int print_highlights(FILE *out, const struct diff_wording *wording, enum diff_detail detail,
			    struct error *err)
{
	const struct diff_launch *all = diff_outcome(wording->diff)->highlights;
	const struct diff_launch *first = &all[HIGHLIGHT_FIRST], *large = &all[HIGHLIGHT_LARGE];
	const struct diff_launch *worst = &all[HIGHLIGHT_WORST],
				 *main = large->step ? large : first;
	enum diff_detail lesser = detail == DETAIL_ALL ? detail : DETAIL_BRIEF;

	if (!first->step)
		return worst->step ? print_highlight(out, wording, "Largest difference", worst,
						     lesser, err)
				   : 0;
	if (print_highlight(out, wording, "First divergence", first, large->step ? lesser : detail,
			    err) < 0 ||
	    (large->step &&
	     print_highlight(out, wording, "Far larger error", large, detail, err) < 0))
		return -1;
	if (!severity_is_far_worse(judgement_severity(&worst->result.judgement),
				   judgement_severity(&main->result.judgement)))
		return 0;
	return print_highlight(out, wording, "Worst", worst, lesser, err);
}

static int print_read(FILE *out, const struct diff_wording *wording, uint32_t step, uint64_t count,
		      struct error *err)
{
	if (!step)
		return 0;

	const char *text = read_text(wording, step, err);
	if (!text)
		return -1;
	if (count > 1)
		text = wording_printf(wording, "%s (and %s more)", text,
				      number_grouped(count - 1).text);
	print_labelled(out, "Read", text);
	return 0;
}

static int print_reads(FILE *out, const struct diff_wording *wording, bool verbose,
		       struct error *err)
{
	const struct diff_outcome *outcome = diff_outcome(wording->diff);
	uint32_t diverged = outcome->first_reads[VERDICT_DIVERGED];

	if (verbose) {
		for (uint32_t step = 0; (step = diff_next_read(wording->diff, step));)
			if (print_read(out, wording, step, 1, err) < 0)
				return -1;
		return 0;
	}
	/* The first diverged read is left out if a highlight has already named it. */
	for (enum diff_highlight i = HIGHLIGHT_FIRST; i <= HIGHLIGHT_LARGE; i++)
		if (diff_first_read(wording->diff, outcome->highlights[i].step) == diverged)
			diverged = 0;
	if (print_read(out, wording, diverged, outcome->reads.of[VERDICT_DIVERGED], err) < 0)
		return -1;
	return print_read(out, wording, outcome->first_reads[VERDICT_SKIPPED],
			  outcome->reads.of[VERDICT_SKIPPED], err);
}

static void print_gaps(FILE *out, const struct diff_wording *wording, bool verbose)
{
	const struct diff_outcome *outcome = diff_outcome(wording->diff);
	size_t width = verbose ? LONG_LIST_WIDTH : LIST_WIDTH;
	struct summary others = {0};

	for (size_t i = 0; i < outcome->summary.reason_count; i++)
		if (strcmp(outcome->summary.reasons[i].reason, diff_unmatched_reason) != 0)
			others.reasons[others.reason_count++] = outcome->summary.reasons[i];
	print_reasons(out, &others, verbose ? SIZE_MAX : REASONS_SHOWN, 0);
	for (int side = 0; side < 2; side++) {
		const char *label = wording_printf(wording, "Only in %s", wording->letters[side]);

		if (outcome->unmatched[side])
			print_labelled(
				out, label,
				wording_printf(wording, "%s: %s",
					       counted(outcome->unmatched[side], "launch",
						       "launches", wording->arena),
					       unmatched_text(wording, side, ROLE_LAUNCH, width)));
		if (outcome->unmatched_reads[side])
			print_labelled(out, label,
				       wording_printf(wording, "%s: %s",
						      counted(outcome->unmatched_reads[side],
							      "read", "reads", wording->arena),
						      unmatched_text(wording, side, ROLE_READ,
								     verbose ? width : 0)));
	}
}

static void print_notes(FILE *out, const struct diff_wording *wording, bool verbose)
{
	const struct notes *notes = &diff_outcome(wording->diff)->notes;
	size_t shown = verbose ? notes->count : MIN(notes->count, NOTES_SHOWN);

	for (size_t i = 0; i < shown; i++) {
		const char *text = notes->items[i];

		if (i + 1 == shown && shown < notes->count)
			text = wording_printf(wording, "%s (and %zu more; see --verbose)", text,
					      notes->count - shown);
		print_labelled(out, "Note", text);
	}
}

static const char *pair_text(const struct diff_wording *wording)
{
	const struct diff_outcome *outcome = diff_outcome(wording->diff);
	const struct diff_launch *first = &outcome->highlights[HIGHLIGHT_FIRST],
				 *worst = &outcome->highlights[HIGHLIGHT_WORST];
	const char *conclusion = diff_conclusions[diff_conclusion(wording->diff)];

	if (!first->step)
		return conclusion;
	return wording_printf(wording, "%s from %s on; at worst %s", conclusion,
			      step_text(wording, 0, first->step),
			      severity_text(worst->result.judgement.differences, wording->arena));
}

/* Prints "Agreement: A = C  |  B", and then a line for every two groups. */
static void print_groups(FILE *out, const struct multi_diff *multi, bool verbose,
			 struct arena *arena)
{
	size_t pairs = 0;

	fprintf(out, "%sAgreement:%s", colour(COLOUR_BOLD), colour(COLOUR_OFF));
	for (size_t group = 0; group < multi->count; group++) {
		const char *separator = group ? "  | " : "";

		for (size_t i = group; i < multi->count; i++)
			if (multi->groups[i] == group) {
				fprintf(out, "%s %s", separator, capture_letter(i, arena));
				separator = " =";
			}
	}
	fputc('\n', out);
	for (size_t first = 0; first < multi->count; first++)
		for (size_t second = first + 1; second < multi->count; second++) {
			if (multi->groups[first] != first || multi->groups[second] != second)
				continue;
			pairs++;
			if (pairs > PAIRS_SHOWN && !verbose)
				continue;

			struct diff_wording wording = diff_wording_of(multi, first, second, arena);
			fprintf(out, "  %s and %s: ", wording.letters[0], wording.letters[1]);
			print_line(out, pair_text(&wording));
			fputc('\n', out);
		}
	if (pairs > PAIRS_SHOWN && !verbose)
		fprintf(out, "  %zu more pairs (see --verbose)\n", pairs - PAIRS_SHOWN);
}

static int print_captures(FILE *out, const struct multi_diff *multi, struct arena *arena,
			  struct error *err)
{
	for (size_t i = 0; i < multi->count; i++) {
		const struct timeline *timeline = multi->timelines[i];
		const char *text = reader_path(timeline->reader);
		const struct device *device;

		if (timeline_device(timeline, &device, err) < 0)
			return -1;
		if (device)
			text = must(
				arena_printf(arena, "%s: %s", text, device_text(device, arena)));
		print_labelled(out, capture_letter(i, arena), text);
	}
	return 0;
}

static bool has_clean_order(const struct order_report *order)
{
	return order->checked && !order->count && !order->gaps.count;
}

/* About how many lines print_order() will take. */
static int order_lines(const struct order_report *order)
{
	if (has_clean_order(order))
		return 0;

	size_t gaps = order->checked ? order->gaps.count : 0;
	return 1 + (int)(LINES_OF_FINDING * MIN(order->count, 2) + gaps);
}

static void print_orders(const struct diff_report *report, struct arena *arena)
{
	size_t clean = 0;

	for (size_t i = 0; i < report->multi->count; i++)
		if (has_clean_order(&report->orders[i]))
			clean++;
		else
			print_order(must(arena_printf(arena, "Order %s", capture_letter(i, arena))),
				    &report->orders[i], report->verbose);
	if (clean == report->multi->count)
		print_field("Order", "no unordered access found in any of the runs");
	else if (clean)
		print_field("Order", "no unordered access found in %s",
			    clean > 1 ? "the others" : "the other");
}

/* Prints everything but the unordered accesses. The table of kernels has at most `kernels` rows. */
static int print_body(FILE *out, const struct diff_report *report, enum diff_detail detail,
		      size_t kernels, struct error *err)
{
	SCOPED_ARENA(arena);
	struct diff_wording wording =
		diff_wording_of(report->multi, 0, multi_diff_most_relevant(report->multi), &arena);
	const struct summary *summary = &diff_outcome(wording.diff)->summary;

	if (report->multi->count > 2)
		print_groups(out, report->multi, report->verbose, &arena);
	print_headline(out, &wording);
	if (print_highlights(out, &wording, detail, err) < 0 ||
	    print_reads(out, &wording, report->verbose, err) < 0)
		return -1;
	print_gaps(out, &wording, report->verbose);
	for (size_t i = 0; i < report->multi->count; i++)
		print_failed_calls(
			out, wording_printf(&wording, "Errors %s", capture_letter(i, &arena)),
			reader_failed_calls(report->multi->timelines[i]->reader), report->verbose);
	if (kernels && summary_worst(summary) &&
	    (report->verbose || HASH_COUNT(summary->kernels) > 1))
		print_kernel_table(out, summary, kernels);
	fputc('\n', out);
	if (print_captures(out, report->multi, &arena, err) < 0)
		return -1;
	print_notes(out, &wording, report->verbose);
	return 0;
}

/* How many lines of the screen remain for the table of kernels; negative if none do. */
static int count_spare_lines(const struct diff_report *report, enum diff_detail detail, int *spare,
			     struct error *err)
{
	SCOPED_ARENA(arena);
	struct text_buffer buffer;
	int status = print_body(text_buffer_open(&buffer), report, detail, 0, err);
	struct bytes text = text_buffer_close(&buffer, &arena);

	*spare = SCREEN_LINES - 1;
	for (size_t i = 0; i < text.size; i++)
		if (((const char *)text.data)[i] == '\n')
			--*spare;
	for (size_t i = 0; i < report->multi->count; i++)
		*spare -= order_lines(&report->orders[i]);
	return status;
}

int print_diff_report(const struct diff_report *report, struct error *err)
{
	SCOPED_ARENA(arena);
	enum diff_detail detail = report->verbose ? DETAIL_ALL : DETAIL_NUMBERS;
	int spare = INT32_MAX;

	if (!report->verbose && count_spare_lines(report, detail, &spare, err) < 0)
		return -1;
	if (spare < 0) {
		detail = DETAIL_CHANGES;
		if (count_spare_lines(report, detail, &spare, err) < 0)
			return -1;
	}
	if (print_body(stdout, report, detail, spare > 2 ? (size_t)spare - 1 : 0, err) < 0)
		return -1;
	print_orders(report, &arena);
	return 0;
}
