/* An explanation as text. Without --verbose, only the first finding is shown in full. */
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/number.h"
#include "lib/util/text_buffer.h"
#include "lib/util/util.h"
#include "tools/explain/explanation_view.h"
#include "tools/explain/operation_view.h"
#include "tools/explain/precision_view.h"
#include "tools/explain/two_runs_view.h"
#include "tools/explain/wording/wording.h"
#include "tools/terminal.h"
#include "tools/view/difference.h"
#include "tools/view/failed_calls.h"
#include "tools/view/field.h"
#include "tools/view/host_place.h"
#include "tools/view/order.h"
#include "tools/view/verdicts.h"

#define WIDTH 100
#define INDENT "           "

/* How many of each are shown without --verbose. */
#define EVIDENCE_SHOWN 5
#define PATCH_LINES_SHOWN 12
#define FINDINGS_SHOWN 8
#define NOTES_SHOWN 2
#define LOG_LINES_SHOWN 3

struct printer {
	bool verbose;
	/* Whether something was left out that --verbose shows. */
	bool is_cut;
	struct arena arena;
};

static size_t limit_count(struct printer *printer, size_t count, size_t most)
{
	printer->is_cut |= !printer->verbose && count > most;
	return printer->verbose ? count : MIN(count, most);
}

/* Takes as many words from *text as fit into `room` columns. */
static const char *next_wrapped_line(const char **text, size_t room, struct arena *arena)
{
	const char *start = *text,
		   *space = strlen(start) > room ? memrchr(start, ' ', room + 1) : NULL;
	size_t length = space && space > start ? (size_t)(space - start) : strlen(start);

	*text += length + strspn(start + length, " ");
	return must(arena_copy(arena, start, length));
}

static PRINTF(2, 3) void print_paragraph(const char *label, const char *format, ...)
{
	SCOPED_ARENA(arena);
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	for (const char *at = text, *more = ""; *at; label = "", more = "  ")
		print_field(label, "%s%s", more,
			    next_wrapped_line(&at, WIDTH - strlen(INDENT) - strlen(more), &arena));
}

/* With only one side's values, the operation is merely the first that could have differed. */
static bool is_only_candidate(const struct finding *finding)
{
	const struct traced_operation *operation = finding->operation;

	return finding_is_guess(finding) && operation &&
	       !(operation->sides[REFERENCE].value.leaf && operation->sides[OTHER].value.leaf);
}

static const char *where_text(const struct finding *finding, struct arena *arena)
{
	const char *run = "";

	if (finding->capture)
		run = must(arena_printf(arena, " of %s%s", run_letter(finding->run),
					finding->is_in_both_runs ? " (and in the other run)" : ""));
	if (!finding->kernel || finding->launch < 0)
		return must(arena_printf(arena, "%s%s",
					 finding->kernel ? finding->kernel : "the host's commands",
					 run));

	const char *more = "", *line = "";
	if (finding->launches > 1 && !finding->order)
		more = must(arena_printf(arena, " and %s%s more",
					 finding->may_have_more ? "at least " : "",
					 number_grouped(finding->launches - 1).text));
	if (finding->location.line)
		line = must(arena_printf(arena, ", %s%s",
					 finding->is_line_guessed ? "perhaps " : "",
					 source_location_text(&finding->location, arena)));
	return must(arena_printf(arena, "%s, launch %" PRId64 "%s%s%s", finding->kernel,
				 finding->launch, run, more, line));
}

static const char *time_text(uint64_t ns, struct arena *arena)
{
	if (ns < NS_PER_MS)
		return must(arena_printf(arena, "%.0f us", (double)ns / 1e3));

	int decimals = ns < 100 * NS_PER_MS ? 1 : 0;
	return must(arena_printf(arena, "%.*f ms", decimals, (double)ns / NS_PER_MS));
}

/*
 * Without --verbose, only the changed lines of a patch are shown, and the line after an insertion,
 * which says where that goes.
 */
static void print_patch(struct printer *printer, const char *patch)
{
	size_t printed = 0;
	bool follows_context = false, is_inserting = false;

	for (const char *at = patch; *at;) {
		size_t length = strcspn(at, "\n");
		bool is_change = strchr("+-", *at) && strncmp(at, "--- ", 4) != 0 &&
				 strncmp(at, "+++ ", 4) != 0;
		bool is_shown = is_change || (is_inserting && *at == ' ');

		if (printer->verbose || (is_shown && printed++ < PATCH_LINES_SHOWN))
			print_block(stdout, INDENT "  ", at, length);
		is_inserting = *at == '+' && (follows_context || is_inserting);
		follows_context = *at == ' ';
		at += length;
		if (*at)
			at++;
	}
	if (limit_count(printer, printed, PATCH_LINES_SHOWN) < printed)
		print_field("", "  and %zu more lines", printed - PATCH_LINES_SHOWN);
}

static const char *verification_text(const struct finding *finding, struct arena *arena)
{
	if (!finding_is_verified(finding))
		return "(Not verified.)";
	if (finding->mended_launches <= 1)
		return "(Verified.)";
	return must(arena_printf(arena, "(Verified on %s launches.)",
				 number_grouped(finding->mended_launches).text));
}

static void print_remedy(struct printer *printer, const struct finding *finding,
			 const struct wording *wording)
{
	const struct remedy *remedy = &finding->remedy;
	size_t obstacles = limit_count(printer, wording->obstacles.count, EVIDENCE_SHOWN);

	if (!wording->remedy)
		return;
	print_paragraph("Remedy", "%s %s", wording->remedy,
			verification_text(finding, &printer->arena));
	if (finding->review.outcome > REVIEW_UNTRIED)
		return;
	if (remedy->patch.diff)
		print_patch(printer, remedy->patch.diff);
	for (size_t i = 0; i < obstacles; i++)
		print_field(i ? "" : "In the way", "%s", wording->obstacles.items[i]);
	if (remedy->timed_on)
		print_field("Cost", "%s in place of %s on %s%s",
			    time_text(remedy->after_ns, &printer->arena),
			    time_text(remedy->before_ns, &printer->arena), remedy->timed_on,
			    MAX(remedy->before_ns, remedy->after_ns) < NS_PER_MS / 5
				    ? ", which is too short to tell"
				    : "");
}

static void print_effect(struct printer *printer, const struct finding *finding)
{
	const struct difference *difference = finding->difference;
	const struct typed_arg *typed_arg = &difference->typed_arg;
	const char *severity = severity_text(difference, &printer->arena);

	if (finding_only_moves_values(finding))
		severity = "the values are the same, in other places";
	if (difference->unmeasured) {
		print_paragraph("Effect", "%s", severity);
		return;
	}

	const char *name = typed_arg->name;
	if (!*name)
		name = must(
			arena_printf(&printer->arena, "argument %" PRId64, typed_arg->argument));
	print_paragraph("Effect", "%s of %s elements of %s differ; %s",
			number_grouped(difference->comparison.differing).text,
			number_grouped(difference->comparison.elements).text, name, severity);
}

static const char *cause_text(const struct finding *finding, struct arena *arena)
{
	static const char *const marks[GRADES] = {"", " (likely)", " (a guess)", " (latent)"};

	/* "unexplained" would suggest that the experiments were made, and failed. */
	if (finding->is_unfinished && finding->cause == CAUSE_UNEXPLAINED)
		return "out of time";
	return must(arena_printf(arena, "%s%s", cause_infos[finding->cause].name,
				 finding->cause == CAUSE_UNEXPLAINED ? "" : marks[finding->grade]));
}

static void print_precision(struct printer *printer, const struct finding *finding)
{
	if (!finding->precision->reason) {
		print_paragraph("In double", "%s", precision_conclusion(finding, &printer->arena));
		print_distances(finding);
	} else if (printer->verbose || (finding->difference && finding->difference->expected)) {
		print_paragraph("In double", "No result: %s.", finding->precision->reason);
	}
}

static void print_headline(struct printer *printer, const struct finding *finding,
			   const char *summary)
{
	const char *cause = cause_text(finding, &printer->arena);
	bool is_proven_fault = cause_is_fault(finding->cause) && !finding_is_guess(finding);
	size_t room = WIDTH - strlen(cause) - strlen(": ");

	printf("%s%s%s: ", colour(is_proven_fault ? COLOUR_BAD : COLOUR_WARNING), cause,
	       colour(COLOUR_OFF));
	for (const char *at = summary; *at; room = WIDTH) {
		print_line(stdout, next_wrapped_line(&at, room, &printer->arena));
		putchar('\n');
	}
}

static void print_host_place(struct printer *printer, const char *line,
			     const struct host_place *place)
{
	print_field("", "  %s", line);
	if (printer->verbose)
		print_host_stack(stdout, place);
}

static void print_host_places(struct printer *printer, const struct finding *finding)
{
	struct arena *arena = &printer->arena;

	if (finding->failed_call)
		print_host_place(printer,
				 host_place_line(finding->host,
						 failed_call_break_at(finding->failed_call, arena),
						 arena),
				 finding->host);
	if (!finding->order)
		return;

	const struct order_participant *commands[] = {&finding->order->first,
						      &finding->order->second};
	for (size_t i = 0; i < COUNT_OF(commands) && commands[i]->command; i++)
		print_host_place(printer,
				 must(arena_printf(arena, "%s %s", commands[i]->call,
						   order_place_text(commands[i], arena))),
				 commands[i]->place);
}

static void print_finding(struct printer *printer, const struct finding *finding)
{
	struct wording wording = word_finding(finding, &printer->arena);
	size_t evidence = limit_count(printer, wording.sentences.count, EVIDENCE_SHOWN);

	print_headline(printer, finding, wording.summary);
	print_field("Where", "%s", where_text(finding, &printer->arena));
	print_host_places(printer, finding);
	if (finding->location.line && finding->location.text)
		print_field("", "  %s", finding->location.text);
	if (finding->location.definition)
		print_field("", "in macro %s, %s", finding->location.macro,
			    source_location_text(finding->location.definition, &printer->arena));
	if (finding->difference)
		print_effect(printer, finding);
	if (finding->operation && limit_count(printer, 1, is_only_candidate(finding) ? 0 : 1))
		print_operation(finding->operation, finding->sides, INDENT);
	if (finding->precision)
		print_precision(printer, finding);
	if (finding->order)
		print_paragraph("Evidence", "%s.",
				order_finding_text(finding->order, &printer->arena));
	for (size_t i = 0; i < evidence; i++) {
		const char *text = wording.sentences.items[i];

		print_paragraph(i || finding->order ? "" : "Evidence", "%s%s", text,
				*text && text[strlen(text) - 1] == '.' ? "" : ".");
	}
	if (finding->is_unfinished && finding->cause != CAUSE_UNEXPLAINED)
		print_field("", "The time ran out before all experiments were made.");
	print_remedy(printer, finding, &wording);
	if (finding->log) {
		printf("%sBuild log%s\n", colour(COLOUR_BOLD), colour(COLOUR_OFF));
		print_log(stdout, finding->log, printer->verbose ? SIZE_MAX : LOG_LINES_SHOWN);
	}
}

static void print_short_finding(struct printer *printer, const char *label,
				const struct finding *finding)
{
	const char *effect = "";

	if (difference_is_slight(finding->difference))
		effect = "; slight";
	print_field(label, "%s: %s%s", cause_text(finding, &printer->arena),
		    where_text(finding, &printer->arena), effect);
}

static void print_findings(struct printer *printer, const struct findings *findings)
{
	size_t in_full = limit_count(printer, findings->count, 1);
	size_t listed = limit_count(printer, findings->count, FINDINGS_SHOWN + 1);

	if (findings->items[0]->grade == GRADE_LATENT)
		printf("%sNo wrong result was found,%s but there is a fault that may give one "
		       "elsewhere.\n\n",
		       colour(COLOUR_WARNING), colour(COLOUR_OFF));
	for (size_t i = 0; i < in_full; i++) {
		print_finding(printer, findings->items[i]);
		putchar('\n');
	}
	for (size_t i = in_full; i < listed; i++)
		print_short_finding(printer, i == in_full ? "Also" : "", findings->items[i]);
	if (listed < findings->count)
		print_field("", "and %zu more", findings->count - listed);
}

static void print_nothing_found(const struct explanation *explanation)
{
	if (explanation->total.differing || explanation->differing_reads)
		printf("%sNo finding,%s though the runs are not identical; see below.\n\n",
		       colour(COLOUR_WARNING), colour(COLOUR_OFF));
	else if (explanation->doubts.count)
		printf("%sNothing confirmed:%s no launch differs, but see the notes.\n\n",
		       colour(COLOUR_WARNING), colour(COLOUR_OFF));
	else if (explanation_is_complete(explanation))
		printf("%sNo finding:%s no launch differs, and the experiments show no fault.\n\n",
		       colour(COLOUR_GOOD), colour(COLOUR_OFF));
	else
		printf("%sNo finding%s in what could be examined, which was not everything.\n\n",
		       colour(COLOUR_WARNING), colour(COLOUR_OFF));
}

static void print_coverage(struct printer *printer, const struct explanation *explanation)
{
	const struct coverage *total = &explanation->total;
	struct arena *arena = &printer->arena;
	size_t examined = 0;

	for (size_t i = 0; i < explanation->kernel_count; i++)
		if (explanation->kernels[i].examined)
			examined++;
	print_paragraph("Examined",
			"%s of %s compared, of which %s differ%s; experiments on %zu of %s",
			number_grouped(total->compared).text,
			counted(total->launches, "launch", "launches", arena),
			number_grouped(total->differing).text, total->differing == 1 ? "s" : "",
			examined, counted(explanation->kernel_count, "kernel", "kernels", arena));
	if (explanation->is_out_of_time)
		print_field("", "The time ran out; --budget gives more.");
}

static void print_notes(struct printer *printer, const char *label, struct string_set notes)
{
	size_t count = limit_count(printer, notes.count, NOTES_SHOWN);

	for (size_t i = 0; i < count; i++)
		print_paragraph(i ? "" : label, "%s", notes.items[i]);
	if (count < notes.count)
		print_field("", "and %zu more", notes.count - count);
}

static void begin_command(FILE *out, const char *verb, const char *path, int64_t launch)
{
	fprintf(out, "cldiverge %s %s", verb, path[0] == '-' ? "./" : "");
	print_shell_word(out, path);
	fprintf(out, " --launches %" PRId64, launch);
}

const char *reproducer_commands(const struct finding *finding, const char *path, const char *indent,
				struct arena *arena)
{
	const char *const *side = finding->correct_side;
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	if (finding->capture)
		path = finding->capture;
	/*
	 * The recorded result is the wrong one, so the reproducer must expect the result of a
	 * correct replay.
	 */
	if (side[0]) {
		begin_command(out, "replay", path, finding->launch);
		fprintf(out, " %s ", side[0]);
		print_shell_word(out, side[1]);
		fprintf(out, " -o right.db\n%s", indent);
	}
	begin_command(out, "export", path, finding->launch);
	fprintf(out, "%s --format c -o reproducer", side[0] ? " --expect-from right.db" : "");
	return text_buffer_close(&buffer, arena).data;
}

static void suggest_reproducer(const struct findings *findings, const char *path)
{
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < findings->count; i++)
		if (findings->items[i]->cause == CAUSE_MISCOMPILE) {
			printf("\nFor the vendor: %s\n",
			       reproducer_commands(findings->items[i], path, "                ",
						   &arena));
			return;
		}
}

static void print_sides(struct printer *printer, const struct explanation *explanation,
			const struct reader *reader)
{
	if (printer->verbose || !explanation->findings.count ||
	    !explanation->findings.items[0]->failed_call)
		print_failed_calls(stdout, "Errors", reader_failed_calls(reader), printer->verbose);
	print_field("Recorded", "%s%s", device_text(explanation->recorded, &printer->arena),
		    explanation->has_recorded_device ? "" : ": not here");
	if (!device_is_same(explanation->recorded, explanation->other))
		print_field("Other side", "%s", device_text(explanation->other, &printer->arena));
	else if (device_is_another_card(explanation->recorded, explanation->other))
		print_field("Other side", "another card of that model");
	if (!device_is_same_model(explanation->recorded, explanation->other))
		print_field("Host", HOST_CHOICES_REPLAYED);
}

void print_explanation(const struct explanation *explanation, const struct reader *reader,
		       bool verbose)
{
	const char *incomplete_reason = reader ? run_incomplete_reason(reader_run(reader)) : NULL;
	struct printer printer = {.verbose = verbose};

	if (explanation->findings.count)
		print_findings(&printer, &explanation->findings);
	else
		print_nothing_found(explanation);
	if (explanation->two_runs)
		print_runs(explanation, verbose);
	else
		print_sides(&printer, explanation, reader);
	print_coverage(&printer, explanation);
	if (incomplete_reason)
		print_paragraph("Incomplete", "%s", incomplete_reason);
	print_notes(&printer, "Not done", word_gaps(explanation, &printer.arena));
	print_notes(&printer, "Note", word_notes(explanation, &printer.arena));
	if (printer.is_cut)
		puts("--verbose shows all.");
	suggest_reproducer(&explanation->findings, reader ? reader_path(reader) : NULL);
	arena_free(&printer.arena);
}
