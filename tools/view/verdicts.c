#include "tools/view/verdicts.h"

#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/json.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"

#define NAME_WIDTH 32

static const enum colour verdict_colours[VERDICTS] = {
	[VERDICT_IDENTICAL] = COLOUR_GOOD,  [VERDICT_CLOSE] = COLOUR_GOOD,
	[VERDICT_DIVERGED] = COLOUR_BAD,    [VERDICT_FAILED] = COLOUR_BAD,
	[VERDICT_SKIPPED] = COLOUR_WARNING,
};

void print_verdict(FILE *out, enum verdict verdict)
{
	fprintf(out, "%s%s%s", colour(verdict_colours[verdict]), verdict_names[verdict],
		colour(COLOUR_OFF));
}

void print_launch_name(FILE *out, uint64_t number, const char *kernel)
{
	fprintf(out, "launch %" PRIu64 ", ", number);
	print_line(out, kernel);
}

void print_log(FILE *out, const char *log, size_t lines)
{
	const char *end = log;

	if (!log)
		return;
	for (; lines && *end; lines--) {
		end = strchrnul(end, '\n');
		if (*end)
			end++;
	}
	print_block(out, "    ", log, (size_t)(end - log));
}

void print_verdict_counts(FILE *out, const struct verdict_counts *counts)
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

void print_divergence(FILE *out, const char *title, const struct launch_result *result,
		      bool in_full, struct side_names names)
{
	SCOPED_ARENA(arena);
	const struct difference *difference = result->judgement.differences;
	size_t others = 0;

	for (size_t i = 1; i < result->judgement.count; i++)
		if (difference[i].verdict != VERDICT_IDENTICAL)
			others++;
	fprintf(out, "%s%s:%s ", colour(COLOUR_BOLD), title, colour(COLOUR_OFF));
	print_launch_name(out, (uint64_t)result->command.launch.number, result->kernel->name);
	if (others)
		fprintf(out, " (the worst of %zu arguments that differ)", others + 1);
	fputc('\n', out);
	if (in_full) {
		print_difference(out, "  ", difference, names);
		return;
	}
	fputs("  ", out);
	print_typed_arg(out, &difference->typed_arg);
	fprintf(out, ": %s", severity_text(difference, &arena));
	if (!difference->unmeasured && !difference->text)
		fprintf(out, "; %s of %s differ",
			number_grouped(difference->comparison.differing).text,
			number_grouped(difference->comparison.elements).text);
	fputc('\n', out);
}

static void print_kernel(FILE *out, const struct kernel_summary *kernel, size_t width)
{
	SCOPED_ARENA(arena);
	const struct launch_result *worst = &kernel->worst.result;

	print_line(out, kernel->name);
	fprintf(out, "%*s  ", (int)(width - MIN(width, strlen(kernel->name))), "");
	print_verdict_counts(out, &kernel->counts);
	if (worst->kernel)
		fprintf(out, "; launch %" PRId64 ", %s", worst->command.launch.number,
			severity_text(worst->judgement.differences, &arena));
	fputc('\n', out);
}

void print_kernel_table(FILE *out, const struct summary *summary, size_t lines)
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
	print_verdict_counts(out, &rest);
	fputc('\n', out);
}

void print_reasons(FILE *out, const struct summary *summary, size_t max_reasons, size_t log_lines)
{
	size_t shown = MIN(summary->reason_count, max_reasons);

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
			print_log(out, group->log, log_lines);
	}
	if (shown < summary->reason_count)
		fprintf(out, "%zu more reasons (see --verbose)\n", summary->reason_count - shown);
}

int conclusion_status(enum verdict conclusion)
{
	if (conclusion == VERDICT_DIVERGED)
		return EXIT_DIFFERENT;
	return conclusion == VERDICT_SKIPPED ? EXIT_TROUBLE : EXIT_SAME;
}

json_t *json_add_counts(json_t *object, const struct verdict_counts *counts)
{
	json_object_set_new(must(object), "launches", json_unsigned(counts->launches));
	for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
		json_object_set_new(object, verdict_names[verdict],
				    json_unsigned(counts->of[verdict]));
	return object;
}

json_t *reason_json(const struct reason_group *group)
{
	return must(json_pack("{ss so so so so}", "verdict", verdict_names[group->verdict],
			      "reason", json_text(group->reason), "launches",
			      json_unsigned(group->launches), "first_launch",
			      json_unsigned(group->first), "log", json_text(group->log)));
}
