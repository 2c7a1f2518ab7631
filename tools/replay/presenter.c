#include "tools/replay/presenter.h"

#include <inttypes.h>

#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/verdicts.h"

static bool is_one_of_several(const struct presenter *presenter)
{
	return presenter->split->count > 1;
}

/* Of several reports only one is shown, below an overview. */
static bool holds_back(const struct presenter *presenter)
{
	return is_one_of_several(presenter) && !presenter->request->verbose;
}

/* A pass in JSON or JUnit must say what it does not cover, as the text does. */
static void tell_scope(struct presenter *presenter)
{
	const struct split *split = presenter->split;
	struct shard shard = presenter->request->sharding.shard;
	const char *absent = absent_ranks_text(split, &presenter->arena);

	if (absent) {
		json_report_note(&presenter->json, absent);
		junit_add_error(&presenter->junit, absent);
	}
	if (shard.count > 1)
		junit_add_error(&presenter->junit,
				must(arena_printf(&presenter->arena,
						  "Only shard %" PRIu64 "/%" PRIu64 ": %" PRIu64
						  " of %" PRIu64 " launches",
						  shard.index, shard.count, split->taken,
						  split->selected)));
}

int presenter_open(struct presenter *presenter, struct error *err)
{
	const struct request *request = presenter->request;
	const struct split *split = presenter->split;

	if (junit_open(&presenter->junit, request->junit, "replay", err) < 0)
		return -1;
	presenter->outcomes =
		must(arena_alloc(&presenter->arena, split->count, sizeof *presenter->outcomes));
	for (size_t i = 0; i < split->count; i++)
		presenter->outcomes[i].portion = &split->portions[i];
	if (request->sharding.shard.count > 1 && request->as_json)
		json_report_shard(&presenter->json, &request->sharding, split);
	else if (request->sharding.shard.count > 1)
		print_shard(stdout, &request->sharding, split);
	tell_scope(presenter);
	return 0;
}

static void begin_capture(struct presenter *presenter, const struct portion *portion)
{
	presenter->growth.expected = portion->taken;
	presenter->out = holds_back(presenter) ? buffer_open(&presenter->buffer) : stdout;
	if (presenter->has_printed && !presenter->request->as_json)
		putchar('\n');
	presenter->has_printed = !holds_back(presenter);
}

static void take_launch(struct presenter *presenter, const struct portion *portion,
			struct event *event)
{
	const struct request *request = presenter->request;
	const struct launch_result *result = &event->result;
	bool is_remarkable =
		result->verdict != VERDICT_IDENTICAL || result->judgement.count || result->printed;

	if (request->as_json) {
		json_report_launch(&presenter->json, request, portion, result);
	} else if (portion->taken == 1 || (request->verbose && is_remarkable)) {
		progress_clear();
		print_launch_result(presenter->out, result);
		fputc('\n', presenter->out);
	}
	presenter->has_unjudged |= result->verdict >= VERDICT_FAILED;
	growth_add(&presenter->growth, result);
	noise_add(&presenter->noise, result);
	summary_add(&presenter->summary, result, &event->arena);
}

static int complain(struct presenter *presenter, const char *text)
{
	presenter->has_erred = true;
	json_report_error(&presenter->json, text);
	junit_add_error(&presenter->junit, text);
	return trouble("%s", text);
}

/* Ranks run side by side, so the lowest launch number among them is the earliest. */
static bool matters_more(const struct presenter *presenter, const struct capture_outcome *outcome)
{
	const struct capture_outcome *lead = presenter->lead;

	if (!lead || (outcome->status != lead->status && lead->status != EXIT_DIFFERENT))
		return !lead || outcome->status != EXIT_SAME;
	return presenter->split->has_ranks && outcome->status == EXIT_DIFFERENT &&
	       outcome->first_launch < lead->first_launch;
}

/* Without facts, the replay broke off after a divergence. */
static void conclude(struct presenter *presenter, struct capture_outcome *outcome,
		     const struct facts *facts)
{
	const struct request *request = presenter->request;
	struct summary *summary = &presenter->summary;
	const struct launch_result *first = &summary->first.result;
	struct report report = {request, outcome->portion,   facts,
				summary, &presenter->growth, &presenter->noise};
	size_t lines_above = (holds_back(presenter) ? OVERVIEW_LINES : 0) +
			     (request->sharding.shard.count > 1 ? SHARD_LINES : 0);
	bool has_gaps = !facts || facts->incomplete || facts->has_stand_in;

	summary_sort(summary);
	outcome->status = conclusion_status(counts_conclusion(&summary->counts, has_gaps));
	if (first->kernel) {
		outcome->first_launch = (uint64_t)first->command.launch.number;
		outcome->first_kernel = must(arena_strdup(&presenter->arena, first->kernel->name));
	}
	if (matters_more(presenter, outcome))
		presenter->lead = outcome;
	if (request->as_json)
		json_report_capture(&presenter->json, &report, presenter->lead == outcome);
	else if (!holds_back(presenter) || presenter->lead == outcome)
		print_report(presenter->out, &report, lines_above);
	junit_add_suite(&presenter->junit, outcome->portion->path, summary, replay_side_names);
	if (facts && facts->incomplete)
		junit_add_error(&presenter->junit,
				must(arena_printf(&presenter->arena, "%s is incomplete: %s",
						  outcome->portion->path, facts->incomplete)));
}

static void end_capture(struct presenter *presenter, const struct capture_outcome *outcome)
{
	if (presenter->out == stdout)
		fflush(stdout);
	else
		must_succeed(fclose(presenter->out) == 0);
	if (presenter->lead == outcome) {
		free(presenter->lead_text);
		presenter->lead_text = presenter->buffer.data;
	} else {
		free(presenter->buffer.data);
	}
	summary_free(&presenter->summary);
	presenter->summary = (struct summary){0};
	presenter->growth = (struct growth){0};
	presenter->noise = (struct noise){0};
	presenter->buffer = (struct buffer){0};
	presenter->out = NULL;
}

void presenter_take(struct presenter *presenter, struct event *event)
{
	struct capture_outcome *outcome = &presenter->outcomes[event->portion];

	if (!presenter->out && event->kind != EVENT_ERROR)
		begin_capture(presenter, outcome->portion);
	if (event->kind == EVENT_LAUNCH) {
		take_launch(presenter, outcome->portion, event);
		return;
	}
	progress_clear();
	outcome->counts = presenter->summary.counts;
	outcome->status = EXIT_TROUBLE;
	if (event->kind == EVENT_END || outcome->counts.of[VERDICT_DIVERGED])
		conclude(presenter, outcome, event->kind == EVENT_END ? &event->facts : NULL);
	if (event->kind == EVENT_ERROR)
		complain(presenter, event->error);
	if (presenter->out)
		end_capture(presenter, outcome);
}

/* What only shows once all captures are through. */
static int check_whole(const struct presenter *presenter, struct error *err)
{
	const struct request *request = presenter->request;
	size_t bystanders = 0;

	for (size_t i = 0; i < presenter->split->count; i++)
		bystanders += presenter->split->portions[i].is_bystander;
	if (bystanders == presenter->split->count)
		return fail(err, "none of the %zu captures has a launch to replay%s", bystanders,
			    request->output.launches || request->output.kernels
				    ? ": the selection matches no launch"
				    : "");
	if (bystanders)
		remark("%zu of the captures had no launch to replay", bystanders);
	if (presenter->has_erred || judge_check_used(&request->judge, err) == 0)
		return 0;
	if (!presenter->has_unjudged)
		return -1;
	/* Or it was meant for a launch that did not run, which must not hide a divergence. */
	remark("%s", err->text);
	return 0;
}

int presenter_close(struct presenter *presenter)
{
	int status = presenter->lead ? presenter->lead->status : EXIT_SAME;
	struct error err;

	if (presenter->has_erred && status == EXIT_SAME)
		status = EXIT_TROUBLE;
	if (presenter->lead && is_one_of_several(presenter) && !presenter->request->as_json) {
		fputs(presenter->has_printed ? "\n" : "", stdout);
		print_overview(stdout, presenter->split, presenter->outcomes, presenter->lead);
		if (presenter->lead_text)
			printf("\n%s", presenter->lead_text);
	}
	if (check_whole(presenter, &err) < 0)
		status = complain(presenter, err.text);
	json_report_end(&presenter->json);
	free(presenter->lead_text);
	arena_free(&presenter->arena);
	return junit_close(&presenter->junit, status);
}
