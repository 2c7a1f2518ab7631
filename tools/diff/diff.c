/*
 * cldiverge diff: the options, and the loop over processes and launches. analysis/diff does the
 * comparing. Launches are printed as they come, so that memory does not grow with their number.
 *
 *   report.h     the closing report, by report_text.c and report_json.c
 *   report_step  one launch or read as text
 *   wording      the phrases, which the HTML report uses too
 */
#include "replay/runner/kernel_probe.h"
#include "tools/diff/report.h"
#include "tools/diff/report_step.h"
#include "tools/json.h"
#include "tools/options/options.h"
#include "tools/processes/report.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/failed_calls.h"
#include "tools/view/junit.h"
#include "tools/view/order.h"
#include "tools/view/verdicts.h"

/* Each capture is compared with every other. */
#define MAX_CAPTURES 64

struct diff_session {
	struct selection selection;
	struct compare_options compare_options;
	bool as_json, verbose;
	/* Some of the JSON object has been printed. */
	bool has_begun_json;
	/* Some launch was neither failed nor skipped, so --type and --expect could have matched. */
	bool has_judged;
	const char *junit_path;
	struct junit junit;
	struct process_loop loop;
	/* For all processes together. */
	struct verdict_counts counts;
	enum verdict conclusion;
	bool has_compared;
	struct arena arena;
};

/* One process, in each of the runs that have it. */
struct process_diff {
	struct multi_diff multi;
	struct order_report orders[MAX_CAPTURES];
};

static const char help[] =
	"Usage: cldiverge diff FILE FILE... [OPTION...]\n\n"
	"Compares two or more runs, with all their processes, and shows where results part and "
	"why.\n"
	"It needs no OpenCL device, and runs no code from the captures.\n\n"
	"What to compare (launches are numbered as in the first capture):\n" SELECT_HELP
	"\nHow to compare (by default bit for bit):\n" COMPARE_HELP "\nOutput:\n"
	"  -v, --verbose           show every launch and read that is not identical\n"
	"  --json                  print one JSON object\n" JUNIT_HELP "\n"
	"The exit status is 1 if results differ or unordered access was found; else 2 if "
	"something\n"
	"could not be compared, such as a launch that only one run has; else 0.\n\n"
	"Examples:\n"
	"  cldiverge diff cpu.db gpu.db\n"
	"  cldiverge diff old-driver.db new-driver.db --ulp 4 --junit diff.xml\n";

static const struct option options[] = {
	SELECT_OPTIONS,
	COMPARE_OPTIONS,
	{"verbose", no_argument, NULL, 'v'},
	{"json", no_argument, NULL, 'j'},
	{"junit", required_argument, NULL, 'u'},
	{0},
};

/* Goes on after a bad option to find --junit, since that file must not keep an earlier pass. */
static int parse_options(struct diff_session *session, int argc, char **argv, struct error *err)
{
	struct error bad_value;

	*err = (struct error){""};
	for (int option;
	     (option = next_good_option(&diff_subcommand, argc, argv, "v", options, err)) != -1;) {
		if (option == 'v')
			session->verbose = true;
		else if (option == 'j')
			session->as_json = true;
		else if (option == 'u')
			session->junit_path = optarg;
		if (!*err->text && (parse_select_option(&session->selection, option, optarg,
							&session->arena, &bad_value) < 0 ||
				    parse_compare_option(&session->compare_options, option, optarg,
							 &session->arena, &bad_value) < 0))
			*err = bad_value;
	}
	if (junit_open(&session->junit, session->junit_path, "diff", err) < 0 || *err->text)
		return -1;
	if (argc - optind < 2)
		return fail(err, "diff: two captures are needed; see 'cldiverge diff --help'");
	if (argc - optind > MAX_CAPTURES)
		return fail(err, "diff: at most %d captures can be compared at once", MAX_CAPTURES);
	return recordings_refuse_unmatched(argv + optind, (size_t)(argc - optind),
					   &session->selection, NULL, err);
}

static void begin_json(struct diff_session *session)
{
	if (!session->has_begun_json)
		json_list_begin("launches");
	session->has_begun_json = true;
}

static void report_launch(struct diff_session *session, const struct multi_diff *multi,
			  const struct multi_diff_launch *launch)
{
	SCOPED_ARENA(arena);
	const char *file =
		session->loop.has_several ? reader_path(multi->timelines[0]->reader) : NULL;

	if (session->as_json) {
		json_t *item = diff_launch_json(multi, launch);

		if (file)
			json_set(item, "file", json_text(file));
		begin_json(session);
		json_list_item(item);
	}
	for (size_t i = 1; i < multi->count; i++) {
		const struct launch_result *result = &launch->against[i]->result;

		session->has_judged |= result->verdict < VERDICT_FAILED;
		if (session->as_json || !session->verbose ||
		    (result->verdict == VERDICT_IDENTICAL && !result->judgement.count))
			continue;

		struct diff_wording wording = diff_wording_of(multi, 0, i, &arena);
		progress_clear();
		if (file) {
			print_line(stdout, file);
			fputs(": ", stdout);
		}
		print_diff_launch(stdout, &wording, launch->against[i]);
		putchar('\n');
	}
}

static int compare_launches(struct diff_session *session, struct multi_diff *multi,
			    struct error *err)
{
	const struct multi_diff_launch *launch;
	int more;

	while ((more = multi_diff_next(multi, &launch, err)) > 0) {
		if (!session->as_json || !isatty(STDOUT_FILENO))
			progress_show("Comparing", multi->counts.launches,
				      multi->timelines[0]->launch_count);
		report_launch(session, multi, launch);
	}
	progress_clear();
	return more;
}

static void add_to_totals(struct diff_session *session, const struct multi_diff *multi)
{
	session->counts.launches += multi->counts.launches;
	for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
		session->counts.of[verdict] += multi->counts.of[verdict];
	if (verdict_rank(multi_diff_conclusion(multi)) > verdict_rank(session->conclusion))
		session->conclusion = multi_diff_conclusion(multi);
	session->has_compared |= multi->counts.launches > 0;
	for (size_t i = 1; i < multi->count && selection_is_everything(&session->selection); i++)
		session->has_compared |= multi->timelines[i]->launch_count ||
					 diff_outcome(multi_diff_pair(multi, 0, i))->reads.launches;
}

static void add_suites(struct diff_session *session, const struct multi_diff *multi, char **paths)
{
	for (size_t i = 1; i < multi->count; i++) {
		struct diff_wording wording = diff_wording_of(multi, 0, i, &session->arena);

		junit_add_suite(&session->junit,
				wording_printf(&wording, "%s against %s", paths[0], paths[i]),
				&diff_outcome(wording.diff)->summary,
				(struct side_names){wording.letters[0], wording.letters[1]});
	}
}

static void free_process_diff(void *result)
{
	struct process_diff *own = result;

	for (size_t i = 0; i < own->multi.count; i++)
		order_free(&own->orders[i]);
	multi_diff_close(&own->multi);
	free(own);
}

static void *compare_process(void *context, struct process *process, struct error *err)
{
	struct diff_session *session = context;
	struct diff_settings settings = {
		&session->selection, .compare_options = &session->compare_options,
		.list_kernels = probe_list_kernels, .has_other_tasks = process->has_other_tasks,
		.unshared_tasks = process->unshared_tasks};
	struct process_diff *own = must(calloc(1, sizeof *own));
	struct multi_diff *multi = &own->multi;
	int status = multi_diff_open(multi, process->paths, process->count, settings, err);
	bool has_fault = false;

	for (size_t i = 0; status == 0 && i < multi->count; i++) {
		status = order_check(multi->timelines[i]->reader, ORDER_EVERYTHING, &own->orders[i],
				     err);
		has_fault |= status == 0 && order_has_fault(&own->orders[i], &session->selection);
	}
	if (status < 0 || compare_launches(session, multi, err) < 0) {
		free_process_diff(own);
		return NULL;
	}

	enum verdict conclusion = multi_diff_conclusion(multi);
	process->status = has_fault ? EXIT_DIFFERENT : conclusion_status(conclusion);
	process->text = has_fault && conclusion != VERDICT_DIVERGED ? "unordered access"
								    : diff_conclusions[conclusion];
	/* Between equal conclusions, a process with launches is preferred. */
	process->priority = 2 * verdict_rank(conclusion) + (multi->counts.launches ? 1 : 0);
	add_to_totals(session, multi);
	add_suites(session, multi, process->paths);
	return own;
}

static int print_result(struct diff_session *session, struct error *err)
{
	const struct process_loop *loop = &session->loop;
	const struct process_diff *worst = loop->worst;
	struct diff_report report = {&worst->multi, worst->orders, session->verbose};

	if (!session->as_json) {
		print_processes(loop, session->verbose, true);
		return print_diff_report(&report, err);
	}
	if (loop->status == EXIT_TROUBLE && session->conclusion <= VERDICT_CLOSE)
		session->conclusion = VERDICT_SKIPPED;
	json_member("verdict", json_text(verdict_names[session->conclusion]));
	json_member("summary", json_add_counts(json_object(), &session->counts));
	put_processes_json(loop);
	return put_diff_json(&report, err);
}

static int fail_without_launches(const struct process_loop *loop, struct error *err)
{
	for (size_t i = 0; i < loop->count; i++)
		for (size_t side = 0; side < loop->processes[i].count; side++)
			warn_of_failed_calls_in(loop->processes[i].paths[side]);
	return fail(err, "none of the captures has a launch to compare");
}

static int compare_recordings(struct diff_session *session, char **names, size_t count,
			      struct error *err)
{
	struct process_loop *loop = &session->loop;

	*loop = (struct process_loop){compare_process, free_process_diff, session, NEEDS_COMMANDS,
				      .selection = &session->selection};

	int status = process_loop_run(loop, names, count, err);
	if (status == 0 && !session->has_compared &&
	    (!loop->has_several || loop->status == EXIT_SAME))
		status = selection_is_everything(&session->selection)
				 ? fail_without_launches(loop, err)
				 : fail(err, "the selection matches no launch of %s", names[0]);
	if (status == 0 && session->as_json)
		begin_json(session);
	if (session->has_begun_json)
		json_list_end();
	if (status < 0 || print_result(session, err) < 0)
		return -1;
	for (size_t i = 0; loop->has_several && i < loop->count; i++)
		if (loop->processes[i].status != EXIT_SAME)
			junit_add_error(&session->junit,
					process_text(&loop->processes[i], &session->arena));
	return session->has_judged ? compare_options_check_used(&session->compare_options, err) : 0;
}

static int run_diff(int argc, char **argv)
{
	struct diff_session session = {0};
	struct error err;
	bool done = parse_options(&session, argc, argv, &err) == 0 &&
		    compare_recordings(&session, argv + optind, (size_t)(argc - optind), &err) == 0;

	if (session.has_begun_json) {
		json_member("error", json_text(done ? NULL : err.text));
		json_end();
	}
	if (!done)
		junit_add_error(&session.junit, err.text);

	int status =
		junit_close(&session.junit, done ? session.loop.status : trouble("%s", err.text));
	process_loop_free(&session.loop);
	arena_free(&session.arena);
	return status;
}

const struct subcommand diff_subcommand = {
	.name = "diff",
	.summary = "compare the captures of two or more runs",
	.help = help,
	.run = run_diff,
};
