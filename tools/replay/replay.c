/*
 * `cldiverge replay`. It parses the request, works out this shard's launches, and replays capture
 * after capture with replay/sequence. Each result becomes an event. The events go to the presenter,
 * which makes the report, or with --results into a shard's file, from which `combine` later feeds
 * the same presenter. So a report may use only the request's options, the split and the events.
 *
 *   request           the command line
 *   sharding          which shard this process is
 *   presenter         turns events into reports, a JUnit file and the exit status
 *   report.h          declares the reports, whose parts are:
 *   report_text       the text for one capture, fitted to a screen
 *   report_setting    its lines on devices and flags
 *   report_growth     its lines for --chain and --repeat
 *   report_next_step  its last line, which suggests a command
 *   report_overview   the lines above it, on shards and on several captures
 *   report_json       the JSON for all captures
 *   growth_json       its members for --chain and --repeat
 */
#include "lib/base/clock.h"
#include "lib/base/shim_settings.h"
#include "replay/sequence/option_check.h"
#include "replay/sequence/result/output_capture.h"
#include "replay/sequence/shard/shard_file.h"
#include "tools/replay/presenter.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/failed_calls.h"

/* What the replays of all captures share. */
struct replay_session {
	struct replay_request request;
	struct split split;
	struct catalog catalog;
	bool has_catalog;
	/* The events go to the writer if there is one, and else to the presenter. */
	struct presenter presenter;
	struct shard_writer *writer;
	uint64_t launches_done;
	/* In nanoseconds since 1970. */
	uint64_t start_ns;
	struct arena arena;
};

/* The replay of one capture. */
struct capture_replay {
	size_t portion;
	struct share share;
	struct reader *reader;
	struct replayer *replayer;
	struct output_capture *output;
	struct replay_info info;
};

/* Asking the drivers takes a while, so this waits until a capture has been opened. */
static int load_catalog(struct replay_session *session, struct error *err)
{
	if (!session->has_catalog &&
	    catalog_load_keep_processes(&session->catalog, session->request.options.side.icd,
					worker_await_target, &session->arena, err) < 0)
		return -1;
	session->has_catalog = true;
	return 0;
}

static int find_share(struct capture_replay *replay, struct replay_session *session,
		      struct error *err)
{
	const struct portion *portion = &session->split.portions[replay->portion];
	const struct selection *whole = &session->request.selection;

	replay->share = (struct share){
		{.globs = whole->globs, .glob_count = whole->glob_count},
		portion->taken,
	};
	return selection_add_launches(&replay->share.selection, portion->launches, &session->arena,
				      err);
}

/* With -o, the replays of several processes make one recording: out.db, out.2.db and so on. */
static struct output_options output_for(const struct capture_replay *replay,
					struct replay_session *session)
{
	struct output_options output = session->request.output;
	uint64_t earlier = 0, later = 0, later_launchers = 0;

	output.launches = session->request.options.launches;
	output.kernels = session->request.options.kernels;
	for (size_t i = 0; i < session->split.count; i++) {
		const struct portion *portion = &session->split.portions[i];

		if (!portion->is_taken || i == replay->portion)
			continue;
		if (i < replay->portion) {
			earlier++;
			continue;
		}
		later++;
		if (portion->taken)
			later_launchers++;
	}
	if (!output.path || !(earlier || later))
		return output;
	output.recording = session->start_ns;
	output.process = earlier + 1;
	if (earlier)
		output.path = must(
			output_numbered(output.path, (unsigned)output.process, &session->arena));
	else
		output.later_launchers = later_launchers;
	return output;
}

static int begin_capture(struct capture_replay *replay, struct replay_session *session,
			 struct error *err)
{
	const struct replay_request *request = &session->request;
	const struct portion *portion = &session->split.portions[replay->portion];
	struct output_options output = output_for(replay, session);
	struct replay_settings settings = {
		&session->catalog,
		&request->options.side,
		&request->selection,
		&request->options.compare,
		.chain = request->options.chain,
		.repeat = request->options.repeat,
	};

	if (portion->launches) {
		if (find_share(replay, session, err) < 0)
			return -1;
		settings.share = &replay->share;
		output.launches = portion->launches;
	}
	replay->reader = reader_open(portion->path, err);
	if (!replay->reader || load_catalog(session, err) < 0)
		return -1;
	warn_of_failed_calls(replay->reader);
	replay->replayer = replayer_open(replay->reader, &settings, err);
	if (!replay->replayer)
		return -1;
	if (!output.path)
		return 0;
	replay->output = output_capture_create(&output, replay->reader,
					       replayer_builder(replay->replayer), err);
	return replay->output ? 0 : -1;
}

static void emit_event(struct replay_session *session, struct replay_event *event)
{
	if (!session->writer) {
		presenter_add_event(&session->presenter, event);
		return;
	}
	if (event->kind == EVENT_ERROR)
		print_diagnostic("%s", event->error);
	shard_writer_add_event(session->writer, event);
}

static int replay_launches(struct capture_replay *replay, struct replay_session *session,
			   struct error *err)
{
	int more = 1;

	while (more > 0) {
		struct replay_event event = {EVENT_LAUNCH, .portion = replay->portion};

		if (!session->request.as_json || !isatty(STDOUT_FILENO))
			progress_show("Replaying", session->launches_done, session->split.taken);
		more = replayer_next(replay->replayer, &event.result, &event.arena, err);
		if (more > 0 && replay->output &&
		    output_capture_add(replay->output, &event.result, err) < 0)
			more = -1;
		if (more > 0) {
			replay_info_add_launch(&replay->info, &event.result);
			session->launches_done++;
			emit_event(session, &event);
		}
		arena_free(&event.arena);
	}
	return more;
}

static void replay_portion(struct replay_session *session, size_t portion)
{
	struct capture_replay replay = {.portion = portion};
	struct error err, ignored;
	bool done = begin_capture(&replay, session, &err) == 0 &&
		    replay_launches(&replay, session, &err) == 0;

	if (replay.output && !done)
		output_capture_close(replay.output, err.text, &ignored);
	else if (replay.output)
		done = output_capture_close(replay.output, NULL, &err) == 0;

	struct replay_event event = {done ? EVENT_END : EVENT_ERROR, portion, .error = err.text};
	if (done) {
		replay_info_finish(&replay.info, replay.reader, replay.replayer, &session->catalog,
				   &event.arena);
		event.info = replay.info;
	}
	emit_event(session, &event);
	arena_free(&event.arena);
	replayer_close(replay.replayer);
	reader_close(replay.reader);
}

static void split_work(struct replay_session *session)
{
	struct replay_request *request = &session->request;
	struct split_settings settings = {&request->selection, request->options.sharding.shard,
					  request->options.chain};

	session->split =
		split_captures(request->files, request->file_count, settings, &session->arena);
}

/* Reports a bad request, and makes sure that no file of an earlier run passes for its result. */
static int refuse_request(const struct replay_request *request, const char *reason)
{
	struct error ignored;

	if (request->results)
		shard_file_remove_old(request->results, &ignored);
	return junit_refuse(request->junit, "replay", reason);
}

static void replay_captures(struct replay_session *session)
{
	for (size_t i = 0; i < session->split.count; i++) {
		const struct portion *portion = &session->split.portions[i];

		if (portion->is_taken)
			replay_portion(session, i);
		else if (portion->selects_nothing)
			warn_of_failed_calls_in(portion->path);
	}
}

static int replay_and_report(struct replay_session *session)
{
	const struct replay_request *request = &session->request;
	struct error err;

	session->presenter = (struct presenter){request, .split = &session->split};
	if (presenter_open(&session->presenter, &err) < 0)
		return trouble("%s", err.text);
	replay_captures(session);
	/* A rule that matches nothing in this shard may match in another. */
	if (request->options.sharding.shard.count > 1)
		mark_matching_rules(request->files, request->file_count, &request->selection,
				    &request->options.compare);
	return presenter_close(&session->presenter);
}

/* Succeeds whatever the verdicts are, because a launcher ends all shards as soon as one fails. */
static int replay_to_file(struct replay_session *session)
{
	const struct replay_request *request = &session->request;
	struct error err;

	session->writer =
		shard_writer_open(request->results, &request->options, &session->split, &err);
	if (!session->writer)
		return trouble("%s", err.text);
	replay_captures(session);
	if (shard_writer_close(session->writer, &err) < 0)
		return trouble("%s", err.text);
	progress_clear();
	print_shard(stdout, &request->options.sharding, &session->split);
	fputs("Saved for 'cldiverge combine', which gives the verdict: ", stdout);
	print_line(stdout, request->results);
	putchar('\n');
	return EXIT_SAME;
}

static int replay_files(struct replay_session *session)
{
	const struct replay_request *request = &session->request;
	struct error err;

	if (check_options_match(request->files, request->file_count, &request->selection,
				&request->options.side, &err) < 0)
		return refuse_request(request, err.text);
	side_trim_variables(&request->options.side);
	split_work(session);
	/* Without this check, a misspelt --expect would first print "identical". */
	if (check_rules_match(request->files, request->file_count, &request->selection,
			      &request->options.compare, &err) < 0)
		return refuse_request(request, err.text);
	return request->results ? replay_to_file(session) : replay_and_report(session);
}

static int run_replay(int argc, char **argv)
{
	struct replay_session session = {.start_ns = clock_wall_ns()};
	struct error err;
	int status;

	if (replay_request_parse(&session.request, argc, argv, &session.arena, &err) < 0)
		status = refuse_request(&session.request, err.text);
	else
		status = replay_files(&session);
	catalog_stop_processes(&session.catalog);
	arena_free(&session.arena);
	return status;
}

const struct subcommand replay_subcommand = {
	.name = "replay",
	.summary = "run a capture's launches again, elsewhere or otherwise, and compare",
	.help = replay_help,
	.run = run_replay,
};
