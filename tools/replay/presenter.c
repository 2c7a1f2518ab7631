#include "tools/replay/presenter.h"

#include <assert.h>
#include <inttypes.h>

#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/verdicts.h"

static bool is_one_of_several(const struct presenter *presenter)
{
	return presenter->split->count > 1;
}

/* Of several reports, only the featured one is shown, and that below an overview. */
static bool buffers_reports(const struct presenter *presenter)
{
	return is_one_of_several(presenter) && !presenter->request->verbose;
}

/* A pass in JSON or JUnit must say what it does not cover, as the text does. */
static void note_what_is_not_covered(struct presenter *presenter)
{
	const struct split *split = presenter->split;
	struct shard shard = presenter->request->options.sharding.shard;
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
	const struct replay_request *request = presenter->request;
	const struct split *split = presenter->split;

	if (junit_open(&presenter->junit, request->junit, "replay", err) < 0)
		return -1;
	presenter->outcomes =
		must(arena_alloc(&presenter->arena, split->count, sizeof *presenter->outcomes));
	for (size_t i = 0; i < split->count; i++)
		presenter->outcomes[i].portion = &split->portions[i];
	if (request->options.sharding.shard.count > 1 && request->as_json)
		json_report_shard(&presenter->json, &request->options.sharding, split);
	else if (request->options.sharding.shard.count > 1)
		print_shard(stdout, &request->options.sharding, split);
	note_what_is_not_covered(presenter);
	return 0;
}

static void begin_capture(struct presenter *presenter, const struct portion *portion)
{
	presenter->growth.expected = portion->taken;
	presenter->out = buffers_reports(presenter) ? text_buffer_open(&presenter->buffer) : stdout;
	if (presenter->has_printed && !presenter->request->as_json)
		putchar('\n');
	presenter->has_printed = !buffers_reports(presenter);
}

static void add_launch(struct presenter *presenter, const struct portion *portion,
		       struct replay_event *event)
{
	const struct replay_request *request = presenter->request;
	const struct launch_result *result = &event->result;
	bool is_worth_showing =
		result->verdict != VERDICT_IDENTICAL || result->judgement.count || result->printed;

	if (request->as_json) {
		json_report_launch(&presenter->json, request, portion, result);
	} else if (portion->taken == 1 || (request->verbose && is_worth_showing)) {
		progress_clear();
		print_launch_result(presenter->out, result);
		fputc('\n', presenter->out);
	}
	presenter->has_uncompared |= result->verdict >= VERDICT_FAILED;
	growth_add(&presenter->growth, result);
	noise_add(&presenter->noise, result);
	summary_add(&presenter->summary, result, &event->arena);
}

static int add_error(struct presenter *presenter, const char *text)
{
	presenter->has_error = true;
	json_report_error(&presenter->json, text);
	junit_add_error(&presenter->junit, text);
	return trouble("%s", text);
}

/*
 * Whether a capture takes the place of the featured one. A divergence matters most, and then
 * trouble. Ranks run side by side, so of their divergences the one with the lowest launch number is
 * the earliest.
 */
static bool matters_more(const struct presenter *presenter, const struct capture_outcome *outcome)
{
	const struct capture_outcome *featured = presenter->featured;

	if (!featured)
		return true;
	if (outcome->status != featured->status && featured->status != EXIT_DIFFERENT)
		return outcome->status != EXIT_SAME;
	return presenter->split->has_ranks && outcome->status == EXIT_DIFFERENT &&
	       outcome->first_launch < featured->first_launch;
}

/* `info` is NULL if an error ended the replay after a divergence. */
static void report_capture(struct presenter *presenter, struct capture_outcome *outcome,
			   const struct replay_info *info)
{
	const struct replay_request *request = presenter->request;
	struct summary *summary = &presenter->summary;
	const struct launch_result *first = &summary->first.result;
	struct replay_report report = {request, outcome->portion,   info,
				       summary, &presenter->growth, &presenter->noise};
	size_t lines_above = (buffers_reports(presenter) ? OVERVIEW_LINES : 0) +
			     (request->options.sharding.shard.count > 1 ? SHARD_LINES : 0);
	bool has_gaps = !info || info->incomplete || info->took_recorded_results;

	summary_sort(summary);
	outcome->status = conclusion_status(overall_verdict(&summary->counts, has_gaps));
	if (first->kernel) {
		outcome->first_launch = (uint64_t)first->command.launch.number;
		outcome->first_kernel = must(arena_strdup(&presenter->arena, first->kernel->name));
	}
	if (matters_more(presenter, outcome))
		presenter->featured = outcome;
	if (request->as_json)
		json_report_capture(&presenter->json, &report, presenter->featured == outcome);
	else if (!buffers_reports(presenter) || presenter->featured == outcome)
		print_report(presenter->out, &report, lines_above);
	junit_add_suite(&presenter->junit, outcome->portion->path, summary, replay_side_names);
	if (info && info->incomplete)
		junit_add_error(&presenter->junit,
				must(arena_printf(&presenter->arena, "%s is incomplete: %s",
						  outcome->portion->path, info->incomplete)));
}

static void end_capture(struct presenter *presenter, const struct capture_outcome *outcome)
{
	if (presenter->out == stdout)
		fflush(stdout);
	else
		must_succeed(fclose(presenter->out) == 0);
	if (presenter->featured == outcome) {
		free(presenter->featured_text);
		presenter->featured_text = presenter->buffer.data;
	} else {
		free(presenter->buffer.data);
	}
	summary_free(&presenter->summary);
	presenter->summary = (struct summary){0};
	presenter->growth = (struct growth){0};
	presenter->noise = (struct noise){0};
	presenter->buffer = (struct text_buffer){0};
	presenter->out = NULL;
}

void presenter_add_event(struct presenter *presenter, struct replay_event *event)
{
	assert(event->portion < presenter->split->count);

	struct capture_outcome *outcome = &presenter->outcomes[event->portion];

	if (!presenter->out && event->kind != EVENT_ERROR)
		begin_capture(presenter, outcome->portion);
	if (event->kind == EVENT_LAUNCH) {
		add_launch(presenter, outcome->portion, event);
		return;
	}
	progress_clear();
	outcome->counts = presenter->summary.counts;
	outcome->status = EXIT_TROUBLE;
	if (event->kind == EVENT_END || outcome->counts.of[VERDICT_DIVERGED])
		report_capture(presenter, outcome, event->kind == EVENT_END ? &event->info : NULL);
	if (event->kind == EVENT_ERROR)
		add_error(presenter, event->error);
	if (presenter->out)
		end_capture(presenter, outcome);
}

/* Makes the checks that need all captures. */
static int check_all_captures(const struct presenter *presenter, struct error *err)
{
	const struct replay_request *request = presenter->request;
	size_t without_launches = 0;

	for (size_t i = 0; i < presenter->split->count; i++)
		if (presenter->split->portions[i].selects_nothing)
			without_launches++;
	if (without_launches == presenter->split->count)
		return fail(err, "none of the %zu captures has a launch to replay%s",
			    without_launches,
			    request->options.launches || request->options.kernels
				    ? ": the selection matches no launch"
				    : "");
	if (without_launches)
		print_diagnostic("%zu of the captures had no launch to replay", without_launches);
	if (presenter->has_error || compare_options_check_used(&request->options.compare, err) == 0)
		return 0;
	if (!presenter->has_uncompared)
		return -1;
	/*
	 * The unused rule may be meant for a launch that did not run. An error here would hide a
	 * divergence.
	 */
	print_diagnostic("%s", err->text);
	return 0;
}

int presenter_close(struct presenter *presenter)
{
	int status = presenter->featured ? presenter->featured->status : EXIT_SAME;
	struct error err;

	if (presenter->has_error && status == EXIT_SAME)
		status = EXIT_TROUBLE;
	if (presenter->featured && is_one_of_several(presenter) && !presenter->request->as_json) {
		if (presenter->has_printed)
			putchar('\n');
		print_overview(stdout, presenter->split, presenter->outcomes, presenter->featured);
		if (presenter->featured_text)
			printf("\n%s", presenter->featured_text);
	}
	if (check_all_captures(presenter, &err) < 0)
		status = add_error(presenter, err.text);
	json_report_end(&presenter->json);
	free(presenter->featured_text);
	arena_free(&presenter->arena);
	return junit_close(&presenter->junit, status);
}
