/* The last line of a text report, which suggests the next command to run. */
#include <inttypes.h>

#include "tools/replay/report.h"
#include "tools/terminal.h"

#define MAX_COMMAND_SHOWN 200

/* Chooses the launch that is most worth a closer look. Returns false if all are identical. */
static bool find_launch_to_examine(const struct replay_report *report, uint64_t *launch)
{
	const struct summary *summary = report->summary;
	const struct launch_result *result = summary_far_worse(summary);

	/* In a chain, all later differences may be inherited from the first. */
	if (report->request->options.chain && report->growth->first_difference.kernel) {
		*launch = report->growth->first_difference.launch;
		return true;
	}
	if (report->noise->first_beyond.kernel && report->noise->varying) {
		*launch = report->noise->first_beyond.launch;
		return true;
	}
	if (!result && summary->first.result.kernel)
		result = &summary->first.result;
	if (!result && !summary->reason_count)
		result = summary_worst(summary);
	if (result)
		*launch = (uint64_t)result->command.launch.number;
	else if (summary->reason_count)
		*launch = summary->reasons[0].first;
	return result || summary->reason_count;
}

/*
 * A launch cannot be replayed alone if it needs earlier ones for program-scope variables. Nor can
 * it with --source, --type or --expect, which would be refused if they match only other kernels.
 */
static bool can_replay_alone(const struct replay_report *report)
{
	return !report->request->options.side.edit_count &&
	       !report->request->options.compare.rules && !report->info->has_globals;
}

static void begin_command(FILE *out, const struct replay_report *report, const char *subcommand)
{
	const char *path = report->portion->path;

	fprintf(out, "\nNext: cldiverge %s %s", subcommand, path[0] == '-' ? "./" : "");
	print_shell_word(out, path);
}

/* If the replay changed nothing, suggests a change that could show a difference. */
static void suggest_other_side(FILE *out, const struct replay_report *report)
{
	const struct device_pair *pair = &report->summary->device_pairs[0];
	const char *other = report->info->other_device;

	if (side_changes_launches(&report->request->options.side) ||
	    report->request->options.side.icd ||
	    !device_is_same(pair->recorded, &pair->target->device))
		return;
	begin_command(out, report, "replay");
	fputs(other ? " --device " : " --as ", out);
	print_shell_word(out, other ? other : "debugger");
	fputc('\n', out);
}

/* Only a full recording would have the results that could not be regenerated. */
static void suggest_recording(FILE *out, const struct replay_report *report)
{
	SCOPED_ARENA(arena);
	const struct launch_span *lost = &report->summary->lost;
	const char *line = report->info->command_line;
	char *words = must(
		arena_strdup(&arena, line && strlen(line) <= MAX_COMMAND_SHOWN ? line : "COMMAND"));

	fprintf(out, "\nNext: cldiverge record -o full.db --launches %" PRIu64, lost->first);
	if (lost->last > lost->first)
		fprintf(out, "-%" PRIu64, lost->last);
	fputs(" --", out);
	for (const char *word; (word = strsep(&words, " "));) {
		fputc(' ', out);
		print_shell_word(out, word);
	}
	fputc('\n', out);
}

void print_next_step(FILE *out, const struct replay_report *report)
{
	const struct replay_request *request = report->request;
	const uint64_t *counts = report->summary->counts.of;
	bool only_skipped =
		counts[VERDICT_SKIPPED] && !counts[VERDICT_DIVERGED] && !counts[VERDICT_FAILED];
	bool can_explain = counts[VERDICT_DIVERGED] && !counts[VERDICT_FAILED] &&
			   !report->summary->first.result.judgement.differences->text;
	uint64_t launch = 0;

	if (report->summary->lost.count && !counts[VERDICT_FAILED]) {
		suggest_recording(out, report);
	} else if (!find_launch_to_examine(report, &launch)) {
		suggest_other_side(out, report);
	} else if (only_skipped || !can_replay_alone(report) ||
		   (report_is_unabridged(report) && !can_explain)) {
		begin_command(out, report, "show");
		fprintf(out, " %" PRIu64 "\n", launch);
	} else {
		bool explains =
			report_is_unabridged(report) ||
			(can_explain && !request->options.repeat && !request->options.chain);

		begin_command(out, report, explains ? "explain" : "replay");
		for (size_t i = 0; i < request->options.word_count; i++) {
			fputc(' ', out);
			print_shell_word(out, request->options.words[i]);
		}
		if (request->options.repeat && !explains)
			fprintf(out, " --repeat %" PRIu64, request->options.repeat);
		fprintf(out, " --launches %" PRIu64 "\n", launch);
	}
}
