#include "replay/setting/unmatched.h"
#include "tools/diff/report.h"
#include "tools/diff/story.h"
#include "tools/json.h"
#include "tools/options/options.h"
#include "tools/subcommand.h"
#include "tools/terminal.h"
#include "tools/view/junit.h"
#include "tools/view/order.h"
#include "tools/view/verdicts.h"

/* Each is compared with every other. */
#define MAX_CAPTURES 64

struct session {
	struct selection selection;
	struct judge judge;
	bool as_json, verbose, has_begun, has_judged;
	const char *junit_path;
	struct junit junit;
	struct panel panel;
	struct order_report orders[MAX_CAPTURES];
	struct arena arena;
};

static const char help[] =
	"Usage: cldiverge diff FILE FILE... [OPTION...]\n\n"
	"Compares the captures of two or more runs, and shows where their results part and why.\n"
	"It needs no OpenCL device, and runs no code from the captures.\n\n"
	"What to compare (launches are numbered as in the first capture):\n" SELECT_HELP
	"\nHow to compare (by default bit for bit):\n" JUDGE_HELP "\nOutput:\n"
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
	JUDGE_OPTIONS,
	{"verbose", no_argument, NULL, 'v'},
	{"json", no_argument, NULL, 'j'},
	{"junit", required_argument, NULL, 'u'},
	{0},
};

/* Goes on after a bad option or value, since the JUnit file must not keep an earlier pass. */
static int parse(struct session *session, int argc, char **argv, struct error *err)
{
	struct error bad_value;

	*err = (struct error){""};
	for (int option;
	     (option = next_good_option(&diff_subcommand, argc, argv, "v", options, err)) != -1;) {
		session->verbose |= option == 'v';
		session->as_json |= option == 'j';
		session->junit_path = option == 'u' ? optarg : session->junit_path;
		if (!*err->text && (take_select_option(&session->selection, option, optarg,
						       &session->arena, &bad_value) < 0 ||
				    take_judge_option(&session->judge, option, optarg,
						      &session->arena, &bad_value) < 0))
			*err = bad_value;
	}
	if (junit_open(&session->junit, session->junit_path, "diff", err) < 0 || *err->text)
		return -1;
	if (argc - optind < 2)
		return fail(err, "diff: two captures are needed; see 'cldiverge diff --help'");
	if (argc - optind > MAX_CAPTURES)
		return fail(err, "diff: at most %d captures can be compared at once", MAX_CAPTURES);
	return refuse_unmatched(argv + optind, (size_t)(argc - optind), &session->selection, NULL,
				err);
}

static void begin_json(struct session *session)
{
	if (!session->has_begun)
		json_list_begin("launches");
	session->has_begun = true;
}

static void announce(struct session *session, const struct panel_launch *launch)
{
	SCOPED_ARENA(arena);

	if (session->as_json) {
		begin_json(session);
		json_list_item(diff_launch_json(&session->panel, launch));
	}
	for (size_t i = 1; i < session->panel.count; i++) {
		const struct launch_result *result = &launch->against[i]->result;

		session->has_judged |= result->verdict < VERDICT_FAILED;
		if (session->as_json || !session->verbose ||
		    (result->verdict == VERDICT_IDENTICAL && !result->judgement.count))
			continue;

		struct telling telling = telling_of(&session->panel, 0, i, &arena);
		progress_clear();
		print_diff_launch(stdout, &telling, launch->against[i]);
		putchar('\n');
	}
}

static int compare_launches(struct session *session, struct error *err)
{
	struct panel *panel = &session->panel;
	const struct panel_launch *launch;
	int more;

	while ((more = panel_next(panel, &launch, err)) > 0) {
		if (!session->as_json || !isatty(STDOUT_FILENO))
			progress_show("Comparing", panel->counts.launches,
				      panel->timelines[0]->launch_count);
		announce(session, launch);
	}
	progress_clear();
	if (more < 0 || panel->counts.launches)
		return more;
	if (!selection_is_everything(&session->selection))
		return fail(err, "the selection matches no launch of %s",
			    reader_path(panel->timelines[0]->reader));
	for (size_t i = 1; i < panel->count; i++)
		if (panel->timelines[i]->launch_count ||
		    diff_outcome(panel_diff(panel, 0, i))->reads.launches)
			return 0;
	return fail(err, "none of the captures has a launch to compare");
}

static int exit_status(const struct session *session)
{
	for (size_t i = 0; i < session->panel.count; i++)
		if (order_has_fault(&session->orders[i], &session->selection))
			return EXIT_DIFFERENT;
	return conclusion_status(panel_conclusion(&session->panel));
}

static void add_suites(struct session *session, char **paths)
{
	for (size_t i = 1; i < session->panel.count; i++) {
		struct telling telling = telling_of(&session->panel, 0, i, &session->arena);

		junit_add_suite(&session->junit, say(&telling, "%s against %s", paths[0], paths[i]),
				&diff_outcome(telling.diff)->summary,
				(struct side_names){telling.letters[0], telling.letters[1]});
	}
}

static int compare(struct session *session, char **paths, size_t count, struct error *err)
{
	struct diff_settings settings = {&session->selection, .judge = &session->judge};
	struct diff_report report = {&session->panel, session->orders, session->verbose};

	if (panel_open(&session->panel, paths, count, settings, err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++)
		if (order_check(session->panel.timelines[i]->reader, ORDER_EVERYTHING,
				&session->orders[i], err) < 0)
			return -1;

	int status = compare_launches(session, err);
	if (status == 0 && session->as_json)
		begin_json(session);
	if (session->has_begun)
		json_list_end();
	if (status == 0)
		status = session->as_json ? put_diff_json(&report, err)
					  : print_diff_report(&report, err);
	return status == 0 && session->has_judged ? judge_check_used(&session->judge, err) : status;
}

static int run_diff(int argc, char **argv)
{
	struct session session = {0};
	struct error err;
	bool done = parse(&session, argc, argv, &err) == 0 &&
		    compare(&session, argv + optind, (size_t)(argc - optind), &err) == 0;

	if (session.has_begun) {
		json_member("error", json_text(done ? NULL : err.text));
		json_end();
	}

	if (done)
		add_suites(&session, argv + optind);
	else
		junit_add_error(&session.junit, err.text);

	int status =
		junit_close(&session.junit, done ? exit_status(&session) : trouble("%s", err.text));
	for (size_t i = 0; i < session.panel.count; i++)
		order_free(&session.orders[i]);
	panel_close(&session.panel);
	arena_free(&session.arena);
	return status;
}

const struct subcommand diff_subcommand = {
	.name = "diff",
	.summary = "compare the captures of two or more runs",
	.help = help,
	.run = run_diff,
};
