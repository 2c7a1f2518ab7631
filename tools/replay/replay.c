#include <signal.h>

#include "replay/survey.h"
#include "tools/replay/report.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"

/* What the replays of all captures share. */
struct session {
	struct request request;
	/* The second has all drivers, even under --icd. Only light captures need it. */
	struct catalog catalog, installed;
	bool has_catalog, has_installed, has_printed, has_judged, has_erred;
	struct json_report json;
	struct arena arena;
};

/* The replay of one. */
struct pass {
	struct reader *reader;
	struct replayer *replayer;
	struct output *output;
	struct summary summary;
	struct growth growth;
	struct noise noise;
};

/* Not before a capture has opened, since asking the drivers takes a while. */
static int load_catalog(struct session *session, struct error *err)
{
	if (!session->has_catalog &&
	    catalog_load_keeping(&session->catalog, session->request.side.icd, worker_await_target,
				 &session->arena, err) < 0)
		return -1;
	session->has_catalog = true;
	return 0;
}

static const struct catalog *find_installed(struct session *session, const struct reader *reader)
{
	struct error ignored;

	if (!session->request.side.icd || reader_run(reader)->mode != MODE_LIGHT)
		return NULL;
	if (!session->has_installed)
		session->has_installed =
			catalog_load(&session->installed, NULL, &session->arena, &ignored) == 0;
	return session->has_installed ? &session->installed : NULL;
}

static int begin_pass(struct pass *pass, struct session *session, const char *path,
		      struct error *err)
{
	const struct request *request = &session->request;
	struct replay_settings settings = {&session->catalog,
					   &request->side,
					   &request->selection,
					   &request->judge,
					   request->chain,
					   request->repeat,
					   NULL};

	if (!(pass->reader = reader_open(path, err)) || load_catalog(session, err) < 0)
		return -1;
	settings.installed = find_installed(session, pass->reader);
	if (!(pass->replayer = replayer_open(pass->reader, &settings, err)))
		return -1;
	pass->growth.expected = replayer_launch_count(pass->replayer);
	if (request->output.path &&
	    !(pass->output = output_create(&request->output, pass->reader,
					   replayer_builder(pass->replayer), err)))
		return -1;
	if (session->has_printed && !request->as_json)
		putchar('\n');
	session->has_printed = true;
	return 0;
}

static void announce(struct session *session, const struct pass *pass,
		     const struct launch_result *result)
{
	const struct request *request = &session->request;
	bool is_remarkable = result->verdict != VERDICT_IDENTICAL || result->judgement.count;

	if (request->as_json) {
		json_report_launch(&session->json, request, reader_path(pass->reader), result);
	} else if (replayer_launch_count(pass->replayer) == 1 ||
		   (request->verbose && is_remarkable)) {
		progress_clear();
		print_launch_result(stdout, result);
		putchar('\n');
	}
}

static int replay_launches(struct pass *pass, struct session *session, struct error *err)
{
	for (;;) {
		SCOPED_ARENA(arena);
		struct launch_result result;

		if (!session->request.as_json || !isatty(STDOUT_FILENO))
			progress_show("Replaying", pass->summary.counts.launches,
				      replayer_launch_count(pass->replayer));

		int more = replayer_next(pass->replayer, &result, &arena, err);
		if (more <= 0)
			return more;
		if (pass->output && output_add(pass->output, &result, err) < 0)
			return -1;
		session->has_judged |= result.verdict < VERDICT_FAILED;
		announce(session, pass, &result);
		growth_add(&pass->growth, &result);
		noise_add(&pass->noise, &result);
		summary_add(&pass->summary, &result, &arena);
	}
}

static int complain(struct session *session, const struct error *err)
{
	session->has_erred = true;
	json_report_error(&session->json, err->text);
	return trouble("%s", err->text);
}

static int conclude(struct pass *pass, struct session *session)
{
	const uint64_t *counts = pass->summary.counts.of;
	struct report report = {&session->request, &session->catalog, pass->reader, pass->replayer,
				&pass->summary,	   &pass->growth,     &pass->noise};

	progress_clear();
	summary_sort(&pass->summary);
	if (session->request.as_json)
		json_report_capture(&session->json, &report);
	else
		print_report(&report);
	fflush(stdout);
	if (counts[VERDICT_DIVERGED])
		return EXIT_DIFFERENT;
	if (counts[VERDICT_FAILED] || counts[VERDICT_SKIPPED] ||
	    run_incompleteness(reader_run(pass->reader)))
		return EXIT_TROUBLE;
	return EXIT_SAME;
}

static int replay_file(struct session *session, const char *path)
{
	struct pass pass = {0};
	struct error err, ignored;
	bool done = begin_pass(&pass, session, path, &err) == 0 &&
		    replay_launches(&pass, session, &err) == 0;

	if (pass.output && !done)
		output_close(pass.output, err.text, &ignored);
	else if (pass.output)
		done = output_close(pass.output, NULL, &err) == 0;

	int status = done ? conclude(&pass, session) : complain(session, &err);
	summary_free(&pass.summary);
	replayer_close(pass.replayer);
	reader_close(pass.reader);
	return status;
}

/* Not every process of a run launches kernels, let alone the selected ones. */
static bool is_bystander(const struct request *request, const char *path)
{
	struct error ignored;
	struct reader *reader = request->file_count > 1 ? reader_open(path, &ignored) : NULL;
	bool has_nothing = reader && !run_incompleteness(reader_run(reader)) &&
			   survey_selects_any(reader, &request->selection, &ignored) == 0;

	reader_close(reader);
	return has_nothing;
}

static int replay_files(struct session *session)
{
	size_t bystanders = 0;
	int status = EXIT_SAME;
	struct error err;

	/* So that a limit on file sizes gives an error that can be reported. */
	signal(SIGXFSZ, SIG_IGN);
	side_trim_variables(&session->request.side);
	for (size_t i = 0; i < session->request.file_count; i++) {
		const char *path = session->request.files[i];

		if (is_bystander(&session->request, path)) {
			bystanders++;
			continue;
		}

		int own = replay_file(session, path);
		if (own == EXIT_DIFFERENT || status == EXIT_SAME)
			status = own;
	}
	if (bystanders == session->request.file_count) {
		error_set(&err, "none of the %zu captures has a launch to replay%s", bystanders,
			  selection_is_everything(&session->request.selection)
				  ? ""
				  : ": the selection matches no launch");
		status = complain(session, &err);
	} else if (bystanders) {
		remark("%zu of the captures had no launch to replay", bystanders);
	}
	if (session->has_judged && !session->has_erred &&
	    judge_check_used(&session->request.judge, &err) < 0)
		status = complain(session, &err);
	json_report_end(&session->json);
	return status;
}

static int run_replay(int argc, char **argv)
{
	struct session session = {0};
	struct error err;
	int status = request_parse(&session.request, argc, argv, &session.arena, &err) < 0
			     ? trouble("%s", err.text)
			     : replay_files(&session);

	catalog_dismiss(&session.catalog);
	arena_free(&session.arena);
	return status;
}

const struct subcommand replay_subcommand = {
	.name = "replay",
	.summary = "run a capture's launches again, elsewhere or otherwise, and compare",
	.help = replay_help,
	.run = run_replay,
};
