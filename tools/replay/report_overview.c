/* The lines above a text report: which shard this is, and an overview of several captures. */
#include <inttypes.h>

#include "lib/base/number.h"
#include "tools/replay/report.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/verdicts.h"

#define NAMES_SHOWN 4

static void print_capture_name(FILE *out, const struct split *split, const struct portion *portion)
{
	if (split->has_ranks)
		fprintf(out, "rank %" PRId64, portion->rank);
	else
		print_line(out, portion->path);
}

static void print_captures_with_status(FILE *out, const char *label, int status,
				       const struct split *split,
				       const struct capture_outcome *outcomes)
{
	size_t count = 0;

	for (const struct capture_outcome *at = outcomes; at < outcomes + split->count; at++) {
		if (at->status != status)
			continue;
		count++;
		if (count > NAMES_SHOWN)
			continue;
		fputs(count == 1 ? label : ", ", out);
		print_capture_name(out, split, at->portion);
		if (at->first_kernel)
			fprintf(out, " (launch %" PRIu64 ")", at->first_launch);
	}
	if (count > NAMES_SHOWN)
		fprintf(out, ", and %zu more (see --verbose)", count - NAMES_SHOWN);
	if (count)
		fputc('\n', out);
}

/* A rank that never used OpenCL leaves no capture, so a gap in the ranks is no error. */
const char *absent_ranks_text(const struct split *split, struct arena *arena)
{
	int64_t next = 0, first = -1, absent = 0;

	if (!split->has_ranks || split->count == 1)
		return NULL;
	for (size_t i = 0; i < split->count; i++) {
		int64_t rank = split->portions[i].rank;

		if (rank > next) {
			if (!absent)
				first = next;
			absent += rank - next;
		}
		next = rank + 1;
	}
	if (!absent)
		return NULL;
	if (absent == 1)
		return must(arena_printf(arena, "Not given: rank %" PRId64, first));
	return must(arena_printf(arena, "Not given: rank %" PRId64 ", and %" PRId64 " more", first,
				 absent - 1));
}

void print_overview(FILE *out, const struct split *split, const struct capture_outcome *outcomes,
		    const struct capture_outcome *featured)
{
	SCOPED_ARENA(arena);
	const char *absent = absent_ranks_text(split, &arena);
	struct verdict_counts counts = {0};
	size_t captures = 0;

	for (size_t i = 0; i < split->count; i++) {
		if (split->portions[i].is_taken)
			captures++;
		counts.launches += outcomes[i].counts.launches;
		for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
			counts.of[verdict] += outcomes[i].counts.of[verdict];
	}
	fprintf(out, "%s%zu capture%s%s: ", colour(COLOUR_BOLD), captures, captures == 1 ? "" : "s",
		colour(COLOUR_OFF));
	print_verdict_counts(out, &counts);
	fprintf(out, " of %s launch%s\n", number_grouped(counts.launches).text,
		counts.launches == 1 ? "" : "es");
	if (featured->first_kernel) {
		fprintf(out, "%sFirst to diverge:%s ", colour(COLOUR_BOLD), colour(COLOUR_OFF));
		print_capture_name(out, split, featured->portion);
		fputs(", ", out);
		print_launch_name(out, featured->first_launch, featured->first_kernel);
		fputc('\n', out);
	}
	print_captures_with_status(out, "Diverged: ", EXIT_DIFFERENT, split, outcomes);
	print_captures_with_status(out, "Not fully compared: ", EXIT_TROUBLE, split, outcomes);
	if (absent)
		fprintf(out, "%s\n", absent);
}

void print_shard(FILE *out, const struct sharding *sharding, const struct split *split)
{
	fprintf(out, "Shard %" PRIu64 "/%" PRIu64, sharding->shard.index, sharding->shard.count);
	if (sharding->launcher)
		fprintf(out, ", from %s (--shard 0/1 replays all)", sharding->launcher);
	fprintf(out, ": %s of ", number_grouped(split->taken).text);
	fprintf(out, "%s launch%s\n", number_grouped(split->selected).text,
		split->selected == 1 ? "" : "es");
	for (size_t i = 0; i < split->count; i++) {
		const struct portion *portion = &split->portions[i];

		if (portion->uncut_reason) {
			print_line(out, portion->path);
			fprintf(out, " goes to one shard whole: %s\n", portion->uncut_reason);
			break;
		}
	}
}
